"""One fit on a penalised path. It has coefficients and predictions, and no tests."""

import math
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from numeric.arrays import Floats
from numeric.errors import RegressionError
from numeric.fitting.estimate import LinearPredictor
from numeric.fitting.families import Family
from numeric.habits import advising
from numeric.inference.covariance import Covariance
from numeric.inference.linear_functions import LinearFunctions
from numeric.inference.prediction import MeanPredictor
from numeric.models import notes
from numeric.models.fit import Fit
from numeric.models.saved import RowsNotSaved
from numeric.printing.numbers import format_number, format_numbers
from numeric.printing.summaries import TabledSummary
from numeric.rows.new_rows import Reader
from numeric.rows.rows import Rows

NO_TESTS = "The penalty biases the estimates, so they have no standard errors, intervals or p-values."


class NoInference(RegressionError):
    """A penalised estimate has no standard error."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShrunkenFit(Fit):
    """What a path's `at` and `best` return.

    Attributes:
        penalty: The one at which it was fitted.
        explained: The share of the null deviance that it removes. For a linear model, R².
    """

    penalty: float
    explained: float
    description: str
    call: str
    reader: Reader
    predictor: MeanPredictor
    rows: Rows | None  # a saved one has none

    @classmethod
    def of(
        cls,
        rows: Rows,
        family: Family,
        linear: LinearPredictor,
        coef: Floats,
        description: str,
        call: str,
        penalty: float,
        explained: float,
    ) -> Self:
        unknown, levels = Covariance(math.nan, math.inf), rows.design.response_levels
        event = (
            [f'The event is {rows.design.formula.response} = "{levels[1]}", against "{levels[0]}".'] if levels else []
        )
        return cls(
            design=rows.design,
            functions=LinearFunctions(coef, linear.root, np.ones(len(coef)), unknown),
            aliased=np.zeros(len(coef), dtype=bool),
            nobs=rows.count,
            notes=(*notes.on_rows(rows), *event),
            penalty=penalty,
            explained=explained,
            description=description,
            call=call,
            reader=rows.reader,
            predictor=MeanPredictor(linear, family, unknown, least_squares=False, weighted=False),
            rows=rows,
        )

    @property
    def kind(self) -> str:
        return self.description

    @property
    def nonzero(self) -> int:
        """How many slopes are not zero."""
        return int(np.count_nonzero(self.functions.estimate[1:]))

    @property
    def fitted(self) -> "pd.Series[float]":
        """The mean that the model gives each row used."""
        fitted: pd.Series[float] = self.predict()
        return fitted.rename("fitted")

    @property
    def residuals(self) -> "pd.Series[float]":
        """Observed less fitted."""
        fitted = self.fitted
        assert self.rows
        return fitted.rsub(self.rows.collect(lambda block: block.y)).rename("residual")

    def tidy(self) -> pd.DataFrame:
        """A row for each coefficient, with only its `estimate`."""
        return self.coef.to_frame()

    def glance(self) -> pd.DataFrame:
        """The model's statistics, in one row."""
        return pd.DataFrame([{name: getattr(self, name) for name in ("penalty", "nonzero", "explained", "nobs")}])

    @advising
    def predict(self, new: Any = None, *, interval: None = None, level: float = 0.95, scale: str = "response") -> Any:
        """The mean at each row of `new`, or at the fit's own rows: for a logistic model, the probability.

        With `scale="link"`, its log-odds.
        """
        if interval is not None:
            self._refuse()
        if not (targets := self.rows if new is None else self.reader.read(new)):
            raise RowsNotSaved("A saved model holds none of its rows. Give the rows to predict for.")
        return self.predictor.predict(targets, scale=scale)

    def summary(self) -> TabledSummary:
        estimate = self.functions.estimate
        shown = np.append(0, 1 + estimate[1:].nonzero()[0])
        table = [self._names[k] for k in shown], [("Estimate", format_numbers(estimate[shown].tolist(), 4))]
        return TabledSummary(
            call=self.call,
            tables=[("Coefficients:", *table)],
            lines=[
                f"Penalty: {format_number(self.penalty, 4)}",
                f"Slopes that are not zero: {self.nonzero} of {len(estimate) - 1}",
                f"Share of the deviance explained: {format_number(self.explained, 4)}",
            ],
            notes=(*self.notes, NO_TESTS),
        )

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise NoInference(f"{NO_TESTS} For those, fit lm or glm to other rows than the ones that chose the terms.")

    se = p_values = property(_refuse)
    vcov = confint = linear_hypothesis = _refuse

    def _detached(self) -> Self:
        return replace(self, rows=None)
