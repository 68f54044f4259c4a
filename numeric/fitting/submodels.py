"""Many models on some of a design's columns each, fitted side by side so that they share each pass over the rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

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


def can_share(problem: Problem) -> TypeGuard[GeneralizedProblem]:
    """Whether `side_by_side` can fit its submodels."""
    return type(problem) is GeneralizedProblem and problem.family.formulas.concave and not problem.penalty


def submodels(problem: Problem, choices: Sequence[Integers], whole: Submodel) -> list[Submodel]:
    """The fit on each choice of columns, given that on all. They hold no points, which may be large."""
    deviances = np.full(len(choices), np.nan)
    with problem.rows.threads():
        if can_share(problem) and whole.point and problem.aliasing.full_rank:
            masks = np.zeros((len(choices), len(whole.columns)), dtype=bool)
            for mask, columns in zip(masks, choices, strict=True):
                mask[columns] = True
            deviances = side_by_side(problem, problem.likelihood(), whole.point, masks)
        return [
            replace(problem.submodel(columns, whole), point=None)
            if math.isnan(deviance)
            else Submodel(columns, deviance)
            for columns, deviance in zip(choices, deviances.tolist(), strict=True)
        ]


def side_by_side(problem: GeneralizedProblem, likelihood: Likelihood, point: Point, masks: Mask) -> Floats:
    """The least deviance on each row of `masks`, which picks from the point's columns.

    Each model starts from the point's quadratic approximation and climbs by quasi-Newton steps, which need only scores.
    One that does not climb straight to its maximum gets NaN.
    """
    deviances, count = np.empty(len(masks)), 1 + STACKED_VALUES // max(masks.shape[1], 1) ** 2
    with problem.rows.threads():
        for start in range(0, len(masks), count):
            deviances[start : start + count] = _climb(problem, likelihood, point, masks[start : start + count])
    return deviances


@np.errstate(all="ignore")
def _climb(problem: GeneralizedProblem, likelihood: Likelihood, point: Point, masks: Mask) -> Floats:
    found = np.full(len(masks), np.nan)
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
