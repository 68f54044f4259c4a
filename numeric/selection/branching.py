"""Walking the tree of subsets with true refits, and handing each well-conditioned linear part of it to `sweeps`."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.progress import Progress
from numeric.selection import compiler, tree
from numeric.selection.free_block import FreeBlock
from numeric.selection.space import Candidate, Places, SearchSpace
from numeric.selection.tree import Incumbents, Tree


class Subset(NamedTuple):
    places: Places
    deviance: float
    rank: int


class Branching:
    """The subsets of a search space that have the forced terms, and at most `largest` others."""

    def __init__(self, space: SearchSpace, forced: Places, largest: int) -> None:
        self.space, self.forced, self.largest = space, forced, largest
        self.others = np.array([place for place in range(len(space.terms)) if place not in forced], dtype=np.intp)
        self.widths = space.coded(tuple(range(len(space.terms)))).width[self.others]
        self.smallest = space.model(forced)

    def by_size(self, nbest: int) -> list[Subset]:
        """The `nbest` least deviances at each number of terms."""
        incumbents = Incumbents.empty(self.largest + 1, nbest, len(self.others), by_rank=False)
        incumbents.deviance[0, 0], incumbents.rank[0, 0] = self.smallest.fitted.deviance, self.smallest.fitted.rank
        return self._search(incumbents, np.zeros(len(self.others) + 1, dtype=np.intp))

    def by_rank(self, known: Sequence[Subset], *, aliased: bool) -> list[Subset]:
        """The subsets that fit better than all with as few coefficients, among which is any criterion's best."""
        shapes, terms = self.space.problem.rows.design.shapes, self.space.terms
        widest = 1 + sum(math.prod(len(shapes[label].levels) or 1 for label in term.variables) for term in terms)
        incumbents = Incumbents.empty(widest + 1, 1, len(self.others), by_rank=True)
        for subset in known:
            beaten = (np.arange(len(incumbents.rank)) >= subset.rank) & (subset.deviance < incumbents.deviance[:, 0])
            incumbents.deviance[beaten], incumbents.rank[beaten] = subset.deviance, subset.rank
            incumbents.members[beaten] = np.isin(self.others, subset.places)
        return self._search(incumbents, tree.fewest_columns(self.widths * (not aliased and not self.space.recoders)))

    def _search(self, incumbents: Incumbents, added_rank: Integers) -> list[Subset]:
        contains = np.zeros((len(self.space.terms),) * 2, dtype=bool)
        for term, margin in self.space.nesting:
            contains[term, margin] = True
        state = Tree.root(incumbents, contains[np.ix_(self.others, self.others)], added_rank, self.largest)
        with Progress("Best subsets") as progress, self.space.problem.rows.threads():
            visited = 0
            for nodes in self._walk(state, progress) if self.largest else ():
                visited += nodes
                progress.report(f"{visited:,} branches searched")
        filled = np.isfinite(incumbents.deviance)
        members = np.ones((np.count_nonzero(filled), len(self.space.terms)), dtype=bool)
        members[:, self.others] = incumbents.members[filled]
        found = zip(members, incumbents.deviance[filled].tolist(), incumbents.rank[filled].tolist(), strict=True)
        return list(dict.fromkeys(Subset(tuple(row.nonzero()[0].tolist()), *rest) for row, *rest in found))

    def _walk(self, state: Tree, progress: Progress) -> Iterator[int]:
        """Search the whole tree, giving the number of nodes visited as it goes."""
        depth, fresh = 0, True
        small, large = self.smallest, None  # the last fits of the fixed terms and of all, as starts for the next
        while depth >= 0:
            if not fresh:
                state.whole[depth] = max(state.whole[depth], state.without[depth, state.fixed[depth]])
                tree.discard(state, depth)
            elif state.least[depth] == depth + 1 or state.incumbents.by_rank:
                small = self.space.model(self._terms(state.fixed[:depth]), small) if depth else small
                state.rank[depth] = small.fitted.rank
                if state.least[depth] == depth + 1:
                    self._try_each(state, depth, small)
            is_open, awkward = tree.narrow(state, depth), self._free_among(state, depth, self.space.erratic)
            if is_open and awkward is None:
                block = self._block(state, depth)
                if block and block.well_conditioned:
                    yield from compiler.sweep(*block.sweep_state(state, depth), depth, progress)
                    is_open = False
                else:
                    if not (fresh and depth) and tree.worth_pricing(state, depth):
                        large = self._price(state, depth, large)
                        is_open = tree.narrow(state, depth)
                    awkward = block.culprit if block else self._free_among(state, depth, self.space.recoders)
            if is_open:  # an awkward term goes first, since the search is easy once it is either fixed or gone
                tree.fix(state, depth, tree.costliest(state, depth) if awkward is None else awkward)
            depth, fresh = depth + (1 if is_open else -1), is_open
            yield 1

    def _terms(self, *chosen: Integers) -> Places:
        return tuple(sorted([*self.forced, *self.others[np.concatenate(chosen)].tolist()]))

    def _free_among(self, state: Tree, depth: int, places: frozenset[int]) -> int | None:
        """The costliest free term of these."""
        free = state.free[depth, : state.left[depth] * bool(places)].tolist()
        return next((term for term in reversed(free) if self.others[term] in places), None)

    def _switched(self, model: Candidate, terms: Integers) -> tuple[Floats, Integers]:
        places = self.others[terms].tolist()
        if self.space.recoders:
            return self.space.each([self._switch(model.places, place) for place in places], model)
        return self.space.neighbours(model, places)

    def _switch(self, places: Places, place: int) -> Places:
        """A term that leaves takes those that contain it."""
        containing = {term for term, margin in self.space.nesting if margin == place}
        return tuple(sorted(({place} ^ set(places)) - containing))

    def _try_each(self, state: Tree, depth: int, fixed: Candidate) -> None:
        free = state.free[depth, : state.left[depth]]
        free = free[[tree.free_margin(state, depth, term) < 0 for term in free]]
        state.beside[free], state.ranks[free] = self._switched(fixed, free)
        tree.settle_smallest(state, depth)

    def _price(self, state: Tree, depth: int, near: Candidate | None) -> Candidate | None:
        """Refit without each free term, unless there are too few rows for that to bound anything."""
        free = state.free[depth, : state.left[depth]]
        if depth + len(free) > self.space.count:
            return near
        whole = self.space.model(self._terms(state.fixed[:depth], free), near)
        state.whole[depth] = whole.fitted.deviance
        state.without[depth, free], state.ranks[free] = self._switched(whole, free)
        tree.settle_largest(state, depth, whole.fitted.rank)
        return whole

    def _block(self, state: Tree, depth: int) -> FreeBlock | None:
        """A linear node's free columns, unless their codings can change or there are more terms than rows."""
        space, free = self.space, state.free[depth, : state.left[depth]]
        if not space.updatable or depth + len(free) >= space.count:
            return None
        fixed, whole = self._terms(state.fixed[:depth]), self._terms(state.fixed[:depth], free)
        if (anchor := space.anchor(fixed)) is not None:
            whole = (anchor, *(place for place in whole if place != anchor))
        elif self._free_among(state, depth, space.recoders) is not None:
            return None
        return FreeBlock.of(space.coded(whole), fixed, self.others[free], free)
