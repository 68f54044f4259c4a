"""The point and the units in which rows are measured, so that a timestamp or a value of 1e170 costs no digits."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from numeric.arrays import Floats, Integers

DATA_ROUNDING = 2.0**-48  # about the error of a number saved with 15 digits
ORDINARY_EXPONENT = 64  # columns within 2^±64 keep their own units


@dataclass(frozen=True, eq=False)
class Origin:
    """Each column of `[X y]` is measured as `(value - shift) * scale`: its *moved* coordinates.

    Any origin gives the same fit, so it comes from a sample. Only a model with an intercept is shifted.
    `coarse` is each column's relative rounding, if any was stored with fewer digits than float64 has.
    """

    shift: Floats
    scale: Floats
    coarse: Floats | None = None

    @classmethod
    def near(cls, sample: Floats, *, intercept: bool, coarse: Floats | None = None) -> "Origin":
        """An origin amid a sample that has a row for each column."""
        ordered, count = np.sort(sample), sample.shape[1]
        _, exponent = np.frexp(np.maximum(-ordered[:, 0], ordered[:, -1]))
        scale = np.ldexp(1.0, -exponent * (np.abs(exponent) > ORDINARY_EXPONENT))
        if not intercept:
            return cls(np.zeros(len(sample)), scale, coarse)
        median, spread = ordered[:, count // 2], ordered[:, 3 * count // 4] - ordered[:, count // 4]
        rounder = spread * 2.0**50  # a shift with few bits leaves whole numbers exact
        shift = ((median + rounder) - rounder) * (np.abs(median) > spread / 2)
        shift[0] = 0
        return cls(shift, scale, coarse)

    @staticmethod
    @lru_cache(maxsize=16)
    def none(columns: int) -> "Origin":
        """One that moves nothing."""
        return Origin(np.broadcast_to(0.0, columns), np.broadcast_to(1.0, columns))

    def move(self, matrix: Floats) -> None:
        """Put a block into moved coordinates, in place."""
        if self._shifts:
            matrix -= self.shift[:, None]
        if self._scales:
            matrix *= self.scale[:, None]

    def lost(self, matrix: Floats) -> Floats | None:
        """What rounding will take from a block when it is moved."""
        if not self._shifts:
            return None
        shift = self.shift[:, None]
        error = matrix - shift
        error += shift
        np.subtract(matrix, error, out=error)
        if self._scales:
            error *= self.scale[:, None]
        return error

    def select(self, columns: Integers) -> "Origin":
        return Origin(self.shift[columns], self.scale[columns], None if self.coarse is None else self.coarse[columns])

    def leaving_response(self) -> "Origin":
        """The same origin for `X`, with `y` as it is."""
        shift, scale = self.shift.copy(), self.scale.copy()
        shift[-1], scale[-1] = 0, 1
        return Origin(shift, scale, self.coarse)

    @property
    def unit(self) -> float:
        """What turns moved residuals into the user's."""
        return 1 / float(self.scale[-1])

    @property
    def units(self) -> Floats:
        """What turns moved slopes into the user's."""
        units: Floats = self.scale[:-1] / self.scale[-1]
        return units

    @cached_property
    def distance(self) -> Floats:
        """The shift in moved units."""
        return self.shift * self.scale

    @cached_property
    def rounding(self) -> Floats:
        """The square of the error that a value as large as each shift may have been saved with, in moved units."""
        return (DATA_ROUNDING * self.distance) ** 2

    @cached_property
    def zero(self) -> Floats:
        """The moved row where every predictor is zero. Its product with moved coefficients is the first coefficient."""
        row = -self.distance
        row[0] = 1
        return row

    @cached_property
    def _shifts(self) -> bool:
        return bool(np.count_nonzero(self.shift))

    @cached_property
    def _scales(self) -> bool:
        return bool(np.count_nonzero(self.scale != 1))
