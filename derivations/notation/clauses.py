"""A display cut into clauses: each a chain of relations, an expression, or the words between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .numerals import with_percentages, with_thousands
from .spellings import CLOSERS, RELATIONS
from .tokens import Token, closing, cut, outermost, scan

Clause = list[Token] | str
_OPERATORS = (*RELATIONS, "±", "+", "-", "*", "/")
_BREAKS = ("gap", "&", "\\\\", ",", ";", ".", ":", "prose")
# These match `_outline`s.
_RANGE = re.compile(r"[ijkltn](,[ijkl])?(=|∈⦃?)[01],(\d,)*…,?[a-zA-Z](_\{?[ij]\}?)?([-+]\d)?⦄?")
_HYPOTHESIS = re.compile(r"f?\{?H\}?_?\{?([01aAo])\}?:|H:")
_EQUATION_NUMBER = re.compile(r"(…|-{2,})*\([\d.*]+[a-z]?\)")


def clauses(formula: str, line: int = 1) -> list[Clause]:
    """The clauses of a formula, in order. Alignment marks, equation numbers and the ranges of indices are left out."""
    return list(_clauses(with_percentages(with_thousands(scan(formula, line)))))


def has_relation(tokens: Sequence[Token]) -> bool:
    return any(token.kind in RELATIONS for _, token in outermost(tokens))


def _outline(tokens: Sequence[Token]) -> str:
    """One character a token, so that a pattern's end is a place among them."""
    return "".join(
        token.text if len(token.text) == 1 else {"number": "9", "font": "f"}.get(token.kind, "?") for token in tokens
    )


def _clauses(tokens: list[Token]) -> Iterator[Clause]:
    tokens = _with_text_settled(_unwrapped(tokens))
    clause: list[Token] = []
    at, follows_words = 0, False
    while at < len(tokens):
        token, ahead = tokens[at], _outline(tokens[at : at + 24])
        end = closing(tokens, at) + 1 if token.kind in CLOSERS else at + 1
        found: list[Clause] | None = None  # what stands between this clause and the next
        if not clause and (skipped := _RANGE.match(ahead)):
            found, end = [], at + skipped.end()
        elif not clause and (hypothesis := _HYPOTHESIS.match(ahead)):
            found, end = ["H₀:" if (hypothesis[1] or "0") in "0o" else "H₁:"], at + hypothesis.end()
        elif (label := _EQUATION_NUMBER.match(ahead)) and _stands_apart(tokens, at, at + label.end(), label[1]):
            at += label.end()
            continue
        elif token.kind in "([" and _is_remark(tokens[at + 1 : end - 1], clause, token):
            found = ["(", *_clauses(tokens[at + 1 : end - 1]), ")"]
        elif token.kind == "→" and has_relation(_next_clause(tokens, end)) and (has_relation(clause) or not clause):
            found = ["⇒"]
        elif token.kind in _BREAKS:
            ends_its_row = token.kind == "\\\\" and follows_words and has_relation(clause)
            ends_a_remark = ends_its_row and _outline(_next_clause(tokens, end)[:1]) == "="
            if not ends_a_remark and _carries_on(clause, tokens, at):
                clause += [token] if token.kind in ",." else []
                at = end
                continue
            found = [{"gap": ",", "&": ",", "\\\\": ";", ".": ". "}.get(token.kind, token.text)]
        if found is None:
            clause += tokens[at:end]
        else:
            yield from [clause, *found] if clause else found
            clause, follows_words = [], token.kind == "prose"
        at = end
    if clause:
        yield clause


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """Without the braces, and any font, round a whole relation, as in a boxed result."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        end = closing(tokens, at) if tokens[at].kind in CLOSERS else at
        is_script = bool(kept) and kept[-1].kind in ("_", "^")
        if tokens[at].kind == "{" and not is_script and has_relation(inner := _unwrapped(tokens[at + 1 : end])):
            kept = [*(kept[:-1] if kept and kept[-1].kind == "font" else kept), *inner]
        else:
            kept += tokens[at : end + 1]
        at = end + 1
    return kept


def _with_text_settled(tokens: list[Token]) -> list[Token]:
    """Text beside an operator or in a script names a quantity. Any other is prose."""
    kinds = ["", *(token.kind for token in tokens), ""]

    def settled(at: int, token: Token) -> Token:
        before, after = kinds[at], kinds[at + 2]
        beside = before in (*_OPERATORS, "_", "^", "{", "accent") or after in (*_OPERATORS[:-3], "_", "^", "/", "}")
        is_word = token.text.isalpha() and token.text.isascii()
        called = is_word and (after in "([" or token.text.isupper()) and after != ""
        if (beside and token.text[0] != "(") or called or (is_word and token.text.isupper()):
            return replace(token, kind="name", text=token.text.replace(" ", "").rstrip(".,"))
        return replace(token, kind="prose")

    found = [settled(at, token) if token.kind == "text" else token for at, token in enumerate(tokens)]
    return [piece for token in found for piece in _with_brackets_apart(token)]


def _with_brackets_apart(token: Token) -> list[Token]:
    """A remark may open its bracket in text and close it outside, or the reverse."""
    excess = token.text.count("(") - token.text.count(")") if token.kind == "prose" else 0
    if not excess:
        return [token]
    words = replace(token, text=token.text.replace("(", " ").replace(")", " "))
    bracket = Token("(" if excess > 0 else ")", "(" if excess > 0 else ")", token.line)
    return [bracket, words] if excess > 0 else [words, bracket]


def _stands_apart(tokens: list[Token], start: int, end: int, leader: str | None) -> bool:
    """Whether a number in brackets is at the edge of its row, beyond a gap."""
    before = tokens[start - 1].kind if start else "\\\\"
    after = tokens[end].kind if end < len(tokens) else "\\\\"
    if after in ("\\\\", ".", ","):
        return bool(leader) or before in ("gap", "&", ",", ".")
    is_dotted = "." in tokens[start + 1].text and after in ("word", "name", "frac")  # as in (4.2) p(x) = …
    return before == "\\\\" and (after in ("gap", "&") or is_dotted)


def _is_remark(inside: list[Token], clause: list[Token], bracket: Token) -> bool:
    """Whether brackets hold words or a relation, and are not the arguments of P(y = 1)."""
    if clause and clause[-1].kind in (*_OPERATORS, "_", "^"):
        return False
    if any(token.kind == "prose" for _, token in outermost(inside)):
        return True
    called = bool(clause) and clause[-1].kind in ("name", "word", "}") and (bracket.glued or len(clause) < 4)
    return has_relation(inside) and not called and not any(token.kind == "|" for token in inside)


def _next_clause(tokens: list[Token], at: int) -> list[Token]:
    """What follows a place, up to the next break that is more than alignment."""
    rest = tokens[at : at + 2_000]
    while rest and rest[0].kind in ("gap", "&", "\\\\"):
        rest = rest[1:]
    return cut(rest, "\\\\", ",", ";", "prose", "→")[0]


def _carries_on(clause: list[Token], tokens: list[Token], at: int) -> bool:
    """Whether a break is only layout, or the comma of a list of numbers."""
    kind, following = tokens[at].kind, _next_clause(tokens, at + 1)
    if kind == ",":
        is_list = all(token.kind in ("number", "-", "…", ".") for token in following)
        return bool(clause and following) and is_list and clause[-1].kind in ("number", "…")
    if kind == ".":  # X.T, x.mean(), or a full stop for a product
        return bool(clause and following) and following[0].glued and following[0].kind not in ("gap", "&")
    if kind not in ("gap", "&", "\\\\"):
        return False
    if not clause or not following or clause[-1].kind in _OPERATORS:
        return True if not clause or following else kind != "\\\\"
    first = following[0]
    if first.kind == "-":
        return not has_relation(following) or not has_relation(clause)
    if first.kind in _OPERATORS:
        return first.kind != "→"
    is_remark = first.kind in "([" and _is_remark(following[1 : closing(following, 0)], [], first)
    is_label = _EQUATION_NUMBER.match(_outline(following))
    return kind != "\\\\" and (bool(is_label) or not (is_remark or has_relation(following)))
