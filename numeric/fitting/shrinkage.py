"""Penalised fits: from rows to the quadratic that `elastic_net` minimises, for all rows or for a fold's.

A solution is in moved coordinates. What is priced, and called the slopes, is that of the columns scaled to variance 1.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.factor.origin import Origin
from numeric.factor.products import CrossProducts
from numeric.fitting.elastic_net import Gram, Prices, Products, Quadratic, Root
from numeric.fitting.families import Family
from numeric.fitting.reduction import OutOfRange
from numeric.fitting.working import add_each, less_offset, prior_weights, rows_where, weighted
from numeric.rows.rows import Block, Rows
from numeric.threads import blas_for

CONSTANT = 1e-13  # a variance that is a smaller share of the column's mean square is rounding


@dataclass(frozen=True, eq=False)
class Folds:
    """Each block's rows are dealt out at random, so that streamed data need no row numbers; or as `given`."""

    count: int
    seed: int
    given: Integers | None = None

    def of(self, block: Block) -> Integers:
        if self.given is not None:
            return self.given[block.start : block.start + len(block.y)]
        return _dealt(self.count, self.seed, block.start, len(block.y))

    def inside(self, fold: int, block: Block) -> Block:
        return rows_where(block, self.of(block) == fold)

    def outside(self, fold: int, block: Block) -> Block:
        """It is quicker to give the fold's rows the weight 0 than to gather the others."""
        return replace(block, weights=prior_weights(block) * (self.of(block) != fold))


@lru_cache(maxsize=16)
def _dealt(count: int, seed: int, start: int, rows: int) -> Integers:
    return np.random.default_rng([seed, start]).permutation(rows) % count


class Split(NamedTuple):
    """The products of one fold's rows, and of all the others'."""

    fold: int
    own: Products
    others: Products

    @classmethod
    def of(cls, parts: list[Products], fold: int) -> "Split":
        return cls(fold, parts[fold], reduce(add, parts[:fold] + parts[fold + 1 :]))


@dataclass(frozen=True, eq=False)
class Scaling:
    """The rows' total weight, and what gives each column the variance 1 under it: 0 for a constant column."""

    weight: float
    scale: Floats

    @classmethod
    def of(cls, products: Products) -> "Scaling":
        sums = products.row(0)
        squares = products.diagonal()[1:-1] / sums[0]
        variances = squares - (sums[1:-1] / sums[0]) ** 2
        return cls(float(sums[0]), np.where(variances > CONSTANT * squares, variances, np.inf) ** -0.5)

    def slopes(self, solutions: Floats) -> Floats:
        return solutions[..., 1:] * self._spread

    @cached_property
    def _spread(self) -> Floats:
        return 1 / np.where(self.scale, self.scale, np.inf)


class Approximation:
    """The deviance as a quadratic about a solution, from the weighted products of `[1 X residual]` there.

    Or a stack of them, with a row for each.
    """

    def __init__(self, products: Products, scaling: Scaling, solution: Floats) -> None:
        self.products, self.scaling, self.solution = products, scaling, solution
        self.slopes, self.score, sums = scaling.slopes(solution), products.row(-1)[..., :-1], products.row(0)
        self.means, self.lift = sums[..., 1:-1] / sums[..., :1], sums[..., -1] / sums[..., 0]

    @cached_property
    def quadratic(self) -> Quadratic:
        """Half of it over the total weight, in the slopes alone: the intercept follows them."""
        weight, scale = self.scaling.weight, self.scaling.scale
        curvature = self.products.centred(scale / math.sqrt(weight))
        pull = (self.score[..., 1:] - self.means * self.score[..., :1]) * (scale / weight)
        return Quadratic(curvature, pull + curvature.times(self.slopes))

    def completed(self, slopes: Floats) -> Floats:
        """The solution with these slopes and the best intercept, or one for each row of them."""
        moved = slopes * self.scaling.scale
        intercept = self.solution[..., 0] + self.lift - np.vecdot(moved - self.solution[..., 1:], self.means)
        return np.concatenate([intercept[..., None], moved], axis=-1)


@dataclass(frozen=True, eq=False)
class Shrinkage(ABC):
    """Its objective is the deviance over twice the total weight, plus the prices of the slopes."""

    rows: Rows
    family: Family
    origin: Origin

    @cached_property
    def products(self) -> Products:
        """Those of `[1 X y]`, with any offset taken from y."""
        (products,) = self.by_fold(None)
        if not products.diagonal().max() < 1e270:
            raise OutOfRange("Some values are too large to be squared. Look for a mistyped one, or change the units.")
        return products

    @cached_property
    def scaling(self) -> Scaling:
        return Scaling.of(self.products)

    @property
    def wide(self) -> bool:
        return len(self.rows.design.columns) > self.rows.count

    @property
    @abstractmethod
    def null(self) -> Approximation:
        """About the fit with no slopes."""

    @property
    @abstractmethod
    def null_deviance(self) -> float: ...

    @abstractmethod
    def at(self, prices: Prices) -> Floats:
        """The solution."""

    @abstractmethod
    def path(self, penalties: Floats, mix: float) -> Floats:
        """A solution for each penalty."""

    @abstractmethod
    def deviances(self, coefficients: Floats) -> Floats:
        """For each row of coefficients."""

    @abstractmethod
    def held_out(self, folds: Folds, splits: Iterable[Split], penalties: Floats, mix: float) -> Iterator[Floats]:
        """Each fold's deviance at each penalty, when all is learnt from the others."""

    @contextmanager
    def threads(self) -> Iterator[None]:
        """For any of its work. That on wide data is as small as if the rows were the columns."""
        width, count = len(self.rows.design.columns), self.rows.count
        with self.rows.threads(), blas_for(width, count) if self.wide else nullcontext():
            yield

    def by_fold(self, folds: Folds | None) -> list[Products]:
        return self.rows.reduce(partial(_fold_products, self.origin, self.wide, folds), add_each)


class LinearShrinkage(Shrinkage):
    """It reads only cross-products."""

    @cached_property
    def null(self) -> Approximation:
        return _about_zero(self.products, self.scaling)

    @property
    def null_deviance(self) -> float:
        return float(self.products.diagonal()[-1] - self.null.score[0] ** 2 / self.scaling.weight)

    def at(self, prices: Prices) -> Floats:
        return self.null.completed(self.null.quadratic.minimum(prices, self.null.slopes))

    def path(self, penalties: Floats, mix: float) -> Floats:
        return self.null.completed(self.null.quadratic.path(penalties, mix))

    def deviances(self, coefficients: Floats) -> Floats:
        return _squared_errors(self.products, coefficients)

    def held_out(self, folds: Folds, splits: Iterable[Split], penalties: Floats, mix: float) -> Iterator[Floats]:
        for _, own, others in splits:
            null = _about_zero(others, Scaling.of(others))
            yield _squared_errors(own, null.completed(null.quadratic.path(penalties, mix)))


def _about_zero(products: Products, scaling: Scaling) -> Approximation:
    return Approximation(products, scaling, np.zeros(len(scaling.scale) + 1))


def _squared_errors(products: Products, coefficients: Floats) -> Floats:
    residuals = np.concatenate([coefficients, np.full((len(coefficients), 1), -1.0)], axis=1)
    return np.asarray(np.maximum(np.vecdot(residuals, products.times(residuals)), 0))


def products_of(matrix: Floats, wide: bool) -> Products:
    return Root(matrix.copy()) if wide else Gram(CrossProducts.of(matrix, 1).matrix.high)


@np.errstate(all="ignore")
def _fold_products(origin: Origin, wide: bool, folds: Folds | None, block: Block) -> list[Products]:
    less_offset(block)
    matrix = weighted(block, origin)
    if folds is None:
        return [products_of(matrix, wide)]
    dealt = folds.of(block)
    return [products_of(matrix.compress(dealt == fold, axis=1), wide) for fold in range(folds.count)]
