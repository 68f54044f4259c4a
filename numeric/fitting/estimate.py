"""A fit's coefficients, apart from its rows, so that workers can apply them to any block.

Moved coordinates end here: what an estimate gives is in the user's units, or is whitened and has none.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.factor.origin import Origin
from numeric.factor.triangle import OpenDirections, Triangle
from numeric.fitting.families import GAUSSIAN, Family
from numeric.fitting.separation import Cone, Divergence
from numeric.fitting.working import moved, predictor, prior_weights, weigh
from numeric.rows.rows import Block


class Working(NamedTuple):
    """A block at the estimate."""

    eta: Floats
    deviances: Floats  # before prior weights; only for a variance that is not constant
    residual: Floats  # the working residual times the root weight: Pearson's, in the direction of η


@dataclass(frozen=True, eq=False)
class Estimate:
    family: Family
    solution: Floats  # in moved coordinates, and finite
    _root: Floats | None  # or None for that of `aliasing`, which may be large and never needed
    coef: Floats  # in the user's units: NaN if aliased, ±inf or NaN if diverging
    coef_root: Floats  # as `root`, for each of `coef` over its `scale`
    aliasing: Triangle  # of the whole design
    divergence: Divergence | None = None

    @classmethod
    def of_least_squares(cls, triangle: Triangle) -> "Estimate":
        coef = np.where(triangle.kept, triangle.coefficients * triangle.origin.units, np.nan)
        coef_root = triangle.unshifted_part(slice(-1), slice(-1))
        coef_root = coef_root if triangle.full_rank else coef_root[:, triangle.kept]
        coef_root /= np.sqrt(triangle.pivots[:-1][triangle.kept])
        return cls(GAUSSIAN, triangle.solution, None, coef, coef_root, triangle)

    @classmethod
    def on_columns(
        cls, family: Family, aliasing: Triangle, columns: Integers, solution: Floats, root: Floats
    ) -> "Estimate":
        """From a solution for some of the design's columns. The others count as aliased."""
        origin = aliasing.origin
        both = np.zeros((len(aliasing.kept), 1 + root.shape[1]))
        both[columns, 0], both[columns, 1:] = solution, root
        unshifted = both.copy()
        unshifted[:1] = origin.zero[:-1] @ both
        coef = np.full(len(both), np.nan)
        coef[columns] = (unshifted[:, 0] * origin.units)[columns]
        return cls(family, both[:, 0], both[:, 1:], coef, unshifted[:, 1:], aliasing)

    @property
    def root(self) -> Floats:
        """W, where W W′ is the unscaled covariance of `solution`."""
        return self.aliasing.root if self._root is None else self._root

    @property
    def origin(self) -> Origin:
        return self.aliasing.origin

    @property
    def scale(self) -> Floats:
        """Each column's power of two, kept out of `coef_root` so that its squares stay in range."""
        return self.origin.scale[:-1]

    @np.errstate(all="ignore")
    def working(self, block: Block) -> Working:
        """Move and weigh one of the fit's own blocks in place. A separated row has no weight left and no residual."""
        prior, eta = block.weights, predictor(moved(block, self.origin), self.origin, self.solution)
        deviances, score, weight = self.family.terms(block.y, eta)
        if self.divergence:
            gone = self.divergence.components(block.x).any(axis=0)
            eta[gone] = self.family.support.ends(block.y[gone]) * np.inf
            deviances, score, weight = (np.where(gone, 0, values) for values in (deviances, score, weight))
            prior = np.where(gone, 0.0, prior_weights(block))
        weigh(block, score, weight, prior)
        return Working(_restore(self.origin, eta), deviances, block.y * self.origin.unit)

    def whitened(self, block: Block) -> Floats:
        """The columns of a block that has been through `working` or `predictor.at`, in the basis of `root`."""
        return self.predictor.whitened(block.x)

    @cached_property
    def predictor(self) -> "LinearPredictor":
        aliasing = None if self.aliasing.full_rank else self.aliasing.open_directions
        return LinearPredictor(self.origin, self.solution, self.root, aliasing, self.divergence)


@dataclass(frozen=True, eq=False)
class LinearPredictor:
    """What is needed of an estimate to give η at new rows."""

    origin: Origin
    solution: Floats
    root: Floats
    aliasing: OpenDirections | None
    divergence: Cone | None

    def at(self, block: Block) -> Floats:
        """Move a block in place, and give η."""
        return self.decided(self.any_solution(block), block.x)

    def any_solution(self, block: Block) -> Floats:
        """The same, with the coefficients that the data leave open taken as 0."""
        block.y[:] = 0
        return _restore(self.origin, predictor(moved(block, self.origin), self.origin, self.solution))

    def decided(self, eta: Floats, x: Floats) -> Floats:
        """For moved rows or sums of them, make η NaN where the data do not decide it, and ±inf where it diverges."""
        if self.divergence:
            self.divergence.run_off(eta, self.divergence.components(x))
        if self.aliasing:
            eta[self.aliasing.components(x).any(axis=0)] = np.nan
        return eta

    def whitened(self, x: Floats) -> Floats:
        whitened: Floats = self.root.T @ x
        return whitened


def _restore(origin: Origin, eta: Floats) -> Floats:
    return eta * origin.unit + float(origin.shift[-1])
