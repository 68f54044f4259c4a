"""What `summary()` returns: a fit's finished numbers, shown as R shows them."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from numeric.printing import html
from numeric.printing.numbers import format_number, format_numbers, format_p_values, round_decimals, round_to_largest
from numeric.printing.starred import StarredTable, format_statistics
from numeric.printing.text import note_lines, numbered_lines, table_lines, vector_lines, wrap_call

TextTable: TypeAlias = tuple[str, Sequence[str], Sequence[tuple[str, Sequence[str]]]]

_DIGITS = 4
_QUANTILES = ("Min", "1Q", "Median", "3Q", "Max")


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The coefficient table: a value for each name in every field.

    An aliased row prints as `NA`. Elsewhere NaN prints as `NaN`, which marks a test that cannot be made.
    """

    names: Sequence[str]
    estimate: ArrayLike
    std_error: ArrayLike
    statistic: ArrayLike
    p_value: ArrayLike
    statistic_name: Literal["t", "z"]
    aliased: ArrayLike

    def __repr__(self) -> str:
        return "\n".join(self.starred().lines()) if len(self.names) else self.title()

    def title(self) -> str:
        """The line above the table."""
        if not len(self.names):
            return "No Coefficients"
        count = np.count_nonzero(self.aliased)
        return f"Coefficients: ({count} not defined because of singularities)" if count else "Coefficients:"

    def starred(self) -> StarredTable:
        """The table, rounded as R rounds it."""
        aliased = np.asarray(self.aliased, dtype=bool)
        numbers = np.array([self.estimate, self.std_error, self.statistic, self.p_value], dtype=float)
        numbers[:, aliased] = np.nan
        estimate, std_error, statistic, p_value = numbers.tolist()
        both = _format_estimates(estimate + std_error)
        cells = [
            both[: len(estimate)],
            both[len(estimate) :],
            format_statistics(statistic, _DIGITS),
            format_p_values(p_value, _DIGITS - 1),
        ]
        for column, row in np.argwhere(np.isnan(numbers)).tolist():
            cells[column][row] = "NA" if aliased[row] else "NaN"
        headings = ["Estimate", "Std. Error", f"{self.statistic_name} value", f"Pr(>|{self.statistic_name}|)"]
        return StarredTable(self.names, list(zip(headings, cells, strict=True)), p_value)


def _format_estimates(values: Sequence[float]) -> list[str]:
    """Estimates and standard errors share the decimals that the smallest of them needs."""
    smallest = min((abs(value) for value in values if value and math.isfinite(value)), default=1)
    decimals = max(1, _DIGITS - 1 - math.floor(math.log10(smallest)))
    return format_numbers(round_decimals(values, decimals), _DIGITS)


@dataclass(frozen=True, eq=False)
class Residuals:
    """The minimum, quartiles and maximum of the residuals or, with `labels`, every one of them."""

    values: ArrayLike
    labels: Sequence[str] | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(html.Printable):
    """The summary of a fit. `str()` is R's text followed by the notes, and a notebook shows HTML.

    Attributes:
        call: How the model was asked for, on one line.
        residuals: None where the rows are not in memory, or have no residuals.
        dropped: How many rows were left out for missing values.
        notes: Sentences to follow R's text.
    """

    call: str
    residuals: Residuals | None = None
    dropped: int = 0
    notes: Sequence[str] = ()

    def _dropped_lines(self) -> list[str]:
        plural = "s" if self.dropped > 1 else ""
        return [f"  ({self.dropped} observation{plural} deleted due to missingness)"] if self.dropped else []


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TabledSummary(Summary):
    """The summary of an ordinal, multinomial or penalised model.

    Attributes:
        tables: Each one's title, its row names, and each column's heading and cells.
        lines: The measures of fit.
    """

    tables: Sequence[TextTable]
    lines: Sequence[str]

    def __str__(self) -> str:
        tables = [line for title, rows, cells in self.tables for line in (title, *table_lines(rows, cells), "")]
        ending = [*self.lines, *self._dropped_lines(), *note_lines(self.notes), ""]
        return "\n".join(["", "Call:", wrap_call(self.call), "", *tables, *ending])

    def html_parts(self) -> Iterator[str]:
        """The call, the tables, the measures of fit and the notes."""
        yield html.paragraph(self.call, "code")
        for title, rows, columns in self.tables:
            yield html.paragraph(title.removesuffix(":"), "title")
            yield html.table(rows, columns)
        yield html.paragraph("\n".join([*self.lines, *self._dropped_lines()]))
        yield html.notes(self.notes)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FamilySummary(Summary):
    """What the summaries of `lm` and `glm` share.

    Attributes:
        coefficients: The coefficient table, for printing. The fit's `tidy()` has its numbers as a frame.
        df_residual: The residual degrees of freedom.
    """

    coefficients: Coefficients
    df_residual: int

    @abstractmethod
    def _residual_title(self) -> str: ...

    @abstractmethod
    def _residual_lines(self, residuals: Residuals) -> list[str]: ...

    @abstractmethod
    def _fit_lines(self) -> list[str]: ...

    def __str__(self) -> str:
        lines = ["", "Call:", wrap_call(self.call), ""]
        if self.residuals:
            lines += [self._residual_title(), *self._residual_lines(self.residuals), ""]
        lines.append(self.coefficients.title())
        if len(self.coefficients.names):
            lines += self.coefficients.starred().lines()
        return "\n".join([*lines, "", *self._fit_lines(), *note_lines(self.notes), ""])

    def html_parts(self) -> Iterator[str]:
        """The call, the coefficients, the residuals, the measures of fit and the notes."""
        yield html.paragraph(self.call, "code")
        yield html.paragraph(self.coefficients.title().removesuffix(":"), "title")
        if len(self.coefficients.names):
            yield self.coefficients.starred().html()
        if self.residuals and self.df_residual:
            cells = zip(*_labelled(self.residuals, rounded=True), strict=True)
            yield html.table([self._residual_title().rstrip(": ")], [(label, [cell]) for label, cell in cells])
        yield html.paragraph("\n".join(filter(None, self._fit_lines())))
        yield html.notes(self.notes)


def _labelled(residuals: Residuals, *, rounded: bool) -> tuple[Sequence[str], list[str]]:
    values = np.asarray(residuals.values, dtype=float).tolist()
    cells = format_numbers(round_to_largest(values, _DIGITS + 1) if rounded else values, _DIGITS)
    return _QUANTILES if residuals.labels is None else residuals.labels, cells


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearSummary(FamilySummary):
    """The summary of a linear model.

    Attributes:
        sigma: The residual standard error.
        r_squared: The share of variation explained.
        adj_r_squared: The same, adjusted for the number of coefficients.
        f_statistic: The test of all coefficients but the intercept.
        f_p_value: Its p-value.
        df_model: Its numerator degrees of freedom. At zero, R² and F are not shown.
        df_test: Its denominator degrees of freedom, if they are not the residuals'.
        weighted: Whether the residuals were multiplied by the roots of unequal weights.
    """

    sigma: float
    r_squared: float
    adj_r_squared: float
    f_statistic: float
    f_p_value: float
    df_model: int
    df_test: int | None = None
    weighted: bool = False

    def _residual_title(self) -> str:
        return "Weighted Residuals:" if self.weighted else "Residuals:"

    def _residual_lines(self, residuals: Residuals) -> list[str]:
        if not self.df_residual:
            return [f"ALL {np.size(residuals.values)} residuals are 0: no residual degrees of freedom!"]
        return vector_lines(*_labelled(residuals, rounded=residuals.labels is None))

    def _fit_lines(self) -> list[str]:
        sigma = _format_or_nan(float(f"{self.sigma:.{_DIGITS}g}"))
        lines = [f"Residual standard error: {sigma} on {self.df_residual} degrees of freedom", *self._dropped_lines()]
        if not self.df_model:
            return lines
        r_squared, adjusted, f = map(_format_measure, (self.r_squared, self.adj_r_squared, self.f_statistic))
        (p_value,) = format_p_values([self.f_p_value], _DIGITS)
        return [
            *lines,
            f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} ",
            f"F-statistic: {f} on {self.df_model} and {self.df_test or self.df_residual} DF,  p-value: {p_value}",
        ]


def _format_or_nan(value: float) -> str:
    return "NaN" if math.isnan(value) else format_number(value)


def _format_measure(value: float) -> str:
    return (f"{value:.{_DIGITS}g}" if math.isfinite(value) else _format_or_nan(value)).rjust(_DIGITS + 1)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeneralizedSummary(FamilySummary):
    """The summary of a generalised linear model, whose residuals are deviance residuals.

    Attributes:
        family: The family's name in R.
        dispersion: Fixed by the family, or estimated.
        null_deviance: The deviance with no predictors.
        df_null: Its degrees of freedom.
        deviance: The deviance of the fit.
        aic: NaN for a family with no likelihood.
        iterations: The steps taken to converge.
    """

    family: str
    dispersion: float
    null_deviance: float
    df_null: int
    deviance: float
    aic: float
    iterations: int

    def _residual_title(self) -> str:
        return "Deviance Residuals: "

    def _residual_lines(self, residuals: Residuals) -> list[str]:
        if not self.df_residual:
            return numbered_lines(["0"] * np.size(residuals.values), gap=2)
        return vector_lines(*_labelled(residuals, rounded=True), gap=2)

    def _fit_lines(self) -> list[str]:
        null, residual = format_numbers([self.null_deviance, self.deviance], _DIGITS + 1)
        width = len(str(max(self.df_null, self.df_residual)))
        return [
            f"(Dispersion parameter for {self.family} family taken to be {_format_or_nan(self.dispersion)})",
            "",
            f"    Null deviance: {null}  on {self.df_null:{width}}  degrees of freedom",
            f"Residual deviance: {residual}  on {self.df_residual:{width}}  degrees of freedom",
            *self._dropped_lines(),
            f"AIC: {format_number(self.aic, _DIGITS + 1)}",
            "",
            f"Number of Fisher Scoring iterations: {self.iterations}",
        ]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NegativeBinomialSummary(GeneralizedSummary):
    """The summary of a negative binomial model whose θ was estimated.

    Attributes:
        theta: The estimate.
        theta_se: Its standard error.
        log_lik: The log-likelihood.
    """

    theta: float
    theta_se: float
    log_lik: float

    def _fit_lines(self) -> list[str]:
        theta, error = _format_estimates([self.theta, self.theta_se])
        measures = {"Theta": theta, "Std. Err.": error, "2 x log-likelihood": f"{2 * self.log_lik:.3f}"}
        return [*super()._fit_lines(), "", *(f"{name:>19}:  {value} " for name, value in measures.items())]
