"""Which groups differ: means adjusted for the model's other terms, and comparisons among them."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numeric import generated
from numeric.analysis.predictors import names_by_term
from numeric.analysis.reference_grid import MeansUnavailable, ReferenceGrid
from numeric.arrays import Floats
from numeric.fitting.families import LOG, Link
from numeric.formula.syntax import Call
from numeric.formula.values import level_label
from numeric.habits import advising
from numeric.inference import tails
from numeric.inference.linear_functions import LinearFunctions
from numeric.inference.multiplicity import ADJUSTMENTS, adjusted
from numeric.inference.prediction import check_scale
from numeric.models.family import FamilyFit
from numeric.models.fit import check_fit
from numeric.models.notes import listing
from numeric.printing.estimates import Estimates
from numeric.printing.numbers import format_number

MOST_PAIRED = 200  # means in one family, which make 19,900 pairs
_METHODS = {
    "tukey": "P-values and intervals are Tukey's",
    "bonferroni": "P-values and intervals are Bonferroni's",
    "holm": "P-values are Holm's and intervals Bonferroni's",
    "scheffe": "P-values and intervals are Scheffé's",
}
_NOT_ESTIMABLE = "NA marks what the data do not decide, as when a combination of levels has no rows."


@advising
def marginal_means(
    fit: FamilyFit,
    factor: str | Sequence[str],
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | None = None,
    scale: str = "link",
    level: float = 0.95,
) -> "MarginalMeans":
    """The model's mean at each level of a factor, as R's `emmeans` gives it, under the fit's own covariance.

    Other factors are averaged with equal weights, and each covariate stands at its mean over the rows used. So does
    an offset, unless `at` sets its column.

    Args:
        fit: What `lm` or `glm` returned, robust or not.
        factor: A column's name, or several for each of their combinations.
        by: Columns at each level of which the means are taken and compared apart.
        at: A value or a list of them for any columns, such as `{"age": 40}`.
        scale: `"response"` turns means back through the link, or through a linear model's `log(y)`. Comparisons are
            then ratios under a logarithm, and odds ratios under the logit.
        level: That of the intervals, of these means and of their comparisons.
    """
    check_fit(fit, FamilyFit)
    check_scale(scale)
    tails.miss_rate(level)
    grid = ReferenceGrid.of(fit, [*_names(factor), *_names(by)], at)
    factors, splits = ([grid.column(name) for name in _names(given)] for given in (factor, by))
    shown = [*factors, *splits]
    if not factors or len(set(shown)) < len(shown):
        raise MeansUnavailable("Name at least one factor, and no column twice among the factors and `by`.")
    for name in grid.covariates.intersection(shown):
        raise MeansUnavailable(
            f"The model takes {name} as a number, so it has no levels. Choose values, as in at={{{name!r}: [1, 2]}}, "
            f"or fit factor({name})."
        )
    block = grid.averaged(shown)
    eta = fit.estimate.predictor.any_solution(block)
    cells = GridRows(fit, grid.crossed(shown)[shown], len(factors), block.x, eta)
    link = _link_back(fit) if scale == "response" else None
    means = cells.functions()
    estimate, error, limits = means.estimate, means.std_error, means.limits(level)
    if link:
        mean = fit.family.mean if link is fit.family.link else link.mean
        with np.errstate(all="ignore"):
            estimate, error = mean(estimate), generated.tangent_error(link.slope(estimate), error)
            limits = np.sort(mean(limits), axis=0)
    numbers = {
        "estimate": estimate,
        "std_error": error,
        "df": fit.covariance.df,
        "lower": limits[0],
        "upper": limits[1],
    }
    setting = tuple(_setting(grid, shown))
    notes = [*setting, *_scale_note(fit, link), f"Intervals are at {100 * level:g}%, each taken alone."]
    if np.isnan(estimate).any():
        notes.append(_NOT_ESTIMABLE)
    response = str(fit.design.formula.response)
    title = f"Marginal means of {response}"
    if link and link is not fit.family.link:
        response = fit.design.formula.variables[response].children[0].label
        title = f"Marginal geometric means of {response}"
    return MarginalMeans(title, cells.labels, pd.DataFrame(numbers), notes, response, cells, link, level, setting)


@dataclass(frozen=True, eq=False)
class GridRows:
    """The rows of the design that the means stand at, in moved coordinates. The first columns of `labels` are the
    factors, and each level of the rest is a family."""

    fit: FamilyFit
    labels: pd.DataFrame
    factors: int
    x: Floats
    eta: Floats  # at any one solution, so that a difference can be had where its two means cannot

    @property
    def names(self) -> list[str]:
        """Those of the means in each family."""
        combinations = self.labels.iloc[:, : self.factors].drop_duplicates()
        return [" ".join(map(level_label, row)) for row in combinations.itertuples(index=False)]

    def functions(self) -> LinearFunctions:
        return self._at(self.x, self.eta.copy())

    def families(self, weights: Floats) -> Iterator[tuple[LinearFunctions, int]]:
        """For each level of `by`, these sums of its means, and how many of them are independent."""
        size = weights.shape[1]
        for start in range(0, len(self.eta), size):
            x, eta = self.x[:, start : start + size], self.eta[start : start + size]
            sums = x @ weights.T
            sums[np.abs(sums) < 1e-14 * (np.abs(x) @ np.abs(weights.T))] = 0  # as for weights of 1/3 that cancel
            sizes = np.abs(sums).max(axis=1, keepdims=True, initial=np.finfo(float).tiny)
            yield self._at(sums, weights @ eta), int(np.linalg.matrix_rank(sums / sizes, rtol=1e-10))

    def _at(self, x: Floats, eta: Floats) -> LinearFunctions:
        predictor = self.fit.estimate.predictor
        return LinearFunctions.of(predictor.decided(eta, x), predictor.whitened(x).T, self.fit.covariance)


@dataclass(frozen=True, eq=False, repr=False)
class MarginalMeans(Estimates):
    """What `marginal_means` returns. `to_frame()` has the factors' columns, then `estimate`, `std_error`, `df`,
    `lower` and `upper`."""

    response: str
    """The name of what is averaged."""
    _cells: GridRows
    _link: Link | None
    _level: float
    _setting: tuple[str, ...]

    @advising
    def pairs(self, adjust: str = "tukey") -> Estimates:
        """Each mean less each later one. `to_frame()` adds `contrast`, `statistic` and `p_value` to the columns.

        Args:
            adjust: How p-values and intervals allow for there being several, within each level of `by`: `"tukey"`,
                `"bonferroni"`, `"holm"`, `"scheffe"` or `"none"`. Holm's intervals are Bonferroni's.
        """
        names = self._cells.names
        if not 2 <= len(names) <= MOST_PAIRED:
            raise MeansUnavailable(
                f"Pairs are taken among 2 to {MOST_PAIRED} means, not {len(names):,}. Choose the levels with `at`."
            )
        first, second = np.array(list(itertools.combinations(range(len(names)), 2))).T
        names = [f"({name})" if " - " in name or " / " in name else name for name in names]
        sign, unit = "/" if self._ratios else "-", np.eye(len(names))
        labels = [f"{names[one]} {sign} {names[other]}" for one, other in zip(first, second, strict=True)]
        return self._compared("Pairs", labels, unit[first] - unit[second], _adjustment(adjust))

    @advising
    def contrast(self, weights: Mapping[str, ArrayLike], adjust: str = "none") -> Estimates:
        """Weighted sums of the means, with the columns of `pairs`.

        Args:
            weights: For each name, a weight for each mean in order, such as `{"linear": [-1, 0, 1]}`.
            adjust: As for `pairs`, except `"tukey"`.
        """
        names, adjust = self._cells.names, _adjustment(adjust)
        if adjust == "tukey":
            raise MeansUnavailable('Tukey\'s method is for all pairs. For other contrasts use "holm" or "scheffe".')
        try:
            matrix = np.array(list(weights.values()), dtype=float)
        except (AttributeError, TypeError, ValueError):
            matrix = np.empty(0)
        if matrix.shape[1:] != (len(names),) or not (np.isfinite(matrix).all() and matrix.any(axis=1).all()):
            example = [-1, *[0] * min(len(names) - 2, 6), 1][: len(names)]
            raise MeansUnavailable(
                f"Give each contrast a name and {len(names)} weights, not all 0, for {listing(names)} in that order, "
                f'as in {{"last less first": {example}}}.'
            )
        if self._ratios and (np.abs(matrix.sum(axis=1)) > 1e-9 * np.abs(matrix).sum(axis=1)).any():
            raise MeansUnavailable('Only weights that add to 0 give a ratio. For other sums use scale="link".')
        return self._compared("Contrasts", list(map(str, weights)), matrix, adjust)

    @property
    def _ratios(self) -> str | None:
        return self._link.measure if self._link and self._link.measure != "difference" else None

    @np.errstate(over="ignore", invalid="ignore")
    def _compared(self, kind: str, names: list[str], weights: Floats, adjust: str) -> Estimates:
        cells, parts = self._cells, []
        for family, rank in cells.families(weights):
            p_value, multiplier = adjusted(family, rank, adjust, self._level)
            estimate, error = family.estimate, family.std_error
            lower, upper = estimate - multiplier * error, estimate + multiplier * error
            if self._ratios:
                estimate, lower, upper = np.exp([estimate, lower, upper])
                error = generated.tangent_error(estimate, error)
            numbers = {"estimate": estimate, "std_error": error, "df": family.covariance.df}
            numbers |= {"statistic": family.statistic, "p_value": p_value, "lower": lower, "upper": upper}
            parts.append(pd.DataFrame(numbers))
        table, splits = pd.concat(parts, ignore_index=True), cells.labels.iloc[:: weights.shape[1], cells.factors :]
        labels = splits.loc[splits.index.repeat(len(names))].reset_index(drop=True)
        labels.insert(labels.shape[1], "contrast", names * len(splits), allow_duplicates=True)
        notes = list(self._setting)
        if self._ratios:
            notes.append(f"Estimates are {self._ratios}s, and are tested against 1 on the log scale.")
        else:
            notes += _scale_note(cells.fit, None, advise=self._link is None)
        method = _METHODS.get(adjust) if len(names) > 1 else None
        scope = f", for each family of {len(names)}" if len(splits) > 1 else f", for the family of {len(names)}"
        notes.append(f"{method + scope if method else 'Each is taken alone'}. The level is {100 * self._level:g}%.")
        if table["estimate"].isna().any():
            notes.append(_NOT_ESTIMABLE)
        return Estimates(f"{kind} among the means of {self.response}", labels, table, notes)


def _names(given: object) -> list[object]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _adjustment(adjust: str) -> str:
    if (spelling := str(adjust).lower().replace("é", "e")) not in ADJUSTMENTS:
        raise MeansUnavailable(f"There is no adjustment {adjust!r}. Choose from {', '.join(ADJUSTMENTS)}.")
    return spelling


def _link_back(fit: FamilyFit) -> Link:
    formula = fit.design.formula
    match formula.variables[formula.response or ""]:
        case Call("log", (_,)) if fit.family.link.measure == "difference":
            return LOG
    return fit.family.link


def _scale_note(fit: FamilyFit, link: Link | None, *, advise: bool = True) -> list[str]:
    own = _link_back(fit)
    if own.measure == "difference":
        return []
    if link:
        return [f"Means and their intervals are turned back from the {link.name} scale."]
    return [f"Estimates are on the {own.name} scale" + (", not the response's." if advise else ", as differences.")]


def _setting(grid: ReferenceGrid, shown: list[str]) -> Iterator[str]:
    """What was averaged over or held fixed."""
    others = {name: values for name, values in grid.values.items() if name not in shown}
    if over := [name for name, values in others.items() if len(values) > 1]:
        yield f"Averaged with equal weights over {listing(over)}."
    reads = names_by_term(grid.fit.design.formula)
    unused = set() if grid.mean_offset is None else grid.covariates.difference(*reads)
    fixed = [
        f"{name} = {_brief(each.iloc[0])}" for name, each in others.items() if len(each) == 1 and name not in unused
    ]
    if grid.mean_offset is not None:
        fixed.append(f"the mean offset, {_brief(grid.mean_offset)}")
    if fixed:
        yield f"Taken at {listing(fixed)}."
    if crossed := [name for name in over if any(name in read and not read.isdisjoint(shown) for read in reads)]:
        yield f"The model lets these differences change with {listing(crossed)}. Use `by` to see each level."
    yield from filter(None, [grid.fit.covariance.description])


def _brief(value: object) -> str:
    return format_number(value, 5) if isinstance(value, float) else level_label(value)
