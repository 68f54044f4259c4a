"""The exact minimum of ½β′Hβ − c′β + l1·Σ|β| + ½·l2·Σβ², by keeping a set of active coefficients with fixed signs.

H is held as a matrix or, when there are more columns than rows, as the rows whose products it is. A stack of
small problems is solved together, with a row of coefficients for each.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from numeric import generated
from numeric.arrays import Floats, Mask
from numeric.fitting.maximum import NotConverged
from numeric.fitting.working import LEAST_WEIGHT, squared_lengths
from numeric.qr import EPSILON

SLACK = 1e-12  # of the sizes that make up a pull: what the optimality conditions may miss by
NUDGE = 1e-12  # on the diagonal. Along dependent columns it makes a long step, which ends where a coefficient is 0
LOOK_AHEAD = 25  # penalties
REACHED = np.array(True)


class Prices(NamedTuple):
    """For a stack, each is a column."""

    l1: Floats | float
    l2: Floats | float

    @classmethod
    def mixed(cls, penalty: Floats | float, mix: float) -> "Prices":
        return cls(mix * penalty, (1 - mix) * penalty)

    def of(self, slopes: Floats) -> float:
        return float(np.vdot(slopes, self.l1 * np.sign(slopes) + self.l2 / 2 * slopes))


@dataclass(frozen=True, eq=False)
class Gram:
    """The cross-products of some columns."""

    matrix: Floats

    def __add__(self, other: "Gram") -> "Gram":
        return Gram(self.matrix + other.matrix)

    def times(self, vectors: Floats) -> Floats:
        """With a vector, or with each row."""
        return vectors @ self.matrix

    def row(self, place: int) -> Floats:
        return self.matrix[..., place, :]

    def diagonal(self) -> Floats:
        return self.matrix.diagonal(0, -2, -1)

    def centred(self, scale: Floats) -> Self:
        """Of `[1 X y]`, those of X less its means, times a scale."""
        sums = self.matrix[..., :1, 1:-1]
        centred = self.matrix[..., 1:-1, 1:-1] - sums.mT * (sums / self.matrix[..., :1, :1])
        centred *= scale
        centred *= scale[:, None]
        return type(self)(centred)

    def solve(self, active: Mask, ridge: Floats | float, target: Floats) -> Floats:
        """On the active columns, with a ridge on the diagonal. The others get 0."""
        places, solution = active.nonzero()[0], np.zeros(len(active))
        solution[places] = _solve(self.matrix.take(places, axis=0).take(places, axis=1), ridge, target[places])
        return solution

    def spectrum(self) -> tuple[Floats, Floats]:
        sizes, axes = np.linalg.eigh(self.matrix)
        return sizes, axes


class Grams(Gram):
    """A stack of them."""

    def times(self, vectors: Floats) -> Floats:
        return np.asarray(np.einsum("kij,kj->ki", self.matrix, vectors))

    def solve(self, active: Mask, ridge: Floats | float, target: Floats) -> Floats:
        return _solve(self.matrix * (active[:, None] & active[:, :, None]), ridge, target * active)


@dataclass(frozen=True, eq=False)
class Root:
    """The same, as the columns themselves, one in each row."""

    matrix: Floats

    def __add__(self, other: "Root") -> "Root":
        return Root(np.hstack([self.matrix, other.matrix]))

    def times(self, vectors: Floats) -> Floats:
        return vectors @ self.matrix @ self.matrix.T

    def row(self, place: int) -> Floats:
        row: Floats = self.matrix @ self.matrix[place]
        return row

    def diagonal(self) -> Floats:
        return squared_lengths(self.matrix.T)

    def centred(self, scale: Floats) -> "Root":
        ones, x = self.matrix[0], self.matrix[1:-1]
        centred = np.multiply.outer(x @ ones / -(ones @ ones), ones)
        centred += x
        centred *= scale[:, None]
        return Root(centred)

    def solve(self, active: Mask, ridge: Floats | float, target: Floats) -> Floats:
        part, target, solution = self.matrix[active], target[active], np.zeros(len(active))
        if len(part) <= part.shape[1] or ridge < 1e-7 * np.vdot(part, part) / len(part):
            solution[active] = _solve(part @ part.T, ridge, target)
        else:  # Woodbury's identity leaves a system of the size of the rows
            solution[active] = (target - part @ _solve(part.T @ part, ridge, target @ part)) / ridge
        return solution

    def spectrum(self) -> tuple[Floats, Floats]:
        axes, sizes, _ = np.linalg.svd(self.matrix, full_matrices=False)
        return sizes**2, axes


Products: TypeAlias = Gram | Root


class Quadratic:
    """H and c."""

    def __init__(self, curvature: Products, linear: Floats) -> None:
        self.curvature, self.linear = curvature, linear
        self._stacked = linear.ndim > 1

    def minimum(self, prices: Prices, start: Floats) -> Floats:
        """It ends only where the optimality conditions hold, and each step lowers the objective."""
        l1, l2 = prices
        if not np.count_nonzero(l1):
            if self._stacked:
                return self.curvature.solve(self.curvature.diagonal() > 0, l2, self.linear)
            return self._ridge(l2)
        slopes, settled = start.copy(), REACHED
        for _ in range(1000 + 50 * start.shape[-1]):
            signs, pull = np.sign(slopes), self.linear - self.curvature.times(slopes) - l2 * slopes
            excess = np.where(signs, pull - l1 * signs, generated.soft_threshold(pull, l1))
            sizes = np.abs(excess)
            length = np.abs(slopes).sum(axis=-1, keepdims=self._stacked)
            unmet = sizes > SLACK * (self._strongest + self._steepest * length)
            if not np.count_nonzero(unmet):
                return slopes
            if self._stacked and 2 * np.count_nonzero(rest := unmet.any(axis=1)) < len(slopes):
                others = Quadratic(Grams(self.curvature.matrix[rest]), self.linear[rest])
                slopes[rest] = others.minimum(Prices(*np.array(prices)[:, rest]), slopes[rest])
                return slopes
            if count := np.count_nonzero(entering := (unmet > (signs != 0)) & settled):
                most = 4 + np.count_nonzero(signs) * signs.shape[-1] // (4 * signs.size)
                if min(count, signs.shape[-1]) > most:
                    entering &= sizes >= np.partition(sizes * entering, -most)[..., -most, None]
                np.sign(excess, out=signs, where=entering)
            settled = self._step(slopes, signs, excess, l2)
        raise NotConverged("The penalised fit did not converge. Use a larger penalty, or a mix below 1.")

    def path(self, penalties: Floats, mix: float) -> Floats:
        """A row of slopes for each of some falling penalties."""
        if not mix:
            return self._ridge(penalties[:, None])
        path, slopes, done = np.zeros((len(penalties), len(self.linear))), np.zeros(len(self.linear)), 0
        while done < len(penalties):
            penalty = float(penalties[done])
            path[done] = self.minimum(Prices.mixed(penalty, mix), slopes)
            if mix == 1:
                ahead = self._straight_on(path[done], penalty, penalties[done + 1 : done + LOOK_AHEAD])
                path[done + 1 : done + 1 + len(ahead)] = ahead
                done += len(ahead)
            slopes, done = path[done], done + 1
        return path

    def _step(self, slopes: Floats, signs: Floats, excess: Floats, l2: Floats | float) -> Mask:
        """Move in place towards the minimum with these signs, until a slope is 0. Say if the minimum was reached."""
        while True:
            step = self.curvature.solve(signs != 0, l2 + NUDGE * self._steepest, excess)
            crossing = (slopes + step) * signs < 0
            if not np.count_nonzero(crossing):
                slopes += step
                return REACHED
            if not np.count_nonzero(turned_back := crossing & (slopes == 0)):
                break
            signs[turned_back] = 0
        shares = np.divide(-slopes, step, out=np.ones(step.shape), where=crossing)
        share = shares.min(axis=-1, keepdims=True)
        slopes += share * step
        slopes[crossing & (shares == share)] = 0
        return np.asarray(crossing.any(axis=-1, keepdims=True) <= ~slopes.any(axis=-1, keepdims=True))

    def _straight_on(self, slopes: Floats, penalty: float, later: Floats) -> Floats:
        """The lasso's path is straight while no sign changes. These are its minima at the later penalties till then."""
        signs, falls = np.sign(slopes), (penalty - later)[:, None]
        direction = self.curvature.solve(signs != 0, NUDGE * self._steepest, signs)
        ahead = slopes + falls * direction
        pulls = self.linear - self.curvature.times(slopes) - falls * self.curvature.times(direction)
        optimal = np.where(signs, ahead * signs > 0, np.abs(pulls) <= later[:, None]).all(axis=1)
        straight: Floats = ahead[: len(later) if optimal.all() else optimal.argmin()]
        return straight

    def _ridge(self, penalty: Floats | float) -> Floats:
        """At a penalty, or a column of them. Directions in which the columns do not vary get nothing."""
        sizes, axes = self.curvature.spectrum()
        real = sizes > len(sizes) * EPSILON * sizes.max()
        axes = axes.compress(real, axis=1)
        along: Floats = generated.ridge_coefficient(self.linear @ axes, sizes[real], penalty)
        return along @ axes.T * (self.curvature.diagonal() > 0)

    @cached_property
    def _strongest(self) -> Any:
        return np.abs(self.linear).max(axis=-1, keepdims=self._stacked)

    @cached_property
    def _steepest(self) -> Any:
        return self.curvature.diagonal().max(axis=-1, keepdims=self._stacked, initial=LEAST_WEIGHT)


def _solve(matrix: Floats, ridge: Floats | float, target: Floats) -> Floats:
    """The ridge is added to the matrix in place."""
    matrix.reshape(*target.shape[:-1], -1)[..., :: target.shape[-1] + 1] += ridge
    return np.asarray(np.linalg.solve(matrix, target[..., None])[..., 0], dtype=float)
