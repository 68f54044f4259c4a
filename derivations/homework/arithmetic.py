"""Hand calculations: claims about quantities that are given as numbers, right to the digits shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, Literal, TypeAlias, get_args

from derivations.kernel import Context, DerivationError, Relation, Symbol, Term, as_term, entry, eq, evaluate, sqrt
from derivations.kernel.entries import positions
from derivations.kernel.evaluation import Point
from derivations.kernel.matrices import Inverse
from derivations.kernel.terms import SCALAR, Apply, Named, unnamed
from derivations.notation.terms import raised
from derivations.notation.tree import Link, Node, number

from .claims import Claim
from .forms import grid
from .statements import Statement, statements, terms_of

# `rounded` is right to the digits shown. `carried` is off by no more than the rounding of its inputs could explain.
Outcome: TypeAlias = Literal["exact", "rounded", "carried", "wrong"]
Sides: TypeAlias = tuple[Term, Term]
TABLE_ERROR = Fraction(1, 50)  # a table may lack the degrees of freedom, so that a neighbour's value is taken


@dataclass(frozen=True)
class Calculation:
    """The values of a claim's two sides, and how nearly it holds. Those of matrices are lists of their entries."""

    outcome: Outcome
    left: Any
    right: Any


def _entries(relation: Relation, rows: object = None) -> list[Sides]:
    """The two sides of a relation, entry by entry. A side that is not written out has as many entries as the rows."""
    sides = [side for side in relation.difference.shape if side]
    places = product(*(range(len(positions(side)) or (rows if isinstance(rows, int) else 0)) for side in sides))

    def at(side: Term, place: tuple[int, ...]) -> Term:
        return side if side.shape == SCALAR else entry(side, *place)

    return [(at(relation.left, place), at(relation.right, place)) for place in places]


def _equations(value: Relation) -> list[Relation]:
    """A value as equations that the kernel can solve: of numbers, with no root or inverse on the left."""
    match unnamed(value.left):
        case Apply(_, function) if function is sqrt:
            return [eq(raised(value.left, as_term(2)), value.right**2)]
        case Inverse(body):
            return _equations(eq(body, Inverse(value.right)))
    return [eq(*sides) for sides in _entries(value)]


def _context(statement: Statement, *, latest_first: bool = False) -> Context:
    premises = tuple(each for each in statement.assuming if each.operator == "=")
    return _knowing(premises, statement.values, latest_first)


@lru_cache(maxsize=16)  # each repair that is tried for a slip has the same figures
def _knowing(premises: tuple[Relation, ...], given: tuple[Relation, ...], latest_first: bool) -> Context:
    """Matrices come first, then counts, then what has no root in it, so that each is read with its parts put in."""

    def turn(value: Relation) -> tuple[bool, ...]:
        has_root = any(isinstance(part, Apply) for each in _equations(value) for part in each.difference.walk())
        parts = set() if latest_first else set(unnamed(value.left).walk()) - {unnamed(value.left)}
        is_made_of_another = any(unnamed(each.left) in parts for each in given)
        return value.left.shape == SCALAR, not isinstance(value.left, Symbol), has_root, is_made_of_another

    values = sorted(given[::-1] if latest_first else given, key=turn)
    return Context([*premises, *(equation for value in values for equation in _equations(value))])


def _sides(statement: Statement, *, latest_first: bool = False) -> list[Sides]:
    """The two sides of each entry with no symbol left in them. There are none unless the figures determine them all."""
    claim, data = statement.claim, statement.data
    if not isinstance(claim, Relation) or claim.difference.free:
        return []
    names = {part.name for part in claim.difference.walk() if isinstance(part, Symbol)}
    try:
        found = _entries(claim, data.get("n"))
        if data and names <= data.keys() and not (latest_first and statement.values):
            return [(_from_data(left, statement), _from_data(right, statement)) for left, right in found]
        if names and not statement.values:
            return []
        if names or claim.difference.shape != SCALAR:
            context = _context(statement, latest_first=latest_first)
            found = [(context.normal_form(left), context.normal_form(right)) for left, right in found]
    except DerivationError:
        return []
    has_symbols = any(isinstance(part, Symbol) for sides in found for side in sides for part in side.walk())
    return [] if has_symbols else found


def _from_data(term: Term, statement: Statement) -> Term:
    return as_term(Fraction(evaluate(term, **statement.data)))


def _half_unit(digits: str) -> Fraction:
    return Fraction(10) ** int(Decimal(digits).as_tuple().exponent) / 2


def literal(side: Node) -> str | None:
    """The digits of a number, which may be written as 3.3 × 10⁻⁴."""
    inner = side.bare.parts[0] if side.bare.kind == "-" else side.bare
    match inner:
        case Node("*", (digits, Node("^", (Node("number", _, "10"), power)))) if literal(digits) and literal(power):
            sign = "-" if power.bare.kind == "-" else ""
            written = f"{literal(digits)}e{sign}{literal(power)}"
            return written if re.fullmatch(r"[\d.]+e-?\d{1,3}", written) else None
    return inner.text if inner.kind == "number" else None


def _nudged(claim: Claim, digits: str) -> Claim:
    """With a figure, wherever it stands, half a unit larger."""

    def change(each: Node) -> Node:
        return number(str(Fraction(digits) + _half_unit(digits))) if each == number(digits) else each

    def changed(link: Link) -> Link:
        return replace(link, left=link.left.mapped(change), right=link.right.mapped(change))

    environment = replace(claim.environment, values=tuple(map(changed, claim.environment.values)))
    return Claim(changed(claim.link), claim.chain, environment)


def _gap(sides: Sides) -> Any:
    return evaluate(sides[0] - sides[1])


def _figures(links: Sequence[Link]) -> Iterator[str]:
    return (each.text for link in links for each in link.walk() if each.kind == "number")


def decimals_in(links: Sequence[Link]) -> set[str]:
    return {each for each in _figures(links) if not each.isdigit()}


def _may_be_rounded(digits: str, claim: Claim) -> bool:
    """A figure of one digit would excuse a real slip, and so would one that was worked out exactly."""
    return len(Decimal(digits).as_tuple().digits) > 1 and (digits, "exact") not in claim.environment.properties


class _Comparison:
    """How nearly each entry of a claim holds."""

    def __init__(self, claim: Claim, statement: Statement, sides: list[Sides]) -> None:
        self.claim, self.statement, self.sides = claim, statement, sides
        self._nudges: dict[str, list[Sides]] = {}

    @cached_property
    def latest(self) -> list[Sides]:
        """The sides if each quantity has the value, perhaps rounded, that it was last given."""
        return _sides(self.statement, latest_first=True)

    @cached_property
    def may_be_untabulated(self) -> bool:
        parts = (part for side in terms_of(self.statement.claim) for part in side.walk())
        return any(isinstance(part, Named) and part.name == "sparse quantile" for part in parts)

    def spread(self, figures: set[str], at: int) -> Any:
        """How far the rounding of some figures could move the difference of the sides."""
        for digits in figures - self._nudges.keys():
            nudged = statements(_nudged(self.claim, digits))
            self._nudges[digits] = _sides(next(each for each in nudged if each.meanings == self.statement.meanings))
        moved = [self._nudges[digits][at] for digits in figures if self._nudges[digits]]
        return sum(abs(_gap(each) - _gap(self.sides[at])) for each in moved)

    def shown(self, at: int) -> str | None:
        link = self.claim.link
        cells = [[cell for row in grid(side) for cell in row] or [side] for side in (link.right, link.left)]
        return next((digits for each in cells if len(each) == len(self.sides) and (digits := literal(each[at]))), None)

    def outcome(self, operator: Any, at: int) -> Outcome:
        link, relation = self.claim.link, Relation(self.sides[at][0], operator, self.sides[at][1])
        truth = Point({}).truth(relation, {})
        if truth or (truth is None and Context().proves(relation)):
            return "exact"
        if operator != "=":
            return "wrong" if truth is False else "carried"
        shown, gap, size = self.shown(at), abs(_gap(self.sides[at])), abs(evaluate(relation.right))
        is_rounded = shown and (not shown.isdigit() or len(shown) > 1 or link.relation == "≈")
        allowed = _half_unit(shown) if shown and is_rounded else 0
        long = {each for each in _figures([link]) if len(each) > 2 and link.names}
        given = set(_figures([each for each in self.statement.rests_on if each.relation == "="]))
        written = (decimals_in([link]) | long) - given - {shown, (shown or "").partition("e")[0]}
        rounded = {each for each in written if _may_be_rounded(each, self.claim)}
        if gap <= allowed or (self.latest and abs(_gap(self.latest[at])) <= allowed):
            return "rounded"
        has_table = any(each.kind == "quantile" for each in link.walk())
        if not shown and (link.names or has_table) and gap <= self.spread(rounded, at):
            return "rounded"
        has_inputs = any(each.names for each in (link, *self.claim.chain)) or not self.claim.environment.conventions
        exact = {digits for digits, each in self.claim.environment.properties if each == "exact"}
        exact |= {each for each in given if not _may_be_rounded(each, self.claim)}
        slack = self.spread((written | decimals_in(self.statement.rests_on)) - exact, at) if has_inputs else 0
        slack += allowed if size < abs(evaluate(relation.left)) else 0  # its last digits may have been cut off
        slack += size / 10 if link.relation == "≈" else size * TABLE_ERROR if self.may_be_untabulated else 0
        return "carried" if truth is None or gap < allowed + slack else "wrong"


def calculate(claim: Claim, statement: Statement) -> Calculation | None:
    """Compare the two sides, if they come to numbers."""
    sides = _sides(statement)
    if not sides or not isinstance(statement.claim, Relation):
        return None
    comparison = _Comparison(claim, statement, sides)
    outcomes = [comparison.outcome(statement.claim.operator, at) for at in range(len(sides))]
    left, right = ([*map(evaluate, each)] if each[1:] else evaluate(each[0]) for each in zip(*sides, strict=True))
    return Calculation(max(outcomes, key=get_args(Outcome).index), left, right)


def follows_from_values(statement: Statement) -> bool:
    """Whether the kernel proves a claim that has symbols left in it from the numbers given."""
    try:
        return isinstance(statement.claim, Relation) and _context(statement).proves(statement.claim)
    except DerivationError:
        return False
