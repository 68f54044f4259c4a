"""From rows to a triangle, with as much precision as the data turn out to need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import add

import numpy as np

from numeric.arrays import Floats, Integers
from numeric.errors import RegressionError
from numeric.factor.extended import MOST_PIECES
from numeric.factor.origin import Origin
from numeric.factor.products import CrossProducts, is_wide
from numeric.factor.triangle import Triangle
from numeric.fitting.working import Blocks, less_offset, weighted
from numeric.rows.rows import Block, Rows

PILOT_ROWS = 512
FAR = 1e12
SMALL_CELLS = 4000  # below this the finest products cost no more than judging the plain ones


class OutOfRange(RegressionError):
    """A column's values are too far apart for float64, whatever its units."""


@dataclass(frozen=True)
class Accuracy:
    """The relative error allowed in a triangle, and whether its last column counts."""

    tolerance: float
    response: bool

    def pieces_for(self, triangle: Triangle) -> int:
        """The precision to try next, which is the triangle's own if that is enough."""
        pieces = triangle.products.pieces
        if pieces == MOST_PIECES:
            return pieces
        return max(pieces, triangle.pieces_needed(self.tolerance, response=self.response))


LAST_DIGITS = Accuracy(3e-13, response=True)  # the estimate is about four times the usual error
NEWTON = Accuracy(1e-10, response=False)  # each step mends the last one, so only the standard errors are at stake


def least_squares(rows: Rows) -> Triangle:
    """The triangle of the rows' `[X y]`, weighted, with any offset taken from y."""
    with rows.threads():
        width = len(rows.design.columns) + 1
        small = rows.count * width <= SMALL_CELLS or is_wide(width, rows.count)
        tilted = not small and rows.count > 4 * width
        sample, origin = _pilot(rows, max(PILOT_ROWS, 4 * width) if tilted else PILOT_ROWS)
        work = partial(weighted_products, origin, _tilt(sample, origin) if tilted else None)
        del sample
        return checked(rows, reduce(rows, origin, work, LAST_DIGITS, MOST_PIECES if small else 1))


def origin_of(rows: Rows) -> Origin:
    return _pilot(rows, PILOT_ROWS)[1]


def reduce(
    rows: Blocks, origin: Origin, work: Callable[[int, Block], CrossProducts], accuracy: Accuracy, pieces: int = 1
) -> Triangle:
    """Add up `work(pieces, block)` over the rows, again with more pieces while the triangle's error is too large."""
    merge = CrossProducts.absorb if isinstance(rows, Rows) and rows.in_memory else add  # Dask may use a result twice

    def products_in(pieces: int) -> CrossProducts:
        products: CrossProducts = rows.reduce(partial(work, pieces), merge)
        if len(extreme := products.out_of_range()):
            name = (*rows.design.columns, rows.design.formula.response)[extreme[0]]
            raise OutOfRange(
                f"The values of {name!r}, with their weights, are too far apart to be squared in floating point. "
                "Look for a mistyped value, or take logarithms."
            )
        return products

    return refined(products_in, origin, accuracy, pieces)


def refined(
    products_in: Callable[[int], CrossProducts], origin: Origin, accuracy: Accuracy, pieces: int = 1
) -> Triangle:
    """The triangle of products that are taken in as many pieces as it turns out to need."""
    while True:
        triangle = Triangle.of(products_in(pieces), origin)
        if (needed := accuracy.pieces_for(triangle)) == pieces:
            return triangle
        pieces = needed
        del triangle  # a wide design's take much memory


def checked(rows: Rows, triangle: Triangle) -> Triangle:
    """Refuse aliasing that may be the work of one far row, beside which all the other rows are only rounding."""
    if triangle.full_rank:
        return triangle
    lengths = np.sqrt(triangle.products.squares[:-1])
    huge = np.flatnonzero(lengths > FAR * triangle.origin.scale[:-1])
    if len(suspects := huge[triangle.unshifted[huge, :-1][:, ~triangle.kept].any(axis=1)]):
        largest: Floats = rows.reduce(partial(_largest, suspects), np.maximum)
        sample = rows.sample(PILOT_ROWS).collect(lambda block: np.abs(block.x[suspects]))
        for column, size, values in zip(suspects, largest, sample, strict=True):
            if values.any() and size > FAR * max(np.quantile(values[values > 0], 0.25), 1):
                raise OutOfRange(
                    f"{rows.design.columns[column]!r} has a value of size {size:g}, so far beyond its others that the "
                    "columns cannot be told apart. If that stands for a missing value, make it one."
                )
    return triangle


def _largest(columns: Integers, block: Block) -> Floats:
    return np.asarray(np.abs(block.x[columns]).max(axis=1, initial=0))


def _pilot(rows: Rows, size: int) -> tuple[Floats, Origin]:
    """A sample of `[X y]`, and an origin amid it."""
    some = rows.sample(size)
    sample = some.collect(less_offset)
    with np.errstate(over="ignore", invalid="ignore"):
        origin = Origin.near(sample, intercept=rows.design.formula.intercept, coarse=some.coarse_rounding())
    return sample, origin


def _tilt(sample: Floats, origin: Origin) -> Floats | None:
    """The sample's solution, if its fit is so close that plain products of y itself would lose digits."""
    origin.move(sample)
    rough = Triangle.of(CrossProducts.of(sample, 1), origin)
    explained = rough.solution**2 @ rough.products.matrix.high.diagonal()[:-1] + rough.effects @ rough.effects
    return rough.solution if explained > 30 * rough.residual_ss > 0 else None


@np.errstate(all="ignore")
def weighted_products(origin: Origin, tilt: Floats | None, pieces: int, block: Block) -> CrossProducts:
    matrix = less_offset(block)
    low = origin.lost(matrix) if pieces > 1 and block.weights is None else None
    return CrossProducts.of(weighted(block, origin), pieces, low, tilt)
