"""Cross-validation, with any selection repeated inside each fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from numeric import generated
from numeric.arrays import Floats, Integers
from numeric.errors import warn
from numeric.fitting.estimate import Estimate
from numeric.fitting.working import prior_weights
from numeric.inference.covariance import clusters
from numeric.models.family import FamilyFit
from numeric.printing.numbers import format_number, format_numbers
from numeric.printing.results import NotedTable
from numeric.rows.rows import Block, Rows
from numeric.selection.arguments import SEARCHED, whole_number
from numeric.selection.resampling import NothingToResample, SearchResult, generator, repeat

HELD_OUT, FIXED = "cross-validated", "terms fixed"


def cross_validate(model: FamilyFit | SearchResult, *, folds: int = 10, seed: int = 0) -> "CrossValidation":
    """Estimate the error on new rows, by predicting each fold from the others.

    Args:
        model: A fit, or what `step` or `best_subsets` returned. A search is run afresh without each fold, so that the
            rows held out have no say in the choice of terms.
        folds: How many parts the rows are dealt into. Binomial rows are dealt evenly by outcome. A fit with clustered
            errors is dealt by whole clusters (the first kind, if it has two), so it has at most one fold for each.
        seed: The same seed gives the same folds.
    """
    if not isinstance(model, FamilyFit | SearchResult):
        raise NothingToResample.given(model)
    fit = model if isinstance(model, FamilyFit) else model.fit
    if not isinstance(fit, FamilyFit):
        raise NothingToResample.given(fit)
    if fit is model and SEARCHED in fit.notes:
        warn("A search chose these terms on the same rows, so this error is too low. Pass the search, not its .fit.")
    fold_of = _deal(fit, whole_number("folds", folds, 2, fit.nobs), seed)
    folds = int(fold_of.max())

    def held_out(rows: Rows, fold: int) -> Floats:
        estimate = fit.optimum.problem.solved_on(rows.take(np.flatnonzero(fold_of != fold))).estimate
        return rows.take(np.flatnonzero(fold_of == fold)).collect(partial(_losses, estimate))

    def run(fold: int) -> Fold:
        fixed = held_out(fit.rows, fold)
        if isinstance(model, FamilyFit):
            return Fold(tuple(fit.terms), fixed, fixed)
        space = model.space
        places = sorted(model.choose(space.on(space.problem.rows.take(np.flatnonzero(fold_of != fold)))))
        losses = held_out(space.problem.rows.with_formula(space.formula_of(places)), fold)
        return Fold(tuple(space.terms[place].label for place in places), losses, fixed)

    done = repeat(run, range(1, folds + 1), folds, "folds")
    searched, fixed = np.full((2, len(Losses._fields), fit.nobs), np.nan)
    for number, fold in done.items():
        searched[:, fold_of == number], fixed[:, fold_of == number] = fold.searched, fold.fixed
    losses = {"training": fit.rows.collect(partial(_losses, fit.estimate)), FIXED: fixed, HELD_OUT: searched}
    if fit is model:
        del losses[FIXED]
    if len(undecided := np.flatnonzero(np.isnan(searched[0]) & np.isin(fold_of, list(done)))):
        warn(
            f"The other folds do not decide the prediction for row {fit.rows.labels()[undecided[0]]} "
            f"({len(undecided)} such rows), as when a level occurs in one fold only. Such rows are left out."
        )
    chosen = {number: fold.terms for number, fold in done.items()}
    return CrossValidation(folds, fit, fold_of, chosen, {name: Losses(*rows) for name, rows in losses.items()})


class Fold(NamedTuple):
    terms: tuple[str, ...]
    searched: Floats  # its losses under those terms
    fixed: Floats  # and under the terms chosen on all rows


class Losses(NamedTuple):
    """By row. One with no prediction has NaN."""

    mean: Floats
    deviance: Floats
    squared_error: Floats  # times the weight
    weight: Floats

    def part(self, rows: Integers) -> "Losses":
        return Losses(*(values[rows] for values in self))

    def known(self) -> "Losses":
        return self.part(np.flatnonzero(~np.isnan(self.mean)))

    @np.errstate(invalid="ignore")
    def averages(self) -> dict[str, float]:
        _, deviance, squares, weight = self.known()
        return {"deviance": float(deviance.sum() / len(deviance)), "rmse": float(np.sqrt(squares.sum() / weight.sum()))}


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(NotedTable):
    """What `cross_validate` returns.

    Attributes:
        folds: How many there are.
    """

    folds: int
    _fit: FamilyFit
    _fold_of: Integers
    _chosen: dict[int, tuple[str, ...]]
    _losses: dict[str, Losses]

    @property
    def deviance(self) -> float:
        """The mean deviance of a row that is held out. For a linear model, the mean squared error."""
        return self._losses[HELD_OUT].averages()["deviance"]

    @property
    def std_error(self) -> float:
        """The standard error of `deviance`, taking the rows' deviances as independent."""
        deviances = self._losses[HELD_OUT].known().deviance
        with np.errstate(invalid="ignore"):
            return float(generated.standard_error(float(deviances.std(ddof=1)), 1 / len(deviances)))

    @property
    def rmse(self) -> float:
        """The root mean squared error of the held-out predictions, weighted if the fit is."""
        return self._losses[HELD_OUT].averages()["rmse"]

    @property
    def predictions(self) -> "pd.Series[float]":
        """Each row's mean, as predicted from the other folds."""
        return pd.Series(self._losses[HELD_OUT].mean, index=self._fit.rows.labels(), name="fit", copy=True)

    @property
    def errors(self) -> pd.DataFrame:
        """The `deviance` and `rmse` in "training" and "cross-validated".

        After a search there is also "terms fixed": cross-validation of the terms chosen on all rows, which flatters.
        """
        return pd.DataFrame([losses.averages() for losses in self._losses.values()], index=list(self._losses))

    def to_frame(self) -> pd.DataFrame:
        """A row for each fold: its number of `rows`, the `terms` chosen without it, its `deviance` and its `rmse`."""
        parts = {fold: self._losses[HELD_OUT].part(np.flatnonzero(self._fold_of == fold)) for fold in self._chosen}
        rows = [
            {"rows": len(part.mean), "terms": self._chosen[fold], **part.averages()} for fold, part in parts.items()
        ]
        return pd.DataFrame(rows, index=pd.Index(list(parts), name="fold"))

    def _titles(self) -> list[str]:
        return [
            f"{self.folds:,}-fold cross-validation of {self._fit.design.formula.response} on {self._fit.nobs:,} rows"
        ]

    def _cells(self) -> tuple[list[str], list[tuple[str, list[str]]]]:
        errors, headings = self.errors, {"deviance": "Mean deviance", "rmse": "RMSE"}
        columns = [(heading, format_numbers(errors[name].tolist(), 4)) for name, heading in headings.items()]
        return [name.capitalize() for name in self._losses], columns

    def _notes(self) -> Iterator[str]:
        if np.isinf(self.deviance):
            yield "Some fold's fit called impossible a row that it had not seen, so the deviance is infinite."
        else:
            error = format_number(float(f"{self.std_error:.2g}"))
            yield f"The cross-validated deviance has a standard error of about {error}."
        if FIXED in self._losses:
            models = len(set(self._chosen.values()))
            yield (
                f"The search was repeated without each fold. Different models chosen: {models}. "
                '"Terms fixed" keeps those chosen on all rows, and so tends to flatter.'
            )


def _deal(fit: FamilyFit, folds: int, seed: int) -> Integers:
    """Each row's fold, counting from 1."""
    if fit._ways:
        codes, count = clusters(fit.rows, fit._ways[0])
        return generator(seed).permutation(count)[codes] % folds + 1
    response, order = fit.response.to_numpy(), generator(seed).permutation(fit.nobs)
    if fit.family.proportions:
        order = order[response[order].argsort(kind="stable")]
    return order.argsort() % folds + 1


@np.errstate(all="ignore")
def _losses(estimate: Estimate, block: Block) -> Floats:
    family, y = estimate.family, block.y.copy()
    weight = prior_weights(block)
    eta = estimate.predictor.at(block)
    # The general form, since these rows need not be 0 or 1 just because those of the fit were.
    mean, deviance = family.mean(eta.copy()), family.formulas.terms(y, eta)[0]
    at_edge = np.isinf(eta) | family.impossible(eta)
    deviance = np.where(at_edge, np.where(mean == y, 0, np.inf), deviance)
    return np.array(Losses(mean, deviance * weight, (y - mean) ** 2 * weight, weight))
