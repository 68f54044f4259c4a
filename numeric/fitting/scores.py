"""Passes that serve many solutions at once, or take only scores, which cost a small part of the cross-products."""

import math
from collections.abc import Iterator
from functools import cache, partial
from operator import add

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.fitting.families import Family
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.working import LEAST_WEIGHT
from numeric.rows.rows import Block

CACHED_VALUES = 2**14
MOST_STEPS = 8


def scores_at(likelihood: Likelihood, solutions: Floats) -> tuple[Floats, Floats]:
    """The score and the deviance at each row of `solutions`. An impossible one's deviance is NaN."""
    totals = likelihood.reduce(partial(_totals, likelihood.family, solutions), add)
    return totals[:, :-1], totals[:, -1]


def products_at(likelihood: Likelihood, solutions: Floats) -> tuple[float, Floats]:
    """The sum of the deviances at the rows of `solutions`; and at each, Fisher's information bordered by the score."""
    lower: Floats = likelihood.reduce(partial(_products, likelihood.family, solutions), add)
    return float(lower[:, -1].sum()), lower.take(_places(solutions.shape[1]), axis=1)


def coast(likelihood: Likelihood, solution: Floats, root: Floats, within: float) -> tuple[Floats, int]:
    """Take quasi-Newton steps from an old inverse curvature, `root root′`, while they close in quickly. Count them."""
    inverse, before, last_score, last_fall = (root @ root.T)[None], solution, None, math.inf
    for steps in range(MOST_STEPS):
        score, (deviance,) = scores_at(likelihood, solution[None])
        if last_score is not None:
            inverse = learn(inverse, (solution - before)[None], last_score - score)
        (step,) = np.matvec(inverse, score)
        fall = float(step @ score[0])
        if not (0 < fall < last_fall / 2 and math.isfinite(deviance)):
            return before, max(steps - 1, 0)
        before, solution = solution, solution + step
        if steps and fall * (fall / last_fall) <= within**2 * likelihood.dispersion(deviance):
            break
        last_score, last_fall = score, fall
    return solution, steps + 1


@np.errstate(all="ignore")
def learn(inverses: Floats, steps: Floats, changes: Floats) -> Floats:
    """The BFGS update of inverse curvatures, from the fall in the score over a step."""
    bend, image = np.vecdot(steps, changes)[:, None], np.matvec(inverses, changes)
    partner = (steps * (1 + np.vecdot(changes, image)[:, None] / bend) / 2 - image) / bend
    half = steps[:, :, None] * partner[:, None]
    learnt: Floats = inverses + half + half.mT
    return learnt


def _terms(family: Family, solutions: Floats, block: Block) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """For a few rows at a time: their columns, those times the prior weights, their totals, and Fisher's weights."""
    count = max(CACHED_VALUES // len(solutions), 200)
    for start in range(0, len(block.y), count):
        rows = slice(start, start + count)
        x, y = block.x[:, rows], block.y[rows]
        eta = solutions @ x
        if block.offset is not None:
            eta += block.offset[rows]
        deviances, scores, weights = family.terms(y, eta)
        if family.formulas.sign:
            deviances[family.impossible(eta)] = np.nan
        if block.weights is None:
            weighted, deviance = x, deviances.sum(axis=1)
        else:
            weighted, deviance = x * block.weights[rows], deviances @ block.weights[rows]
        yield x, weighted, np.concatenate([np.dot(scores, weighted.T), deviance[:, None]], axis=1), weights


def _totals(family: Family, solutions: Floats, block: Block) -> Floats:
    """A row for each solution: its score, and then its deviance."""
    nothing = np.zeros((len(solutions), len(block.matrix)))
    return sum((totals for _, _, totals, _ in _terms(family, solutions, block)), nothing)


def _products(family: Family, solutions: Floats, block: Block) -> Floats:
    """A row for each solution: the lower triangle of its products. Each pair of columns is multiplied only once."""
    left, right = _pairs(len(block.x))
    lower = np.zeros((len(solutions), len(left) + len(block.matrix)))
    for x, weighted, totals, weights in _terms(family, solutions, block):
        pairs = x.take(left, axis=0)
        pairs *= weighted.take(right, axis=0)
        lower[:, : len(left)] += np.dot(np.maximum(weights, LEAST_WEIGHT, out=weights), pairs.T)
        lower[:, len(left) :] += totals
    return lower


_pairs = cache(np.tril_indices)


@cache
def _places(width: int) -> Integers:
    """Where each entry of a bordered matrix is in its lower triangle."""
    places = np.empty((width + 1, width + 1), dtype=np.intp)
    left, right = _pairs(width + 1)
    places[left, right] = places[right, left] = np.arange(len(left))
    return places
