"""The 2×2 table: risk ratio, odds ratio and risk difference, which are three different things."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from numeric import generated
from numeric.arrays import Floats
from numeric.errors import RegressionError
from numeric.inference.tails import critical_value
from numeric.printing.numbers import format_number
from numeric.printing.results import NotedTable

MEASURES = ("risk_ratio", "odds_ratio", "risk_difference")


class NotCounts(RegressionError):
    """The four numbers are not the counts of two groups."""


def two_by_two(a: float, b: float, c: float, d: float, *, level: float = 0.95) -> "TwoByTwo":
    """Compare the risk of an outcome in two groups.

    Args:
        a: Exposed, with the outcome.
        b: Exposed, without it.
        c: Unexposed, with the outcome.
        d: Unexposed, without it.
        level: The level of the intervals.
    """
    for name, count in zip("abcd", (a, b, c, d), strict=True):
        if not (isinstance(count, int | float | np.number) and 0 <= count < np.inf and count == int(count)):
            raise NotCounts(f"Each cell is a count, a whole number from 0 up, but {name} is {count!r}.")
    if not (a + b and c + d):
        raise NotCounts(f"Nobody is {'unexposed' if a + b else 'exposed'}, so there are no two groups to compare.")
    cells = np.array([a, b, c, d], dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        estimates = _measures(cells)
    risk_ratio, odds_ratio, difference = estimates.tolist()
    return TwoByTwo(risk_ratio, odds_ratio, difference, _limits(cells, estimates, level), level, bool(cells.all()))


@dataclass(frozen=True, eq=False, repr=False)
class TwoByTwo(NotedTable):
    """What `two_by_two` returns. The intervals are Wald's, on the log scale for the two ratios.

    Attributes:
        risk_ratio: The exposed group's risk over the other's: the relative risk.
        odds_ratio: Its odds over the other's.
        risk_difference: Its risk less the other's.
        level: That of the intervals.
    """

    risk_ratio: float
    odds_ratio: float
    risk_difference: float
    _limits: Floats
    level: float
    _no_empty_cell: bool

    def to_frame(self) -> pd.DataFrame:
        """A row for each measure: `estimate`, `lower` and `upper`."""
        estimates = [self.risk_ratio, self.odds_ratio, self.risk_difference]
        return pd.DataFrame({"estimate": estimates, "lower": self._limits[0], "upper": self._limits[1]}, index=MEASURES)

    def _cells(self) -> tuple[list[str], list[tuple[str, list[str]]]]:
        headings = ["Estimate", *(f"{end} {self.level * 100:g}%" for end in ("Lower", "Upper"))]
        columns = [[format_number(value, 4) for value in column] for column in self.to_frame().to_numpy().T]
        return [name.replace("_", " ").capitalize() for name in MEASURES], list(zip(headings, columns, strict=True))

    def _notes(self) -> list[str]:
        if self._no_empty_cell:
            return []
        return ["A cell is 0. The estimates use the counts as they are; the intervals add 0.5 to each cell."]


def _measures(cells: Floats) -> Floats:
    return np.array([generated.risk_ratio(*cells), generated.odds_ratio(*cells), generated.risk_difference(*cells)])


def _limits(cells: Floats, estimates: Floats, level: float) -> Floats:
    cells = cells if cells.all() else cells + 0.5
    variances = [
        generated.log_risk_ratio_variance(*cells),
        generated.log_odds_ratio_variance(*cells),
        generated.risk_difference_variance(*cells),
    ]
    margins = np.outer([-1, 1], critical_value(level) * np.sqrt(variances))
    centres = _measures(cells)
    lower, upper = np.column_stack([centres[:2] * np.exp(margins[:, :2]), (centres[2] + margins[:, 2]).clip(-1, 1)])
    # An interval holds its estimate, even 0 or infinity, and a ratio of 0 to 0 may be anything.
    least, most = np.nan_to_num(estimates, nan=0, posinf=np.inf), np.nan_to_num(estimates, nan=np.inf, posinf=np.inf)
    return np.array([np.minimum(lower, least), np.maximum(upper, most)])
