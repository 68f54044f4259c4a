"""Expressions, held exactly as their author wrote them. Nothing here simplifies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cache, cached_property, reduce
from random import Random
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, dataclass_transform

from .errors import IllFormed

if TYPE_CHECKING:
    from .functions import Function

Like: TypeAlias = "Term | int | Fraction"
Shape: TypeAlias = "tuple[Term | None, Term | None]"  # None is a side of length 1
SCALAR: Shape = (None, None)


class Printable:
    """Shows itself as a formula, in a terminal or a notebook."""

    def __repr__(self: Any) -> str:
        from derivations.render import text

        return text(self)

    def _repr_latex_(self: Any) -> str:
        from derivations.render import latex

        return f"${latex(self)}$"


@cache
def _compared(kind: Any) -> list[str]:
    return [part.name for part in fields(kind) if part.compare]


@dataclass_transform(frozen_default=True, eq_default=False)
@dataclass(frozen=True, eq=False, repr=False)
class Term(Printable):
    """A scalar, a value for each row, or a matrix. `==` compares how two terms are written, not their values."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __post_init__(self) -> None:
        _ = self.shape  # an ill-formed term fails where it is written

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return type(self), *[getattr(self, name) for name in _compared(type(self))]  # type: ignore[arg-type]

    @cached_property
    def _hash(self) -> int:
        return hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self._hash == other._hash and self._key == other._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """The terms that this one is made of."""
        return tuple(getattr(self, "terms", ())) or ((self.body,) if hasattr(self, "body") else ())

    def rebuilt(self, parts: tuple[Term, ...]) -> Term:
        """The same operation on other parts."""
        changes: dict[str, Any] = {"body": parts[0]} if hasattr(self, "body") else {"terms": parts}
        return replace(self, **changes)

    @cached_property
    def free(self) -> frozenset[Index]:
        """The indices that no sum binds."""
        inner = [*self.parts, *(index.size for index in self.subscripts)]
        return frozenset(index for index in self.subscripts if index.is_running).union(*(part.free for part in inner))

    @property
    def subscripts(self) -> tuple[Index, ...]:
        """The indices written on this term itself."""
        return getattr(self, "indices", ())

    @property
    def is_count(self) -> bool:
        """Whether it is written so that it must be a whole number from 1 up."""
        return isinstance(self, Add | Product | Named | Sum) and all(part.is_count for part in self.parts)

    @cached_property
    def shape(self) -> Shape:
        """Rows and columns. A 1 × 1 matrix is a scalar."""
        if any(part.shape != SCALAR for part in self.parts):
            raise IllFormed(f"This operation needs scalars, but is given {', '.join(map(str, self.parts))}.")
        return SCALAR

    def walk(self, seen: set[Term] | None = None) -> Iterator[Term]:
        """Each distinct subterm, innermost first, leaving out (and adding to) those already seen."""
        seen = set() if seen is None else seen
        if self not in seen:
            seen.add(self)
            for part in self.parts:
                yield from part.walk(seen)
            yield self

    def subs(self, values: Mapping[Any, Like]) -> Term:
        """Put other terms in place of symbols or named quantities, all at once."""
        from .substitution import substitute

        return substitute(self, {old: as_term(new) for old, new in values.items()})

    def diff(self, *variables: Term) -> Term:
        """The derivative by each variable in turn. By a vector, a scalar has a gradient and a vector a Jacobian."""
        return reduce(Derivative, variables, self)

    @property
    def T(self) -> Term:
        """The transpose."""
        from .matrices import Transpose

        return Transpose(self)

    def __add__(self, other: Like) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_term(other)))

    def __mul__(self, other: Like) -> Term:
        return Product((*(self.terms if isinstance(self, Product) else (self,)), as_term(other)))

    def __pow__(self, exponent: Like) -> Term:
        from .functions import raised

        return raised(self, as_term(exponent))

    def __neg__(self) -> Term:
        return Negative(self)

    def __sub__(self, other: Like) -> Term:
        return self + -as_term(other)

    def __truediv__(self, other: Like) -> Term:
        return Quotient((self, as_term(other)))

    def __radd__(self, other: Like) -> Term:
        return as_term(other) + self

    def __rsub__(self, other: Like) -> Term:
        return as_term(other) - self

    def __rmul__(self, other: Like) -> Term:
        return as_term(other) * self

    def __rtruediv__(self, other: Like) -> Term:
        return as_term(other) / self

    def __gt__(self, other: Like) -> Relation:
        return Relation(self, ">", as_term(other))

    def __ge__(self, other: Like) -> Relation:
        return Relation(self, ">=", as_term(other))

    def __lt__(self, other: Like) -> Relation:
        return Relation(self, "<", as_term(other))

    def __le__(self, other: Like) -> Relation:
        return Relation(self, "<=", as_term(other))


@dataclass(frozen=True)
class Index:
    """A subscript that runs over `size` rows. A twin runs over the same rows as its original, for double sums.

    One with a `position`, counted from 0, stands still there.
    """

    name: str
    size: Term
    original: Index | None = field(default=None, compare=False)
    position: int | None = None

    def __post_init__(self) -> None:
        if not self.size.is_count or (self.original and self.original.size != self.size):
            raise IllFormed(f"The index {self.name} must run up to a count, and a twin to its original's.")
        if self.position is not None and (self.position < 0 or self.size.free):
            raise IllFormed("A position is counted from 0, along a side that is the same in every row.")

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.size, self.position))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.name, self.size, self.original, self.position)

    @staticmethod
    def at(size: Term, position: int) -> Index:
        """A fixed position. It prints as counted from 1, except along a side such as p + 1, which starts at 0."""
        return Index(str(position + isinstance(size, Symbol | Number)), size, position=position)

    @property
    def is_running(self) -> bool:
        """Whether it has no fixed position."""
        return self.position is None


class Number(Term):
    """An exact fraction."""

    value: Fraction

    @property
    def is_count(self) -> bool:
        return self.value.denominator == 1 and self.value >= 1


class Symbol(Term):
    """An unknown. A count is a whole number from 1 up. `sample(random, rows, columns)` suggests values to searches."""

    name: str
    indices: tuple[Index, ...] = ()
    sides: Shape = SCALAR
    kind: Literal["real", "count", "symmetric"] = "real"
    latex: str | None = None
    text: str | None = None
    sample: Callable[[Random, int, int], Any] | None = field(default=None, compare=False)

    @property
    def is_count(self) -> bool:
        return self.kind == "count"

    @cached_property
    def shape(self) -> Shape:
        if self.kind == "symmetric" and self.sides[0] != self.sides[1]:
            raise IllFormed(f"{self.name} cannot be symmetric, because it is not square.")
        if self.sides != SCALAR and (self.indices or any(side and side.free for side in self.sides)):
            raise IllFormed(f"The matrix {self.name} cannot change from row to row.")
        return self.sides


class Named(Term):
    """An abbreviation: it prints as its name and means its body. `at` lists values put into it, as in D(b₀, b₁)."""

    name: str
    body: Term
    latex: str | None = None
    text: str | None = None
    at: tuple[Term, ...] = ()

    @cached_property
    def shape(self) -> Shape:
        return self.body.shape


class Add(Term):
    """Terms added from left to right. A difference adds a `Negative`."""

    terms: tuple[Term, ...]

    @cached_property
    def shape(self) -> Shape:
        if len({term.shape for term in self.terms}) > 1:
            raise IllFormed(f"Cannot add {' and '.join(map(str, self.terms))}: their shapes differ.")
        return self.terms[0].shape


class Negative(Term):
    """Minus the body."""

    body: Term

    @cached_property
    def shape(self) -> Shape:
        return self.body.shape


class Product(Term):
    """Scalars and matrices multiplied from left to right."""

    terms: tuple[Term, ...]

    @cached_property
    def shape(self) -> Shape:
        shape = SCALAR
        for term in self.terms:
            if SCALAR in (shape, term.shape):
                shape = term.shape if shape == SCALAR else shape
            elif shape[1] == term.shape[0]:
                shape = shape[0], term.shape[1]
            else:
                raise IllFormed(f"Cannot multiply {' by '.join(map(str, self.terms))}: their shapes do not fit.")
        return shape


class Quotient(Term):
    """The first term over the second, which is a scalar."""

    terms: tuple[Term, Term]

    @cached_property
    def shape(self) -> Shape:
        if self.terms[1].shape != SCALAR:
            raise IllFormed(f"Cannot divide by the matrix {self.terms[1]}. Multiply by its inverse.")
        return self.terms[0].shape


class Power(Term):
    """A scalar to a whole power."""

    body: Term
    exponent: int


class Binder(Term):
    """An operation over every value of an index, whose name therefore does not matter."""

    body: Term
    index: Index

    @cached_property
    def free(self) -> frozenset[Index]:
        return self.body.free - {self.index} | self.index.size.free

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.index.is_running:
            raise IllFormed(f"The index {self.index.name} is fixed, so nothing can run over it.")
        for inner in self.body.free:
            if self.index in inner.size.free:
                raise IllFormed(f"Sum over {inner.name} first: its range depends on {self.index.name}.")


class Sum(Binder):
    """A scalar or a matrix added up over every value of the index."""

    @cached_property
    def shape(self) -> Shape:
        return self.body.shape


class RowProduct(Binder):
    """A scalar multiplied over every value of the index."""


class Apply(Term):
    """A named function of scalars."""

    terms: tuple[Term, ...]
    function: Function


class Derivative(Term):
    """The partial derivative of the body."""

    body: Term
    variable: Term

    @cached_property
    def free(self) -> frozenset[Index]:
        return self.body.free | self.variable.free

    @cached_property
    def shape(self) -> Shape:
        if self.variable.shape == SCALAR:
            return self.body.shape
        if self.variable.shape[1] or self.body.shape[1]:
            raise IllFormed("Only a number or a column vector has a derivative by a vector, which must be a column.")
        return self.variable.shape if self.body.shape == SCALAR else (self.body.shape[0], self.variable.shape[0])

    @cached_property
    def computed(self) -> Term:
        """The derivative, worked out."""
        from .derivatives import differentiate

        return differentiate(self.body, self.variable)


@dataclass(frozen=True, repr=False)
class Relation(Printable):
    """A claim or a condition. With a free index it is about every row.

    `invertible` and `semidefinite`, which means symmetric and positive semidefinite, have 0 as their right side.
    """

    left: Term
    operator: Literal["=", "!=", ">", ">=", "<", "<=", "invertible", "semidefinite"]
    right: Term

    def __post_init__(self) -> None:
        is_comparison = self.operator not in ("=", "invertible", "semidefinite")
        if is_comparison and (self.left.shape, self.right.shape) != (SCALAR, SCALAR):
            raise IllFormed(f"Only scalars can be compared by {self.operator}.")
        _ = self.difference

    @cached_property
    def difference(self) -> Term:
        """Left minus right. The number 0 also stands for a matrix of zeros."""
        if self.left == ZERO:
            return -self.right
        return self.left if self.right == ZERO else Add((self.left, -self.right))

    def __bool__(self) -> bool:
        raise TypeError("A relation has no truth value until `decide` judges it. Write a < b < c as two relations.")


def unnamed(term: Term) -> Term:
    """What a name stands for."""
    return unnamed(term.body) if isinstance(term, Named) else term


def as_term(value: Like) -> Term:
    """A term from a term, a whole number or a fraction. Floats are refused, because they are not exact."""
    if isinstance(value, Term):
        return value
    if not isinstance(value, int | Fraction):
        raise IllFormed(f"{value!r} is not exact. Use a whole number or a Fraction.")
    return Number(Fraction(value)) if value >= 0 else Negative(Number(Fraction(-value)))


ZERO, ONE = as_term(0), as_term(1)
