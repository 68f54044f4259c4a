"""What every fit has: named coefficients, their covariance, and predictions. None of it needs the fit's rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd

from numeric.arrays import Floats, Mask
from numeric.errors import RegressionError
from numeric.formula.design import Design
from numeric.habits import Advising, advising
from numeric.inference.covariance import Covariance
from numeric.inference.linear_functions import LinearFunctions
from numeric.models.hypotheses import wald_table
from numeric.printing.summaries import Coefficients, Summary
from numeric.printing.tables import VarianceTable

TIDY = ("estimate", "std_error", "statistic", "p_value")


class NotAFit(RegressionError):
    """The argument is not what `lm` or `glm` returned."""


class NotSavable(RegressionError):
    """The fit cannot be written to that file."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(ABC, Advising):
    """A fitted model. It never changes."""

    design: Design
    functions: LinearFunctions  # the coefficients, with their covariance
    aliased: Mask
    """For each coefficient, whether its column is a linear combination of earlier ones."""
    nobs: int
    """The number of rows used: those with no missing value and a weight above 0."""
    notes: tuple[str, ...] = ()  # added to the summary's own

    @property
    def formula(self) -> str:
        """The model's formula, with `.` written out."""
        return str(self.design.formula)

    @property
    @abstractmethod
    def kind(self) -> str:
        """The kind of model in a word or two, such as `"binomial, logit"`."""

    @property
    def terms(self) -> list[str]:
        """R's term labels."""
        return [term.label for term in self.design.formula.terms]

    @property
    def rank(self) -> int:
        """The number of coefficients that are not aliased."""
        return len(self.aliased) - int(np.count_nonzero(self.aliased))

    @property
    def df_residual(self) -> int:
        """The residual degrees of freedom: `nobs` less `rank`."""
        return self.nobs - self.rank

    @property
    def coef(self) -> "pd.Series[float]":
        """The estimates under R's names. An aliased one is NaN."""
        return self._by_coefficient(self.functions.estimate, "estimate")

    @property
    def se(self) -> "pd.Series[float]":
        """Their standard errors."""
        return self._by_coefficient(self.functions.std_error, "std_error")

    @property
    def p_values(self) -> "pd.Series[float]":
        """Two-sided tests that each coefficient is 0."""
        return self._by_coefficient(self.functions.p_value, "p_value")

    @property
    def covariance(self) -> Covariance:
        return self.functions.covariance

    @property
    def sandwich(self) -> bool:
        return self.covariance.mixing is not None

    def tidy(self) -> pd.DataFrame:
        """A row for each coefficient: `estimate`, `std_error`, `statistic` and `p_value`."""
        return self._frame(self._table().T, TIDY)

    def vcov(self) -> pd.DataFrame:
        """The coefficients' covariance."""
        return self._frame(self.functions.matrix(), self._names)

    @advising
    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals for the coefficients: `lower` and `upper`."""
        return self._frame(self.functions.limits(level).T, ("lower", "upper"))

    def linear_hypothesis(self, *equations: str) -> VarianceTable:
        """Wald's test that the coefficients satisfy all the equations, such as `"Po1 = Po2"`."""
        return wald_table(self.functions, self._names, equations, self.formula, self.df_residual, self._rss)

    @abstractmethod
    def predict(self, new: Any = None, *, interval: Any = None, level: float = 0.95) -> Any:
        """The mean at each new row, with an interval on request."""

    @abstractmethod
    def glance(self) -> pd.DataFrame:
        """The model's statistics, in one row."""

    @abstractmethod
    def summary(self) -> Summary:
        """R's summary, then notes on anything that needs care."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fit to a `.json` file for `load`. It holds the levels and transforms, and none of the rows."""
        from numeric.models.storage import save

        save(self, path)

    @abstractmethod
    def _detached(self) -> "Fit":
        """The same fit without its rows, made of what `storage.RECORDS` lists."""

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    @property
    def _names(self) -> tuple[str, ...]:
        return self.design.columns

    @property
    def _rss(self) -> float | None:
        """The residual sum of squares, where Wald's test is a comparison of such sums."""
        return None

    def _table(self) -> Floats:
        return np.array([getattr(self.functions, column) for column in TIDY])

    def _printed_coefficients(self) -> Coefficients:
        estimate, error, statistic, p_value = self._table()
        law: Literal["z", "t"] = "z" if np.isinf(self.covariance.df) else "t"
        return Coefficients(self._names, estimate, error, statistic, p_value, law, self.aliased.copy())

    def _by_coefficient(self, values: Floats, name: str) -> "pd.Series[float]":
        return pd.Series(values.copy(), index=labels(self._names), name=name, copy=False)

    def _frame(self, values: Floats, columns: tuple[str, ...]) -> pd.DataFrame:
        return pd.DataFrame(values, index=labels(self._names), columns=labels(columns), copy=False)


def check_fit(fit: object, kind: type) -> None:
    """Refuse what is not a fit with this capability."""
    if not isinstance(fit, kind):
        hint = " A search has `.fit`." if hasattr(fit, "fit") else ""
        if type(fit).__name__ == "GroupFits":
            raise NotAFit("This takes one fit, and with by= there is one for each group. Choose one, as in fits[key].")
        if isinstance(fit, Fit) and not hasattr(fit, "rows"):
            raise NotAFit("This needs the fit's rows, and a saved model holds none. Fit the data again.")
        if isinstance(fit, Fit) and fit.kind.startswith(("ordinal", "multinomial")):
            raise NotAFit(
                "This takes what lm or glm returned, not an ordinal or multinomial fit. Fit two outcomes with glm."
            )
        raise NotAFit(f"Give what lm or glm returned, not {type(fit).__name__}.{hint}")


def labels(names: tuple[str, ...]) -> pd.Index:
    return _index(names).view()


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> pd.Index:
    """Making an index of text costs a tenth of a small fit."""
    return pd.Index(names, dtype="str")
