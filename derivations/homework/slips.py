"""The usual small mistakes, as changes to a formula that would undo them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from derivations.messages import Message
from derivations.notation.tree import OVER_AN_INDEX, Link, Name, Node, joined, named, node, number

from .preludes import expression
from .vocabulary import is_index, usual

Repair = tuple[Message, Node]  # the slip, and the formula without it
N, TWO = named("n"), number(2)
SIGN, INVERTED, BRACKETS = map(Message, ("slip_sign", "slip_inverted", "slip_brackets"))
DEGREES = {True: ("n − p − 1", "n − 1", "n", "p + 1", "p"), False: ("n − 2", "n − 1", "n")}  # for any p, and for a line
CONFUSED = [
    ("SSE", "SSR", "SST"),
    ("MSE", "MSR"),
    ("SS_XX", "SS_XY", "SS_YY"),
    ("β̂₀", "β̂₁"),
    ("β₀", "β₁"),
    ("x̄", "ȳ"),
    ("ȳ", "ŷ", "y"),
    ("x", "y"),
    ("s", "σ"),
    ("R", "R_adj"),
]


def _spoken(degrees: Node) -> str:
    if degrees.kind != "+":
        return degrees.text or str(degrees.name)
    signed = (f"− {_spoken(part.parts[0])}" if part.kind == "-" else f"+ {_spoken(part)}" for part in degrees.parts)
    return " ".join(signed).removeprefix("+ ")


def _signs(tree: Node) -> Iterator[Repair]:
    if tree.kind == "-":
        yield SIGN, tree.parts[0]
    for at, part in enumerate(tree.parts if tree.kind == "+" else ()):
        if part.kind != "-" and at:
            yield SIGN, tree.with_part(at, node("-", part))


def _ratios(tree: Node) -> Iterator[Repair]:
    if tree.kind == "/":
        yield INVERTED, node("/", *tree.parts[::-1])


def _degrees(tree: Node, general: bool) -> Iterator[Repair]:
    is_plain = all(each.kind in ("name", "number", "+", "-") for each in tree.walk()) and tree.kind != "-"
    if tree.names and set(tree.names) <= {Name("n"), Name("p")} and is_plain:
        for right in DEGREES[general]:
            yield Message("slip_instead", written=_spoken(tree), right=right), expression(right)


def _scaled(term: Node) -> Iterator[Repair]:
    if term.kind == "-":
        yield from ((slip, node("-", new)) for slip, new in _scaled(term.parts[0]))
        return
    factors = term.parts if term.kind == "*" else (term,)
    for factor in (N, TWO):
        shown = _spoken(factor)
        if factor in factors and (rest := [each for each in factors if each != factor]):
            yield Message("slip_extra_factor", factor=shown), joined("*", *rest)
        yield (
            Message("slip_lost_factor", factor=shown),
            node("*", *((*factors, factor) if term.kind == "number" else (factor, *factors))),
        )
        yield Message("slip_lost_division", factor=shown), node("/", term, factor)


def _factors(tree: Node) -> Iterator[Repair]:
    terms = enumerate(tree.parts if tree.kind == "+" else ())
    found = [(slip, tree.with_part(at, new)) for at, term in terms for slip, new in _scaled(term)]
    yield from sorted(found, key=lambda repair: repair[0].code == "slip_lost_division")


def _powers(tree: Node) -> Iterator[Repair]:
    if tree.kind == "^" and tree.parts[1] == TWO:
        yield Message("slip_extra_square"), tree.parts[0]
    elif tree.calls("sqrt"):
        yield Message("slip_extra_root"), tree.parts[0]
    elif tree.kind in ("name", "()") or tree.calls("sum"):
        yield Message("slip_lost_square"), node("^", tree, TWO)
        yield Message("slip_lost_root"), node("call", tree, text="sqrt")


def _names(tree: Node) -> Iterator[Repair]:
    indices = tuple(filter(is_index, tree.name.scripts))
    key = usual(replace(tree.name, scripts=tuple(each for each in tree.name.scripts if each not in indices)))
    for group in CONFUSED if tree.kind == "name" else ():
        names = {shown: expression(shown).name for shown in group}
        for written in (shown for shown, name in names.items() if usual(name) == key):
            for right, name in names.items():
                scripts = name.scripts if "bar" in name.accents else (*name.scripts, *indices)
                yield Message("slip_instead", written=written, right=right), named(replace(name, scripts=scripts))


def _brackets(tree: Node) -> Iterator[Repair]:
    if tree.kind == "+" and tree.parts[0].kind == "/":
        top, bottom = tree.parts[0].parts
        yield BRACKETS, node("/", top, node("+", bottom, *tree.parts[1:]))


def _whole(side: Node) -> Iterator[Repair]:
    yield SIGN, node("-", side)
    yield from _scaled(side)
    if side.bare.kind == "/":
        yield Message("slip_complement"), node("+", number(1), node("-", side))
        yield Message("slip_lost_root"), node("call", side, text="sqrt")


def _anywhere(tree: Node, repair: Callable[[Node], Iterator[Repair]]) -> Iterator[Repair]:
    """Each way of making one repair somewhere in a formula, from the right."""
    yield from repair(tree)
    parts = tree.parts[:1] if tree.kind in OVER_AN_INDEX else () if tree.kind in ("diff", "apply") else tree.parts
    for at, part in reversed(list(enumerate(parts))):
        yield from ((slip, tree.with_part(at, new)) for slip, new in _anywhere(part, repair))


def _hat(tree: Node) -> Node:
    is_coefficient = tree.kind == "name" and tree.name.stem == "beta" and not tree.name.accents
    return named(replace(tree.name, accents=("hat",))) if is_coefficient else tree


def _both(first: Message, second: Message) -> Message:
    return Message("slip_both", first=first, second=second)


def _of_a_side(side: Node, general: bool) -> Iterator[Repair]:
    """One repair, the likeliest first, and then the pairs that go together."""
    degrees = partial(_degrees, general=general)
    for repair in (_signs, _ratios, degrees, _factors, _brackets):
        yield from _anywhere(side, repair)
    yield from chain(_whole(side), _anywhere(side, _names), _anywhere(side, _powers))
    for first, once in _anywhere(side, _ratios):
        yield from ((_both(first, second), twice) for second, twice in _anywhere(once, degrees))
    for _, once in _anywhere(side, _brackets):
        for _, twice in _anywhere(once, _brackets):
            yield BRACKETS, twice
            yield from ((_both(BRACKETS, last), thrice) for last, thrice in _anywhere(twice, degrees))


def _figures(tree: Node) -> Iterator[Repair]:
    if tree.kind == "number" and tree.text in ("1", "2"):
        right = 3 - int(tree.text)
        yield Message("slip_instead", written=tree.text, right=str(right)), number(right)


def _turned(tree: Node) -> Iterator[Repair]:
    if tree.kind == "()" and tree.bare.kind == "+":
        yield SIGN, node("()", node("-", tree), text="(")


def miscopyings(side: Node) -> Iterator[Repair]:
    """The repairs that no other meaning of a name could call for, as x² = x is right for a dummy."""
    for repair in (_signs, _ratios, _turned):
        yield from _anywhere(side, repair)
    yield from (each for each in _anywhere(side, _factors) if each[0].values.get("factor") == "2")
    for at, term in enumerate(side.parts if side.kind == "+" else ()):
        yield from ((slip, side.with_part(at, new)) for slip, new in _figures(term))


def repairs(link: Link, *, general: bool) -> Iterator[tuple[Message, Link]]:
    """Each slip that could have given a link, with the link as it would have been. `general` is for any p."""
    if link.relation == "~":
        yield from (
            (slip, replace(link, right=new)) for slip, new in _anywhere(link.right, partial(_degrees, general=general))
        )
        yield Message("slip_swapped"), replace(link, right=replace(link.right, parts=link.right.parts[::-1]))
    elif link.relation in ("<", "<=", ">", ">="):
        yield Message("slip_strict"), replace(link, relation=link.relation[0] + "=")
        yield Message("slip_reversed"), replace(link, relation="<=" if ">" in link.relation else ">=")
    elif link.relation == "=" and link.names:
        yield Message("slip_estimates"), replace(link, left=link.left.mapped(_hat), right=link.right.mapped(_hat))
        if link.right != number(0):
            yield from ((slip, replace(link, right=new)) for slip, new in _of_a_side(link.right, general))
            yield Message("slip_root_sign"), replace(link, left=node("call", link.left, text="abs"))
        for repair in (_signs, _factors) if link.right.kind != "name" else (_signs, _ratios, _factors, _names):
            yield from ((slip, replace(link, left=new)) for slip, new in _anywhere(link.left, repair))
