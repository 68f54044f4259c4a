"""Fitting the neighbours of a model: one by one, or side by side so that they share each pass over the rows."""

from dataclasses import dataclass

import numpy as np

from numeric.arrays import Floats, Integers, Mask
from numeric.fitting.generalized import NEAR_ENOUGH, GeneralizedProblem
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.maximum import moves_no_row
from numeric.fitting.newton import Point
from numeric.fitting.problems import Problem, Submodel
from numeric.fitting.scores import learn, scores_at

MOST_STEPS = 20
MOST_INFLATION = 1e8
STACKED_VALUES = 2**21


@dataclass(frozen=True, eq=False)
class Refits:
    """For any problem."""

    problem: Problem

    def submodel(self, columns: Integers, near: Submodel | None = None) -> Submodel:
        model = self.problem.submodel(columns, near)
        perfect = model.deviance < 0 or (model.rank == self.problem.nobs and not model.extra)
        return Submodel(model.columns, 0.0, model.point) if perfect else model

    def neighbours(self, model: Submodel, first: Integers, width: Integers) -> Floats:
        """The deviance with each run of columns switched in or out, or NaN where that takes a fit of its own."""
        return np.full(len(first), np.nan)


@dataclass(frozen=True, eq=False)
class BatchedRefits(Refits):
    """Each neighbour starts from the model's quadratic approximation and climbs by quasi-Newton steps.

    Those need only scores. One that does not climb straight to its maximum is left for the full iteration.
    """

    problem: GeneralizedProblem

    def neighbours(self, model: Submodel, first: Integers, width: Integers) -> Floats:
        problem, deviances = self.problem, np.full(len(first), np.nan)
        places = np.arange(len(problem.rows.design.columns))
        inside = np.zeros(len(places), dtype=bool)
        inside[model.columns] = True
        masks = inside ^ ((places >= first[:, None]) & (places < (first + width)[:, None]))
        columns, point = np.flatnonzero(inside | masks.any(axis=0)), model.point
        likelihood = Likelihood(problem.rows, problem.family, problem.origin, columns)
        if point and len(columns) > model.rank:
            solution = np.zeros(len(columns))
            solution[inside[columns]] = point.solution
            point = likelihood.at(solution)
        if point:
            count = 1 + STACKED_VALUES // len(columns) ** 2
            for start in range(0, len(masks), count):
                deviances[start : start + count] = self._climb(likelihood, point, masks[start : start + count, columns])
        return deviances

    @np.errstate(all="ignore")
    def _climb(self, likelihood: Likelihood, point: Point, masks: Mask) -> Floats:
        """The least deviance on each row of `masks`, which picks from the point's columns."""
        problem, found = self.problem, np.full(len(masks), np.nan)
        information = point.triangle.products.matrix.high[:-1, :-1]
        first_information = problem.aliasing.products.matrix.high[np.ix_(likelihood.columns, likelihood.columns)]
        initial, sound = _inverses(information, masks)
        climbing, initial = np.flatnonzero(sound), initial[sound]
        solutions = initial @ (information @ point.solution + point.score)
        inverses, last, steps = initial, np.inf, None
        for _ in range(MOST_STEPS):
            if not len(climbing):
                break
            scores, deviances = scores_at(likelihood, solutions)
            scores = scores * masks[climbing]
            if steps is not None:
                inverses = learn(inverses, steps[0], steps[1] - scores)
            step = np.matvec(inverses, scores)
            falls = np.vecdot(step, scores)
            # What has been learnt of the curvature may be wrong, so the first estimate of it must agree.
            remaining = np.maximum(np.abs(falls), np.vecdot(np.matvec(initial, scores), scores))
            done = remaining <= NEAR_ENOUGH**2 * (1 if problem.fixed_dispersion else deviances / problem.rows.count)
            done &= moves_no_row(problem, (inverses * first_information).sum(axis=(1, 2)), remaining)
            found[climbing[done]] = np.maximum(deviances - falls, 0)[done]
            on = ~done & (deviances < last) & (falls > 0)
            climbing, initial, inverses, last = climbing[on], initial[on], inverses[on], deviances[on]
            solutions, steps = (solutions + step)[on], (step[on], scores[on])
        return found


def _inverses(information: Floats, masks: Mask) -> tuple[Floats, Mask]:
    """The inverse of each mask's part of the matrix, padded with zeros, and whether it is well conditioned."""
    lengths = np.sqrt(information.diagonal())
    scale = masks / np.where(lengths > 0, lengths, 1)
    scales = scale[:, :, None] * scale[:, None]
    stack, diagonal = information * scales, np.arange(len(lengths))
    stack[:, diagonal, diagonal] += np.where(masks, 1e-4 / MOST_INFLATION, 1)  # so that none is singular
    inverses = np.linalg.inv(stack)
    return inverses * scales, np.abs(inverses[:, diagonal, diagonal]).max(axis=1) < MOST_INFLATION
