"""Tables of Wald tests, which need only a covariance, and so hold for a sandwich as well."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from numeric import generated
from numeric.analysis.nesting import restrictions
from numeric.arrays import Floats
from numeric.inference import tails
from numeric.inference.covariance import Covariance
from numeric.inference.linear_functions import LinearFunctions
from numeric.models.family import FamilyFit
from numeric.models.likelihood import LikelihoodFit
from numeric.printing.tables import VarianceTable


def term_tests(fit: LikelihoodFit, type: int, places: Sequence[int], test: str, heading: list[str]) -> VarianceTable:
    """Test the terms at these places. In types 1 and 2, a term is first freed of those that it must not allow for."""
    terms, every = fit.design.formula.terms, fit.functions
    owners = np.where(fit.aliased, -1, np.array(fit.design.assign) - 1)
    # Type 1 keeps the hypotheses of the sequential sums of squares. Type 2 follows car, and goes by the sandwich.
    metric = Covariance(1, 0) if type == 1 else fit.covariance
    results = []
    for place in places:
        containing = [k for k, other in enumerate(terms) if other.contains(terms[place])]
        ignored = {1: range(place + 1, len(terms)), 2: containing, 3: []}[type]
        own, others = np.flatnonzero(owners == place), np.flatnonzero(np.isin(owners, ignored))
        tested = _freed(every[np.append(own, others)], len(own), metric)
        # Setting a coefficient to 0 tests nothing if an aliased column that stays in could take its place.
        staying = fit.aliased & ~np.isin(np.array(fit.design.assign) - 1, [place, *ignored])
        replaced = staying.any() and fit.optimum.problem.aliasing.unshifted[:-1, :-1][own][:, staying].any()
        results.append((len(own), tested.chi_squared() if len(own) and not replaced else np.nan))
    df, chi_squared = np.array(results, dtype=float).reshape(-1, 2).T
    names, columns = [terms[place].label for place in places], {"Df": df} | _tests(fit, chi_squared, df, test)
    if "F" in columns:
        names.append("Residuals")
        last = {"Df": _df_error(fit)}
        columns = {name: np.append(values, last.get(name, np.nan)) for name, values in columns.items()}
    return VarianceTable(heading, names, columns, _notes(fit, chi_squared[df > 0]))


def model_tests(fits: Sequence[FamilyFit], test: str, heading: list[str]) -> VarianceTable:
    """Test each fit against the one before, by the covariance of the larger."""
    df, columns, statistics = np.append(np.nan, np.diff([fit.rank for fit in fits])), [], []
    for pair in pairwise(fits):
        small, large = sorted(pair, key=lambda fit: fit.rank)
        functions, targets = restrictions(small, large)
        statistics.append(functions.chi_squared(targets) if len(targets) else np.nan)
        columns.append(_tests(large, np.array(statistics[-1:]), np.array([len(targets)]), test))
    tests = {name: np.concatenate([[np.nan], *(row[name] for row in columns)]) for name in columns[0]}
    table = {"Res.Df": np.array([fit.df_residual for fit in fits]), "Df": df} | tests
    notes = _notes(max(fits, key=lambda fit: fit.rank), np.array(statistics)[df[1:] != 0])
    return VarianceTable(heading, [str(k + 1) for k in range(len(fits))], table, notes)


def _freed(functions: LinearFunctions, count: int, metric: Covariance) -> LinearFunctions:
    """The first `count` functions, less their regression on the rest."""
    if count in (0, len(functions.estimate)):
        return functions[np.arange(count)]
    lengths = np.linalg.norm(functions.gradients, axis=1).clip(np.finfo(float).tiny)
    directions = functions.gradients / lengths[:, None]
    # An orthonormal basis of the rest keeps the digits that their own covariance would lose.
    axes, sizes, basis = np.linalg.svd(directions[count:], full_matrices=False)
    products = metric.products(np.vstack([directions[:count], basis]))
    slopes = np.linalg.lstsq(products[count:, count:], products[count:, :count], rcond=1e-13)[0].T
    weights = np.hstack([np.eye(count), -slopes / sizes.clip(1e-150) @ axes.T])
    return functions.combined(weights / (lengths * functions.scale))


def _df_error(fit: LikelihoodFit) -> float:
    return fit.df_residual if np.isinf(fit.covariance.df) else fit.covariance.df


@np.errstate(all="ignore")
def _tests(fit: LikelihoodFit, chi_squared: Floats, df: Floats, test: str) -> dict[str, Floats]:
    if test == "none":
        return {}
    if test == "chisq" or (test == "wald" and np.isinf(fit.covariance.df)):
        return {"Chisq": chi_squared, "Pr(>Chisq)": tails.chi_squared_tail(chi_squared, df)}
    f = generated.mean_square(chi_squared, df)
    return {"F": f, "Pr(>F)": tails.f_tail(f, df, _df_error(fit))}


def _notes(fit: LikelihoodFit, statistics: Floats) -> list[str]:
    notes = list(filter(None, [fit.covariance.description]))
    if np.isnan(statistics).any():
        notes.append(
            "A test is blank where its coefficients diverge or are aliased with another term's, or where the "
            "covariance leaves some combination of them no variance, as it does with too few clusters."
        )
    return notes
