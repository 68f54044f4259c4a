"""A fit without its rows, as `load` gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import pandas as pd

from numeric.errors import RegressionError
from numeric.habits import advising
from numeric.models.fit import Fit
from numeric.printing.summaries import Summary
from numeric.rows.new_rows import NewRows, Reader


class RowsNotSaved(RegressionError, AttributeError):
    """What was asked for needs the rows that were fitted."""


class Predictor(Protocol):
    """How one kind of model predicts. It holds no rows."""

    def predict(self, targets: NewRows, /, *, interval: Any, level: float) -> Any: ...


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SavedFit(Fit):
    """What `load` returns: a fit's coefficients, covariance, summary and predictions. Its intervals are Wald's."""

    reader: Reader
    predictor: Predictor
    names: tuple[str, ...]
    description: str
    report: Summary
    statistics: Mapping[str, float]

    @classmethod
    def of(cls, fit: Fit, reader: Reader, predictor: Predictor) -> Self:
        return cls(
            design=fit.design,
            functions=fit.functions,
            aliased=fit.aliased,
            nobs=fit.nobs,
            reader=reader,
            predictor=predictor,
            names=fit._names,
            description=fit.kind,
            report=replace(fit.summary(), residuals=None),
            statistics={str(name): column.item() for name, column in fit.glance().items()},
        )

    @property
    def kind(self) -> str:
        return self.description

    def summary(self) -> Summary:
        return self.report

    def glance(self) -> pd.DataFrame:
        """The model's statistics, in one row."""
        return pd.DataFrame([self.statistics])

    @advising
    def predict(self, new: Any = None, *, interval: Any = None, level: float = 0.95, **options: Any) -> Any:
        """As the fit that was saved predicts for `new`, with the same options."""
        if new is None:
            raise RowsNotSaved("A saved model holds none of its rows. Give the rows to predict for.")
        return self.predictor.predict(self.reader.read(new), interval=interval, level=level, **options)

    def _detached(self) -> Self:
        return self

    def _missing(self, name: str) -> Any:
        if name in self.statistics:
            return self.statistics[name]
        if name in ("fitted", "residuals", "augment", "robust", "update"):
            raise RowsNotSaved(f"{name} needs the fit's rows, and a saved model holds none. Fit the data again.")
        return super()._missing(name)

    @property
    def _names(self) -> tuple[str, ...]:
        return self.names
