"""The deviance of a generalised linear model and its quadratic approximation, from one pass over the rows."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.factor.origin import Origin
from numeric.factor.products import CrossProducts
from numeric.factor.triangle import Triangle
from numeric.fitting.families import Family
from numeric.fitting.newton import Point
from numeric.fitting.working import Blocks, add_each, moved, predictor, total, weigh
from numeric.qr import EPSILON
from numeric.rows.rows import Block

T = TypeVar("T")


class RowTerms(NamedTuple):
    """What each row of a block brings to a step."""

    score: Floats
    weight: Floats
    prior: Floats | None
    penalty: float = 0.0  # of the whole block


Adjustment: TypeAlias = Callable[[Block, Floats, RowTerms], RowTerms]  # given a moved block and its η


class Penalty(Protocol):
    """Something added to the deviance."""

    @property
    def name(self) -> str: ...

    def at(self, likelihood: "Likelihood", solution: Floats) -> Point | None:
        """The point with the penalty in its objective, its score and its curvature."""

    def other_starts(self, likelihood: "Likelihood", point: Point) -> Iterable[Floats]:
        """Where to look for a higher maximum than this one, if the penalty is not convex."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    """A model on some of the design's columns, none of them aliased. Its coefficients are in moved coordinates."""

    rows: Blocks
    family: Family
    design_origin: Origin
    columns: Integers
    pieces: int = 1
    penalty: Penalty | None = None

    @cached_property
    def origin(self) -> Origin:
        return self.design_origin if self._places is None else self.design_origin.select(self._places)

    def at(self, solution: Floats) -> Point | None:
        if self.penalty:
            return self.penalty.at(self, solution)
        observed = not self.family.formulas.scoring  # the likelihood's own curvature converges faster than Fisher's
        point = self.point(solution, observed=observed)
        if point and not point.triangle.full_rank and self.family.link.saturates:
            point = self.point(solution, _damp, observed=observed)
            return point and replace(point, damped=True)
        return point

    def dispersion(self, deviance: float) -> float:
        return 1 if self.family.fixed_dispersion else abs(deviance) / self.rows.count

    def rounding(self, point: Point) -> float:
        triangle = point.triangle
        lengths = np.sqrt(triangle.products.squares[:-1])
        size = np.abs(point.solution) @ lengths + self.family.link.saturates * lengths[:1].sum()
        if triangle.products.pieces > 1:  # the columns are nearly dependent, which magnifies the score's rounding
            size += np.linalg.norm(lengths @ np.abs(triangle.root)) * np.sqrt(abs(point.deviance) / self.rows.count)
        return float(4 * EPSILON * size) ** 2

    def point(self, solution: Floats, adjust: Adjustment | None = None, *, observed: bool = False) -> Point | None:
        """With no penalty but what `adjust` adds; by the observed curvature, or else by Fisher's weights."""
        curvature = self.family.formulas.curvature if observed else None
        work = partial(_approximate, self.family, self.origin, self.pieces, solution, curvature, adjust)
        deviance, penalty, products = self.reduce(work, add_each)
        if not (math.isfinite(deviance) and products.squares.max() < 1e300):
            return None
        return Point(solution, deviance, deviance + penalty, Triangle.of(products, self.origin), bool(curvature))

    def information(self, point: Point) -> Point:
        """The same point with Fisher's weights and no penalty, from which standard errors are read."""
        if self.penalty or point.observed or point.damped:
            return self.point(point.solution) or point
        return point

    def margin(self, solution: Floats) -> float:
        """How near any row's η comes to the wrong sign."""
        return self.reduce(partial(_margin, self.family.formulas.sign, self.origin, solution), min)

    def reduce(self, work: Callable[[Block], T], merge: Callable[[T, T], T]) -> T:
        """Go over moved blocks of this model's columns."""
        return self.rows.reduce(self.on_moved(work), merge)

    def on_moved(self, work: Callable[[Block], T]) -> Callable[[Block], T]:
        return partial(_on_moved, self.origin, self._places, work)

    @cached_property
    def _places(self) -> Integers | None:
        """Where the columns and the response are in a block, unless they are all of it."""
        width = len(self.rows.design.columns)
        return None if len(self.columns) == width else np.append(self.columns, width)


@np.errstate(all="ignore")
def _on_moved(origin: Origin, places: Integers | None, work: Callable[[Block], T], block: Block) -> T:
    return work(moved(block, origin, places))


def _approximate(
    family: Family,
    origin: Origin,
    pieces: int,
    solution: Floats,
    curvature: Callable[[Floats, Floats], Floats] | None,
    adjust: Adjustment | None,
    block: Block,
) -> list[Any]:
    eta = predictor(block, origin, solution)
    deviances, score, weight = family.terms(block.y, eta)
    deviance = math.nan if family.formulas.sign and family.impossible(eta).any() else total(deviances, block.weights)
    terms = RowTerms(score, curvature(block.y, eta) if curvature else weight, block.weights)
    if adjust:
        terms = adjust(block, eta, terms)
    return [deviance, terms.penalty, CrossProducts.of(weigh(block, terms.score, terms.weight, terms.prior), pieces)]


def _damp(block: Block, eta: Floats, terms: RowTerms) -> RowTerms:
    """A row far on the wrong side has a score but no weight, and without one nothing would step for it."""
    weight = np.maximum(terms.weight, 1e-3 * np.abs(terms.score))
    return terms._replace(weight=weight + 1e-8 * weight.max(initial=0))


def _margin(sign: int, origin: Origin, solution: Floats, block: Block) -> float:
    return float((sign * predictor(block, origin, solution)).min(initial=np.inf))
