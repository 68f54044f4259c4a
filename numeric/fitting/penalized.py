"""Penalised logistic fits, by the one maximiser: each step goes to the penalised minimum of a quadratic.

With few columns, the fits at all of a path's penalties are climbed side by side, as one objective.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from numeric.arrays import Floats
from numeric.factor.origin import Origin
from numeric.fitting.elastic_net import Grams, Prices, Products
from numeric.fitting.families import Family
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.maximum import NotConverged
from numeric.fitting.newton import CONVERGED, Objective, Position, maximize
from numeric.fitting.response import ResponseWithoutVariation
from numeric.fitting.scores import products_at, scores_at
from numeric.fitting.shrinkage import Approximation, Folds, Scaling, Shrinkage, Split, products_of
from numeric.fitting.working import Altered, Blocks, add_each, moved, pilot_size, predictor, total, weigh
from numeric.rows.rows import Block

ALL_ZERO = Prices(1e100, 0)
AMPLE = 50
FEW_COLUMNS = 24  # with more, the passes that side-by-side climbs waste cost more than the calls that they save
# In standard errors. One more step is then taken, which about squares these.
AT_ONE_PENALTY, ON_THE_PATH, IN_A_FOLD = 1e-5, 1e-3, 0.1
SLIGHT = 1e-5  # of the deviance: a fold's last step may also promise this much


class LogisticShrinkage(Shrinkage):
    """It reads the rows again at each step."""

    @property
    def null(self) -> Approximation:
        return self._start.approximation

    @property
    def null_deviance(self) -> float:
        return self._start.deviance

    def at(self, prices: Prices) -> Floats:
        return self._climb(self._start.approximation, prices, AT_ONE_PENALTY).target

    def path(self, penalties: Floats, mix: float) -> Floats:
        if self._few_columns:
            return self._side_by_side(penalties, mix, ON_THE_PATH).target
        return self._objective.path(self._start, penalties, mix, ON_THE_PATH)

    def deviances(self, coefficients: Floats) -> Floats:
        return scores_at(_likelihood(self.rows, self), coefficients)[1]

    def held_out(self, folds: Folds, splits: Iterable[Split], penalties: Floats, mix: float) -> Iterator[Floats]:
        whole = None
        for fold, _, others in splits:
            inside = Altered(self.rows, partial(folds.inside, fold), self.rows.count)
            objective = Penalized(replace(inside, change=partial(folds.outside, fold)), self, Scaling.of(others))
            null = objective.start(others)
            if self._few_columns:
                whole = whole or self._side_by_side(penalties, mix, 1)
                within = max(IN_A_FOLD, math.sqrt(SLIGHT * whole.deviance / len(penalties)))
                path = objective.climb(self._without(inside, whole, objective), whole.prices, within).target
            else:
                path = objective.path(null, penalties, mix, IN_A_FOLD)
            yield scores_at(_likelihood(inside, self), path)[1]

    @property
    def _few_columns(self) -> bool:
        return len(self.scaling.scale) <= FEW_COLUMNS and not self.wide

    def _side_by_side(self, penalties: Floats, mix: float, within: float) -> "PenalizedPoint":
        null, count = self.null, len(penalties)
        start = Approximation(
            Grams(np.tile(null.products.matrix, (count, 1, 1))), self.scaling, np.tile(null.solution, (count, 1))
        )
        return self._climb(start, Prices.mixed(penalties[:, None], mix), within)

    def _climb(self, null: Approximation, prices: Prices, within: float) -> "PenalizedPoint":
        """From the fit with no slopes, or a stack of copies of it; or from the fit to a sample, if that is better."""
        start = PenalizedPoint.of(self.null_deviance * np.size(prices.l1), null, prices)
        if size := pilot_size(self.rows.count, len(self.scaling.scale)):
            scaling = replace(self.scaling, weight=self.scaling.weight * size / self.rows.count)
            sample = Penalized(self.rows.sample(size), self, scaling)
            with suppress(NotConverged, np.linalg.LinAlgError):
                rough = sample.climb(sample.at(null.solution), prices, 1).target
                point = replace(self._objective, prices=prices).at(rough)
                start = point if point and point.objective < start.objective else start
        return self._objective.climb(start, prices, within)

    def _without(self, fold: Blocks, whole: "PenalizedPoint", others: "Penalized") -> "PenalizedPoint | None":
        """The other rows at the fits to all rows. The fold's part is taken away, unless it holds most of a column."""
        if (others.scaling.scale > 100 * self.scaling.scale).any():
            return others.at(whole.solution)
        deviance, products = products_at(_likelihood(fold, self), whole.solution)
        rest = Grams(whole.approximation.products.matrix - products)
        return others.point(whole.deviance - deviance, rest, whole.solution)

    @cached_property
    def _objective(self) -> "Penalized":
        return Penalized(self.rows, self, self.scaling)

    @cached_property
    def _start(self) -> "PenalizedPoint":
        return self._objective.start(self.products)


@dataclass(frozen=True, eq=False)
class PenalizedPoint(Position):
    """Of a stack, the deviance is the sum of all, and a step is judged by the member that is worst off.

    Near separation the weights vanish, and a step of few standard errors can be long. So where their total is under
    `AMPLE`, falls and slopes are counted as if it were that.
    """

    approximation: Approximation
    prices: Prices

    @classmethod
    def of(cls, deviance: float, near: Approximation, prices: Prices) -> "PenalizedPoint":
        return cls(near.solution, deviance, deviance + 2 * near.scaling.weight * prices.of(near.slopes), near, prices)

    @cached_property
    def target(self) -> Floats:
        """Where the next step ends."""
        near = self.approximation
        return near.completed(near.quadratic.minimum(self.prices, near.slopes))

    @cached_property
    def emphasis(self) -> Floats:
        return np.maximum(AMPLE / self.approximation.products.row(0)[..., 0], 1)

    def newton(self, held: Floats | None = None) -> tuple[Floats, float]:
        near, step = self.approximation, self.target - self.solution
        move = near.scaling.slopes(step)
        bend = np.vecdot(move, near.quadratic.curvature.times(move) + self.prices.l2 * move)
        return step, max((np.abs(near.scaling.weight * bend + near.score[..., 0] * near.lift) * self.emphasis).flat)

    def slope(self, step: Floats) -> float:
        near, (l1, l2) = self.approximation, self.prices
        move = near.scaling.slopes(step)
        price = np.vecdot(l1 * np.sign(np.where(near.slopes, near.slopes, -move)) + l2 * near.slopes, move)
        return float(min(((np.vecdot(step, near.score) - near.scaling.weight * price) * self.emphasis).flat))


@dataclass(frozen=True, eq=False)
class Penalized(Objective[PenalizedPoint]):
    """A deviance with its prices, as `maximize` takes it."""

    rows: Blocks
    model: Shrinkage
    scaling: Scaling
    prices: Prices = ALL_ZERO

    def at(self, solution: Floats) -> PenalizedPoint | None:
        model = self.model
        if solution.ndim > 1:
            deviance, stack = products_at(_likelihood(self.rows, model), solution)
            return self.point(deviance, Grams(stack), solution)
        work = partial(_working_products, model.family, model.origin, model.wide, solution)
        deviance, products = self.rows.reduce(work, add_each)
        return self.point(deviance, products, solution)

    def point(self, deviance: float, products: Products, solution: Floats) -> PenalizedPoint | None:
        if not math.isfinite(deviance):
            return None
        return PenalizedPoint.of(deviance, Approximation(products, self.scaling, solution), self.prices)

    def rounding(self, point: PenalizedPoint) -> float:
        """The quadratic's minimum is found to twelve digits."""
        size = np.abs(point.solution[..., 0]) + np.abs(point.approximation.slopes).sum(axis=-1)
        return 1e-18 * self.scaling.weight * float(max(((1 + size) ** 2 * point.emphasis).flat))

    def start(self, products: Products) -> PenalizedPoint:
        """The fit with no slopes. Without an offset, the products of these rows give its intercept."""
        solution, sums = np.zeros(len(self.scaling.scale) + 1), products.row(0)
        if known := not self.rows.design.formula.offsets and 1e-9 < sums[-1] / sums[0] < 1 - 1e-9:
            solution[0] = self.model.family.link.link(sums[-1] / sums[0])
        point = self.at(solution)
        if not (known and point):
            point = self.climb(point, ALL_ZERO, CONVERGED)
        if point.deviance < 1e-12:
            raise ResponseWithoutVariation(
                "One fold holds every row of one outcome, so the others cannot learn it. Try more folds."
            )
        return point

    def climb(self, start: PenalizedPoint | None, prices: Prices, within: float) -> PenalizedPoint:
        if start:
            if start.prices is not prices:
                start = PenalizedPoint.of(start.deviance, start.approximation, prices)
            climb = maximize(Penalized(self.rows, self.model, self.scaling, prices), start, within=within)
            if climb.converged:
                return climb.point
        raise NotConverged("The penalised fit did not converge. Use a larger penalty, or look for a mistyped value.")

    def path(self, point: PenalizedPoint, penalties: Floats, mix: float, within: float) -> Floats:
        """One penalty after another."""
        solutions = []
        for penalty in penalties.tolist():
            point = self.climb(point, Prices.mixed(penalty, mix), within)
            solutions.append(point.target)
        return np.array(solutions)


def _likelihood(rows: Blocks, model: Shrinkage) -> Likelihood:
    return Likelihood(rows, model.family, model.origin, np.arange(len(rows.design.columns)))


@np.errstate(all="ignore")
def _working_products(family: Family, origin: Origin, wide: bool, coefficients: Floats, block: Block) -> list[Any]:
    deviances, score, weight = family.terms(block.y, predictor(moved(block, origin), origin, coefficients))
    return [total(deviances, block.weights), products_of(weigh(block, score, weight, block.weights), wide)]
