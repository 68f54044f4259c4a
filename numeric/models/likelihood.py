"""A fit that keeps its rows and its likelihood, and so can be refitted and compared with others."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd

from numeric import generated
from numeric.fitting.problems import Optimum
from numeric.formula.algebra import InvalidTerm
from numeric.formula.terms import Formula
from numeric.habits import advising
from numeric.models.fit import Fit
from numeric.printing.tables import OF_DEVIANCE, Headings
from numeric.rows.rows import Rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LikelihoodFit(Fit):
    """A fit with a likelihood, which is what `anova`, `drop1` and `step` need."""

    optimum: Optimum[Any]
    least_squares: ClassVar[bool] = False
    headings: ClassVar[Headings] = OF_DEVIANCE
    _GLANCE: ClassVar[str]

    @classmethod
    @abstractmethod
    def of(cls, optimum: Optimum[Any]) -> Self: ...

    @property
    def rows(self) -> Rows:
        return self.optimum.problem.rows

    @property
    def deviance(self) -> float:
        """Twice the log-likelihood lost against a perfect fit. For a linear model, the residual sum of squares."""
        return self.optimum.problem.in_units(self.optimum.submodel.deviance)

    @property
    def dispersion(self) -> float:
        """The variance of a row of weight 1, as a multiple of the family's own."""
        return self.optimum.problem.in_units(self.optimum.dispersion)

    @cached_property
    def log_lik(self) -> float:
        """The log-likelihood, as R's `logLik()` gives it. A quasi family has none, and gives NaN."""
        return self.optimum.problem.log_likelihood(self.optimum.submodel.deviance)

    @property
    def aic(self) -> float:
        """R's `AIC()`. An estimated variance counts as a parameter."""
        return float(generated.aic(self.log_lik, self.rank + self.optimum.problem.nuisance))

    @property
    def bic(self) -> float:
        """R's `BIC()`: as `aic`, with log n for each parameter in place of 2."""
        return float(generated.bic(self.log_lik, self.rank + self.optimum.problem.nuisance, self.nobs))

    def glance(self) -> pd.DataFrame:
        """The model's statistics, in one row."""
        return pd.DataFrame([{name: getattr(self, name) for name in self._GLANCE.split()}])

    @property
    def kind(self) -> str:
        return f"{self.optimum.problem.name}, {self.optimum.problem.link_name}"

    @advising
    def update(self, formula: str | None = None, *, data: Any = None) -> Self:
        """Fit another formula, other data or both, with every option kept. Levels and transforms are learnt again.

        Args:
            formula: A dot stands for what was there, as in `". ~ . - x"`.
            data: A table with the model's columns.
        """
        if not isinstance(formula, str | None):
            raise InvalidTerm('The formula must be text such as ". ~ . - x". For other data, write update(data=frame).')
        wanted = self.design.formula if formula is None else self.design.formula.update(formula)
        return self.refitted(self.rows.refit(wanted) if data is None else self._rows_of(wanted, data))

    def refitted(self, rows: Rows) -> Self:
        # The same kind of fit, with the same kind of covariance, on other rows or terms.
        return self.of(self.optimum.problem.solved_on(rows))

    def _rows_of(self, formula: Formula, data: Any) -> Rows:
        return self.rows.on_data(formula, data)
