"""The tree of an R expression. Each node carries its label: the text that R would print for it."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from numeric.errors import RegressionError

MAX_NESTING = 50

LITERALS: dict[str, bool | float | None] = {"TRUE": True, "FALSE": False, "NA": None, "Inf": math.inf}
# These have their values only where the data have no column of the name.
NAMED_CONSTANTS: dict[str, bool | float] = {"T": True, "F": False, "pi": math.pi}
_RESERVED = {*LITERALS, "NULL", "NaN", "if", "else", "for", "in", "while", "repeat", "next", "break", "function"}
_UNSPACED = {"/", "^", ":", "%%", "%/%"}
# Vowel signs and accents, which scripts such as Thai and Devanagari need and `\w` leaves out.
_MARKS = "".join(chr(code) for code in range(0x300, 0x1100) if unicodedata.category(chr(code))[0] == "M")
NAME_PATTERN = rf"(?:[^\W\d_]|\.(?!\d))[\w.{_MARKS}]*"


class FormulaTooLarge(RegressionError):
    """The formula is past one of the stated limits."""


@dataclass(frozen=True)
class Expression:
    """A node of the tree."""

    @property
    def children(self) -> tuple["Expression", ...]:
        return ()

    @cached_property
    def label(self) -> str:
        raise NotImplementedError

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def __post_init__(self) -> None:
        if self.depth > MAX_NESTING:
            raise FormulaTooLarge(f"The formula nests more than {MAX_NESTING} deep. Make a column for the inner part.")

    def walk(self) -> Iterator["Expression"]:
        """This node and all those below it, in the order written."""
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names that it looks up in the data."""
        return tuple(dict.fromkeys(node.name for node in self.walk() if isinstance(node, Name)))


@dataclass(frozen=True)
class Name(Expression):
    name: str

    @cached_property
    def label(self) -> str:
        return quote_name(self.name)


@dataclass(frozen=True)
class Dot(Expression):
    """The `.` that stands for the other columns, or for the old formula in an update."""

    @cached_property
    def label(self) -> str:
        return "."


@dataclass(frozen=True)
class Constant(Expression):
    value: bool | float | str | None

    @cached_property
    def label(self) -> str:
        match self.value:
            case None:
                return "NA"
            case bool():
                return str(self.value).upper()
            case str():
                return json.dumps(self.value, ensure_ascii=False)
            case _:
                return deparse_number(self.value)


@dataclass(frozen=True)
class Unary(Expression):
    """A sign, a negation or a pair of brackets, whose operator is "("."""

    operator: str
    operand: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.operand,)

    @cached_property
    def label(self) -> str:
        return f"({self.operand.label})" if self.operator == "(" else self.operator + self.operand.label


@dataclass(frozen=True)
class Chain(Expression):
    """Operators of one precedence, applied from the left. It is flat, so a sum of any length nests one deep."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.first, *(operand for _, operand in self.rest))

    @cached_property
    def label(self) -> str:
        steps = ((sign if sign in _UNSPACED else f" {sign} ") + operand.label for sign, operand in self.rest)
        return self.first.label + "".join(steps)


@dataclass(frozen=True)
class Call(Expression):
    function: str
    arguments: tuple[tuple[str | None, Expression], ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return tuple(argument for _, argument in self.arguments)

    @cached_property
    def label(self) -> str:
        arguments = (f"{quote_name(key)} = {value.label}" if key else value.label for key, value in self.arguments)
        return f"{self.function}({', '.join(arguments)})"


def quote_name(name: str) -> str:
    """A column's name as a formula writes it: in back quotes, unless R takes it bare."""
    if re.fullmatch(NAME_PATTERN, name) and name not in _RESERVED and name != ".":
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def deparse_number(number: float) -> str:
    """A number to 15 digits, in whichever of fixed and scientific notation is shorter."""
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    mantissa, exponent = f"{number:.14e}".split("e")
    mantissa = mantissa.rstrip("0")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{number:.{decimals}f}", f"{mantissa.rstrip('.')}e{exponent}", key=len)
