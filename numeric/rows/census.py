"""What the usable rows hold, which settles the design. Censuses of parts of the data merge into one of the whole."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from numeric.arrays import Integers
from numeric.errors import RegressionError, warn
from numeric.formula.contrasts import Contrasts, Shape
from numeric.formula.design import Design, make_design
from numeric.formula.scope import refuse_stray_word
from numeric.formula.terms import Formula
from numeric.formula.values import (
    LOGICAL_LEVELS,
    Basis,
    Factor,
    Levels,
    Logical,
    LongIntegers,
    Value,
    WrongType,
    is_number,
)
from numeric.rows.cases import Cases, Omitted
from numeric.rows.variants import spelling_variants

# Text that only a `.` brought in is taken for an identifier past this many levels.
MAX_SWEPT_LEVELS = 200

_NUMBER, _DATES, _LOGICAL = Shape("number"), Shape("dates"), Shape("logical", LOGICAL_LEVELS)


class NoRows(RegressionError):
    """No row has all that the model needs."""


class IdentifierColumn(RegressionError):
    """A `.` has brought in text that names rows instead of grouping them."""


@dataclass(frozen=True, eq=False)
class Census:
    """The usable rows' number and each variable's shape. For a factor, all its `levels` and those that were `met`."""

    count: int
    omitted: Omitted
    shapes: dict[str, Shape]
    levels: dict[str, Levels]
    met: dict[str, set[str]]

    @classmethod
    def of(cls, cases: Cases) -> "Census":
        shapes, levels, met = {}, {}, {}
        for label, value in cases.values.items():
            if isinstance(value, np.ndarray):
                shapes[label] = _NUMBER
            elif isinstance(value, Factor):
                levels[label], met[label] = Levels(label, value.levels, value.kind), _met(value, cases.used)
            else:
                shapes[label] = shape_of(value)
        if cases.trials is not None:
            shapes[next(iter(cases.values))] = Shape("basis")
        return cls(cases.count, cases.omitted, shapes, levels, met)

    def merge(self, other: "Census") -> "Census":
        omitted = self.omitted.merge(other.omitted)
        if not (self.count and other.count):
            kept = other if other.count else self
            return Census(kept.count, omitted, kept.shapes, kept.levels, kept.met)
        for label in (*self.shapes, *self.levels):
            if self.shapes.get(label) != other.shapes.get(label):
                raise WrongType(f"{label} is not of the same type in all parts of the data. Convert it to one type.")
        levels = {label: levels.merge(other.levels[label]) for label, levels in self.levels.items()}
        met = {label: met | other.met[label] for label, met in self.met.items()}
        return Census(self.count + other.count, omitted, self.shapes, levels, met)

    def settle(
        self,
        formula: Formula,
        state: Mapping[str, Any],
        where: Callable[[str, str], str],
        known: Design | None = None,
        contrasts: Contrasts = "default",
    ) -> Design:
        """The design for these rows.

        Args:
            formula: The formula whose variables were counted.
            state: What its transforms learnt.
            where: Given a variable and one of its levels, the words " in row ...", if the row is known.
            known: A design on the same rows, whose variables were not counted again.
            contrasts: How factors are coded.
        """
        if not self.count:
            raise self._no_rows()
        shapes = dict(self.shapes)
        for label, levels in self.levels.items():
            if levels.kind == "text":
                refuse_stray_word(label, levels.labels, lambda word: where(label, word))  # noqa: B023
                self._refuse_numbers_as_text(label)
                _warn_of_variants(label, self.met[label])
            if label in formula.swept:
                self._refuse_identifier(label)
            in_use = replace(levels, labels=tuple(filter(self.met[label].__contains__, levels.labels))).in_order()
            shapes[label] = Shape("ordered" if levels.kind == "ordered" else "factor", in_use)
        if known is not None:
            return make_design(formula, {**shapes, **known.shapes}, state, contrasts=contrasts)
        return make_design(formula, shapes, state)

    def _no_rows(self) -> NoRows:
        omitted = self.omitted
        if omitted.zero_weight:
            return NoRows("Every complete row has a weight of zero, so there is nothing to fit.")
        if not omitted.missing:
            return NoRows("The data have no rows.")
        worst = sorted(omitted.by_column.items(), key=lambda item: -item[1])
        if worst[0][1] == omitted.missing:
            return NoRows(f"{worst[0][0]} is missing in every row. Leave it out of the model.")
        counts = ", ".join(f"{name} {count:,}" for name, count in worst[:10])
        return NoRows(f"None of the {omitted.missing:,} rows is complete (missing: {counts}). Leave out a column.")

    def _refuse_numbers_as_text(self, label: str) -> None:
        """Codes repeat and are whole; measurements do not, or are not."""
        met = self.met[label]
        if len(met) < 5 or not all(map(is_number, met)):
            return
        if 2 * len(met) > self.count or (len(met) > 20 and any("." in level for level in met)):
            raise WrongType(
                f"{label} holds numbers stored as text, such as {min(met)!r}. Write as.numeric({label}) "
                f"to use them as numbers, or factor({label}) if they are categories."
            )

    def _refuse_identifier(self, label: str) -> None:
        distinct = len(self.met[label])
        many = distinct > MAX_SWEPT_LEVELS or (distinct > 20 and 2 * distinct > self.count)
        if distinct == self.count >= 5 or (many and self.levels[label].kind == "text"):
            raise IdentifierColumn(
                f"The . brings in {label}, which has {distinct:,} different values in {self.count:,} rows and looks "
                f"like an identifier. Write . - {label} to leave it out, or . + {label} to fit it as a factor."
            )


def _warn_of_variants(label: str, levels: set[str]) -> None:
    """West and WEST are most likely one level. Short codes, such as the genotypes Aa and aa, are not."""
    if found := spelling_variants(level for level in levels if len(level) > 2):
        one, other, *_ = min(map(sorted, found))
        warn(
            f"{label} has both {one!r} and {other!r}, which are fitted as two levels. If they are one, spell "
            f"them alike, or for letter case write tolower({label})."
        )


def shape_of(value: Value) -> Shape:
    """The shape of a value, but for a factor's levels."""
    if isinstance(value, np.ndarray | LongIntegers):
        return _NUMBER
    if isinstance(value, Factor):
        return Shape("factor")
    if isinstance(value, Basis):
        return Shape("basis", value.names)
    return _LOGICAL if isinstance(value, Logical) else _DATES


def _met(factor: Factor, used: Integers | None) -> set[str]:
    codes = factor.codes if used is None else factor.codes[used]
    seen = np.zeros(len(factor.levels), dtype=bool)
    for some in (codes[:10_000], codes[10_000:]):  # the first rows usually show every level
        if not seen.all():
            seen[some] = True
    return {factor.levels[code] for code in np.flatnonzero(seen).tolist()}
