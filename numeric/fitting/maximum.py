"""Finding the maximum of a generalised linear model's likelihood, or showing that it lies at infinity."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from numeric.arrays import Floats, Mask
from numeric.errors import RegressionError
from numeric.factor.origin import Origin
from numeric.factor.triangle import Triangle
from numeric.fitting.estimate import Estimate
from numeric.fitting.families import Family
from numeric.fitting.likelihood import Likelihood
from numeric.fitting.newton import CONVERGED, Climb, Point, maximize
from numeric.fitting.problems import Optimum, Submodel
from numeric.fitting.reduction import NEWTON
from numeric.fitting.separation import Divergence, gather
from numeric.fitting.working import Altered, moved, predictor, prior_weights
from numeric.rows.rows import Block

if TYPE_CHECKING:
    from numeric.fitting.generalized import GeneralizedProblem


class NotConverged(RegressionError):
    """The iteration found no maximum."""


@dataclass(frozen=True, eq=False)
class Maximum(Optimum[Estimate]):
    problem: "GeneralizedProblem"
    likelihood: Likelihood
    point: Point  # of the rows that are not separated, with Fisher's weights
    iterations: int

    @classmethod
    def at(
        cls, problem: "GeneralizedProblem", likelihood: Likelihood, point: Point, estimate: Estimate, iterations: int
    ) -> "Maximum":
        whole = Submodel(likelihood.columns, max(point.deviance, 0.0), None if estimate.divergence else point)
        pearson = float(point.triangle.products.matrix.high[-1, -1])
        if not problem.fixed_dispersion and pearson <= 16 * likelihood.rounding(point):
            pearson = 0.0
        return cls(problem, whole, estimate, pearson, likelihood, point, iterations)


def find_maximum(problem: "GeneralizedProblem", likelihood: Likelihood, climb: Climb[Point]) -> Maximum:
    """From where a climb stopped to the estimate, or to its limit if the data are separated."""
    certain, family = is_finite(problem, likelihood, climb), problem.family
    in_doubt = not certain and family.discrete and family.link.saturates and not (problem.penalty or problem.pilot)
    if in_doubt and (divergence := _divergence(problem, likelihood, climb)):
        return _limit(problem, likelihood, divergence, climb.steps)
    likelihood, point, climb = _finish(likelihood, climb, certain=certain)
    if in_doubt and (divergence := _divergence(problem, likelihood, climb)):  # a narrow gap shows only this late
        return _limit(problem, likelihood, divergence, climb.steps)
    _check(problem, likelihood, point, climb)
    estimate = Estimate.on_columns(family, problem.aliasing, likelihood.columns, point.solution, point.triangle.root)
    return Maximum.at(problem, likelihood, point, estimate, climb.steps)


def is_finite(problem: "GeneralizedProblem", likelihood: Likelihood, climb: Climb[Point]) -> bool:
    """Whether the climb ended at a maximum that itself rules out separation."""
    if climb.point.damped or not (climb.converged and climb.point.triangle.full_rank):
        return False
    return bool(moves_no_row(problem, _inflation(problem, likelihood, climb.point), climb.remaining))


def moves_no_row(problem: "GeneralizedProblem", inflation: Floats | float, fall: Floats | float) -> Mask:
    """Whether a step that promises this fall leaves every row's η much as it is, given `_inflation` there.

    The scores less the step's share add to exactly zero. If no η moves by much, each score keeps its sign, and then no
    direction can gain on some rows and lose on none.
    """
    variance = inflation / (min(problem.survey.least_weight, 1) / 10)  # no row's η has more
    return np.asarray(variance * (fall + CONVERGED**2) < 1e-4 if problem.family.link.saturates else True)


def failure(family: Family) -> NotConverged:
    safe = [formulas.link for formulas in family.distribution.links if formulas.concave and not formulas.sign]
    if family.link in safe:
        return NotConverged(
            "The fit did not converge. Look for predictors that are nearly copies of each other, "
            "or that nearly separate the outcomes, and leave one out."
        )
    return NotConverged(
        f"The fit did not converge: under the {family.link.name} link its best means lie at the edge of what the "
        f'{family.name} family allows. Use link="{safe[0].name}".'
    )


def _finish(likelihood: Likelihood, climb: Climb[Point], *, certain: bool) -> tuple[Likelihood, Point, Climb[Point]]:
    """Climb on, if it is not certain to be over, or if the final weights call for more precision."""
    while True:
        point = likelihood.information(climb.point)
        if (pieces := NEWTON.pieces_for(point.triangle)) == likelihood.pieces and certain:
            return likelihood, point, climb
        likelihood, certain = replace(likelihood, pieces=pieces), True
        if not (start := likelihood.at(point.solution)):
            raise failure(likelihood.family)
        climb = maximize(likelihood, start, within=0, settle=True, steps_taken=climb.steps)


def _check(problem: "GeneralizedProblem", likelihood: Likelihood, point: Point, climb: Climb[Point]) -> None:
    """Refuse an end that is no maximum, or at which some mean has been driven to the edge of its range."""
    family, sign = problem.family, problem.family.formulas.sign
    at_edge = False
    if sign and family.discrete:
        edge, nearest = family.link.mean(np.array([0, sign * likelihood.margin(point.solution)]))
        at_edge = abs(nearest - edge) < 1e-10 * problem.survey.mean
    elif not (sign or family.formulas.concave):
        at_edge = _inflation(problem, likelihood, point) > 1e14
    if at_edge or not (climb.converged and point.triangle.full_rank):
        raise failure(family)


def _inflation(problem: "GeneralizedProblem", likelihood: Likelihood, point: Point) -> float:
    """The sum over rows of the first iteration's weight times the variance of η."""
    return problem.aliasing.total_variance(likelihood.columns, point.triangle.root)


def _divergence(problem: "GeneralizedProblem", likelihood: Likelihood, climb: Climb[Point]) -> Divergence | None:
    """Decide whether the data are separated.

    A row that the climb has left far from perfect is not separated, so a separating direction must leave it alone. The
    linear programme needs only the other rows, and of those only the ones that the remaining directions move.
    """
    columns, origin, family = likelihood.columns, likelihood.origin, problem.family
    nearly_perfect = partial(_nearly_perfect, family, origin, climb.point.solution if climb.converged else None)
    others = Altered.without(problem.rows, likelihood.on_moved(nearly_perfect))
    rest = _aliasing_of(problem, others).select(columns)
    if rest.full_rank:
        return None
    found = gather(problem.rows, likelihood.on_moved(partial(_movable, nearly_perfect, rest)))
    return Divergence.among(columns, rest, found, family.support.ends(found[-1]), climb.point.solution)


def _nearly_perfect(family: Family, origin: Origin, solution: Floats | None, block: Block) -> Mask:
    ends = family.support.ends(block.y)
    at_end: Mask = (ends != 0) & (ends * family.formulas.sign >= 0)  # η cannot run off to the wrong sign
    if solution is None:
        return at_end
    return at_end & (family.terms(block.y, predictor(block, origin, solution))[0] * prior_weights(block) < 0.01)


def _movable(nearly_perfect: "partial[Mask]", rest: Triangle, block: Block) -> Floats:
    return block.matrix[:, nearly_perfect(block) & rest.open_components(block.x).any(axis=0)]


def _aliasing_of(problem: "GeneralizedProblem", rows: Altered) -> Triangle:
    return replace(problem, remaining=rows).aliasing if rows.count else problem.aliasing.emptied()


def _separated(origin: Origin, divergence: Divergence, block: Block) -> Mask:
    return np.asarray(divergence.components(moved(block, origin).x).any(axis=0))


def without_separated(problem: "GeneralizedProblem", divergence: Divergence) -> "GeneralizedProblem | None":
    """The problem on the other rows, if there are any."""
    remaining = Altered.without(problem.rows, partial(_separated, problem.origin, divergence))
    return replace(problem, remaining=remaining) if remaining.count else None


def _limit(problem: "GeneralizedProblem", likelihood: Likelihood, divergence: Divergence, iterations: int) -> Maximum:
    """Fit the rows that are not separated. The coefficients that they leave open are the diverging ones."""
    rest, columns = divergence.rest, likelihood.columns[divergence.rest.kept]
    if smaller := without_separated(problem, divergence):
        inner = smaller.likelihood(columns)
        climb = smaller.climb(inner)
        inner, point, climb = _finish(inner, climb, certain=is_finite(smaller, inner, climb))
        _check(smaller, inner, point, climb)
    else:
        point = Point(np.zeros(0), 0, 0, rest.select(columns))
    finite = Estimate.on_columns(problem.family, problem.aliasing, columns, point.solution, point.triangle.root)
    components = rest.unshifted[:-1, :-1][:, ~rest.kept]
    coef, running = finite.coef.copy(), components.any(axis=1)
    coef[likelihood.columns[running]] = divergence.limits(components[running])
    return Maximum.at(problem, likelihood, point, replace(finite, coef=coef, divergence=divergence), iterations)
