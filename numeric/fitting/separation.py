"""Separation: directions in which the likelihood rises for ever, because they fit some rows perfectly and harm none.

Such a direction d has aᵢ′d ≥ 0 for each row's *edge* aᵢ: its predictors, signed by the way that its η must run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from numeric.arrays import Floats, Integers, Mask
from numeric.errors import RegressionError
from numeric.factor.origin import DATA_ROUNDING
from numeric.factor.products import CrossProducts
from numeric.factor.triangle import OpenDirections, Triangle
from numeric.rows.rows import Block, Rows

FEASIBLE = 1e-7  # the linear programme's own tolerance, on rows of length 1
ROWS_A_ROUND = 500
MOST_GATHERED = 50_000_000  # values, from data that come a part at a time


class TooManySeparated(RegressionError):
    """The rows on which separation depends do not fit in memory."""


def gather(rows: Rows, pick: Callable[[Block], Floats]) -> Floats:
    """The rows that separation depends on, side by side, wherever the data are."""
    if rows.in_memory:
        return rows.collect(pick)
    return np.hstack(rows.reduce(partial(_listed, pick), _join))


def _listed(pick: Callable[[Block], Floats], block: Block) -> list[Floats]:
    return [pick(block)]


def _join(left: list[Floats], right: list[Floats]) -> list[Floats]:
    parts = [left[0], *(part for part in (*left[1:], *right) if part.size)]
    if sum(part.size for part in parts) > MOST_GATHERED:
        raise TooManySeparated(
            "Some predictors seem to separate the outcomes, in too many rows to hold in memory. "
            'Fit a part of the data to see which they are, or in glm use method="firth".'
        )
    return parts


def separable(edges: Floats, likely: Floats | None = None) -> Mask:
    """Of these edges, one in each row, those that some direction makes positive while it makes none negative.

    A `likely` direction is tried first. It can settle a gap that is narrower than the linear programme's tolerance.
    """
    if likely is not None:
        clear: Mask = edges @ likely > DATA_ROUNDING * (np.abs(edges) @ np.abs(likely))
        if (clear == edges.any(axis=1)).all():
            return clear
    rows, found = _well_scaled(edges), np.zeros(len(edges), dtype=bool)
    while not found.all():
        margins = _best_margins(rows[~found])
        if margins.max() < 10 * FEASIBLE:
            break
        found[~found] = margins > max(margins.max() / 1000, 10 * FEASIBLE)  # a later round finds any that this misses
    return found


@dataclass(frozen=True, eq=False)
class Cone:
    """The ways in which a separated fit can run off to infinity, which is what predictions need."""

    columns: Integers  # of the design
    directions: OpenDirections  # those that the other rows leave open
    edges: Floats  # the separated rows', in those directions

    def components(self, x: Floats) -> Floats:
        """For the moved columns of a block, each row's parts in the open directions. Separated rows have some."""
        return self.directions.components(x[self.columns])

    def distinct(self) -> "Cone":
        """The same cone, from one edge of length 1 in each direction."""
        edges = _unit_rows(self.edges)
        return Cone(self.columns, self.directions, edges[np.unique(edges.round(12), axis=0, return_index=True)[1]])

    def run_off(self, values: Floats, components: Floats) -> None:
        """Replace by their limits the values that have components, which lie along a first axis."""
        if (running := components.any(axis=0)).any():
            values[running] = self.limits(components[:, running].T)

    def limits(self, components: Floats) -> Floats:
        """The limit of each linear function of the coefficients, from its row of components in the open directions.

        It is ±inf if every way of separating agrees on the sign, which by Farkas's lemma is when the function or its
        negative is a non-negative sum of edges. Otherwise it is NaN.
        """
        from scipy.optimize import nnls

        both = _well_scaled(self.edges, components)
        cone = np.unique(both[: len(self.edges)], axis=0).T
        distinct, places = np.unique(both[len(self.edges) :], axis=0, return_inverse=True)

        def in_cone(target: Floats) -> bool:
            # The residual is recomputed: on a degenerate cone `nnls` can report 0 for a target that is far outside.
            return bool(np.linalg.norm(cone @ nnls(cone, target, maxiter=10_000)[0] - target) < FEASIBLE)

        def limit(component: Floats) -> float:
            return next((sign for sign in (1, -1) if in_cone(sign * component)), np.nan) * np.inf

        return np.array([limit(component) for component in distinct])[places]


@dataclass(frozen=True, eq=False)
class Divergence(Cone):
    """A cone, with what is needed to fit the rows that are not separated."""

    rest: Triangle  # of the columns on those rows

    @classmethod
    def among(
        cls, columns: Integers, rest: Triangle, found: Floats, signs: Floats, solution: Floats
    ) -> "Divergence | None":
        """Decide which of the `[X y]` rows that were `found` are separated, given the triangle of the others."""
        if not len(signs):
            return None
        x = found[:-1]
        separated = separable((rest.open_components(x) * signs).T, solution[~rest.kept])
        if not separated.all():
            products = rest.products + CrossProducts.of(found[:, ~separated], rest.products.pieces)
            rest = Triangle.of(products, rest.origin)
        edges = (rest.open_components(x[:, separated]) * signs[separated]).T
        return cls(columns, rest.open_directions, edges, rest) if edges.any() else None


def _best_margins(rows: Floats) -> Floats:
    """Maximise the sum of the margins with none negative. Only the rows that turn out to matter become constraints."""
    from scipy.optimize import linprog

    binding = np.zeros(len(rows), dtype=bool)
    binding[:: len(rows) // ROWS_A_ROUND + 1] = True
    while True:
        best = linprog(-rows.sum(axis=0), -rows[binding], np.zeros(binding.sum()), bounds=(-1, 1))
        margins: Floats = rows @ np.asarray(best.x, dtype=float) if best.success else np.zeros(len(rows))
        broken = np.flatnonzero((margins < -FEASIBLE) & ~binding)
        if not len(broken):
            return margins
        binding[broken[margins[broken].argsort()[:ROWS_A_ROUND]]] = True


def _well_scaled(edges: Floats, others: Floats | None = None) -> Floats:
    """The edges, then any other rows, with no far point and no collinearity. Neither change alters a margin's sign."""
    typical = [np.median(np.abs(column[column != 0])) if column.any() else 1 for column in edges.T]
    rows = _unit_rows((edges if others is None else np.vstack([edges, others])) / typical)
    _, sizes, axes = np.linalg.svd(rows[: len(edges)], full_matrices=False)
    return _unit_rows(rows @ (axes.T / np.maximum(sizes, 1e-15 * sizes[0])))


def _unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.finfo(float).tiny)
    return scaled
