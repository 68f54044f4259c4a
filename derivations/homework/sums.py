"""Sums, products and lists: which index one runs over, and whether its limits are that index's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from derivations import kernel
from derivations.kernel import Context, Index, Term, eq, n
from derivations.kernel.matrices import Stack
from derivations.kernel.terms import ONE
from derivations.messages import Unreadable
from derivations.notation.terms import fraction, summed
from derivations.notation.tree import BLANK, OVER_AN_INDEX, Node, number

from .vocabulary import is_index

if TYPE_CHECKING:
    from .elaboration import Elaborator


def over_an_index(read: Elaborator, node: Node, *, whole: bool = False) -> Term:
    body, lower, upper = node.parts
    unbound = sorted(set(free_indices(body)) - read.scope.bound.keys() - _outside_sums(read))
    if read.world.groups and not node.text and unbound[1:] and body.kind != "Σ":  # one sign for all the indices
        return read(reduce(lambda inner, each: Node(node.kind, (inner, BLANK, BLANK), each), unbound[::-1], body))
    letter = node.text or _summed_letter(read, body)
    index = read.index(letter)
    in_use = {each for other, each in read.scope.bound.items() if other != letter}
    in_use |= {each for term in read.scope.arguments.values() for each in term.free}
    while index in in_use:
        index = Index(f"{index.name}′", index.size, original=index.original or index)
    is_row = index.size == n
    inner = replace(read.scope, bound={**read.scope.bound, letter: index}, row=index if is_row else read.scope.row)
    with read.within(inner):
        term = read(body)
    skips_first = _skips_first(read, index, lower, upper)
    if node.kind == "list" and not skips_first:
        return Stack(term, index).T
    if node.kind != "Σ" and (node.kind == "list" or skips_first):
        raise Unreadable("limits", limits=f"{letter} = 1")
    if node.kind == "Π":
        return kernel.product(term, index)
    if not skips_first:
        return kernel.total(term, index) if whole else summed(term, index)
    with read.within(replace(inner, bound={**inner.bound, letter: 0})):
        return kernel.total(term, index) - read(body)


def _outside_sums(read: Elaborator) -> set[str]:
    return {letter for tree in read.setting.trees for letter in free_indices(tree)}


def _summed_letter(read: Elaborator, body: Node) -> str:
    """The index of a sum that names none: the one in its body that nothing else accounts for."""
    counts = Counter(free_indices(body)) or Counter(s for name in body.names for s in name.scripts if is_index(s))
    open_ = [letter for letter in counts if letter not in read.scope.bound] or list(counts) or ["i"]
    if len(open_) > 1 and body.kind == "Σ" and not body.text:
        return min(open_)
    if len(open_) > 1:
        open_ = [letter for letter in open_ if letter not in _outside_sums(read)] or open_
    likeliest = [letter for letter in open_ if counts[letter] == max(counts[each] for each in open_)]
    if len(likeliest) > 1:
        raise Unreadable("which_index", letters=", ".join(likeliest))
    return likeliest[0].strip("()")


def _skips_first(read: Elaborator, index: Index, lower: Node, upper: Node) -> bool:
    """Whether the limits leave out the intercept. Otherwise they must be those of the index."""
    of_predictors = index.size != n and not read.world.groups
    if upper == BLANK:
        has_intercept = not read.setting.keys.isdisjoint({"beta_0", "beta_hat_0"})
        if lower in (BLANK, number(1)) or of_predictors:
            return of_predictors and has_intercept and lower != number(0)
    if index.size == n and lower in (BLANK, number(1)) and upper.kind == "number":
        read.needs.append(eq(n, read(upper)))
        return False
    free = set(read.free)
    functions_aside = {key: each for key, each in read.scope.definitions.items() if not each.parameters}
    with read.within(replace(read.scope, definitions=functions_aside)):  # p counts, even beside p(x)
        length = (n if upper == BLANK else read(upper)) - (ONE if lower == BLANK else read(lower)) + 1
    read.free = free
    left_out = fraction(Context().normal_form(index.size - length))
    if left_out == 0 and (of_predictors or lower in (BLANK, number(1))):
        return False
    if left_out == 1 and of_predictors and lower == number(1) and not read.world.regression.first:
        return True
    raise Unreadable("limits", limits=", ".join(str(read(each)) for each in (lower, upper) if each != BLANK))


def free_indices(tree: Node) -> Iterator[str]:
    """The indices outside any sum."""
    if tree.kind not in OVER_AN_INDEX and not tree.calls("sum", "prod", "mean"):
        yield from {script.strip("()") for script in tree.name.scripts if is_index(script)}
        for part in tree.parts:
            yield from free_indices(part)
