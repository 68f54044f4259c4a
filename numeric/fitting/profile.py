"""Profile-likelihood limits: how far a coefficient can go before the best deviance has risen by a set amount."""

import math
from dataclasses import dataclass, replace

import numpy as np

from numeric.arrays import Floats
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.maximum import Maximum
from numeric.fitting.newton import Objective, Point, maximize
from numeric.fitting.penalties import Barrier
from numeric.fitting.scores import scores_at

MOST_PASSES, LEAST_PASSES = 1500, 100  # for one limit, which usually takes under ten; each failure halves it
MOST_HALVINGS = 60
CLOSED_IN = 1e-4  # of half an interval. What a last step this short leaves wrong in the limit is about its square
CREEPING = 1e-6  # under separation the other coefficients can run on for ever, gaining less than this a step


@dataclass
class Rationed:
    """An objective that is defined nowhere once it has been evaluated so many times, which ends any search."""

    objective: Objective[Point]
    passes: int

    def at(self, solution: Floats) -> Point | None:
        self.passes -= 1
        return self.objective.at(solution) if self.passes >= 0 else None

    def dispersion(self, deviance: float) -> float:
        return self.objective.dispersion(deviance)

    def rounding(self, point: Point) -> float:
        return self.objective.rounding(point)


def profile_limits(maximum: Maximum, rise: float) -> Floats:
    """A row for each coefficient: its least and greatest values with a deviance within `rise` of the best, or NaN."""
    likelihood, estimate, family = maximum.likelihood, maximum.estimate, maximum.problem.family
    edged = bool(family.formulas.sign) and family.discrete
    if edged:  # the barrier's curvature dwarfs the data's, which plain products would then lose
        likelihood = replace(likelihood, penalty=Barrier(family.support), pieces=max(likelihood.pieces, 3))
    if estimate.divergence:  # start short of infinity, but well inside every interval
        start, least = maximum.problem.climb(likelihood, within=math.sqrt(rise) / 20).point, maximum.point.deviance
    else:
        start = likelihood.at(maximum.point.solution) or maximum.point
        least = start.deviance if edged else start.objective
    combinations = np.eye(len(likelihood.columns))
    combinations[:1] = likelihood.origin.zero[:-1]
    limits, columns = np.full((len(estimate.coef), 2), np.nan), likelihood.columns
    with maximum.problem.rows.threads():
        if family.formulas.concave and likelihood.pieces == 1 and not (likelihood.penalty or estimate.divergence):
            limits[columns] = _regular_limits(likelihood, start, combinations, rise)
        rest = np.isnan(limits[columns]).any(axis=1)
        limits[columns[rest]] = both_limits(
            likelihood, start, combinations[rest], estimate.coef[columns[rest]], least, rise, edged=edged
        )
    limits *= estimate.origin.units[:, None]
    return limits


@np.errstate(all="ignore")
def _regular_limits(likelihood: Likelihood, best: Point, combinations: Floats, rise: float) -> Floats:
    """All the limits side by side, from scores and the curvature at the maximum. NaN where that does not close in.

    At a limit the deviance has risen by `rise` and the score lies along the combination. Each step makes both true of
    the quadratic with that curvature: in whitened coordinates, Newton's step and then a move along the combination.
    """
    root = best.triangle.root
    axes = combinations @ root
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    axes = np.concatenate([-axes, axes])
    moves, last = axes * math.sqrt(rise), np.full(len(axes), rise)
    closing, found = np.arange(len(axes)), np.zeros(len(axes), dtype=bool)
    while len(closing):
        scores, deviances = scores_at(likelihood, best.solution + moves[closing] @ root.T)
        steps = scores @ root
        steps += np.sqrt(best.deviance + rise - deviances + np.vecdot(steps, steps))[:, None] * axes[closing]
        moves[closing] += steps
        sizes = np.vecdot(steps, steps)
        found[closing] = (sizes < last / 4) & (sizes < CLOSED_IN**2 * rise)
        on = (sizes < last / 4) > found[closing]
        closing, last = closing[on], sizes[on]
    limits = np.vecdot((best.solution + moves @ root.T).reshape(2, *combinations.shape), combinations)
    return np.where(found.reshape(2, -1), limits, np.nan).T


def both_limits(
    objective: Objective[Point],
    start: Point,
    combinations: Floats,
    estimates: Floats,
    least: float,
    rise: float,
    *,
    edged: bool = False,
) -> Floats:
    """How far each row of `combinations` can `reach` down and up. An infinite estimate is its own limit."""
    limits, passes = np.empty((len(combinations), 2)), MOST_PASSES
    for row, held in enumerate(combinations):
        for end, side in enumerate((-1, 1)):
            furthest = np.inf
            if side * estimates[row] < np.inf:
                furthest = reach(Rationed(objective, passes), start, side * held, least, rise, edged=edged)
            if np.isnan(furthest):
                passes = max(passes // 2, LEAST_PASSES)
            limits[row, end] = side * furthest
    return limits


@np.errstate(all="ignore")
def reach(objective: Rationed, start: Point, held: Floats, least: float, rise: float, *, edged: bool = False) -> float:
    """The greatest `held @ solution` whose objective is within `rise` of `least`, or NaN. `start` must be within it.

    Newton's method runs on the root of the rise, which is nearly straight, and is kept inside a bracket. If the
    objective is `edged`, its penalty is only a barrier, and the limit may lie against that.
    """
    inside, outside = -math.inf, math.inf
    point: Point | None = start
    while point:
        step, fall = point.newton(held)
        direction, variance = point.trade_off(held)
        position = float(held @ point.solution)
        excess = max((point.deviance if edged else point.objective) - fall - least, 0)
        slope = -(held @ point.triangle.solution) / variance  # of half the profile
        gap = math.sqrt(rise) - math.sqrt(excess)
        move = gap * (math.sqrt(excess) / slope if excess > rise / 100 and slope > 0 else math.sqrt(variance))
        if abs(gap) <= 1e-5 * math.sqrt(rise):
            return float(position + move)
        if edged and gap > 0 and variance < 1e-12 * start.trade_off(held)[1]:
            return position
        inside, outside = (position, outside) if gap > 0 else (inside, position)
        if not inside < position + move < outside:
            move = (inside + outside) / 2 - position
        point = _advance(objective, point.solution + step, move * direction, held, least + 10 * rise)
    return math.nan


def _advance(objective: Objective[Point], solution: Floats, move: Floats, held: Floats, ceiling: float) -> Point | None:
    """The best point after the move, or after a part of it if the whole lands above the ceiling or cannot be fitted."""
    for _ in range(MOST_HALVINGS):
        trial = objective.at(solution + move)
        if trial and trial.objective <= ceiling:
            climb = maximize(objective, trial, held=held, within=1e-4)
            if (climb.converged or climb.remaining < CREEPING) and np.any(held @ climb.point.triangle.root):
                return climb.point
        move = move / 2
    return None
