"""Stepwise selection, with R's defaults and R's trace."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from numeric.analysis.variance_tables import check_comparable, usual_test
from numeric.formula.terms import Formula, Term
from numeric.habits import advising
from numeric.models.fit import Fit
from numeric.models.likelihood import LikelihoodFit
from numeric.models.notes import listing
from numeric.printing import html
from numeric.printing.numbers import format_number
from numeric.printing.tables import VarianceTable
from numeric.printing.text import note_lines, wrap_call
from numeric.progress import Progress
from numeric.selection import arguments
from numeric.selection.arguments import GivenTerms, InvalidOption, InvalidScope
from numeric.selection.search import ByScore, ByTest, Search, Stage, p_values_of
from numeric.selection.space import Places, SearchSpace


@advising
def step(
    fit: LikelihoodFit,
    *,
    scope: str | Sequence[str] | Fit | Mapping[str, str | Sequence[str] | Fit] | None = None,
    direction: str | None = None,
    criterion: str = "aic",
    enter: float = 0.05,
    remove: float = 0.10,
) -> "Stepwise":
    """Drop or add one term at a time while that improves the model, as R's `step` does.

    A factor moves whole, and an interaction is never in without its margins. All models use the same rows.

    Args:
        fit: The model to start from: what `lm` or `glm` returned.
        scope: The largest model, as a formula in which `.` is the fit's own terms, such as `"~ . + z"` or `"~ .^2"`.
            To keep some terms in, write `{"lower": "~ a", "upper": "~ . + z"}`; either may be left out. A list
            of terms, or another fit, can stand for a formula.
        direction: `"backward"`, `"forward"` or `"both"`. The default is both with a scope, and otherwise backward.
        criterion: `"aic"`, `"bic"`, or `"f"` for tests: likelihood ratios in binomial and Poisson models, else F.
        enter: Under `"f"`, the p-value below which a term is added.
        remove: Under `"f"`, the p-value above which a term is dropped.
    """
    check_comparable(fit)
    criterion = arguments.one_of("criterion", criterion, ("aic", "bic", "f"))
    arguments.check_likelihood(fit, criterion, instead="f")
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = arguments.one_of("direction", direction, ("backward", "forward", "both"))
    own = fit.design.formula.terms
    lower, upper = _read_scope(fit, scope)
    backward, forward = direction != "forward", direction != "backward" and upper is not None
    _check_levels(criterion, enter, remove, both=backward and forward)

    space = arguments.space_of(fit, upper if forward and upper else own)
    start = space.model_of(fit)
    rule = ByTest(enter, remove, usual_test(space.problem)) if criterion == "f" else ByScore(criterion)
    search, stages = Search(rule, start.places, space.places(lower), backward, forward), []
    with Progress("Stepwise search") as progress, space.problem.rows.threads():
        for stage in search.stages(space, start):
            stages.append(stage)
            progress.report(f"{len(stages)} moves")

    formula = fit.design.formula
    for places in _ends(space, stages):
        formula = formula.with_terms([space.terms[place] for place in places])
    chosen = arguments.chosen_fit(fit, space, formula, stages[-1].changes.model.fitted.deviance)
    return Stepwise(chosen, criterion, fit.design.formula, search, tuple(stages))


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(arguments.SearchOutcome):
    """What `step` returns. `str()` is R's trace."""

    fit: LikelihoodFit
    """The model at which the search ended."""
    criterion: str
    """`"aic"`, `"bic"` or `"f"`."""
    _start: Formula
    _search: Search
    _stages: tuple[Stage, ...]

    @property
    def path(self) -> pd.DataFrame:
        """A row for each model reached, the start first.

        The columns are the `move` that led to it and that move's `p_value`, its `size` in terms, `df_residual`,
        `deviance`, and `aic` and `bic` on the trace's scale.
        """
        space, models = self.space, [stage.changes.model for stage in self._stages]
        deviances = np.array([model.fitted.deviance for model in models])
        ranks = np.array([model.fitted.rank for model in models])
        taken = list(zip(self._stages[:-1], self._formulas, strict=False))
        return pd.DataFrame(
            {
                "move": ["", *(_row_names(stage, formula)[stage.row] for stage, formula in taken)],
                "size": [len(model.places) for model in models],
                "df_residual": space.count - ranks,
                "deviance": space.problem.in_units(deviances),
                "aic": space.scores(deviances, ranks, 2),
                "bic": space.scores(deviances, ranks, math.log(space.count)),
                "p_value": [math.nan, *(p_values_of(stage.changes)[stage.row] for stage, _ in taken)],
            }
        )

    @property
    def space(self) -> SearchSpace:
        return self._stages[0].changes.space

    def choose(self, space: SearchSpace) -> Places:
        # The terms that the same search picks on other rows.
        return self._search.choose(space)

    def __str__(self) -> str:
        parts = [
            f"{title}\n{wrap_call(formula)}\n" + (f"\n{table}" if table else "")
            for title, formula, table in self._trace()
        ]
        text = "".join(part + "\n\n" for part in parts).rstrip("\n")
        return "\n".join([text, *note_lines(self._notes())])

    def html_parts(self) -> Iterator[str]:
        for title, formula, table in self._trace():
            yield html.paragraph(title, "title")
            yield html.paragraph(formula, "code")
            yield from table.html_parts() if table else ()
        yield html.notes(self._notes())

    @cached_property
    def _formulas(self) -> list[Formula]:
        formulas = [self._start]
        for stage in self._stages[1:]:
            formulas.append(formulas[-1].with_terms([self.space.terms[place] for place in stage.changes.model.places]))
        return formulas

    def _trace(self) -> Iterator[tuple[str, str, VarianceTable | None]]:
        rule = self._search.rule
        for number, (stage, formula) in enumerate(zip(self._stages, self._formulas, strict=True)):
            columns = stage.changes.columns(rule.penalty(self.space), rule.test)
            measure = "AIC" if "AIC" in columns else "Deviance"
            title = f"{'Step' if number else 'Start'}:  {measure}={format_number(round(float(columns[measure][0]), 2))}"
            names, order = _row_names(stage, formula), list(self._search.ranking(stage.changes))
            table = VarianceTable([], [names[row] for row in order], {name: columns[name][order] for name in columns})
            yield title, str(formula), table if stage.shown else None

    def _notes(self) -> Iterator[str]:
        rule, last = self._search.rule, self._stages[-1]
        if isinstance(rule, ByTest) and (self._search.forward or self._search.backward):
            enters = [f"enters at p < {rule.enter:g}"] if self._search.forward else []
            leaves = [f"leaves at p > {rule.remove:g}"] if self._search.backward else []
            yield f"A term {listing(enters + leaves)}."
        elif self.criterion == "bic":
            yield f"The values headed AIC are BIC: each coefficient costs log({self.space.count}), not 2."
        if last.refused:
            row, reason = last.refused
            yield f'The search stopped here because the move "{_row_names(last, self._formulas[-1])[row]}" {reason}.'
        if len(self._stages) == 1 and not last.shown:
            yield (
                "There was no term to try. To add terms, name them in the scope, where a . stands only for those "
                "that the fit already has."
            )


def _row_names(stage: Stage, formula: Formula) -> list[str]:
    dropped, added = stage.changes.labels(formula)
    return ["<none>", *(f"- {label}" for label in dropped), *(f"+ {label}" for label in added)]


def _ends(space: SearchSpace, stages: Sequence[Stage]) -> list[Places]:
    """The models through which the formula must pass: how R writes an interaction depends on the moves before it."""
    places = [stage.changes.model.places for stage in stages[1:]]
    return places if any(len(term.variables) > 1 for term in space.terms) else places[-1:]


def _read_scope(
    fit: LikelihoodFit, scope: GivenTerms | Mapping[str, GivenTerms] | None
) -> tuple[Sequence[Term], Sequence[Term] | None]:
    """The terms that must stay, and those that may be in. As in R, a lower end alone allows no additions."""
    own = fit.design.formula.terms
    if scope is None:
        return (), own
    ends = scope if isinstance(scope, Mapping) else {"upper": scope}
    if unknown := [repr(key) for key in ends if key not in ("lower", "upper")]:
        raise InvalidScope(f'A scope has the ends "lower" and "upper", not {listing(unknown)}.')
    lower = arguments.read_own_terms(fit, ends["lower"], "The lower scope") if "lower" in ends else ()
    if "upper" not in ends:
        return lower, None
    upper = arguments.read_terms(fit, ends["upper"])
    if absent := [term.label for term in own if term not in upper]:
        raise InvalidScope(
            f'The scope is the largest model, but it lacks the fit\'s {listing(absent)}. Start it with "~ . +" to add '
            'terms, or write scope={"lower": ...} to keep some.'
        )
    return lower, upper


def _check_levels(criterion: str, enter: float, remove: float, *, both: bool) -> None:
    for name, level in (("enter", enter), ("remove", remove)):
        if not (isinstance(level, int | float) and 0 <= level <= 1):
            raise InvalidOption(f"{name} is a p-value between 0 and 1, as 0.05 is, not {level!r}.")
    if criterion != "f" and (enter, remove) != (0.05, 0.10):
        raise InvalidOption(f'enter and remove are the levels of tests, so they need criterion="f", not "{criterion}".')
    if both and enter > remove:
        raise InvalidOption(
            f"A term that entered at p < {enter:g} could leave at p > {remove:g}. Make remove at least {enter:g}."
        )
