"""The parts of a worked calculation, and its formulas with numbers in place of their letters."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from derivations.kernel import Term, Undefined, evaluate, symbol
from derivations.kernel.terms import Named, Sum, Symbol
from derivations.render.formulas import Binding, Latex, Text
from numeric.printing.text import display_width

DIGITS, MOST_DIGITS = 6, 15
Values: TypeAlias = Mapping[str, Any]  # by name: a number, a column or a matrix


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    rows: Sequence[str]
    columns: Sequence[tuple[str, Sequence[str]]]

    def parts(self, width: int) -> list["Table"]:
        """The columns, shared evenly among as few tables as keep each to about this many characters across."""
        widths = [max(map(display_width, (heading, *cells))) + 2 for heading, cells in self.columns]
        room = width - max(map(display_width, self.rows), default=0)
        for count in range(1, len(widths) + 1):
            groups = np.array_split(range(len(widths)), count)
            if all(sum(widths[at] for at in group) <= room for group in groups):
                break
        return [Table(self.rows, [self.columns[at] for at in group]) for group in groups]


@dataclass(frozen=True)
class Line:
    """A named quantity: its formula, that formula with the `given` numbers in it, and its value."""

    quantity: Named
    value: Any
    given: Values = field(default_factory=dict)

    def sides(self, latex: bool) -> list[str]:
        plain, filling = (Latex(), FilledLatex) if latex else (Text(), FilledText)
        filled = filling(self.given, self._digits())
        sides = [plain(self.quantity), plain(self.quantity.body), filled(self.quantity.body)]
        return list(dict.fromkeys(sides if self.value is None else [*sides, filling({}).shown(self.value)]))

    def _digits(self) -> int:
        """The fewest digits of the given numbers with which a reader's calculator gets the value that is shown."""
        body = self.quantity.body
        names = {part: symbol(part.name) for part in body.walk() if isinstance(part, Named) and part.name in self.given}
        formula = body.subs(names)
        if not self.given or any(isinstance(part, Sum) for part in formula.walk()):  # a sum shows only three terms
            return DIGITS
        used = {part.name: self.given[part.name] for part in formula.walk() if isinstance(part, Symbol)}
        if np.isfinite(list(used.values())).all():
            for digits in range(DIGITS, MOST_DIGITS + 1):
                rounded = {name: number(value, digits).replace("−", "-") for name, value in used.items()}
                with suppress(Undefined):
                    if number(evaluate(formula, **rounded)) == number(self.value):
                        return digits
        return DIGITS


Block: TypeAlias = Heading | Table | Line | str


def number(value: float, digits: int = DIGITS) -> str:
    """Rounded, with a true minus sign. A whole number of up to ten digits is shown in full."""
    value = float(value) + 0
    digits = max(digits, len(f"{abs(value):.0f}")) if abs(value) < 1e10 else digits
    return f"{value:.{digits}g}".replace("-", "−")


def numbers(values: Any, digits: int = DIGITS) -> list[str]:
    return [number(value, digits) for value in values]


class FilledText(Text):
    """Prints the value of each name that has one. A sum shows its first two terms and its last."""

    times, dots = " × ", "…"

    def __init__(self, values: Values, digits: int = DIGITS) -> None:
        self.values, self.digits = values, digits

    def shown(self, value: Any) -> str:
        if not np.ndim(value):
            return number(value, self.digits)
        return "[" + "; ".join(", ".join(numbers(row)) for row in np.reshape(value, (len(value), -1))) + "]"

    def printed(self, term: Term) -> tuple[str, Binding]:
        if isinstance(term, Symbol | Named) and term.name in self.values:
            shown = self.shown(self.values[term.name])
            exponent = re.search(r"e[+−]|times", shown) and not np.ndim(self.values[term.name])
            return shown, Binding.ADDITION if shown[0] in "-−" or exponent else Binding.ATOM
        if isinstance(term, Sum) and (columns := {k: v for k, v in self.values.items() if np.ndim(v) == 1}):
            count = len(next(iter(columns.values())))
            rows = ({**self.values, **{k: v[row] for k, v in columns.items()}} for row in sorted({0, 1, count - 1}))
            parts = [type(self)(row).within(term.body, Binding.FRACTION) for row in rows]
            return " + ".join([*parts[:-1], *[self.dots] * (count > 3), parts[-1]]), Binding.ADDITION
        return super().printed(term)

    def product(self, factors: list[str]) -> str:
        return self.times.join(factors) if self.values else super().product(factors)


class FilledLatex(FilledText, Latex):
    times, dots = r" \times ", r"\cdots"

    def shown(self, value: Any) -> str:
        if not np.ndim(value):
            return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number(value, self.digits).replace("−", "-"))
        rows = (" & ".join(map(self.shown, row)) for row in np.reshape(value, (len(value), -1)))
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
