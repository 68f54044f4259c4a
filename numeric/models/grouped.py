"""A fit for each group of rows: what `lm` and `glm` return with `by`."""

import operator
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from numeric import generated
from numeric.arrays import Floats, Integers
from numeric.errors import RegressionError, RegressionWarning, warn
from numeric.fitting.batches import BATCH_VALUES, Batch, Fits, fit_together, most_rows
from numeric.fitting.families import GAUSSIAN, Family
from numeric.fitting.generalized import GeneralizedProblem
from numeric.fitting.response import check_kind
from numeric.formula.design import Design
from numeric.formula.values import Levels
from numeric.inference import tails
from numeric.models import notes
from numeric.models.family import FamilyFit
from numeric.models.fit import TIDY, labels
from numeric.printing.cells import frame_cells
from numeric.printing.results import NotedTable
from numeric.progress import Progress
from numeric.rows.groups import Groups, read_by
from numeric.rows.rows import Rows
from numeric.threads import fold

MOST_SHOWN = 20
STATISTICS = ("nobs", "df_residual", "deviance", "dispersion", "r_squared", "sigma")


class UnknownGroup(RegressionError, KeyError):
    """No group has this key."""

    __str__ = RegressionError.__str__


class Tables(NamedTuple):
    """The groups' results. The first four have an entry for each coefficient, and `statistics` a row for each group."""

    group: Integers
    term: Integers  # among `names`
    estimate: Floats
    std_error: Floats
    names: tuple[str, ...]
    statistics: Floats


@dataclass(frozen=True, eq=False, repr=False)
class GroupFits(NotedTable):
    """What `lm` and `glm` return with `by`. Each group is fitted as if it were all the data.

    `fits[key]` is one group's whole fit, and a loop gives the keys.

    Attributes:
        notes: By key, why a group has no fit or lacks an estimate.
    """

    notes: Mapping[Any, str]
    _groups: Groups
    _fit: Callable[[Rows], FamilyFit]
    _tables: Tables
    _fixed_dispersion: bool
    _linear: bool

    @property
    def coef(self) -> pd.DataFrame:
        """The estimates, a row for each group."""
        return self._by_group(self._tables.estimate)

    @property
    def se(self) -> pd.DataFrame:
        """Their standard errors."""
        return self._by_group(self._tables.std_error)

    def tidy(self) -> pd.DataFrame:
        """A row for each group and coefficient: `estimate`, `std_error`, `statistic` and `p_value`."""
        tables, keys = self._tables, self._groups.keys
        statistic = generated.t_statistic(tables.estimate, np.where(tables.std_error > 0, tables.std_error, np.nan))
        p_value = tails.two_sided(statistic, np.inf if self._fixed_dispersion else tables.statistics[tables.group, 1])
        levels: list[Any] = [keys]
        codes: list[Any] = [tables.group]
        if isinstance(keys, pd.MultiIndex):
            levels, codes = list(keys.levels), [level[tables.group] for level in keys.codes]
        levels, codes = [*levels, labels(tables.names)], [*codes, tables.term]
        index = pd.MultiIndex(levels, codes, names=[*keys.names, "term"], verify_integrity=False)
        values = np.array([tables.estimate, tables.std_error, statistic, p_value])
        return pd.DataFrame(values.T, index=index, columns=labels(TIDY), copy=False)

    def glance(self) -> pd.DataFrame:
        """By group: `nobs`, `df_residual`, `deviance` and `dispersion`, and for `lm` `r_squared` and `sigma`."""
        table = pd.DataFrame(self._tables.statistics, self._groups.keys, labels(STATISTICS)).astype({"nobs": int})
        return table if self._linear else table.drop(columns=["r_squared", "sigma"])

    def __getitem__(self, key: Any) -> FamilyFit:
        keys = self._groups.keys
        if key not in keys or not isinstance(place := keys.get_loc(key), int | np.integer):
            raise UnknownGroup(f"There is no group {key!r}. The groups are {notes.listing(list(map(repr, keys)))}.")
        return self._fit(self._groups.alone(int(place)))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._groups.keys)

    def __len__(self) -> int:
        return len(self._groups.keys)

    def _by_group(self, values: Floats) -> pd.DataFrame:
        tables = self._tables
        table = np.full((len(self), len(tables.names)), np.nan)
        table[tables.group, tables.term] = values
        return pd.DataFrame(table, index=self._groups.keys, columns=labels(tables.names), copy=False)

    def _cells(self) -> tuple[Sequence[str], Sequence[tuple[str, Sequence[str]]]]:
        table = pd.concat([self.glance()["nobs"], self.coef], axis=1).head(MOST_SHOWN)
        return frame_cells(table.set_axis([key_text(key) for key in table.index]))

    def _notes(self) -> list[str]:
        shown = f"{MOST_SHOWN} of the {len(self):,}" if len(self) > MOST_SHOWN else "the"
        by = " and ".join(map(str, self._groups.keys.names))
        faults = [f"{key_text(key)}: {note}" for key, note in list(self.notes.items())[:MOST_SHOWN]]
        return [f"These are the coefficients of {shown} groups of {by}. tidy() has their tests.", *faults]


def fit_groups(
    rows: Rows,
    by: str | Sequence[str],
    fit: Callable[[Rows], FamilyFit],
    family: Family = GAUSSIAN,
    *,
    plain: bool = True,
) -> GroupFits:
    """Ordinary groups of a `plain` likelihood are fitted together, and each other one by `fit`."""
    by = read_by(by)
    groups, linear = Groups.of(rows, by), family is GAUSSIAN
    with rows.threads():
        if linear:
            check_kind(rows, family)
        else:
            family = GeneralizedProblem.of(rows, family).family
        fits = Fits.blank(len(groups.keys), len(rows.design.columns))
        if plain and not _learns_from_rows(rows.design):
            _fit_small_groups(groups, family, fits)
        tables, faults = _with_the_rest(groups, fit, _tables(groups, family, fits), np.flatnonzero(~fits.ordinary))
    found = dict(zip(groups.keys[list(faults)].tolist(), faults.values(), strict=True))
    if ungrouped := np.count_nonzero(groups.codes < 0):
        warn(f"Rows left out for having no {' or no '.join(by)}: {ungrouped:,}.")
    for key, note in list(found.items())[:1]:
        warn(f"{len(found):,} of the {len(groups.keys):,} groups need care: see .notes. In {key_text(key)}: {note}")
    return GroupFits(found, groups, fit, tables, family.fixed_dispersion, linear)


def key_text(key: Any) -> str:
    return ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _learns_from_rows(design: Design) -> bool:
    """Whether a group's columns alone could differ from these, other than by lacking a level, which aliasing shows."""
    numbers = [tree for tree in design.formula.needed if not design.shapes[tree.label].is_factor]
    inside = {node.label for tree in numbers for node in tree.walk()}
    learnt = [summary for key, summary in design.state.items() if not key.startswith("kind of")]
    return not all(isinstance(summary, Levels) and summary.variable not in inside for summary in learnt)


def _fit_small_groups(groups: Groups, family: Family, fits: Fits) -> None:
    """Groups of about one size make a batch, in which the shorter are padded with rows that do not count."""
    sizes, width = groups.used.sizes, fits.coef.shape[1]
    small = np.flatnonzero((sizes > width) & (sizes <= most_rows(family, width)))
    if not len(small):
        return
    waiting, batches = small[np.argsort(-sizes[small], kind="stable")], []
    while len(waiting):
        count = BATCH_VALUES // (width * sizes[waiting[0]])
        batches.append(waiting[:count])
        waiting = waiting[count:]

    def work(members: Integers) -> list[Fits]:
        positions = groups.used.padded(members)
        own = np.arange(positions.shape[1]) < sizes[members, None]
        return [fit_together(Batch.of(groups.rows.take(positions.ravel()), len(members)).counted(own), family)]

    for members, found in zip(batches, fold(work, operator.iadd, batches), strict=True):
        fits.put(members, found)


@np.errstate(all="ignore")
def _tables(groups: Groups, family: Family, fits: Fits) -> Tables:
    names, nobs, ordinary = groups.rows.design.columns, groups.used.sizes.astype(float), np.flatnonzero(fits.ordinary)
    df = nobs - len(names)
    dispersion = np.ones(len(nobs)) if family.fixed_dispersion else generated.mean_square(fits.pearson, df)
    sigma, r_squared = np.sqrt(dispersion), generated.r_squared(fits.explained, fits.deviance)
    errors = generated.standard_error(sigma[:, None], fits.variances)
    statistics = np.array([nobs, df, fits.deviance, dispersion, r_squared, sigma]).T
    statistics[~fits.ordinary, 1:] = np.nan
    group, term = ordinary.repeat(len(names)), np.tile(np.arange(len(names)), len(ordinary))
    return Tables(group, term, fits.coef[ordinary].ravel(), errors[ordinary].ravel(), names, statistics)


def _with_the_rest(
    groups: Groups, fit: Callable[[Rows], FamilyFit], tables: Tables, rest: Integers
) -> tuple[Tables, dict[int, str]]:
    """Add these groups' fits, each made alone, and say what is wrong with any. One that fails has NaN throughout."""
    if not len(rest):
        return tables, {}
    places, faults = {name: place for place, name in enumerate(tables.names)}, {}
    parts: list[tuple[Any, ...]] = [tables[:4]]
    with Progress("Fitting") as progress, warnings.catch_warnings(action="ignore", category=RegressionWarning):
        for done, group in enumerate(rest.tolist(), 1):
            try:
                one = fit(groups.alone(group))
            except RegressionError as error:
                names, faults[group] = tables.names, str(error)
                estimate = errors = np.full(len(names), np.nan)
            else:
                names, estimate, errors = one.design.columns, one.functions.estimate, one.functions.std_error
                tables.statistics[group] = [getattr(one, name, np.nan) for name in STATISTICS]
                if said := [
                    *_other_levels(one, groups.rows),
                    *(() if (errors > 0).all() else getattr(one.summary(), "notes", ())),
                ]:
                    faults[group] = " ".join(said)
            terms = np.array([places.setdefault(name, len(places)) for name in names], dtype=np.intp)
            parts.append((np.full(len(names), group), terms, estimate, errors))
            progress.report(f"{done:,} of {len(rest):,} groups")
    group, term, estimate, errors = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(group, kind="stable")
    return Tables(group[order], term[order], estimate[order], errors[order], tuple(places), tables.statistics), faults


def _other_levels(fit: FamilyFit, whole: Rows) -> Iterator[str]:
    """A coefficient can have the name that it has in other groups, and be a comparison with another level."""
    for label, shape in fit.design.shapes.items():
        if shape.is_factor and set(shape.levels) < set(whole.design.shapes[label].levels):
            yield f"{label} has only {len(shape.levels)} of its levels here, and the first is {shape.levels[0]!r}."
