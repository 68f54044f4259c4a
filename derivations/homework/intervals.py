"""A confidence interval written as a ≤ β ≤ b, which says where its ends are and nothing of β."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import BLANK, Link, Name, Node, joined, named, node

from .vocabulary import usual


def has_both_signs(tree: Node) -> bool:
    return any(each.kind == "±" for each in tree.walk())


def ends(chain: Sequence[Link]) -> tuple[Node, Node] | None:
    """Those of a chain that has a true coefficient or mean between two bounds."""
    if len(chain) != 2 or any(link.problem or link.relation not in ("<", "<=") for link in chain):
        return None
    middle = chain[0].right
    is_unknown = middle.calls("E") or (middle.name.stem in ("beta", "mu") and not middle.name.accents)
    return (chain[0].left, chain[1].right) if is_unknown else None


def estimate(chain: Sequence[Link]) -> Node:
    """That of the coefficient or the mean between the bounds."""
    middle = chain[0].right
    name = middle.name if middle.name.stem == "beta" else Name("y", (), ("0",))
    return named(replace(name, accents=("hat",)))


def centred(low: Node, high: Node) -> Node:
    """The interval from a − m to a + m as a ± m, or a blank if it has not that form."""
    (*centre, below), (*same, above) = low.operands("+"), high.operands("+")
    return joined("+", *centre, node("±", above)) if centre and (centre, below) == (same, node("-", above)) else BLANK


def claimed(chain: list[Link], interval: Node, earlier: Node) -> list[Link]:
    """What is left to check: the form of a ± m, or that two figures are the ends of the interval before them."""
    line, pair = chain[0].line, node("()", chain[0].left, chain[1].right, text="(")
    if interval != BLANK and interval.names and usual(interval.parts[0].name) != usual(estimate(chain).name):
        return chain
    if interval != BLANK:
        return [Link(BLANK, "=", interval, line, Message("in_words"))] if interval.names else []
    is_worked_out = earlier != BLANK and not (earlier.names or pair.names)
    return [Link(earlier, "=", pair, line)] if is_worked_out else chain
