"""What a fit says, in plain words. The figures are the fit's own, and those of `analysis`."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

import numeric
from numeric.analysis.diagnostics import column_counts
from numeric.analysis.predictors import names_by_term, names_in
from numeric.formula.terms import Term
from numeric.models.family import FamilyFit
from numeric.models.generalized import GeneralizedFit
from numeric.models.linear import LinearFit
from numeric.models.notes import listing
from numeric.printing.numbers import format_brief, format_p_value, format_ratio
from numeric.rows.variants import spelling_variants

LEVEL = 0.05
_MOST_EFFECTS = 6
_LEAST_ROWS = 3


def of_linear(fit: LinearFit) -> Iterator[str]:
    """Sentences on how well the model fits."""
    formula = fit.design.formula
    if fit.df_model and np.isfinite(fit.adj_r_squared):
        about = "" if formula.intercept else " about zero"
        yield f"The model explains {fit.r_squared:.1%} of the variation in {formula.response}{about}."
    if fit.sigma > 0:
        row = "A row of weight 1" if fit.rows.weighted else "A row"
        yield f"{row} typically lies about {format_brief(fit.sigma, 3)} from its fitted value."
    if np.isfinite(p := fit.f_p_value):
        does = "do better than chance" if p < LEVEL else "do no better than chance might"
        yield f"Taken together, the terms {does} (F test, {format_p_value(p)})."


def of_generalized(fit: GeneralizedFit) -> Iterator[str]:
    if fit.terms:
        before, after = (format_brief(deviance, 4) for deviance in (fit.null_deviance, fit.deviance))
        yield f"The terms take the deviance, a measure of misfit, from {before} to {after}."
        if fit.family.proportions and fit.rows.in_memory:
            yield (
                f"Given a row with the event and one without, the model gives the first the higher probability "
                f"{numeric.auc(fit):.0%} of the time. It will usually do less well on new rows."
            )


def misspellings(fit: FamilyFit) -> Iterator[str]:
    for label in fit.design.formula.predictors:
        for group in _variants(fit, label)[:_MOST_EFFECTS]:
            yield (
                f"{label} has the levels {listing(list(map(repr, group)))}, which are fitted apart. If they are one "
                "level, correct the spelling and fit again."
            )


def _variants(fit: FamilyFit, label: str) -> list[list[str]]:
    """Short codes, such as the genotypes Aa and aa, are meant to differ."""
    return spelling_variants(level for level in fit.design.shapes[label].levels if len(level) > 2)


def clear_interactions(fit: FamilyFit, tests: "pd.Series[float]") -> list[Term]:
    """Those that matter by their p-values, the clearest first. Without its margins, a term tests more than that."""
    terms = fit.design.formula.terms
    present = {term.members for term in terms}
    clear = [
        term
        for term in terms
        if len(term.members) > 1
        and tests.get(term.label, 1) < LEVEL
        and all(term.members - {variable} in present for variable in term.members)
        and len(names_in(term.expressions)) > 1
    ]
    outermost = [term for term in clear if not any(other.contains(term) for other in clear)]
    return sorted(outermost, key=lambda term: tests[term.label])[:_MOST_EFFECTS]


def interactions(fit: FamilyFit, tests: "pd.Series[float]") -> Iterator[str]:
    link = fit.family.link
    scale = "" if link.measure == "difference" else f" on the {link.name} scale"
    for term in clear_interactions(fit, tests):
        first, *others = term.variables
        depends = others[0] if len(others) == 1 else f"the combination of {listing(others)}"
        yield (
            f"How {fit.design.formula.response} changes with {first} depends on {depends} "
            f"(interaction{scale}, {format_p_value(tests[term.label])}), so no one coefficient gives that change."
        )


def effects(fit: FamilyFit, limits: pd.DataFrame, tests: "pd.Series[float]") -> Iterator[str]:
    """A sentence for each of the clearest coefficients that can be read alone, given 95% limits and terms' p-values."""
    measure, response = fit.family.link.measure, fit.design.formula.response
    changes = dict(_changes(fit, tests)) if measure else {}
    clear = fit.p_values[(fit.p_values < LEVEL) & ((limits["lower"] > 0) | (limits["upper"] < 0))]
    for name in [name for name in clear.sort_values().index if name in changes][:_MOST_EFFECTS]:
        values = np.array([fit.coef[name], *limits.loc[name]])
        if measure == "difference":
            size, *ends = (format_brief(value, 3) for value in np.abs(values))
            low, high = ends if values[0] > 0 else ends[::-1]
            effect = f"{response} is {'higher' if values[0] > 0 else 'lower'} by {size} on average"
        else:
            with np.errstate(over="ignore"):
                size, low, high = map(format_ratio, np.exp(values))
            what = "the odds of the event are" if measure == "odds ratio" else f"the mean of {response} is"
            effect = f"{what} multiplied by {size}"
        yield f"{changes[name]}, {effect} (95% interval {low} to {high})."


def _changes(fit: FamilyFit, tests: "pd.Series[float]") -> Iterator[tuple[str, str]]:
    """The change that each coefficient measures, for the terms that share no column with another.

    One level among many can stand out by chance, so its whole term must matter. It must not rest on a row or two,
    or be one of several spellings.
    """
    design, (counts, total) = fit.design, column_counts(fit)
    reads = names_by_term(design.formula)
    uses = Counter(name for names in reads for name in names)
    for place, (term, names) in enumerate(zip(design.formula.terms, reads, strict=True), 1):
        if len(term.variables) > 1 or any(uses[name] > 1 for name in names):
            continue
        (kind, levels, contrasts), own = design.shapes[term.label], np.array(design.assign) == place
        sizes = counts[own]
        if contrasts not in (None, "treatment"):
            continue
        if kind in ("number", "dates") and sizes.min() >= _LEAST_ROWS:
            yield term.label, f"For each {'day later in' if kind == 'dates' else 'unit more of'} {term.label}"
        elif kind in ("factor", "logical") and len(sizes) < len(levels) and total - sizes.sum() >= _LEAST_ROWS:
            doubtful = {level for group in _variants(fit, term.label) for level in group}
            if tests.get(term.label, 1) < LEVEL and levels[0] not in doubtful:
                for level in set(np.array(levels[1:])[sizes >= _LEAST_ROWS]) - doubtful:
                    yield term.label + level, f"Where {term.label} is {level} rather than {levels[0]}"
