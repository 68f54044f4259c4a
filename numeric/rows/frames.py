"""A model's rows in memory: its evaluated variables, and which rows of them are used."""

import operator
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Integers
from numeric.errors import RegressionError
from numeric.formula.contrasts import Contrasts, Shape
from numeric.formula.design import Design
from numeric.formula.evaluation import evaluate_all, new_scope
from numeric.formula.scope import Scope, columns_read
from numeric.formula.syntax import Expression
from numeric.formula.terms import Formula
from numeric.formula.values import Basis, Factor, Logical, Value, WrongType, as_factor, is_missing, kind_name
from numeric.rows.blocks import Block, Filler, Selection, block_rows
from numeric.rows.borrowed import Loan
from numeric.rows.cases import Cases, Omitted, Weights, columns_of, complete_cases, find_complete
from numeric.rows.census import Census, shape_of
from numeric.rows.sampling import spread
from numeric.tables.filtering import rows_at
from numeric.tables.tables import Table
from numeric.threads import TINY, blas_for, fold, in_turn

T = TypeVar("T")

_FEW_VALUES = 2**14
_VERY_WIDE = 1500  # columns, with which each thread's results take much memory, and BLAS can use the cores itself
_DESCRIPTIONS = {"number": "numbers", "dates": "dates", "logical": "true or false", "basis": "several columns"}


class TooLarge(RegressionError):
    """A result with values for each row or group would not fit in memory."""


class DifferentRows(RegressionError):
    """Another formula cannot be fitted to the same rows."""

    @classmethod
    def lacking(cls, columns: Iterable[str], where: str) -> "DifferentRows":
        return cls(
            f"{', '.join(columns) or 'A new term'} is missing{where or ' in some rows'}, so the models would use "
            "different rows. Drop the incomplete rows before fitting."
        )


@dataclass(frozen=True, eq=False)
class Frame:
    """Arrays over all of a table's rows, and the positions of those that are used: None for all."""

    design: Design
    table: Table
    arrays: Mapping[str, NDArray[Any]]
    used: Integers | None
    omitted: Omitted
    weights: Floats | None
    trials: Floats | None
    keeps_blocks: bool = False  # for a sample, whose scattered rows are slow to gather at every pass
    loan: Loan | None = None
    weighting: Weights = None  # as given, for another formula on the same data

    @classmethod
    def of(cls, design: Design, table: Table, cases: Cases) -> "Frame":
        """Rows under a design that is already fixed."""
        arrays = _conform_all(design, cases)
        return cls(design, table, arrays, cases.used, cases.omitted, cases.weights, cases.trials)

    @classmethod
    def settled(cls, formula: Formula, table: Table, weights: Weights) -> "Frame":
        """A formula's rows in a table, under the design that they call for."""
        scope, loan = new_scope(table, {}), Loan(table) if table.borrowed else None
        if formula.removed:
            columns_read(formula.removed, table.names)
        if loan:
            loan.add(columns_of(formula, weights, table.names))
        cases = complete_cases(formula, scope, weights, finite=loan.finite if loan else ())
        frame = cls.of(Census.of(cases).settle(formula, scope.state, cases.where), table, cases)
        return replace(frame, loan=loan, weighting=weights) if loan or weights is not None else frame

    @classmethod
    def settled_at(cls, positions: Integers, formula: Formula, table: Table, weights: Weights) -> "Frame":
        """As if the table had only these rows."""
        weights = weights if isinstance(weights, Expression | None) else weights[positions]
        return cls.settled(formula, rows_at(table, positions), weights)

    def unchanged(self) -> AbstractContextManager[None]:
        """For any work that reads the table."""
        return self.loan.unchanged() if self.loan else nullcontext()

    @property
    def weighted(self) -> bool:
        return self.weights is not None

    @property
    def count(self) -> int:
        return self.table.length if self.used is None else len(self.used)

    @property
    def selection(self) -> Selection:
        return slice(None) if self.used is None else self.used

    @property
    def y(self) -> NDArray[Any]:
        """The response, which new rows do not have: theirs is zero."""
        y = self.arrays.get(self.design.formula.response or "")
        return np.broadcast_to(0.0, self.table.length) if y is None else y

    def coarse_rounding(self) -> Floats | None:
        single = {label for label, array in self.arrays.items() if array.dtype.char == "f"}
        if not single:
            return None
        labels = *self.design.columns, self.design.formula.response
        return np.where([label in single for label in labels], float(np.finfo(np.float32).eps), 0.0)

    def take(self, positions: Integers) -> "Frame":
        if len(positions) and not 0 <= positions.min() <= positions.max() < self.count:
            raise IndexError(f"Positions must lie from 0 to {self.count - 1}.")
        used = positions.copy() if self.used is None else self.used[positions]
        return replace(self, used=used, omitted=Omitted())

    def sample(self, size: int) -> "Frame":
        return self if self.count <= size else replace(self.take(spread(self.count, size)), keeps_blocks=True)

    def with_formula(self, formula: Formula, contrasts: Contrasts) -> "Frame":
        """The same rows with other terms. Only the variables that are new are evaluated."""
        scope = new_scope(self.table, self.design.state)
        trees = {label: formula.variables[label] for label in formula.predictors if label not in self.arrays}
        if self.loan and trees:
            with self.unchanged():
                self.loan.add(columns_read(trees.values(), self.table.names))
        added = Cases(scope, evaluate_all(scope, trees), self.used, Omitted())
        if trees:
            idle = np.ones(self.table.length, dtype=bool)
            idle[self.selection] = False
            complete, lost = find_complete(scope, [(trees[label], added.values[label]) for label in trees], idle=idle)
            if complete is not None and not (complete | idle).all():
                raise DifferentRows.lacking(lost.by_column, scope.where(~(complete | idle)))
        design = Census.of(added).settle(formula, scope.state, added.where, self.design, contrasts)
        return replace(self, design=design, arrays={**self.arrays, **_conform_all(design, added)})

    def refit(self, formula: Formula) -> "Frame":
        with self.unchanged():
            return Frame.settled(formula, self.table, self.weighting)

    def afresh(self, positions: Integers) -> "Frame":
        with self.unchanged():
            return Frame.settled_at(positions, self.design.formula, self.table, self.weighting)

    def same_as(self, other: object) -> bool:
        """Rows of two tables are told apart by their responses and weights, and by position if the tables match."""
        if not isinstance(other, Frame) or self.design.response_levels != other.design.response_levels:
            return False
        both = self, other
        pairs = [[frame.y[frame.selection] for frame in both]]
        pairs.append([np.ones(one.count) if one.weights is None else one.weights[one.selection] for one in both])
        if self.table.length == other.table.length:
            pairs.append([np.arange(frame.table.length)[frame.selection] for frame in both])
        return all(np.array_equal(mine, theirs) for mine, theirs in pairs)

    def reduce(self, work: Callable[[Block], T], merge: Callable[[T, T], T]) -> T:
        """Merge, in order, the results of some work on each block."""
        size, count, height = self._layout
        if count * height**2 <= TINY and not self.loan and self._blocks:
            return work(self._blocks[0].copy())
        with self.unchanged(), blas_for(count, height):
            if self._blocks:
                return fold(lambda block: work(block.copy()), merge, self._blocks)
            local = threading.local()

            def visit(start: int) -> T:
                if not hasattr(local, "scratch"):
                    local.scratch = np.empty(height * min(size, count))
                rows = min(size, count - start)
                return work(self._block(local.scratch[: height * rows].reshape(height, rows), start))

            return (fold if height < _VERY_WIDE else in_turn)(visit, merge, range(0, count, size))

    def whole(self) -> Block:
        with self.unchanged():
            return self._block(np.empty((len(self.design.columns) + 1, self.count)), 0)

    def collect(self, work: Callable[[Block], Floats]) -> Floats:
        """The results of some work on each block, joined along their last axis."""

        def part(block: Block) -> list[Floats]:
            result = np.array(work(block))  # a copy, since it may be a view of the block
            _refuse_too_large(result.nbytes * self.count // max(len(block.y), 1))
            return [result]

        parts: list[Floats] = self.reduce(part, operator.iadd)
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self.design, self.arrays, self.y)

    @cached_property
    def _layout(self) -> tuple[int, int, int]:
        """The rows in a block, the rows in all, and a block's height."""
        return block_rows(self.design), self.count, len(self.design.columns) + 1

    @cached_property
    def _blocks(self) -> list[Block]:
        """The blocks, if copying them at each pass is quicker than building them, and otherwise none."""
        size, count, height = self._layout
        if not (self.keeps_blocks or count * height <= _FEW_VALUES or (count <= size and self.used is not None)):
            return []
        starts = range(0, max(count, 1), size)
        return [self._block(np.empty((height, min(size, count - start))), start) for start in starts]

    def _block(self, matrix: Floats, start: int) -> Block:
        rows: Selection = slice(start, start + matrix.shape[1])
        if self.used is not None:
            rows = self.used[rows]
        self._filler.fill(matrix, rows)
        offsets = [self.arrays[label][rows] for label in self.design.formula.offsets]
        weights = None if self.weights is None else _read_only(self.weights[rows])
        trials = None if self.trials is None else _read_only(self.trials[rows])
        return Block(matrix, weights, _read_only(sum(offsets[1:], offsets[0])) if offsets else None, trials, start)

    def __getstate__(self) -> dict[str, Any]:
        """Only what this model reads: none of the table's other columns, nor the variables of other formulas."""
        formula = self.design.formula
        with self.unchanged():
            table = self.table.only(columns_of(formula, self.weighting, self.table.names))
        arrays = {tree.label: self.arrays[tree.label] for tree in formula.needed if tree.label in self.arrays}
        state = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return state | {"table": table, "arrays": arrays, "loan": None}


def _conform_all(design: Design, cases: Cases) -> dict[str, NDArray[Any]]:
    """Each variable as the design expects it: numbers, a basis, or codes for the design's levels."""
    shapes, scope, used = design.shapes, cases.scope, cases.used
    return {
        label: value
        if isinstance(value, np.ndarray) and shapes[label].kind in ("number", "basis")
        else _conform(scope, label, value, shapes[label], used)
        for label, value in cases.values.items()
    }


def _conform(scope: Scope, label: str, value: Value, shape: Shape, used: Integers | None) -> NDArray[Any]:
    if shape.kind in ("factor", "ordered") and not isinstance(value, Basis):
        factor = as_factor(value, label)
        codes = factor.codes_in(shape.levels)
        if not set(factor.levels) <= set(shape.levels):
            uncoded = np.zeros(len(codes), dtype=bool)
            uncoded[slice(None) if used is None else used] = True
            scope.refuse_unseen(label, factor, uncoded & (codes < 0), shape.levels)
        return codes
    if shape_of(value) == shape._replace(contrasts=None) and not isinstance(value, Factor | np.ndarray):
        return (value.values > 0).view(np.int8) if isinstance(value, Logical) else value.values
    if is_missing(value).all():
        return np.zeros(scope.table.length, dtype=np.int8)
    if shape.kind == "number" and isinstance(value, Factor):
        scope.as_numbers(value, label)
    raise WrongType(f"{label} holds {kind_name(value)} here, but the model was fitted on {_DESCRIPTIONS[shape.kind]}.")


def _refuse_too_large(size: int) -> None:
    """Ask for the memory of a result and its parts, and use none. The system refuses what it could never give."""
    try:
        np.empty(2 * size if size > 2**30 else 0, np.uint8)
    except MemoryError:
        raise TooLarge(
            f"The result would take {size / 1e9:,.0f} GB, and as much again to make, which is more than this machine "
            "has. Ask for it from a fit to fewer rows or columns."
        ) from None


def _read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array
