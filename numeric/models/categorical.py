"""Ordinal and multinomial models: a response that is one of several levels."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric.arrays import Floats
from numeric.errors import warn
from numeric.fitting.categorical import CategoricalMaximum, CategoricalProblem
from numeric.fitting.categories import ORDINAL_TERMS, Ordered, Unordered
from numeric.fitting.families import UnknownFamily
from numeric.fitting.problems import Optimum, columns_of
from numeric.habits import advising
from numeric.inference import tails
from numeric.inference.covariance import Covariance
from numeric.inference.linear_functions import LinearFunctions
from numeric.inference.prediction import LevelPredictor
from numeric.models import notes
from numeric.models.arguments import rows_from
from numeric.models.fit import Fit, NotSavable, labels
from numeric.models.generalized import NotLogistic, UnknownMethod
from numeric.models.likelihood import LikelihoodFit
from numeric.models.saved import SavedFit
from numeric.printing.numbers import format_number, format_numbers, format_p_values
from numeric.printing.summaries import TabledSummary, TextTable

Method = Literal["profile", "wald"]


@advising
def ordinal(
    formula: str,
    data: Any,
    *,
    link: str = "logit",
    weights: str | ArrayLike | None = None,
    subset: str | None = None,
    contrasts: Mapping[str, str] | None = None,
) -> "OrdinalFit":
    """Fit P(y ≤ k) = F(threshold k − xβ), as MASS's `polr` does. A fit that does not converge is an error.

    Args:
        formula: An R formula whose response is an ordered categorical, or is made one by `ordered(y)`.
        data: A pandas, polars, Arrow or Dask table, a dict of columns, or a file's path.
        link: `"logit"`, for proportional odds, or `"probit"`.
        weights: A column's name, or a value for each row: how many observations the row stands for.
        subset: As for `lm`.
        contrasts: As for `lm`.
    """
    if (link_name := str(link).lower()) not in ORDINAL_TERMS:
        raise UnknownFamily(f"An ordinal model has no link {link!r}. Choose from {', '.join(ORDINAL_TERMS)}.")
    rows = rows_from(formula, data, weights, None, None, subset, contrasts)
    with rows.threads():
        return OrdinalFit.of(CategoricalProblem.of(rows, Ordered((), link_name)).solve())


@advising
def multinomial(
    formula: str,
    data: Any,
    *,
    weights: str | ArrayLike | None = None,
    subset: str | None = None,
    contrasts: Mapping[str, str] | None = None,
) -> "MultinomialFit":
    """Fit the log-odds of each level against the first, as nnet's `multinom` does.

    The arguments are those of `ordinal`. The response is labels; for another baseline write `relevel(y, "label")`.
    """
    rows = rows_from(formula, data, weights, None, None, subset, contrasts)
    with rows.threads():
        return MultinomialFit.of(CategoricalProblem.of(rows, Unordered((), "logit")).solve())


class WithThresholds(Fit):
    """`coef`, `se` and `p_values` are the slopes'. `tidy` and `vcov` also have the thresholds."""

    @property
    def thresholds(self) -> "pd.Series[float]":
        """Where one level gives way to the next, on the scale of xβ."""
        return super()._by_coefficient(self.functions.estimate, "estimate").iloc[len(self.design.columns) - 1 :]

    def _by_coefficient(self, values: Floats, name: str) -> "pd.Series[float]":
        slopes = self.design.columns[1:]
        return pd.Series(values[: len(slopes)].copy(), index=labels(slopes), name=name, copy=False)


class ByLevel(Fit):
    """`coef`, `se` and `p_values` are frames, with a column for each level but the first. `tidy` has `level:name`."""

    def _by_coefficient(self, values: Floats, name: str) -> Any:
        columns, levels = self.design.columns, (self.design.response_levels or ())[1:]
        return pd.DataFrame(values.reshape(len(levels), -1).T, index=labels(columns), columns=labels(levels))


class SavedOrdinalFit(WithThresholds, SavedFit):
    """What `load` returns for an ordinal model."""


class SavedMultinomialFit(ByLevel, SavedFit):
    """What `load` returns for a multinomial model."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CategoricalFit(LikelihoodFit):
    """A fit that gives each row a probability for each level. Weights are counts, and `nobs` is their sum."""

    optimum: CategoricalMaximum
    _GLANCE = "log_lik aic bic deviance df_residual nobs"
    _INTERVALS: ClassVar[Method]
    _SAVED: ClassVar[type[SavedFit]]

    @classmethod
    def of(cls, optimum: Optimum[Any]) -> Self:
        assert isinstance(optimum, CategoricalMaximum)
        problem, estimate = optimum.problem, optimum.estimate
        fit = cls(
            design=problem.rows.design,
            functions=LinearFunctions.of(estimate.coef, estimate.coef_root, Covariance.classic(optimum)),
            aliased=~problem.fitted(optimum.submodel.columns),
            nobs=problem.nobs,
            optimum=optimum,
        )
        for note in fit._separation_notes():
            warn(note)
        return fit

    @property
    def levels(self) -> list[str]:
        """The response's, in order."""
        return list(self.optimum.problem.law.levels)

    @property
    def separated(self) -> bool:
        """Whether some coefficients run off to infinity."""
        return self.optimum.likelihood.divergence is not None

    @property
    def null_deviance(self) -> float:
        """The deviance with no terms."""
        return self.optimum.problem.submodel(columns_of(self.rows, [])).deviance

    @property
    def fitted(self) -> pd.DataFrame:
        """Each level's probability, in each row used."""
        return self.predict()

    @advising
    def predict(self, new: Any = None, *, interval: None = None, level: float = 0.95) -> pd.DataFrame:
        """Each level's probability at each row of `new`, or at the fit's own. `.idxmax(axis=1)` picks the likeliest."""
        targets = self.rows if new is None else self.rows.reader.read(new)
        return LevelPredictor(self.optimum.estimate.chances).predict(targets, interval=interval, level=level)

    @advising
    def confint(self, level: float = 0.95, *, method: Method | None = None) -> pd.DataFrame:
        """Confidence intervals for what `coef` holds: `lower` and `upper`.

        As in R, they are by profile likelihood for an ordinal model and Wald's for a multinomial, unless `method` says.
        """
        if (method := method or self._INTERVALS) not in ("profile", "wald"):
            raise UnknownMethod(f'Intervals are "profile" or "wald", not {method!r}.')
        table = super().confint(level).iloc[: self._slopes]
        if method == "profile":
            table[:] = self.optimum.profile_limits(np.arange(self._slopes), tails.critical_value(level, np.inf) ** 2)
            notes.warn_of_lost_limits(list(table.index[table.isna().any(axis=1) & ~self.aliased[: self._slopes]]))
        return table

    def odds_ratios(self, level: float = 0.95, *, method: Method | None = None) -> pd.DataFrame:
        """Each coefficient's exponential with its interval: `odds_ratio`, `lower` and `upper`.

        The odds are those of a higher level in an ordinal model, and of a level against the first in a multinomial.
        """
        if self.optimum.problem.link_name != "logit":
            raise NotLogistic('Odds ratios need the logit link, and this model has the probit. Use link="logit".')
        table = self.confint(level, method=method)
        table.insert(0, "odds_ratio", self.functions.estimate[: self._slopes])
        with np.errstate(over="ignore"):
            return table.apply(np.exp)

    def summary(self) -> TabledSummary:
        problem = self.optimum.problem
        link = f', link = "{problem.link_name}"' if problem.link_name != "logit" else ""
        return TabledSummary(
            call=f"{problem.name}(formula = {self.design.written}{link})",
            tables=list(self._tables()),
            lines=[f"Residual Deviance: {format_number(self.deviance)} ", f"AIC: {format_number(self.aic)} "],
            dropped=self.rows.omitted.missing,
            notes=(
                *notes.on_rows(self.rows),
                *notes.on_columns(self.rows, problem.aliasing),
                self._reading(),
                *self._separation_notes(),
                *self.notes,
            ),
        )

    @abstractmethod
    def _tables(self) -> Iterator[TextTable]: ...

    @abstractmethod
    def _reading(self) -> str: ...

    @property
    def _slopes(self) -> int:
        return int(self.coef.size)

    @property
    def _names(self) -> tuple[str, ...]:
        return self.optimum.problem.law.names(self.design.columns)

    def _detached(self) -> SavedFit:
        if self.separated:
            raise NotSavable(
                "The data are separated, so this fit's predictions rest on its rows themselves, and a saved model "
                "holds none. Merge the levels that are separated, or leave out the term."
            )
        return self._SAVED.of(self, self.rows.reader, LevelPredictor(self.optimum.estimate.chances))

    def _separation_notes(self) -> Iterator[str]:
        if self.separated:
            running = np.array(self._names)[~self.aliased & ~np.isfinite(self.functions.estimate)]
            yield (
                f"The data are separated: in {self.optimum.separated_rows} of {self.rows.count} rows some other level "
                f"is ruled out, and there is no finite estimate for {notes.listing(list(running))}. Any other estimate "
                "is its limit. For finite estimates merge levels, or leave out the term."
            )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OrdinalFit(WithThresholds, CategoricalFit):
    """What `ordinal` returns."""

    _INTERVALS, _SAVED = "profile", SavedOrdinalFit

    def _tables(self) -> Iterator[TextTable]:
        names, table, slopes = self._names, self._table(), self._slopes
        headings = "Value", "Std. Error", "z value"
        if slopes:
            cells = [format_numbers(row, 4) for row in table[:3, :slopes].tolist()]
            tests = "Pr(>|z|)", format_p_values(table[3, :slopes].tolist(), 3)
            yield "Coefficients:", names[:slopes], [*zip(headings, cells, strict=True), tests]
        cells = [format_numbers(row, 4) for row in table[:3, slopes:].tolist()]
        yield "Intercepts:", names[slopes:], list(zip(headings, cells, strict=True))

    def _reading(self) -> str:
        return f"A positive coefficient favours the higher levels of {' < '.join(self.levels)}."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MultinomialFit(ByLevel, CategoricalFit):
    """What `multinomial` returns."""

    _INTERVALS, _SAVED = "wald", SavedMultinomialFit

    def _tables(self) -> Iterator[TextTable]:
        names, levels = self.design.columns, self.levels[1:]
        estimate, error, _, p_value = self._table().reshape(4, len(levels), -1).mT.tolist()
        for title, columns in (("Coefficients:", estimate), ("Std. Errors:", error)):
            yield title, levels, [(name, format_numbers(values)) for name, values in zip(names, columns, strict=True)]
        yield "Pr(>|z|):", levels, [(name, format_p_values(p, 3)) for name, p in zip(names, p_value, strict=True)]

    def _reading(self) -> str:
        return f'The coefficients are log-odds against {self.design.formula.response} = "{self.levels[0]}".'
