"""The triangular factor of `[X y]`, from which coefficients, their variances and every sum of squares are read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numeric.arrays import Floats, Integers, Mask
from numeric.factor.elimination import column_sizes, orthogonalize, plain_images
from numeric.factor.extended import MOST_PIECES, pieces_within, tiles
from numeric.factor.origin import DATA_ROUNDING, Origin
from numeric.factor.products import CrossProducts

OPEN = 1e-12  # a smaller share of a row in an open direction is rounding


@dataclass(frozen=True, eq=False)
class Triangle:
    """`[X y]` made orthogonal from left to right. Everything is in the origin's moved coordinates."""

    products: CrossProducts
    origin: Origin
    basis: Floats
    pivots: Floats
    _images: Floats | None
    rank: int

    @classmethod
    def of(cls, products: CrossProducts, origin: Origin) -> "Triangle":
        basis, pivots, images = orthogonalize(products, origin)
        return cls(products, origin, basis, pivots, images, int(np.count_nonzero(pivots[:-1])))

    def select(self, columns: Integers) -> "Triangle":
        """The triangle of some columns of X, in the order given. An intercept must stay, and stay first."""
        with_response = np.append(columns, len(self.pivots) - 1)
        return Triangle.of(self.products.select(with_response), self.origin.select(with_response))

    def loss_without(self, columns: Integers, absent: Integers) -> float | None:
        """The squares that these columns explain in the model that lacks the `absent` ones, with no new triangle.

        It is None where that would lose digits, or an aliased column could take the place of one that goes.
        """
        gone = np.concatenate([absent, columns])
        if not self.full_rank and (not self.kept[gone].all() or self.unshifted[gone, :-1][:, ~self.kept].any()):
            return None
        lengths = np.linalg.norm(self.root[gone], axis=1)
        inverse = np.linalg.inv(np.linalg.qr(self.root[gone].T / lengths, mode="r"))
        effects = (self.solution[gone] / lengths @ inverse)[len(absent) :]
        rounding = np.abs(self.solution[gone] / lengths) @ np.abs(inverse[:, len(absent) :])
        sound = np.abs(inverse).max() < 1e3 and rounding @ rounding <= 1e6 * (effects @ effects)
        return float(effects @ effects) if sound else None

    def emptied(self) -> "Triangle":
        """The triangle of the same columns on no rows."""
        return Triangle.of(CrossProducts.of(np.zeros((len(self.pivots), 0)), 1), self.origin)

    @cached_property
    def images(self) -> Floats:
        return plain_images(self.products.rounded(), self.origin, self.basis) if self._images is None else self._images

    @cached_property
    def kept(self) -> Mask:
        """The columns of X that are not aliased."""
        return self.pivots[:-1] > 0

    @property
    def full_rank(self) -> bool:
        return self.rank == len(self.pivots) - 1

    @property
    def residual_ss(self) -> float:
        """Exactly 0 when the residuals are only the rounding of the data."""
        return float(self.pivots[-1])

    @property
    def solution(self) -> Floats:
        """The least-squares coefficients, 0 for an aliased column."""
        return -self.basis[:-1, -1]

    @property
    def coefficients(self) -> Floats:
        """The same for the columns before they were shifted."""
        return 0 - self.unshifted_part(slice(-1), slice(-1, None))[:, 0]

    @cached_property
    def root(self) -> Floats:
        """W, with a column for each kept column, such that W W′ = (X′X)⁻¹ and X W is orthonormal."""
        return self.normalized(self.basis[:-1])

    @cached_property
    def upper(self) -> Floats:
        """The rows of R, in `[X y] = Q R`, that belong to kept columns of X."""
        return self.normalized(self.images[:-1]).T * (np.flatnonzero(self.kept)[:, None] <= np.arange(len(self.pivots)))

    @cached_property
    def effects(self) -> Floats:
        """Q′y. Each square is what a kept column explains beyond those to its left."""
        return self.normalized(self.images[-2])

    @cached_property
    def unshifted(self) -> Floats:
        """The basis as combinations of the columns before they were shifted."""
        basis = self.basis.copy()
        basis[0] = self.images[-1]
        if np.count_nonzero(self.pivots) < len(self.pivots):  # clear the rounding out of exact relations
            sources = np.union1d(0, np.flatnonzero(self.pivots))
            parts = np.abs(basis[sources]) * self._sizes[sources, None]
            share = DATA_ROUNDING if self.origin.coarse is None else DATA_ROUNDING + self.origin.coarse
            own = np.abs(basis.diagonal()) * self._sizes
            own[sources] = 0
            rounding = (parts < share * (parts.sum(axis=0) + own)) & (self.pivots == 0)
            basis[sources] = np.where(rounding & (sources[:, None] < np.arange(len(basis))), 0, basis[sources])
        return basis

    def unshifted_part(self, rows: slice, columns: slice) -> Floats:
        """A copy of a part of `unshifted`, which seldom needs the whole: only a dependence changes its later rows."""
        if np.count_nonzero(self.pivots) < len(self.pivots):
            return self.unshifted[rows, columns].copy()
        part = self.basis[rows, columns].copy()
        if not rows.start:
            part[:1] = self.images[-1, columns]
        return part

    def normalized(self, by_column: Floats) -> Floats:
        """The entries that belong to kept columns, each divided by that column's orthogonal length."""
        kept = slice(-1) if self.full_rank else self.kept.nonzero()[0]
        scaled: Floats = by_column[..., kept] / np.sqrt(self.pivots[kept])
        return scaled

    def total_variance(self, columns: Integers, root: Floats) -> float:
        """Summed over these rows, the variance of x′b, where b is on some columns and has the covariance root root′."""
        if self.products.pieces > 1:  # the columns may be nearly dependent, and their products would then cancel
            spread = self.upper[:, columns] @ root
            return float(np.vdot(spread, spread))
        return float(np.vdot(self.products.matrix.high.take(columns, axis=0).take(columns, axis=1) @ root, root))

    def open_components(self, rows: Floats) -> Floats:
        """For moved rows of X, one in each column, their parts in the directions that aliasing leaves open."""
        return self.open_directions.components(rows)

    @cached_property
    def open_directions(self) -> "OpenDirections":
        lengths = np.sqrt(self.products.squares[:-1])
        return OpenDirections(self.basis[:-1, :-1][:, ~self.kept], lengths, self.origin)

    def sound_digits(self) -> Floats:
        """For each kept column, the digits of its coefficient that survive a change in the last bit of the data."""
        return -np.log10(np.finfo(float).eps * self.normalized(self._sizes @ np.abs(self.basis)))

    def pieces_needed(self, tolerance: float, *, response: bool) -> int:
        """The fewest pieces that give this relative accuracy to the variances, and to the fit of y if that counts."""
        squares, pivots = self.products.squares, self.pivots
        judged = squares > 0
        judged[-1] &= response
        if np.count_nonzero(judged > (pivots > 0)):  # dependent or nearly so: only the finest products can tell
            return MOST_PIECES
        sums = squares @ self.basis**2
        if (tilt := self.products.tilt) is not None:  # tilting rounds each row, which costs only the root of the growth
            left = (self.solution - tilt) ** 2 @ squares[:-1] + squares[-1]
            sums[-1] = left + np.sqrt(sums[-1] * pivots[-1])
        growth = (sums[judged] / pivots[judged]).max(initial=1)
        if response and self.products.pieces > 1:  # past the fast path, a tiny coefficient gets its own digits too
            errors = np.sqrt(self._sensitivities(squares[:-1]) * sums[-1])
            with np.errstate(divide="ignore"):
                growth = (errors[self.kept] / np.abs(self.coefficients[self.kept])).max(initial=growth)
        return pieces_within(tolerance / growth)

    def _sensitivities(self, squares: Floats) -> Floats:
        """Each coefficient's sum of squared covariances with all, times these. The inverse is never held whole."""
        basis, inverse_pivots = self.basis[:-1, :-1], 1 / np.where(self.kept, self.pivots[:-1], np.inf)
        sums = np.empty(len(basis))
        for tile in tiles(len(basis)):
            rows = self.unshifted_part(tile, slice(tile.start, -1)) * inverse_pivots[tile.start :]
            sums[tile] = (rows @ basis[:, tile.start :].T) ** 2 @ squares
        return sums

    @cached_property
    def _sizes(self) -> Floats:
        return column_sizes(self.products.squares, self.origin)


@dataclass(frozen=True, eq=False)
class OpenDirections:
    """The combinations of X's moved columns that are 0 in every row, and the columns' lengths, to judge rounding by."""

    directions: Floats
    lengths: Floats
    origin: Origin

    def components(self, rows: Floats) -> Floats:
        lengths, distance = self.lengths[:, None], np.abs(self.origin.distance[:-1, None])
        reach = (np.abs(rows) / np.where(lengths > 0, lengths, np.inf)).max(axis=0, initial=0)
        sizes = np.abs(rows) + lengths * reach + distance * (DATA_ROUNDING / OPEN)
        if (coarse := self.origin.coarse) is not None:
            sizes += (sizes + distance) * (4 * coarse[:-1, None] / OPEN)
        components: Floats = self.directions.T @ rows
        components[np.abs(components) <= OPEN * (np.abs(self.directions.T) @ sizes)] = 0
        return components
