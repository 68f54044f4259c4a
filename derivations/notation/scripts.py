"""Subscripts, and the superscripts that are labels and not powers."""

import re
from collections.abc import Sequence

from .cursor import Cursor
from .spellings import ACCENTS
from .tokens import Token, cut

_INDICES = re.compile(r"[\dijkl.]+|[\dijklnpt.]{2}|[\dijk][mpntqdKD]|n[\dpkdD]|[ij]\d+")
_LABEL_ABOVE = re.compile(
    r"\*+|[†‡]|\((?:[a-z](?:\+1)?|-i|\d)\)|(?i:ridge|lasso|[owg]?ls|lse|mle?|new|old|pred|adj|iv)"
)


def _flat(tokens: Sequence[Token]) -> str:
    marks = {"*": "*", "…": "...", "{": "", "}": "", "_": "", "font": "", "gap": ""}
    return "".join(marks.get(token.kind, token.text) for token in tokens)


def _scripts(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Each index, digit and dot alone, and any other label whole."""
    found: list[str] = []
    for part in map(_flat, cut(tokens, ",")):
        is_size = re.fullmatch(r"[^*]*[\w)]\*[\w(][^*]*", part) and len(part) > 2 and not set(part) <= set("ijk*")
        dotted = part if is_size or part == "*" else part.replace("*", ".")
        if left_out := re.fullmatch(r"([ij]?)[(\[]-?([ij])[)\]]|()-([ij])", part):
            found += [*filter(None, [left_out[1]]), f"({left_out[2] or left_out[4]})"]
        elif last := re.fullmatch(r"([ij]?)\(?([a-z]-1)\)?", part):
            found += [last[1], last[2]]
        elif re.fullmatch(r"\([xy]{2}\)", part):  # Korean books write S₍ₓₓ₎
            found.append(part[1:-1])
        elif not is_size:
            found += dotted if _INDICES.fullmatch(dotted) else [dotted]
    return tuple(filter(None, found))


def subscript(cursor: Cursor) -> tuple[str, ...]:
    """Take what follows an underscore. With no braces, `SS_XY` has one label but `x_iy_i` is a product."""
    if cursor.sees("{"):
        return _scripts(cursor.bracketed())
    if cursor.sees("("):  # Word's brackets only group, but (i) says that a row is left out
        inside = cursor.bracketed()
        return (f"({inside[0].text})",) if _flat(inside) in ("i", "j") else _scripts(inside)
    word = cursor.peek().text
    is_label = cursor.sees("word") and word not in ACCENTS.values() and not _INDICES.fullmatch(word)
    is_a_product = len(word) == 2 and word[0] in "ij" and word[1] not in "ijk" and cursor.peek(1).kind == "_"  # kᵢdᵢ
    if (is_a_product and cursor.sees("word")) or (
        is_label and (word[0] in "ij" or (len(word) == 2 and cursor.peek(1).kind == "_" and word[0] != word[1]))
    ):
        cursor.split_first_character()
    taken = cursor.argument() if cursor.sees("accent", "font") else [cursor.take()]
    while cursor.peek().glued and _INDICES.fullmatch(cursor.peek().text) and _INDICES.fullmatch(_flat(taken)):
        if cursor.sees("name") or (cursor.sees(".") and cursor.peek(1).kind == "word"):  # β₁\ln x, or xᵢ.T
            break
        taken.append(cursor.take())
    return _scripts(taken)


def label_above(tokens: Sequence[Token]) -> str | None:
    """The label that a superscript is, as in t*, β̂ʳⁱᵈᵍᵉ or x⁽ⁱ⁾, or None if it is a power."""
    label = _flat(tokens)
    if not _LABEL_ABOVE.fullmatch(label):
        return None
    return label[1] if label in ("(i)", "(j)") else "(i)" if label == "(-i)" else label


def is_transpose(tokens: Sequence[Token]) -> bool:
    return _flat(tokens) in ("T", "'")
