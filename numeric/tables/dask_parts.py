"""A Dask data frame, whose partitions are worked on where they are."""

import copy
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, TypeVar

import pandas as pd

from numeric.tables.parts import DataChanged
from numeric.tables.tables import Table, own_table
from numeric.threads import one_thread

T = TypeVar("T")

_MERGED_AT_ONCE = 8


def is_dask(data: object) -> bool:
    """Whether this is a Dask data frame or series, without importing Dask to find out."""
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, module.DataFrame | module.Series)


@dataclass(frozen=True)
class DaskParts:
    """The partitions of a frame. Dask's scheduler runs the work, and runs again whatever a lost worker held."""

    frame: Any = field(compare=False)
    token: str
    names: tuple[str, ...]

    @classmethod
    def of(cls, frame: Any) -> "DaskParts":
        from dask.base import tokenize

        return cls(frame.copy(), tokenize(frame), tuple(map(str, frame.columns)))

    def __getstate__(self) -> dict[str, Any]:
        """A frame's graph may hold all of its data, used or not."""
        return vars(self) | {"frame": None}

    def fold(self, columns: Sequence[str], work: Callable[[Table], T], merge: Callable[[T, T], T]) -> T:
        from dask.delayed import delayed

        if self.frame is None:
            raise DataChanged("This needs the Dask data frame, which a pickled fit does not keep. Fit the model again.")
        chosen = self.frame[[column for column in self.frame.columns if str(column) in columns]]
        on_part, merged = (delayed(task, pure=False) for task in (partial(_on_part, work), partial(_merged, merge)))
        results = [on_part(part) for part in chosen.to_delayed()]
        while len(results) > 1:
            results = [merged(*results[k : k + _MERGED_AT_ONCE]) for k in range(0, len(results), _MERGED_AT_ONCE)]
        result: T = results[0].compute()
        return result


def _on_part(work: Callable[[Table], T], part: pd.DataFrame) -> T:
    with one_thread():  # Dask already runs a partition a core
        return work(own_table(part))


def _merged(merge: Callable[[T, T], T], first: T, *others: T) -> T:
    """A merge may update its left side, which must stay as it was in case the task is run again."""
    return reduce(merge, others, copy.deepcopy(first))
