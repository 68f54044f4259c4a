"""Branch and bound over subsets of terms, written so that it runs both as Python and compiled by Numba.

A node has *fixed* terms, which all its subsets have, and *free* ones. Its depth is the number fixed. It branches on one
free term: the next depth fixes that term, and once that is searched the node itself goes on without it. No subset fits
better than a model that contains it, so a size is closed when too many free terms are each too costly to lose.

Whoever walks the tree fills in the deviances: `sweeps` by updating matrices, and `branching` by refitting.
"""

from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Integers, Mask


class Incumbents(NamedTuple):
    """The least deviances found. A row is a size, or, `by_rank`, the subsets with at most that many coefficients."""

    by_rank: bool
    deviance: Floats  # [row, place], in order
    rank: Integers
    members: Mask  # [row, place, term]

    @classmethod
    def empty(cls, rows: int, places: int, terms: int, *, by_rank: bool) -> "Incumbents":
        shape = rows, places
        return cls(by_rank, np.full(shape, np.inf), np.zeros(shape, np.intp), np.zeros((*shape, terms), bool))


class Tree(NamedTuple):
    """The state of a search. Sizes count the terms that are not forced."""

    incumbents: Incumbents
    contains: Mask  # [a, b]: b is a margin of a
    nested: bool  # whether any term has a margin
    added_rank: Integers  # by number of free terms: the least that they add to the rank

    # By depth.
    fixed: Integers  # the term on which it branched
    rank: Integers  # of the fixed terms
    free: Integers  # the cheapest to lose comes first
    left: Integers  # how many terms are free
    least: Integers  # the sizes that are still open
    most: Integers

    # By depth: lower bounds on deviances, which are exact when they have just been priced.
    whole: Floats  # with every free term
    without: Floats  # by term: with every free term but that one
    shares: Floats  # by term: losing any terms adds to `whole` at least the sum of their shares

    # By term, for the node in hand.
    beside: Floats  # the deviance with that free term alone
    ranks: Integers  # that go with `beside` or `without`, whichever was filled last
    scratch: Floats

    @classmethod
    def root(cls, incumbents: Incumbents, contains: Mask, added_rank: Integers, largest: int) -> "Tree":
        """A root with every term free, and every size from 1 to `largest` open."""
        terms, depths = len(contains), largest + 1
        return cls(
            incumbents,
            contains,
            bool(contains.any()),
            added_rank,
            fixed=np.zeros(depths, np.intp),
            rank=np.zeros(depths, np.intp),
            free=np.tile(np.arange(terms), (depths, 1)),
            left=np.full(depths, terms),
            least=np.full(depths, 1),
            most=np.full(depths, largest),
            whole=np.zeros(depths),
            without=np.zeros((depths, terms)),
            shares=np.zeros((depths, terms)),
            beside=np.zeros(terms),
            ranks=np.zeros(terms, np.intp),
            scratch=np.zeros(terms),
        )


def fewest_columns(widths: Integers) -> Integers:
    """The fewest columns that 0, 1, 2 and more of these terms have."""
    return np.append(0, np.sort(widths).cumsum())


def free_margin(tree: Tree, depth: int, term: int) -> int:
    """A free term that this one contains, or -1 if there is none and it can be fixed."""
    if tree.nested:
        for place in range(tree.left[depth]):
            if tree.contains[term, tree.free[depth, place]]:
                return int(tree.free[depth, place])
    return -1


def can_leave(tree: Tree, depth: int, term: int) -> bool:
    """Whether no free term contains this one."""
    if tree.nested:
        for place in range(tree.left[depth]):
            if tree.contains[tree.free[depth, place], term]:
                return False
    return True


def wins(incumbents: Incumbents, size: int, rank: int, deviance: float) -> bool:
    return bool(deviance < incumbents.deviance[rank if incumbents.by_rank else size, -1])


def record(tree: Tree, depth: int, size: int, rank: int, deviance: float, term: int, with_free: bool) -> None:
    """Enter a winner: the fixed terms, perhaps the free ones, and then `term` switched, unless it is -1."""
    incumbents, terms = tree.incumbents, len(tree.contains)
    for row in range(rank if incumbents.by_rank else size, len(incumbents.rank) if incumbents.by_rank else size + 1):
        place = incumbents.rank.shape[1] - 1
        if deviance >= incumbents.deviance[row, place]:
            break
        while place and deviance < incumbents.deviance[row, place - 1]:
            incumbents.deviance[row, place] = incumbents.deviance[row, place - 1]
            incumbents.rank[row, place] = incumbents.rank[row, place - 1]
            for other in range(terms):
                incumbents.members[row, place, other] = incumbents.members[row, place - 1, other]
            place -= 1
        incumbents.deviance[row, place], incumbents.rank[row, place] = deviance, rank
        for other in range(terms):
            incumbents.members[row, place, other] = False
        for other in range(depth):
            incumbents.members[row, place, tree.fixed[other]] = True
        for other in range(tree.left[depth]):
            incumbents.members[row, place, tree.free[depth, other]] = with_free
        if term >= 0:
            incumbents.members[row, place, term] = not with_free


def settle_smallest(tree: Tree, depth: int) -> None:
    """Close the size that has one free term, from `beside`."""
    for place in range(tree.left[depth]):
        term = tree.free[depth, place]
        rank, deviance = tree.ranks[term], tree.beside[term]
        if wins(tree.incumbents, depth + 1, rank, deviance) and free_margin(tree, depth, term) < 0:
            record(tree, depth, depth + 1, rank, deviance, term, False)
    tree.least[depth] = depth + 2


def settle_largest(tree: Tree, depth: int, whole_rank: int) -> None:
    """Sort the free terms by `without`, and close the sizes that have all of them, or all but one."""
    count, size = tree.left[depth], depth + tree.left[depth]
    for place in range(1, count):
        term = tree.free[depth, place]
        while place and tree.without[depth, tree.free[depth, place - 1]] > tree.without[depth, term]:
            tree.free[depth, place] = tree.free[depth, place - 1]
            place -= 1
        tree.free[depth, place] = term
    if tree.least[depth] <= size <= tree.most[depth]:
        record(tree, depth, size, whole_rank, tree.whole[depth], -1, True)
    if tree.least[depth] <= size - 1 <= tree.most[depth]:
        for place in range(count):
            term = tree.free[depth, place]
            rank, deviance = tree.ranks[term], tree.without[depth, term]
            if wins(tree.incumbents, size - 1, rank, deviance) and can_leave(tree, depth, term):
                record(tree, depth, size - 1, rank, deviance, term, True)
    tree.most[depth] = min(tree.most[depth], size - 2)


def worth_pricing(tree: Tree, depth: int) -> bool:
    """With only pairs of free terms left to try, trying them is quicker than bounding them."""
    return bool(tree.most[depth] > depth + 2)


def narrow(tree: Tree, depth: int) -> bool:
    """Close the sizes at either end in which no subset can win. Return whether any is left."""
    count, least, most = tree.left[depth], tree.least[depth], tree.most[depth]
    if least > most:
        return False
    for place in range(count):
        share = tree.shares[depth, tree.free[depth, place]]
        while place and tree.scratch[place - 1] > share:
            tree.scratch[place] = tree.scratch[place - 1]
            place -= 1
        tree.scratch[place] = share
    tree.most[depth] = -1
    summed = tree.whole[depth]
    for lost in range(depth + count - least + 1):
        size, bound = depth + count - lost, summed
        if lost:
            summed += tree.scratch[lost - 1]
            bound = max(summed, tree.without[depth, tree.free[depth, lost - 1]])
        if size <= most and wins(tree.incumbents, size, tree.rank[depth] + tree.added_rank[size - depth], bound):
            tree.least[depth], tree.most[depth] = size, max(size, tree.most[depth])
    return bool(tree.most[depth] >= 0)


def costliest(tree: Tree, depth: int) -> int:
    """The best term to branch on: the search without it is the likeliest to end at once."""
    return int(tree.free[depth, tree.left[depth] - 1])


def fix(tree: Tree, depth: int, term: int) -> None:
    """Make the node at the next depth, by fixing this term or, if it must wait for them, one of its margins."""
    while free_margin(tree, depth, term) >= 0:
        term = free_margin(tree, depth, term)
    tree.fixed[depth], below, count = term, depth + 1, 0
    for place in range(tree.left[depth]):
        other = tree.free[depth, place]
        if other != term:
            tree.free[below, count] = other
            tree.without[below, other] = tree.without[depth, other]
            tree.shares[below, other] = tree.shares[depth, other]
            count += 1
    tree.left[below], tree.whole[below] = count, tree.whole[depth]
    tree.least[below], tree.most[below] = tree.least[depth], tree.most[depth]


def discard(tree: Tree, depth: int) -> None:
    """Move the term last branched on, and those that contain it, to just past the free ones."""
    term, count = tree.fixed[depth], 0
    for place in range(tree.left[depth]):
        other = tree.free[depth, place]
        if other != term and not tree.contains[other, term]:
            tree.free[depth, place], tree.free[depth, count] = tree.free[depth, count], other
            count += 1
    tree.left[depth] = count
