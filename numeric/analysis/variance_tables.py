"""Analysis of variance and of deviance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from numeric import generated
from numeric.analysis import wald_tables
from numeric.analysis.nesting import check_nested
from numeric.arrays import Floats
from numeric.errors import RegressionError, warn
from numeric.fitting.problems import Problem, columns_of
from numeric.fitting.submodels import submodels
from numeric.fitting.working import sums_by
from numeric.habits import advising
from numeric.inference import tails
from numeric.models.family import FamilyFit
from numeric.models.fit import check_fit
from numeric.models.likelihood import LikelihoodFit
from numeric.models.linear import LinearFit
from numeric.printing.tables import VarianceTable
from numeric.printing.text import wrap_call
from numeric.rows.rows import Rows

TESTS = ("f", "chisq", "lrt", "wald", "none")


class NoSuchTable(RegressionError):
    """That analysis of variance does not exist for this fit."""


class ErrorTerm(NamedTuple):
    """What falls in the deviance are tested against, and by which law: `"f"`, `"chisq"` or `"none"`."""

    test: str
    dispersion: float
    df: float

    @classmethod
    def of(cls, fit: LikelihoodFit, test: str | None) -> "ErrorTerm":
        problem = fit.optimum.problem
        test = test or usual_test(problem)
        if test == "f" and problem.fixed_dispersion:
            if not isinstance(fit, FamilyFit):
                raise NoSuchTable('An F test needs a dispersion, and this model has none. Use test="chisq".')
            warn('The F test estimates a dispersion, as quasipoisson does. For the likelihood ratio use test="chisq".')
            return cls(test, generated.mean_square(fit.optimum.pearson, fit.df_residual or np.nan), fit.df_residual)
        return cls(test, fit.optimum.dispersion, fit.df_residual)

    def columns(self, gains: Floats, df: Floats, f: str = "F", chi_squared: str = "Pr(>Chi)") -> dict[str, Floats]:
        if self.test == "f":
            return dict(zip((f, "Pr(>F)"), tests(gains, df, self.dispersion, self.df), strict=True))
        if self.test == "chisq":
            return {chi_squared: tests(gains / (self.dispersion or np.nan), df, 1, np.inf)[1]}
        return {}


@advising
def anova(fit: LikelihoodFit, *others: LikelihoodFit, type: int = 1, test: str | None = None) -> VarianceTable:
    """The analysis of variance or deviance of one fit, or the comparison of nested fits.

    Tests are F where the variance is estimated, and likelihood-ratio chi-squared for binomial and Poisson models. A
    robust fit gets Wald's tests, by its own covariance.

    Args:
        fit: What `lm` or `glm` returned.
        others: Fits to the same rows, each within the next or containing it.
        type: 1 tests each term after those before it. 2 tests it after all that do not contain it. 3 tests it after
            all others, with sum-to-zero contrasts.
        test: `"f"`, `"chisq"`, `"lrt"` (the same, but never Wald's), `"wald"` or `"none"`, in any letter case.
    """
    if type not in (1, 2, 3) or (others and type != 1) or any(isinstance(other, int) for other in others):
        raise NoSuchTable("Write type=1, type=2 or type=3 for one fit. A comparison of fits takes none.")
    fits, test = (fit, *others), None if test is None else str(test).lower()
    if test not in (None, *TESTS):
        raise NoSuchTable(f"There is no test {test!r}. Choose from {', '.join(map(repr, TESTS))}.")
    for model in fits:
        check_fit(model, LikelihoodFit)
    if test == "wald" or (test != "lrt" and any(model.sandwich for model in fits)):
        return _wald(fits, type, test or "wald")
    for model in fits:
        check_comparable(model)
    test = "chisq" if test == "lrt" else test
    if others:
        return _comparison(fits, test)
    error = ErrorTerm.of(fit, test)
    if type != 1:
        return _marginal(fit, type, error)
    return _sequential_squares(fit, error) if isinstance(fit, LinearFit) else _sequential_deviances(fit, error)


def usual_test(problem: Problem) -> str:
    return "chisq" if problem.fixed_dispersion else "f"


def check_comparable(fit: LikelihoodFit) -> None:
    """Refuse a fit whose submodels cannot be compared by their deviances."""
    check_fit(fit, LikelihoodFit)
    if fit.sandwich:
        raise NoSuchTable(
            "Comparing deviances assumes the model's own variances, and this fit has a sandwich covariance. "
            "Use the Wald tests of anova, drop1 or fit.linear_hypothesis(...), or pass the plain fit."
        )
    if penalty := fit.optimum.problem.penalty:
        raise NoSuchTable(
            f"With {penalty.name} each model has its own penalty, so their deviances cannot be compared. "
            'Use fit.confint(), or compare fits made with method="ml", which stays right under separation.'
        )


@np.errstate(all="ignore")
def tests(gains: Floats, df: Floats, dispersion: float, df_residual: float) -> tuple[Floats, Floats]:
    """F and its p-value for falls in the deviance, or chi-squared and its p-value if `df_residual` is infinite."""
    gains = np.where(df != 0, np.maximum(gains * np.sign(df), 0), np.nan)
    if np.isinf(df_residual):
        return gains, tails.chi_squared_tail(gains, np.abs(df))
    error = dispersion * df_residual if dispersion > 0 else np.nan
    statistic = generated.f_statistic(gains, error, np.abs(df), df_residual or np.nan)
    return statistic, tails.f_tail(statistic, np.abs(df), df_residual)


@np.errstate(all="ignore")
def _sequential_squares(fit: LinearFit, error: ErrorTerm) -> VarianceTable:
    owners = np.array(fit.design.assign, dtype=np.intp)[~fit.aliased]
    size = len(fit.terms) + 1
    df = np.bincount(owners, minlength=size)[1:].astype(float)
    squares = sums_by(owners, fit.effects**2, size)[1:][df > 0]
    names = [term for term, count in zip(fit.terms, df, strict=True) if count]
    tested = error.columns(squares, df[df > 0], "F value")
    df = np.append(df[df > 0], fit.df_residual)
    sums = fit.optimum.problem.in_units(np.append(squares, fit.optimum.submodel.deviance))
    columns = {"Df": df, "Sum Sq": sums, "Mean Sq": generated.mean_square(sums, df), **_above_residuals(tested)}
    return VarianceTable([fit.headings.title, "", _response(fit)], [*names, "Residuals"], columns)


def _sequential_deviances(fit: LikelihoodFit, error: ErrorTerm) -> VarianceTable:
    whole, choices = fit.optimum.submodel, [columns_of(fit.rows, range(count)) for count in range(len(fit.terms))]
    models = [*submodels(fit.optimum.problem, choices, whole), whole]
    deviance, df_residual = np.array([(model.deviance, fit.nobs - model.rank) for model in models]).T
    df, gains = _falls(df_residual), _falls(deviance)
    gains = np.where(df == 0, 0, gains.clip(0))
    columns = {"Df": df, "Deviance": gains, "Resid. Df": df_residual, "Resid. Dev": deviance}
    model = f"Model: {fit.optimum.problem.name}, link: {fit.optimum.problem.link_name}"
    order = "Terms added sequentially (first to last)"
    heading = [fit.headings.title, "", model, "", _response(fit), "", order, "", ""]
    return VarianceTable(heading, ["NULL", *fit.terms], columns | error.columns(gains, df))


def _comparison(fits: Sequence[LikelihoodFit], test: str | None) -> VarianceTable:
    check_nested(fits)
    largest = max(fits, key=lambda fit: fit.rank)
    problem, df_residual = largest.optimum.problem, np.array([float(fit.df_residual) for fit in fits])
    deviance = np.array([problem.deviance_of(fit.optimum) for fit in fits])
    df, gains = _falls(df_residual), _falls(deviance)
    values = df_residual, problem.in_units(deviance), df, problem.in_units(gains)
    columns = dict(zip(largest.headings.comparison, values, strict=True))
    numbers = [str(number + 1) for number in range(len(fits))]
    columns |= ErrorTerm.of(largest, test).columns(gains, df)
    return VarianceTable([largest.headings.title, "", *_models(fits)], numbers, columns)


def _marginal(fit: LikelihoodFit, type: int, error: ErrorTerm) -> VarianceTable:
    problem, whole, terms = fit.optimum.problem, fit.optimum.submodel, fit.design.formula.terms
    if type == 3:
        problem = problem.on(_sum_coded(fit))
        whole = problem.submodel(np.arange(len(problem.rows.design.columns)))

    gains, df = np.zeros((2, len(terms)))
    refitted, owners = {}, np.array(problem.rows.design.assign) - 1
    interactions = [(place, term) for place, term in enumerate(terms) if type == 2 and len(term.members) > 1]
    for place, term in enumerate(terms):
        wider = [k for k, other in interactions if other.contains(term)]
        own, absent = np.flatnonzero(owners == place), np.flatnonzero(np.isin(owners, wider))
        if fit.least_squares and (loss := problem.aliasing.loss_without(own, absent)) is not None:
            gains[place], df[place] = loss, len(own)
        else:
            refitted[place] = frozenset([place, *wider]), frozenset(wider)
    lacking = list(dict.fromkeys(gone for pair in refitted.values() for gone in pair if gone))
    choices = [np.flatnonzero(~np.isin(owners, list(gone))) for gone in lacking]
    models = {frozenset[int](): whole} | dict(zip(lacking, submodels(problem, choices, whole), strict=True))
    for place, pair in refitted.items():
        without, with_term = (models[gone] for gone in pair)
        gains[place], df[place] = max(without.deviance - with_term.deviance, 0), with_term.rank - without.rank
    gains = np.where(df > 0, gains, np.nan)
    tested = error.columns(gains, df, "F value", "Pr(>Chisq)")
    heading = [f"{fit.headings.marginal_title} (Type {'I' * type} tests)", "", _response(fit)]
    if error.test == "chisq" or (error.test == "none" and problem.fixed_dispersion):
        return VarianceTable(heading, fit.terms, {"LR Chisq": gains / (error.dispersion or np.nan), "Df": df} | tested)
    columns = {
        "Sum Sq": np.append(problem.in_units(gains), problem.in_units(error.dispersion) * fit.df_residual),
        "Df": np.append(df, fit.df_residual),
        **_above_residuals(tested),
    }
    return VarianceTable([*heading, *fit.headings.error_estimate], [*fit.terms, "Residuals"], columns)


def _wald(fits: Sequence[LikelihoodFit], type: int, test: str) -> VarianceTable:
    families = [model for model in fits if isinstance(model, FamilyFit)]
    if len(families) < len(fits):
        raise NoSuchTable("Tables of Wald tests are for lm and glm. Leave out test=, or use fit.linear_hypothesis.")
    fit = fits[0]
    if len(fits) == 1:
        heading = [f"Wald tests (Type {'I' * type})", "", _response(fit)]
        fit = fit.refitted(_sum_coded(fit)) if type == 3 else fit
        return wald_tables.term_tests(fit, type, range(len(fit.terms)), test, heading)
    check_nested(fits)
    least = min(model.rank for model in fits)
    if any(model.sandwich for model in fits) and not all(model.sandwich for model in fits if model.rank > least):
        raise NoSuchTable("Each test uses the covariance of its larger fit. Make all the fits robust, or none.")
    return wald_tables.model_tests(families, test, ["Wald test", "", *_models(fits)])


def _sum_coded(fit: LikelihoodFit) -> Rows:
    if fit.aliased.any():
        raise NoSuchTable("With aliased coefficients, as from an empty cell, type 3 has no meaning. Use type=2.")
    return fit.rows.with_formula(fit.design.formula, contrasts="sum")


def _models(fits: Sequence[LikelihoodFit]) -> list[str]:
    return [f"Model {number}: {wrap_call(fit.formula)}" for number, fit in enumerate(fits, 1)]


def _above_residuals(columns: dict[str, Floats]) -> dict[str, Floats]:
    return {name: np.append(values, np.nan) for name, values in columns.items()}


def _falls(values: Floats) -> Floats:
    return np.append(np.nan, values[:-1] - values[1:])


def _response(fit: LikelihoodFit) -> str:
    name = str(fit.design.formula.response)
    return f"Response: {name[1:-1] if name[0] == name[-1] == '`' and name.count('`') == 2 else name}"
