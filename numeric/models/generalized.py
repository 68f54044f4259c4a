"""Generalised linear models by maximum likelihood, or with Firth's correction."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, Self, TypeAlias, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric import generated
from numeric.errors import RegressionError, warn
from numeric.fitting.estimate import Estimate
from numeric.fitting.families import Family, family_named
from numeric.fitting.generalized import GeneralizedProblem
from numeric.fitting.maximum import Maximum, NotConverged
from numeric.fitting.penalties import Firth
from numeric.fitting.problems import Optimum, columns_of
from numeric.fitting.profile import profile_limits
from numeric.habits import advising
from numeric.inference import tails
from numeric.models import notes
from numeric.models.arguments import rows_from
from numeric.models.family import FamilyFit
from numeric.models.grouped import GroupFits, fit_groups
from numeric.printing.summaries import GeneralizedSummary
from numeric.rows.rows import Rows

Intervals: TypeAlias = Literal["profile", "wald"]


class UnknownMethod(RegressionError):
    """The model has no such method."""


class NotLogistic(RegressionError):
    """Under this link, the coefficients are not logarithms of such ratios."""


@overload
def glm(formula: str | None = ..., data: Any = ..., *, by: None = ..., **options: Any) -> "GeneralizedFit": ...
@overload
def glm(formula: str, data: Any, *, by: str | Sequence[str], **options: Any) -> GroupFits: ...
@advising  # type: ignore[misc]
def glm(
    formula: str | None = None,
    data: Any = None,
    *,
    family: str,
    link: str | None = None,
    theta: float | None = None,
    weights: str | ArrayLike | None = None,
    subset: str | None = None,
    contrasts: Mapping[str, str] | None = None,
    method: Literal["ml", "firth"] = "ml",
    by: str | Sequence[str] | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> "GeneralizedFit | GroupFits":
    """Fit a generalised linear model, as R's `glm` does. A fit that does not converge is an error.

    Args:
        formula: An R formula. A binomial response is 0/1, logical, two labels, a proportion with weights, or
            `cbind(successes, failures)`.
        data: A pandas, polars, Arrow or Dask table, a dict of columns, or a file's path.
        family: `"binomial"`, `"poisson"`, `"gamma"`, `"gaussian"`, `"quasibinomial"`, `"quasipoisson"` or
            `"negative_binomial"`.
        link: Binomial: `"logit"`, `"probit"`, `"cloglog"`, `"log"`. Poisson: `"log"`, `"identity"`, `"sqrt"`. Gamma:
            `"inverse"`, `"log"`, `"identity"`. Gaussian: `"identity"`, `"log"`, `"inverse"`. The first is the default.
        theta: Of a negative binomial, whose variance is μ + μ²/θ. By default it is estimated, as by MASS's `glm.nb`.
        weights: A column's name, or a value for each row. For proportions, the number of trials.
        method: `"ml"` for maximum likelihood, or `"firth"` to penalise it by Jeffreys's prior, which keeps estimates
            finite under separation.
        subset: A condition such as `"cyl > 4"`. Rows where it is false or missing are left out before all else.
        contrasts: For some factors by name, `"treatment"`, `"sum"`, `"helmert"` or `"poly"`.
        by: A column's name, or several, to fit each group of rows as if it were all the data.
        x: Instead of a formula, the predictors as an array with a row for each observation. The intercept is added.
        y: The response that goes with `x`.
    """
    chosen = family_named(family, link, theta)
    if method not in ("ml", "firth"):
        raise UnknownMethod(f'There is no method {method!r}. Choose "ml" or "firth".')
    weight_slope = chosen.formulas.weight_slope if chosen.fixed_dispersion and chosen.theta is None else None
    if method == "firth" and not weight_slope:
        raise UnknownMethod(
            "Firth's correction is for the binomial family with any link but the log, and for the Poisson with the log."
        )
    penalty = Firth(weight_slope) if weight_slope and method == "firth" else None
    rows, fit = rows_from(formula, data, weights, x, y, subset, contrasts, by), partial(_fitted, chosen, penalty)
    if chosen.theta is not None:
        from numeric.models.negative_binomial import fit_counts

        fit = partial(fit_counts, None if theta is None else chosen)
    return fit(rows) if by is None else fit_groups(rows, by, fit, chosen, plain=not penalty and chosen.theta is None)


def _fitted(family: Family, penalty: Firth | None, rows: Rows) -> "GeneralizedFit":
    with rows.threads():
        return GeneralizedFit.of(GeneralizedProblem.of(rows, family, penalty).solve())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeneralizedFit(FamilyFit):
    """What `glm` returns."""

    optimum: Maximum
    _GLANCE = "null_deviance df_null log_lik aic bic deviance df_residual dispersion nobs"

    @classmethod
    def of(cls, optimum: Optimum[Estimate]) -> Self:
        fit = super().of(optimum)
        for note in fit._separation_notes():
            warn(note)
        return fit

    @property
    def separated(self) -> bool:
        """Whether some coefficients run off to infinity."""
        return self.estimate.divergence is not None

    @property
    def iterations(self) -> int:
        """How many steps the fit took to converge."""
        return self.optimum.iterations

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with no terms: only the intercept and the offset, if the model has them."""
        try:
            return max(self.optimum.problem.submodel(columns_of(self.rows, [])).deviance, 0.0)
        except NotConverged:  # beside an offset, the best intercept can lie at the edge of the family's range
            return math.nan

    @property
    def df_null(self) -> int:
        """The degrees of freedom of `null_deviance`."""
        return self.nobs - self.design.formula.intercept

    @property
    def pearson_chi_squared(self) -> float:
        """The sum of the squared Pearson residuals."""
        return self.optimum.pearson

    @property
    def mcfadden_r_squared(self) -> float:
        """The share of the null model's log-likelihood that the terms remove."""
        return float(generated.mcfadden_r_squared(*self._trial_log_likelihoods[:2]))

    @property
    def nagelkerke_r_squared(self) -> float:
        """Cox and Snell's R², rescaled so that perfect prediction gives 1."""
        return float(generated.nagelkerke_r_squared(*self._trial_log_likelihoods))

    @cached_property
    def _trial_log_likelihoods(self) -> tuple[float, float, float]:
        """This model's, the null model's, and the count, trial by trial so that grouping the rows changes nothing."""
        if not self.family.fixed_dispersion:
            raise UnknownMethod(
                f"This R² needs a binomial or Poisson likelihood, and the family is {self.family.name}."
            )
        saturated = self.optimum.problem.saturated
        return saturated.by_trial - self.deviance / 2, saturated.by_trial - self.null_deviance / 2, saturated.weight

    def summary(self) -> GeneralizedSummary:
        family = f'{self.family.name}(link = "{self.family.link.name}")'
        return GeneralizedSummary(
            call=f"glm(formula = {self.design.written}, family = {family})",
            **self._summary_parts(),
            family=self.family.name,
            dispersion=self.dispersion,
            null_deviance=self.null_deviance,
            df_null=self.df_null,
            deviance=self.deviance,
            aic=self.aic,
            iterations=self.iterations,
        )

    @advising
    def confint(self, level: float = 0.95, *, method: Intervals | None = None) -> pd.DataFrame:
        """Confidence intervals for the coefficients: `lower` and `upper`.

        A profile limit can lie where a mean reaches the edge of its range. One that is not found is NaN, with a
        warning.

        Args:
            level: The intervals' level.
            method: `"profile"` for the profile likelihood, or `"wald"`. The default is the profile, or Wald's for a
                fit with a sandwich covariance, which has no likelihood.
        """
        if method not in (None, "wald") and (method != "profile" or self.sandwich):
            raise UnknownMethod(f'Intervals are "wald" or, without a sandwich covariance, "profile"; not {method!r}.')
        if method == "wald" or self.sandwich or not self.dispersion > 0:
            return super().confint(level)
        rise = tails.critical_value(level, self.covariance.df) ** 2 * self.dispersion
        limits = profile_limits(self.optimum, rise)
        notes.warn_of_lost_limits(list(self.coef.index[np.isnan(limits).any(axis=1) & ~self.aliased]))
        return self._frame(limits, ("lower", "upper"))

    @advising
    def odds_ratios(self, level: float = 0.95, *, method: Intervals | None = None) -> pd.DataFrame:
        """Each coefficient's exponential with its interval: `odds_ratio`, `lower` and `upper`.

        The intercept's row is the odds where every predictor is 0. An odds ratio is not a risk ratio. `method` is
        `"profile"` or `"wald"`, as for `confint`.
        """
        if self.family.link.measure != "odds ratio":
            raise NotLogistic(
                f"Odds ratios need the logit link, and this model has the {self.family.link.name} link. "
                'Fit it with family="binomial" and no other link.'
            )
        return self._ratios("odds_ratio", level, method)

    @advising
    def rate_ratios(self, level: float = 0.95, *, method: Intervals | None = None) -> pd.DataFrame:
        """Under a log link, each coefficient's exponential with its interval: `rate_ratio`, `lower` and `upper`.

        It multiplies the mean: a count's rate, or a binomial's risk. The intercept's row is the mean at 0. `method` is
        `"profile"` or `"wald"`, as for `confint`.
        """
        if self.family.link.measure != "ratio":
            raise NotLogistic(
                f"Rate ratios need the log link, and this model has the {self.family.link.name} link. "
                'Fit it with family="poisson", or with link="log".'
            )
        return self._ratios("rate_ratio", level, method)

    def _ratios(self, name: str, level: float, method: Intervals | None) -> pd.DataFrame:
        with np.errstate(over="ignore"):
            ratios = np.exp(np.column_stack([self.estimate.coef, self.confint(level, method=method)]))
        return self._frame(ratios, (name, "lower", "upper"))

    def _own_notes(self) -> Iterator[str]:
        design = self.design
        if design.response_levels and design.response_levels != ("FALSE", "TRUE"):
            other, event = design.response_levels
            yield f'The event is {design.formula.response} = "{event}", against "{other}".'
        yield from self._separation_notes()
        if penalty := self.optimum.problem.penalty:
            yield f"The estimates have {penalty.name}. The deviance and AIC are those at these estimates."
        if not self.dispersion > 0:
            yield "The fit is perfect, so there is no error to test against."

    def _separation_notes(self) -> Iterator[str]:
        if divergence := self.estimate.divergence:
            running = ~self.aliased & ~np.isfinite(self.estimate.coef)
            has_firth = self.family.fixed_dispersion and self.family.theta is None
            remedy = ' For finite estimates use method="firth".' if has_firth else ""
            yield (
                f"The data are separated: {len(divergence.edges)} of {self.nobs} rows are fitted "
                f"perfectly, and there is no finite estimate for {notes.listing(list(self.coef.index[running]))}. "
                f"Any other estimate is its limit.{remedy}"
            )
