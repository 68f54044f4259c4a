"""Reading what a user asks of a selection: its scope, its options, and the rows that it can use."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeAlias

from numeric.errors import RegressionError, warn
from numeric.fitting.families import Dispersion
from numeric.formula.terms import Formula, Term
from numeric.habits import Advising, ForeignName
from numeric.models.family import FamilyFit
from numeric.models.fit import Fit
from numeric.models.likelihood import LikelihoodFit
from numeric.models.notes import listing
from numeric.printing import html
from numeric.rows.rows import DifferentRows
from numeric.selection.space import SearchSpace, search_space

GivenTerms: TypeAlias = str | Sequence[str] | Fit

SEARCHED = "These terms were chosen by a search of the same data; the p-values ignore it."


class InvalidScope(RegressionError):
    """The scope does not go with the model."""


class InvalidOption(RegressionError):
    """An option has a value that means nothing."""


class CriterionUndefined(RegressionError):
    """This model has no such criterion."""


class SearchOutcome(html.Printable, Advising):
    """R's `step` returns the model itself, so a search is often taken for one."""

    def _missing(self, name: str) -> Any:
        if hasattr(FamilyFit, name):
            raise ForeignName(f"A search has no {name}, but the model that it chose does. Write search.fit.{name}.")
        return super()._missing(name)


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if (spelling := str(value).lower()) not in choices:
        raise InvalidOption(f"There is no {name} {value!r}. Choose from {', '.join(map(repr, choices))}.")
    return spelling


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= (most or int(value)):
        span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise InvalidOption(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def check_likelihood(fit: LikelihoodFit, criterion: str, instead: str) -> None:
    problem = fit.optimum.problem
    if problem.dispersion is Dispersion.QUASI and criterion in ("aic", "bic"):
        raise CriterionUndefined(
            f'The {problem.name} family has no likelihood, and so no {criterion.upper()}. Use criterion="{instead}".'
        )


def read_terms(fit: LikelihoodFit, given: GivenTerms) -> tuple[Term, ...]:
    """The terms of a formula, in which `.` is the fit's own, of a list of labels or of another fit."""
    if isinstance(given, Fit):
        given = given.terms
    if not isinstance(given, str):
        if not isinstance(given, Iterable) or not all(isinstance(label, str) and "~" not in label for label in given):
            raise InvalidScope(
                'Give terms as a formula, such as "~ . + z", as a list of their labels or as a fit. '
                'For both ends of a search write scope={"lower": "~ a", "upper": "~ a + b"}.'
            )
        given = " + ".join(given) or "1"
    own = fit.design.formula
    formula = own.update(given if "~" in given else f"~ {given}")
    if formula.response != own.response:
        raise InvalidScope(f"The model's response is {own.response}, not {formula.response}. Start with the ~.")
    return formula.terms


def read_own_terms(fit: LikelihoodFit, given: GivenTerms, name: str) -> tuple[Term, ...]:
    """The same, when each must be in the fit."""
    terms, own = read_terms(fit, given), set(fit.design.formula.terms)
    if absent := [term.label for term in terms if term not in own]:
        raise InvalidScope(f"{name} has {listing(absent)}, which the model lacks. Its terms are {listing(fit.terms)}.")
    return terms


def space_of(fit: LikelihoodFit, terms: Sequence[Term]) -> SearchSpace:
    """A search space of these terms, which include the fit's, on the rows that have them all."""
    own = fit.design.formula
    if len(terms) == len(own.terms):
        return search_space(fit.optimum.problem, terms)
    formula = own.with_terms([*own.terms, *terms])
    try:
        rows = fit.rows.with_formula(formula)
    except DifferentRows:
        rows = fit.rows.refit(formula)
        known = fit.rows.omitted.by_column
        gaps = [f"{count} in {name}" for name, count in rows.omitted.by_column.items() if name not in known]
        warn(
            f"The scope has missing values: {listing(gaps)}. So that the models can be compared, all are fitted to the "
            f"{rows.count} complete rows, not the fit's {fit.nobs}. To keep them all, leave such columns out."
        )
    return search_space(fit.optimum.problem.on(rows), terms)


def chosen_fit(fit: LikelihoodFit, space: SearchSpace, formula: Formula, deviance: float) -> LikelihoodFit:
    """The fit of a formula that a search chose, and found to have this deviance."""
    if not (deviance or fit.optimum.problem.fixed_dispersion):
        warn("The search ended at a perfect fit, which every criterion prefers. It may only have run out of rows.")
    rows = space.problem.rows
    if rows is not fit.rows or formula != rows.design.formula:
        fit = fit.of(space.problem.solved_on(rows.with_formula(formula)))
    return replace(fit, notes=(SEARCHED,))
