"""The stepwise search: one loop, whatever the model, the direction or the rule that ranks the moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from numeric.analysis.variance_tables import usual_test
from numeric.arrays import Floats, Mask
from numeric.fitting.families import Dispersion
from numeric.selection.arguments import CriterionUndefined
from numeric.selection.changes import Changes
from numeric.selection.space import Candidate, Places, SearchSpace

HUGE_SCORE = 2.0**52  # stands for an infinite score, and leaves room to prefer the smallest of perfect fits


def tie(space: SearchSpace) -> float:
    """Scores this close differ only by rounding, and go by their order."""
    return 1e-8 + 1e-12 * space.count


@dataclass(frozen=True)
class ByScore:
    """Take the move with the least AIC or BIC."""

    name: str
    test = "none"

    def penalty(self, space: SearchSpace) -> float:
        return math.log(space.count) if self.name == "bic" else 2

    def ranking(self, changes: Changes, rows: Mask) -> Iterator[int]:
        """These rows, the best first."""
        scores = changes.scores(self.penalty(changes.space))
        scores = np.fmin(np.maximum(scores, changes.rank - HUGE_SCORE), HUGE_SCORE)
        waiting, margin = np.where(rows, scores, np.inf), tie(changes.space)
        for _ in range(np.count_nonzero(rows)):
            row = int((waiting <= waiting.min() + margin).argmax())
            yield row
            waiting[row] = np.inf

    def misled(self, changes: Changes, row: int, after: Candidate) -> bool:
        """Whether a move, once refitted, is worse than its row promised and worse than staying."""
        space, before = changes.space, changes.model.fitted
        if (
            space.problem.dispersion is not Dispersion.SHAPE
            and after.fitted.rank == changes.rank[row]
            and not space.recoders
        ):
            return False
        deviances = np.array([before.deviance, after.fitted.deviance])
        old, new = space.scores(deviances, np.array([before.rank, after.fitted.rank]), self.penalty(space))
        return bool(new > old + tie(space))


@dataclass(frozen=True)
class ByTest:
    """Drop the term with the largest p-value above `remove`; failing that, add that with the least below `enter`."""

    enter: float
    remove: float
    test: str

    def penalty(self, space: SearchSpace) -> float:
        return 2

    def ranking(self, changes: Changes, rows: Mask) -> Iterator[int]:
        p_values = p_values_of(changes)
        adding = np.arange(len(rows)) > len(changes.drops)
        qualifies = np.where(adding, p_values < self.enter, p_values > self.remove)
        group = np.where(qualifies, 0, 2)
        group[0] = 1
        with np.errstate(divide="ignore"):  # rounded so that equals go by their order, and p = 0 by the deviance
            keys = np.log([changes.deviance, p_values]).round(9)
        order = np.lexsort((keys[0], np.where(adding, keys[1], -keys[1]), adding, group))
        yield from order[rows[order]].tolist()

    def misled(self, changes: Changes, row: int, after: Candidate) -> bool:
        return False


def p_values_of(changes: Changes) -> Floats:
    """Each row's usual test. Against a perfect fit with rows to spare, any gain is certain and no gain is none."""
    _, p_values = changes.test(usual_test(changes.space.problem))
    perfect = np.isnan(p_values) & (changes.df > 0) & (changes.df_residual > 0)
    return np.where(perfect, changes.gains(changes.deviance) == 0, p_values)


@dataclass(frozen=True, eq=False)
class Stage:
    """A model that the search reached, and the row of its table that it took: 0 at the end."""

    changes: Changes
    row: int
    refused: tuple[int, str] | None = None  # at the end, a row that ranked higher, and why it was not taken

    @property
    def shown(self) -> bool:
        """R prints no table when there is nothing to try, or when a term goes for being aliased."""
        changes = self.changes
        return len(changes.rank) > 1 and not (self.row and changes.rank[self.row] == changes.rank[0])


@dataclass(frozen=True)
class Search:
    """A stepwise search, apart from the rows that it is run on."""

    rule: ByScore | ByTest
    start: Places
    kept: Places
    backward: bool
    forward: bool

    def stages(self, space: SearchSpace, model: Candidate) -> Iterator[Stage]:
        if self.backward and model.fitted.rank == space.count and not space.problem.fixed_dispersion:
            raise CriterionUndefined(
                f"The model has as many coefficients as its {space.count} rows, so it fits perfectly and no criterion "
                "can judge it. Start from a smaller one, such as y ~ 1, and give this one as the scope."
            )
        visited = {frozenset(model.places)}
        while True:
            drops = space.droppable(model.places, self.kept) if self.backward else []
            changes = Changes.around(space, model, drops, space.addable(model.places) if self.forward else [])
            refused = None
            for row in self._moves(changes):
                if not row:
                    yield Stage(changes, 0, refused)
                    return
                if frozenset(places := changes.after(row)) in visited:
                    refused = refused or (row, "would return to an earlier model")
                    continue
                after = space.model(places, model, (float(changes.deviance[row]), int(changes.rank[row])))
                if self.rule.misled(changes, row, after):
                    yield Stage(changes, 0, (row, "is worse once refitted"))
                    return
                break
            yield Stage(changes, row)
            visited.add(frozenset(places))
            model = after

    def choose(self, space: SearchSpace) -> Places:
        """The terms at which the search ends."""
        *_, last = self.stages(space, space.model(self.start))
        return last.changes.model.places

    def ranking(self, changes: Changes) -> Iterator[int]:
        """The rows of a table in order. A term that would add no coefficient is left out."""
        rows = changes.rank != changes.rank[0]
        rows[0] = True
        return self.rule.ranking(changes, rows)

    def _moves(self, changes: Changes) -> Iterator[int]:
        """Terms that are wholly aliased go before any other, the last first."""
        ranks = changes.rank.tolist()
        yield from (row for row in range(len(changes.drops), 0, -1) if ranks[row] == ranks[0])
        yield from self.ranking(changes)
