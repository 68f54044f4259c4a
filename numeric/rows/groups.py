"""A model's rows divided into groups, each of which can be fitted as if it were all the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from numeric.arrays import Integers
from numeric.errors import RegressionError
from numeric.formula.scope import require_columns
from numeric.formula.values import alphabetical, refuse_rounded
from numeric.rows.frames import TooLarge
from numeric.rows.rows import Rows

MOST_COEFFICIENTS = 50_000_000


class NoGroups(RegressionError):
    """`by` does not divide the rows."""


@dataclass(frozen=True, eq=False)
class Runs:
    """The positions of each group's rows, one group after another."""

    order: Integers
    starts: Integers
    sizes: Integers

    @classmethod
    def of(cls, codes: Integers, count: int) -> "Runs":
        sizes = np.bincount(codes + 1, minlength=count + 1)  # rows with no group come first
        order = np.argsort(codes.astype(np.min_scalar_type(-count)), kind="stable")  # a radix sort, up to 16 bits
        return cls(order, sizes.cumsum()[:-1], sizes[1:])

    def positions(self, group: int) -> Integers:
        return self.order[self.starts[group] :][: self.sizes[group]]

    def padded(self, groups: Integers) -> Integers:
        """A row of positions for each of these groups, whose last is repeated up to the length of the longest."""
        sizes = self.sizes[groups, None]
        return self.order[self.starts[groups, None] + np.minimum(np.arange(sizes.max()), sizes - 1)]


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups' `keys`, in the order of a factor's levels, and the group of each row of the data, or -1."""

    rows: Rows
    keys: pd.Index
    codes: Integers

    @classmethod
    def of(cls, rows: Rows, by: Sequence[str]) -> "Groups":
        table = rows.table
        require_columns(by, table.names)
        with rows.threads():
            by_column, levels = zip(*(_levels(name, table.array(name)) for name in by), strict=True)
        codes, keys = by_column[0], levels[0].rename(by[0])
        if len(by) > 1:
            codes, examples = _combined(by_column)
            keys = pd.MultiIndex(list(levels), [some[examples] for some in by_column], names=list(by))
        if not len(keys):
            raise NoGroups(f"No row has a value of {' and '.join(by)}, so there are no groups.")
        if len(keys) * len(rows.design.columns) > MOST_COEFFICIENTS:
            raise TooLarge(
                f"{len(keys):,} groups with {len(rows.design.columns):,} coefficients each are more than the "
                f"{MOST_COEFFICIENTS:,} that are kept at once. Fit fewer groups at a time, or fewer terms."
            )
        return cls(rows, keys, codes)

    @cached_property
    def used(self) -> Runs:
        """Among the model's rows."""
        return Runs.of(self.codes[self.rows.selection], len(self.keys))

    def alone(self, group: int) -> Rows:
        """The model's rows if the data were only this group's, with levels and transforms of their own."""
        return self.rows.afresh(self._every.positions(group))

    @cached_property
    def _every(self) -> Runs:
        return Runs.of(self.codes, len(self.keys))


def read_by(by: object) -> tuple[str, ...]:
    """The names of the columns that a user's `by` gives."""
    if by is None:
        return ()
    names = (by,) if isinstance(by, str) else by
    if not (isinstance(names, list | tuple) and all(isinstance(name, str) for name in names) and names):
        raise NoGroups('by must be the name of a column of the data, or a list of names, as in by="firm".')
    return tuple(dict.fromkeys(names))


def _combined(by_column: Sequence[Integers]) -> tuple[Integers, Integers]:
    """Each row's combination of levels, numbered in order or -1 if it lacks one, and a row of each combination."""
    known = np.flatnonzero(np.min(by_column, axis=0) >= 0)
    within = by_column[0][known]
    for more in by_column[1:]:
        within, distinct = pd.factorize(within * (more.max() + 1) + more[known], sort=True)
    codes, examples = np.full(len(by_column[0]), -1), np.empty(len(distinct), np.intp)
    codes[known], examples[within] = within, known
    return codes, examples


def _levels(name: str, values: Any) -> tuple[Integers, pd.Index]:
    codes, distinct = pd.factorize(values)
    levels = pd.Index(distinct)
    refuse_rounded(levels.to_numpy(), name)
    if pd.api.types.is_string_dtype(levels.dtype):
        keys = [alphabetical(str(level)) for level in levels.tolist()]
        words = np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)
        order = levels.argsort() if levels.inferred_type in ("integer", "floating", "decimal") else words
    else:
        order = levels.argsort()
    return np.append(order.argsort(), -1)[codes], levels[order]
