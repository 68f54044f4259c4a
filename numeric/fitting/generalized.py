"""A generalised linear model before it is fitted: what is aliased, and where to start on any of its columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, cast

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.factor.origin import Origin
from numeric.factor.products import CrossProducts
from numeric.factor.triangle import Triangle
from numeric.fitting import response
from numeric.fitting.families import Family
from numeric.fitting.likelihood import Likelihood, Penalty
from numeric.fitting.maximum import Maximum, failure, find_maximum, is_finite
from numeric.fitting.multistart import highest
from numeric.fitting.newton import CONVERGED, Climb, Point, maximize
from numeric.fitting.problems import FamilyProblem, Problem, Submodel
from numeric.fitting.reduction import NEWTON, checked, origin_of, reduce
from numeric.fitting.scores import coast
from numeric.fitting.working import Blocks, moved, pilot_size, weigh
from numeric.rows.rows import Block, Rows

MANY_COLUMNS = 60
NEAR_ENOUGH = 1e-4  # standard errors: with the next step's promise taken off, the deviance is then right to 1e-10


class Pilot(NamedTuple):
    aliasing: Triangle
    solution: Floats
    root: Floats  # of the inverse curvature, scaled to all the rows

    def start(self, likelihood: Likelihood) -> tuple[Floats, int]:
        """With the steps taken. For many columns, most of the way is covered with only one new curvature."""
        if len(self.solution) < MANY_COLUMNS or likelihood.penalty:
            return self.solution, 0
        near, steps = coast(likelihood, self.solution, self.root, within=1)
        if not (point := likelihood.at(near)):
            return self.solution, 0
        nearer, more = coast(likelihood, near + point.newton()[0], point.triangle.root, within=CONVERGED / 3)
        return nearer, steps + 1 + more


@dataclass(frozen=True, eq=False)
class GeneralizedProblem(FamilyProblem):
    rows: Rows
    family: Family
    penalty: Penalty | None
    survey: response.Survey
    origin: Origin
    remaining: Blocks | None = None  # the rows that count, once separated ones are set aside

    @classmethod
    def of(cls, rows: Rows, family: Family, penalty: Penalty | None = None) -> "GeneralizedProblem":
        response.check_kind(rows, family)
        survey = response.survey(rows, family)
        response.check_values(rows, family, survey)
        return cls(rows, replace(family, binary=survey.binary), penalty, survey, origin_of(rows).leaving_response())

    def on(self, rows: Rows) -> "GeneralizedProblem":
        return self.of(rows, self.family, self.penalty)

    def is_like(self, other: Problem) -> bool:
        """With a given θ, it must also be the same."""
        theta = self.family.theta if type(self) is GeneralizedProblem else None
        return super().is_like(other) and (theta is None or theta == cast(FamilyProblem, other).family.theta)

    def solve(self, near: Submodel | None = None) -> Maximum:
        """On all the columns, or on those of a submodel that is already roughly fitted."""
        likelihood = self.likelihood(near.columns if near else None)
        return find_maximum(
            self, likelihood, self.climb(likelihood, near.point.solution if near and near.point else None)
        )

    def submodel(self, columns: Integers, near: Submodel | None = None) -> Submodel:
        if not self.aliasing.full_rank:
            columns = columns[self.aliasing.select(columns).kept]
        likelihood = self.likelihood(np.sort(columns))
        if not len(columns) and not likelihood.at(np.zeros(0)):  # a mean of 0 or infinity, with nothing to move it
            return Submodel(columns, np.inf)
        start = _carried_over(near.columns, near.point, likelihood.columns) if near and near.point else None
        climb = self.climb(likelihood, start, within=NEAR_ENOUGH)
        if not is_finite(self, likelihood, climb):
            return find_maximum(self, likelihood, maximize(likelihood, climb.point)).submodel
        promised = 0 if self.penalty else climb.remaining
        return Submodel(likelihood.columns, climb.point.deviance - promised, climb.point)

    def pearson(self, model: Submodel) -> float:
        return self.solve(model).pearson

    @cached_property
    def aliasing(self) -> Triangle:
        """The first iteration's triangle, while no weight is yet extreme."""
        if self.pilot:
            return self.pilot.aliasing
        work = partial(_starting_products, self.family, self.origin, self.survey.mean)
        triangle = reduce(self.remaining or self.rows, self.origin, work, NEWTON)
        return triangle if self.remaining else checked(self.rows, triangle)

    @cached_property
    def pilot(self) -> Pilot | None:
        """The fit to a sample of many rows, if it has full rank and is not separated. That then holds for all rows."""
        if self.remaining or not (size := pilot_size(self.rows.count, len(self.origin.shift))):
            return None
        sample = replace(self, rows=self.rows.sample(size), penalty=None)
        if not sample.aliasing.full_rank:
            return None
        likelihood = sample.likelihood()
        climb = sample.climb(likelihood, within=NEAR_ENOUGH / 10)
        if not is_finite(sample, likelihood, climb):
            return None
        return Pilot(sample.aliasing, climb.point.solution, climb.point.triangle.root * np.sqrt(size / self.rows.count))

    def likelihood(self, columns: Integers | None = None) -> Likelihood:
        """On these columns, in order and none aliased, or on all that are not aliased."""
        aliasing = self.aliasing
        columns = aliasing.kept.nonzero()[0] if columns is None else columns
        pieces = aliasing.products.pieces
        if not aliasing.full_rank:  # the finest products were needed only to tell what is aliased
            pieces = min(pieces, aliasing.select(columns).pieces_needed(NEWTON.tolerance, response=False))
        return Likelihood(self.remaining or self.rows, self.family, self.origin, columns, pieces, self.penalty)

    def climb(self, likelihood: Likelihood, start: Floats | None = None, *, within: float = CONVERGED) -> Climb[Point]:
        """Maximise from the first good start, or else from the best. One that is far off can take for ever to mend."""
        best = None
        for solution, steps_taken in self._starts(likelihood, start):
            if point := likelihood.at(solution):
                if not best or point.objective < best[0].objective:
                    best = point, steps_taken
                if point.triangle.full_rank and point.newton()[1] <= point.deviance / 3:
                    break
        if not best:
            raise failure(self.family)
        climb = maximize(likelihood, best[0], within=within, steps_taken=best[1])
        return highest(self.rows, likelihood, climb, within)

    def _starts(self, likelihood: Likelihood, given: Floats | None) -> Iterator[tuple[Floats, int]]:
        """With the iterations that each took: the one given, the sample's fit, the first iteration, and the mean."""
        columns, whole = likelihood.columns, len(likelihood.columns) == len(self.aliasing.kept)
        if given is not None:
            yield given, 0
        elif whole and self.pilot:
            yield self.pilot.start(likelihood)
        yield (self.aliasing if whole else self.aliasing.select(columns)).solution, 1
        level, sign = np.zeros(len(columns)), self.family.formulas.sign
        if self.rows.design.formula.intercept:
            lift = -sign * min(likelihood.margin(level), 0) if sign else 0
            level[0] = self.family.link.link(np.array(self.survey.mean)) + lift
        yield level, 1


@np.errstate(all="ignore")
def _starting_products(family: Family, origin: Origin, mean: float, pieces: int, block: Block) -> CrossProducts:
    """The first iteration starts from each row's own response, and so needs no coefficients."""
    eta = family.start(moved(block, origin).y, block.weights)
    if not family.discrete:
        eta = np.where(np.isfinite(eta), eta, family.link.link(np.array(mean)))
    _, score, weight = family.terms(block.y, eta)
    score = score + weight * (eta if block.offset is None else eta - block.offset)
    return CrossProducts.of(weigh(block, score, weight, block.weights), pieces)


def _carried_over(old_columns: Integers, point: Point, columns: Integers) -> Floats:
    """A start for other columns: new ones at 0, and those that stay making up for those that go."""
    wanted = np.zeros(max(old_columns.max(initial=0), columns.max(initial=0)) + 1, dtype=bool)
    wanted[columns] = True
    solution, goes = np.zeros(len(wanted)), ~wanted[old_columns]
    solution[old_columns] = point.solution
    if goes.any():
        root = point.triangle.root
        solution[old_columns] -= root @ np.linalg.lstsq(root[goes], point.solution[goes])[0]
    return solution[columns]
