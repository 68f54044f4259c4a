"""Evaluating an expression on some rows, with whatever it must learn from all of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from numeric.arrays import Floats, Mask
from numeric.errors import RegressionError
from numeric.formula.syntax import NAMED_CONSTANTS, Constant, Expression, Name, quote_name
from numeric.formula.values import (
    Basis,
    Dates,
    Factor,
    FactorKind,
    Levels,
    Single,
    Value,
    WrongType,
    as_factor,
    is_number,
    kind_name,
)
from numeric.wording import did_you_mean, listed


class UnknownColumn(RegressionError):
    """The data have no column of this name."""


class InvalidArgument(RegressionError):
    """A function in the formula cannot work with what it was given."""


class UnseenLevel(RegressionError):
    """New data hold a level that the fit never met."""


class NotFinite(RegressionError):
    """A value is infinite, or a function has no value there."""


class ColumnSource(Protocol):
    """Some rows of a table."""

    names: tuple[str, ...]
    length: int

    def get(self, name: str) -> Value | None:
        """The column of this name, if there is one."""

    def row(self, position: int) -> str:
        """What the user calls this row."""


class Mergeable(Protocol):
    """What a transform needs to know about a column, in a form that merges across parts of the data."""

    def merge(self, other: Self) -> Self: ...


S = TypeVar("S", bound=Mergeable)


@dataclass(frozen=True)
class Kind:
    kind: FactorKind | None

    def merge(self, other: "Kind") -> "Kind":
        return self if self.kind else other


class Unlearnt(Exception):
    """Stops an evaluation on part of the data that needs a summary of all of it, and carries this part's."""

    def __init__(self, summaries: dict[str, Any]) -> None:
        self.summaries = summaries


class Scope:
    """The columns that names refer to, and the state that transforms keep for later rows.

    Args:
        table: The rows.
        state: The summaries learnt so far. New ones are added to it.
        evaluator: Gives an expression's value in a scope.
        whole: Whether these are all the rows, so that a summary of them is final.
    """

    def __init__(
        self, table: ColumnSource, state: dict[str, Any], evaluator: Callable[["Scope", Expression], Value], whole: bool
    ) -> None:
        self.table, self.state, self.whole, self._evaluator = table, state, whole, evaluator
        self._known: dict[str, Value] = {}
        self._zone: tzinfo | None = None

    def variable(self, expression: Expression) -> Value:
        """The value of a whole variable. Its times all count in the first one's zone, so a moment is one number."""
        columns = map(self.table.get, expression.names)
        self._zone = next((column.zone for column in columns if isinstance(column, Dates) and column.zone), None)
        return self.value(expression)

    def column(self, name: str) -> Value:
        """A column of the data; failing that, one of R's named constants."""
        value = self.table.get(name)
        if value is None and name not in NAMED_CONSTANTS:
            raise unknown_column(name, self.table.names)
        if isinstance(value, Dates) and value.zone and self._zone:
            return Dates(value.in_zone(self._zone).values, value.times)
        return self.value(Constant(NAMED_CONSTANTS[name])) if value is None else value

    def value(self, expression: Expression) -> Value:
        """A function may ask for an argument many times, and it is kept until that function returns."""
        known = self._known
        if expression.label not in known:
            self._known = {}
            try:
                known[expression.label] = self._evaluator(self, expression)
            finally:
                self._known = known
        return known[expression.label]

    def single(self, expression: Expression) -> Single:
        """The value of an expression that must not be several columns."""
        value = self.value(expression)
        if isinstance(value, Basis):
            raise WrongType(f"{expression.label} makes several columns, so it can only stand as a term by itself.")
        return value

    def numbers(self, expression: Expression) -> Floats:
        return self.as_numbers(self.value(expression), expression.label)

    def as_numbers(self, value: Value, label: str) -> Floats:
        """A value as float64, so that integers never overflow."""
        if isinstance(value, Factor):
            if not value.levels:
                return np.full(value.codes.shape, np.nan)
            refuse_stray_word(label, value.levels, lambda level: self.where(value.codes == value.levels.index(level)))
        if isinstance(value, Factor | Basis):
            raise WrongType(f"{label} holds {kind_name(value)}, where numbers are needed.")
        return np.asarray(value if isinstance(value, np.ndarray) else value.values, dtype=np.float64)

    def present(self, expression: Expression) -> Floats:
        """The numbers that are not missing, for a summary."""
        numbers = np.broadcast_to(self.numbers(expression), self.table.length)
        if (infinite := np.isinf(numbers)).any():
            raise NotFinite(f"{expression.label} is infinite{self.where(infinite)}. Correct it or mark it as missing.")
        return numbers[~np.isnan(numbers)]

    def factor(self, expression: Expression) -> Factor:
        """An expression as a factor whose levels are those of all the rows that were fitted."""
        local = as_factor(self.single(expression), expression.label)
        levels = self.learn("levels", expression, lambda: Levels(expression.label, local.levels, local.kind))
        labels = levels.in_order()
        codes = local.codes_in(labels)
        self.refuse_unseen(expression.label, local, codes < 0, labels)
        return Factor(codes, labels, "ordered" if levels.kind == "ordered" else "factor")

    def fitted_kind(self, expression: Expression, value: Value) -> FactorKind | None:
        """What kind of factor an expression was in the fitted rows. New rows may spell its levels as plain values."""
        return self.learn("kind", expression, lambda: Kind(value.kind if isinstance(value, Factor) else None)).kind

    def refuse_unseen(self, label: str, factor: Factor, uncoded: Mask, levels: tuple[str, ...]) -> None:
        unseen = uncoded & (factor.codes >= 0)
        if unseen.any():
            level = factor.levels[factor.codes.flat[unseen.argmax()]]
            raise UnseenLevel(
                f"{label} is {level!r}{self.where(unseen)}, a level that the model was not fitted on. "
                f"Its levels are {listed([repr(level) for level in levels])}."
            )

    def learn(self, what: str, expression: Expression, summarise: Callable[[], S]) -> S:
        """A summary of an expression over all the fitted rows, made once and then kept."""
        key = f"{what} of {expression.label}"
        if key not in self.state:
            if not self.whole:
                raise Unlearnt({key: summarise()})
            self.state[key] = summarise()
        summary: S = self.state[key]
        return summary

    def where(self, rows: Mask) -> str:
        """The words " in row 3 (and 2 more)", for a message about these rows."""
        if rows.ndim == 0 or not rows.any():
            return ""
        others = np.count_nonzero(rows) - 1
        return f" in row {self.table.row(int(rows.argmax()))}" + (f" (and {others:,} more)" if others else "")


def refuse_stray_word(label: str, levels: tuple[str, ...], where: Callable[[str], str]) -> None:
    """Text that is mostly numbers is a numeric column with a mistake in it."""
    some = levels[:1000]
    if 2 * sum(map(is_number, some)) <= len(some):
        return
    word = next((level for level in levels if not is_number(level)), None)
    if word is not None:
        raise WrongType(
            f"{label} holds numbers, but is {word!r}{where(word)}. Correct that cell, or write as.numeric({label}) to "
            f"count words as missing. If these are categories, write factor({label})."
        )


def columns_read(trees: Iterable[Expression], names: tuple[str, ...]) -> list[str]:
    """Those of a table's columns that some expressions read, which must all be there."""
    read = dict.fromkeys(name for tree in trees for name in tree.names)
    require_columns((name for name in read if name not in NAMED_CONSTANTS), names)
    return [name for name in names if name in read]


def require_columns(wanted: Iterable[str], names: tuple[str, ...]) -> None:
    present = set(names)
    for name in wanted:
        if name not in present:
            raise unknown_column(name, names)


def unknown_column(name: str, names: tuple[str, ...]) -> UnknownColumn:
    every = f"Their columns are {listed([quote_name(other) for other in names])}." if names else "They have none."
    return UnknownColumn(
        f"The data have no column {Name(name).label}. {did_you_mean(name, names, quote_name) or every}"
    )
