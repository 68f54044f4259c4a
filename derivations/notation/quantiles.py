"""Critical values, such as t₀.₀₂₅,₈, F(0.95; 1, n − 2) and z_{α/2}."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from derivations.messages import Unreadable

from . import parser
from .cursor import Cursor
from .tokens import Token, cut, spelt
from .tree import Name, Node, node, number

_DEGREES = {"z": 0, "t": 1, "chi": 1, "F": 2}  # how many numbers of degrees of freedom each law has
_COUNTS = frozenset({*"nNpkKqacgmr", "nu", "df"})


def quantile(cursor: Cursor, letter: str) -> Node | None:
    """Take the level and the degrees of freedom that follow a letter, if they make it a critical value."""
    law = "z" if letter == "Z" else letter
    if law not in _DEGREES:
        return None
    ahead = cursor.within(cursor.tokens[cursor.at :])
    try:
        items = _items(ahead, law)
        levels = [item for item in items if _is_a_level(item)]
        if len(levels) != 1 or len(items) != _DEGREES[law] + 1:
            return None
        parts = [parser.whole(cursor, item) for item in (*levels, *(each for each in items if each not in levels))]
    except Unreadable:
        return None
    cursor.tokens[cursor.at :], cursor.at = ahead.tokens, cursor.at + ahead.at
    label = ", ".join(spelt([replace(token, glued=True) for token in item]) for item in items)
    return Node("quantile", tuple(part.mapped(_exact) for part in parts), law, Name(law, (), (label,)))


def _items(cursor: Cursor, law: str) -> list[list[Token]]:
    """What stands in the subscript, and in a bracket after it for as long as something is missing."""
    items: list[list[Token]] = []
    while len(items) <= _DEGREES[law] or (law == "chi" and cursor.sees("^")):
        if cursor.accept("_"):
            items += cut(cursor.bracketed() if cursor.sees("{", "(") else [cursor.take()], ",", ";")
        elif cursor.sees("^") and (law == "chi" or cursor.peek(1).kind == "*"):
            cursor.take()
            cursor.argument()
        elif cursor.sees("(") and all(map(_is_a_parameter, cut(cursor.ahead(), ",", ";"))):
            items += cut(cursor.bracketed(), ",", ";")
        else:
            break
    return items


def _is_a_level(item: list[Token]) -> bool:
    return any(each.text == "alpha" or (each.kind == "number" and 0 < Fraction(each.text) < 1) for each in item)


def _is_a_parameter(item: list[Token]) -> bool:
    is_a_count = all(each.text.isdigit() or each.text in _COUNTS or each.kind in ("+", "-", "(", ")") for each in item)
    return bool(item) and (is_a_count or _is_a_level(item))


def _exact(tree: Node) -> Node:
    """A level is no rounded figure."""
    if tree.kind != "number" or tree.text.isdigit():
        return tree
    return node("/", *map(number, Fraction(tree.text).as_integer_ratio()))
