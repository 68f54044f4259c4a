"""Names that a text as a whole, or a word beside them, shows to be others: y′ as a label, θ for β, adjusted R²."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from derivations.notation.tree import Link, Name, Node, named

from .vocabulary import letter


def with_labels(links: list[Link], primed: set[Name]) -> list[Link]:
    """Once β₀′ or y′ has been defined, its prime is a label in any formula that has no matrix. `primed` gains it."""
    if any(_shows_a_matrix(each) for link in links for each in link.walk()):
        return links

    def labelled(tree: Node) -> Node:
        name = tree.parts[0].name if tree.kind == "'" else Name("")
        is_a_label = replace(letter(name), accents=()) in primed
        return named(replace(name, scripts=(*name.scripts, "′"))) if is_a_label else tree

    left, right = links[0].left, links[0].right
    is_scalar = bool(right.parts and right.names) and not any(
        each.kind == "'" for each in right.mapped(labelled).walk()
    )
    if left.kind == "'" and left.parts[0].kind == "name" and links[0].relation in ("=", ":=") and is_scalar:
        primed.add(letter(left.parts[0].name))
    return [replace(each, left=each.left.mapped(labelled), right=each.right.mapped(labelled)) for each in links]


def _shows_a_matrix(tree: Node) -> bool:
    is_a_list = tree.kind in ("matrix", "list") or (tree.kind == "()" and len(tree.parts) > 1)
    is_a_capital = len(tree.name.stem) == 1 and tree.name.stem.isupper() and tree.name.stem not in "XY"
    return is_a_list or is_a_capital or tree.name.bold or tree.name == Name("X")


def other_letters(trees: Sequence[Node]) -> dict[str, str]:
    """The usual letter for each that a text has in its place: β for the θ or w of Xθ, and p for the last β's q or d."""
    nodes = [each for tree in trees for each in tree.walk()]
    stems, found = {each.name.stem for each in nodes}, {}
    after_x = {b.name for each in nodes if each.kind == "*" for a, b in pairwise(each.parts) if a.name == Name("X")}
    if "beta" not in stems and (own := next((each for each in ("theta", "w") if Name(each) in after_x), None)):
        found[own] = "beta"
    sums = [each for each in nodes if each.kind == "Σ" and any(name.stem in ("beta", *found) for name in each.names)]
    limits = {name.stem for each in sums for name in each.parts[2].names} - {*"nN"}
    if len(limits) == 1 and limits <= {*"qdD"} and "p" not in stems:
        found[limits.pop()] = "p"
    return found


def renamed(letters: Mapping[str, str], tree: Node) -> Node:
    def change(each: Node) -> Node:
        name = each.name
        is_own = name.stem in letters and (letters[name.stem] != "p" or not name.scripts)
        return replace(each, name=replace(name, stem=letters[name.stem])) if is_own else each

    return tree.mapped(change)


def adjusted(link: Link) -> Link:
    """A relation that follows the word "adjusted"."""
    left = link.left.mapped(lambda each: named(Name("R", (), ("adj",))) if each == named("R") else each)
    return replace(link, left=left)
