"""Names that a text as a whole, or a word beside them, shows to be others: y′ as a label, θ for β, adjusted R²."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from derivations.notation.tree import OVER_AN_INDEX, Link, Name, Node, joined, named, node, number

from .environment import Environment
from .preludes import expression
from .settings import MOMENTS, Setting
from .sums import free_indices
from .vocabulary import letter, usual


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
        primed.add(replace(letter(left.parts[0].name), accents=()))
    return [replace(each, left=each.left.mapped(labelled), right=each.right.mapped(labelled)) for each in links]


def _shows_a_matrix(tree: Node) -> bool:
    is_a_list = tree.kind in ("matrix", "list") or (tree.kind == "()" and len(tree.parts) > 1)
    is_a_capital = len(tree.name.stem) == 1 and tree.name.stem.isupper() and tree.name.stem not in "XY"
    return is_a_list or is_a_capital or tree.name.bold or tree.name == Name("X")


def as_usual(links: Sequence[Link], trees: Sequence[Node]) -> Callable[[Node], Node]:
    """What puts the usual letters in place of those that a whole text has instead."""
    nodes = [each for tree in trees for each in tree.walk()]
    letters = _other_letters(links, nodes)
    rows_are_n = any(each.kind in OVER_AN_INDEX and each.text == "n" for each in nodes)
    rows_are_n &= not any("i" in each.name.scripts and each.name.stem in "xXyY" for each in nodes)
    is_x_the_design = expression("(x'x)^{-1}") in nodes and not any(each.name == Name("X") for each in nodes)
    of_a_new_row = (link.right.operands("+") for link in links if usual(link.left.name) == "y_0")
    new_errors = {terms[-1].name for terms in of_a_new_row if _ends_in_an_error(terms)}
    is_k_a_penalty = any(each.kind == "*" and each.parts == (named("k"), named("I")) for each in nodes)
    spreads = {Name("sigma", (), (column,)) for column in "xy"}  # beside r they are the sample's, unless defined
    is_defined = any(spreads.intersection(link.left.names) for link in links)
    spreads = spreads if not is_defined and any(usual(each.name) == "r" for each in nodes) else set()

    def change(each: Node) -> Node:
        name = replace(each.name, stem="s") if each.name in spreads else each.name
        if each.kind == "^" and each.parts[0] == named("epsilon") and not each.parts[1].text.isdigit():
            return each.with_part(0, named("e")) if letters.get("e") else each
        if name.stem in letters and (letters[name.stem] not in ("p", "H") or not name.scripts):
            name = replace(name, stem=letters[name.stem])
        if name in new_errors:
            name = Name("epsilon", (), ("0",))
        if is_k_a_penalty and name.scripts == ("k",):
            name = replace(name, scripts=("ridge",))
        if is_x_the_design and name == Name("x"):
            name = Name("X")
        if rows_are_n and name.stem not in ("I", "1", "J"):
            name = replace(name, scripts=tuple("i" if script == "n" else script for script in name.scripts))
        is_over_n = rows_are_n and each.kind in OVER_AN_INDEX and each.text == "n"
        return replace(each, name=name, text="i" if is_over_n else each.text)

    return lambda tree: tree.mapped(change)


def _ends_in_an_error(terms: Sequence[Node]) -> bool:
    """Whether the terms are those of the true line, and then such as e* or u₀."""
    is_true = any(name.stem == "beta" and not name.accents for term in terms for name in term.names)
    return is_true and terms[-1].name.stem in ("e", "u", "epsilon") and not terms[-1].name.accents


def _other_letters(links: Sequence[Link], nodes: Sequence[Node]) -> dict[str, str]:
    """β for the θ or w of Xθ and for the b of b̂, ε for the e of ê, H for P, and p for the last β's q or d."""
    names = {each.name for each in nodes}
    by_default = sum(each.parts[1:].count(named("beta")) for each in nodes if each.kind == "diff")  # as a bare ∇ has it
    names -= {Name("beta")} if nodes.count(named("beta")) == by_default else set()
    stems, hatted = {name.stem for name in names}, {name.stem for name in names if name.accents == ("hat",)}
    after_x = {b.name for each in nodes if each.kind == "*" for a, b in pairwise(each.parts) if a.name == Name("X")}
    products = [pair for each in nodes if each.kind == "*" for pair in pairwise(each.parts)]
    after_x |= {a.parts[0].name for a, b in products if a == node("'", named("theta")) and b.name.stem == "x"}
    sums = [{name.stem for name in each.names} for each in nodes if each.kind == "+"]
    found = {}
    if "beta" not in stems and (own := next((each for each in ("theta", "w", "B") if Name(each) in after_x), None)):
        found[own] = "beta"
    elif "beta" not in stems and "b" in hatted and any("b" in each and each & {"e", "epsilon"} for each in sums):
        found["b"] = "beta"
    if "e" in hatted and stems.isdisjoint({"epsilon", "u"}):
        found["e"] = "epsilon"
    if "epsilon" not in stems and any(map(_has_u_for_the_error, links)):
        found["u"] = "epsilon"
    is_defined = any(link.left == named("P") and "X" in map(str, link.names) for link in links)
    if {Name("P"), Name("M"), Name("X")} <= names and "H" not in stems and not is_defined:
        found["P"] = "H"
    over = [each for each in nodes if each.kind == "Σ" and any(name.stem in ("beta", *found) for name in each.names)]
    limits = {name.stem for each in over for name in each.parts[2].names} - {*"nN"}
    if len(limits) == 1 and limits <= {*"qdD"} and "p" not in stems:
        found[limits.pop()] = "p"
    return found


def _has_u_for_the_error(link: Link) -> bool:
    has_mean_zero = link.left.calls("E") and link.left.parts[0].name.stem == "u" and link.right == number(0)
    has_u = any(name.stem == "u" and not name.accents for name in link.names)
    return has_mean_zero or (has_u and Setting([link.left, link.right], Environment()).u_is_the_error)


def with_exponentials(link: Link) -> Link:
    """In arithmetic, e³ and the e² of 1 + e² are exponentials, and no residuals."""
    nodes, e = list(link.walk()), named("e")
    powers = [each for each in nodes if each.kind == "^" and each.parts[0] == e]
    is_plain = all(each.parts[1] != number(2) or node("+", number(1), each) in nodes for each in powers)
    has_a_sum = any(each.kind == "Σ" or each.calls("sum", "mean", *MOMENTS) for each in nodes)
    if has_a_sum or not is_plain or len(powers) != nodes.count(e):
        return link

    def change(tree: Node) -> Node:
        return node("call", tree.parts[1], text="exp") if tree in powers and tree.parts[1].text.isdigit() else tree

    return replace(link, left=link.left.mapped(change), right=link.right.mapped(change))


def with_other_rows(chain: tuple[Link, ...]) -> tuple[Link, ...]:
    """A sum over i ≠ j runs over j if the chain is about row i, and over both if it is about neither."""
    outside = {index for link in chain for side in (link.left, link.right) for index in free_indices(side)}

    def change(tree: Node) -> Node:
        deltas = [name for name in tree.parts[0].operands("*")[0].names if name.stem == "delta"] if tree.parts else []
        if tree.kind != "Σ" or [name.scripts for name in deltas] != [("i", "j")] or tree.text != "i" or "j" in outside:
            return tree
        over_j = replace(tree, text="j")
        return over_j if "i" in outside else replace(tree, parts=(over_j, *tree.parts[1:]))

    def changed(side: Node) -> Node:
        return side if any(each.kind == "Σ" and each.text == "j" for each in side.walk()) else side.mapped(change)

    return tuple(replace(link, left=changed(link.left), right=changed(link.right)) for link in chain)


def with_whole_sums(link: Link) -> Link:
    """Among sentences, Σᵢ aᵢ + bᵢ is all one sum, if nothing else in its relation has an i outside a sum."""

    def change(tree: Node) -> Node:
        terms = list(tree.parts) if tree.kind == "+" else []
        for at, term in enumerate(terms):
            *factors, last = term.parts if term.kind == "*" else (term,)
            is_open = [last.kind == "Σ" and last.text in set(free_indices(each)) for each in terms]
            if any(is_open[at:]) and not any(is_open[:at]):
                end = len(terms) - is_open[::-1].index(True)
                body = node("()", joined("+", last.parts[0], *terms[at + 1 : end]), text="(")
                return joined("+", *terms[:at], joined("*", *factors, last.with_part(0, body)), *terms[end:])
        return tree

    left, right = link.left.mapped(change), link.right.mapped(change)
    return link if any(free_indices(left)) or any(free_indices(right)) else replace(link, left=left, right=right)


def at_a_new_row(link: Link) -> Link:
    """In ŷ = x′β̂ or Var(ŷ) = σ²x′(X′X)⁻¹x, x is any values of the predictors, and ŷ their prediction."""
    x, y_hat = named("x"), named(Name("y", ("hat",)))
    nodes = list(link.walk())
    is_a_row = node("'", x) in nodes or any(
        each.kind == "*" and each.parts[-1] == x and any(part.kind == "'" for part in each.parts) for each in nodes
    )
    if not (is_a_row and y_hat in nodes and named("y") not in nodes):
        return link

    def change(each: Node) -> Node:
        return replace(each, name=replace(each.name, scripts=("0",))) if each in (x, y_hat) else each

    return replace(link, left=link.left.mapped(change), right=link.right.mapped(change))


def as_a_prediction(chain: tuple[Link, ...]) -> tuple[Link, ...]:
    """In a chain with ŷ(x), that is the prediction for a new x, whose own error is ε."""
    x, y_hat = named("x"), named(Name("y", ("hat",)))

    def is_applied(each: Node) -> bool:
        return each.kind == "*" and len(each.parts) == 2 and each.parts[0] == y_hat and each.parts[1].kind == "()"

    arguments = {each.parts[1].bare for link in chain for each in link.walk() if is_applied(each)}
    if len(arguments) != 1 or not all(each.kind == "name" and usual(each.name) in ("x", "x_0") for each in arguments):
        return chain
    new = (y_hat, *((x, named("epsilon")) if x in arguments else ()))

    def change(side: Node) -> Node:
        plain = side.mapped(lambda each: y_hat if is_applied(each) else each)
        return plain.mapped(lambda each: named(replace(each.name, scripts=("0",))) if each in new else each)

    return tuple(replace(link, left=change(link.left), right=change(link.right)) for link in chain)


def as_a_line(link: Link) -> Link:
    """Among sentences, y = b₀ + b₁x, with no row and no residual, is the equation of the fitted line."""
    keys = {usual(name) for name in link.right.names}
    is_a_line = {"beta_hat_0", "beta_hat_1"} < keys and all(
        re.fullmatch(r"beta_hat_\d|[xX](_\d)?", each) for each in keys
    )
    is_y = link.left.kind == "name" and usual(link.left.name) == "y"
    if keys == {"beta_hat_0", "beta_hat_1", "x_bar"} and usual(link.left.name) in ("y", "y_hat"):  # its height at x̄
        return replace(link, left=expression(r"b_0 + b_1 \bar x")) if link.left.kind == "name" else link
    return replace(link, left=named(Name("y", ("hat",)))) if is_y and is_a_line else link


def adjusted(link: Link) -> Link:
    """A relation that follows the word "adjusted"."""
    left = link.left.mapped(lambda each: named(Name("R", (), ("adj",))) if each == named("R") else each)
    return replace(link, left=left)
