"""Mathematics that has no delimiters, found by its relation sign and parted from the words around it."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .code import calls_code
from .data import as_columns
from .joints import AND, INDEPENDENT, RESTATES
from .tokens import SIGNS, Token, tokens

_MARKER = re.compile(
    r"\s*(?:(?:(?:step ?)?\d+(?:\.\d+)*[.):]|\(\d+\)|[a-h]\)|\((?:[a-h]|[ivx]+)\)(?!\s*[=+*/^-])|[*•◦▪·])\s+|[①-⑳•])*+",
    re.IGNORECASE,
)
_PART = re.compile(r"\s*\(?[a-h]\)\s+(?![=+*/^-])")
_VERB = re.compile("is|equals|to")
# Stars that open after a space and close before one. Those of x**2 and a*b do neither.
_EMPHASIS = re.compile(r"(?<![^\s(\"가-힣])(\*{1,3}|_{1,2})(?=[^\s*_])(.{1,300}?)(?<=[^\s*_^])\1(?![A-Za-z0-9(*])")
_TAG = re.compile(r"</?(?:tt|code|caption|font|center|img|div|span)\b[^<>]*>")
_CONJUNCTION = re.compile("and|so|then|if|when|where|since|because")
_LAW = re.compile(r"\s*(?:[^X.a-z\s]|t(?![a-z])|chi|i\.?i\.?d|ind|norm|bern|bin|pois|sigma|\w+\()")


class Piece(NamedTuple):
    """Part of a line. Words may hold the marks of delimited formulas, and so may a formula, as in `$a$ = $b$`."""

    text: str
    formula: bool


def pieces(line: str, continued: bool = False) -> list[Piece]:
    """The words and plain formulas of a line, less its number or bullet and its emphasis. Words keep a part's letter.

    An expression with no relation is a formula only if it starts the line, and the next line has `continued` it.
    """
    line = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", _TAG.sub(" ", line)))
    line = as_columns(line)
    part = _PART.match(line)
    line = _MARKER.sub("", line, count=1).rstrip()
    found = tokens(line)
    chosen: dict[int, int] = {}  # the formula that each token is in
    for number, run in enumerate(_runs(found)):
        after = found[run.stop] if run.stop < len(found) else None
        if (
            _is_formula(found[run.start : run.stop], after)
            or (continued and _is_bare(found, run))
            or _is_stated(found, run)
            or _is_restated(found, run)
            or _is_called_independent(found, run)
        ):
            chosen |= dict.fromkeys(run, number)
    cut = [
        Piece(_written([found[at] for at in group]), number is not None)
        for number, group in groupby(range(len(found)), chosen.get)
    ]
    if part and cut:
        return [Piece(part[0], False), *cut] if cut[0].formula else [Piece(part[0] + cut[0].text, False), *cut[1:]]
    return cut


def continues_a_formula(before: str, line: str) -> bool:
    """Whether a line is the rest of the formula that ends the line before, as "+ 2ab" may be."""
    if not re.match(r"\s*[-+−×*>]", line) or re.match(r"\s*(?:>\s*$|[-*]{2})", line):
        return False
    found = tokens(line)
    if not found[0].mathematical or len(found) < 2 or any(token.kind == "relation" for token in found[1:]):
        return False
    return _is_bare(found, next(_runs(found))) and any(piece.formula for piece in pieces(before, True)[-1:])


def _written(found: list[Token]) -> str:
    return "".join(token.space + token.text for token in found)


def _runs(found: list[Token]) -> Iterator[range]:
    """Each stretch of mathematics. A comma or a wide gap parts two relations, but not the items of 1, 2, ..., n."""
    current, related = range(0), False
    for part in _parts(found):
        relates = any(found[at].kind == "relation" for at in part)
        between = [token.text for token in found[current.stop : part.start]]
        is_a_count = len(part) == 1 and any(map(_is_counted, found[part.stop : part.stop + 1]))  # n = 30, 4 predictors
        listed = (found[part.start].kind == "number" and not is_a_count) or any(
            re.fullmatch(r"\.\.+|[…⋯]|\\[lc]?dots", found[at].text) for at in (part.start, current.stop - 1)
        )
        if current and (not (related and relates) if not between else between == [","] and listed and not relates):
            current, related = range(current.start, part.stop), related or relates
            continue
        if current:
            yield current
        current, related = part, relates
    if current:
        yield current


def _is_counted(token: Token) -> bool:
    return bool(re.fullmatch(r"predictors?|regressors?|covariates?|parameters|coefficients|groups|levels", token.text))


def _parts(found: list[Token]) -> Iterator[range]:
    start = 0
    for at, token in enumerate(found):
        joined = {token.kind, found[at - 1].kind} & {*SIGNS, "arrow"}
        apart = not joined and (len(token.space) > 1 or token.space == "\t")
        if not token.mathematical or apart:
            if start < at:
                yield range(start, at)
            start = at if token.mathematical else at + 1
    if start < len(found):
        yield range(start, len(found))


def _is_formula(run: list[Token], after: Token | None) -> bool:
    relations = [at for at, token in enumerate(run) if token.kind == "relation" and not token.nested]
    if not relations:  # "$a = b$ + $c$" is one formula too
        return run[0].kind == "mark" and len(run) > 2 and run[1].text == "+"
    if calls_code(_written(run)) or all(token.kind in (*SIGNS, "korean", "arrow") for token in run):
        return False
    right = run[relations[0] + 1 :]
    if run[relations[0]].text == "~" and len(relations) == 1:  # unless it is a range, 20~30, or R's y ~ x
        left = run[: relations[0]]
        return bool(left) and left[-1].kind not in ("number", "korean") and bool(_LAW.match(_written(right)))
    if [token.kind for token in run] == ["word", "relation", "word"]:  # as in family = binomial
        return False
    if not right:
        return after is None
    # "n = number of rows" says what a name stands for.
    phrase = after is not None and after.kind in ("word", "link") and not _CONJUNCTION.fullmatch(after.text)
    named = right[0].kind == "word" or right[0].text in ("sum", "mean")
    return len(right) > 1 or not (right[0].kind == "korean" or (named and phrase))


def _is_stated(found: list[Token], run: range) -> bool:
    """Whether an expression stands beside a verb, as both do in "Var(b1) is s^2/Sxx"."""
    before, after = found[max(run.start - 1, 0) : run.start], found[run.stop : run.stop + 1]
    kinds = [found[at].kind for at in run]
    is_a_value = any(_VERB.fullmatch(each.text) for each in before) and _is_compound(found, run) and "name" in kinds
    is_a_subject = any(each.text in ("is", "equals") for each in after) and kinds[0] == "name"
    return (
        "mark" not in kinds
        and not calls_code(_written(found[run.start : run.stop]))
        and (is_a_value or (is_a_subject and _has_a_value(found, run)))
    )


def _is_restated(found: list[Token], run: range) -> bool:
    """Whether an expression gives another again, or is so given, as both in "30/20, which gives 1.5" are."""
    before, after = _written(found[max(run.start - 10, 0) : run.start]), _written(found[run.stop : run.stop + 8])
    kinds = {found[at].kind for at in run}
    follows = re.search(rf"(?:[-+−*/·×^=]\s*\S+|[\d)]){RESTATES}$", before) and not kinds.isdisjoint(
        {"number", "operator"}
    )
    leads = re.match(rf"{RESTATES}\s*[-(\[\d]", after) and "operator" in kinds
    return bool(follows or leads) and "mark" not in kinds and not calls_code(_written(found[run.start : run.stop]))


def _is_called_independent(found: list[Token], run: range) -> bool:
    """Whether an expression is one of those in "b1 and SSE are independent"."""
    if any(found[at].kind == "mark" for at in run) or not any(found[at].kind == "name" for at in run):
        return False
    before, after = _written(found[max(run.start - 12, 0) : run.start]), _written(found[run.stop : run.stop + 16])
    rest = rf"(?:{AND} [^\s,]+?){{0,3}}{INDEPENDENT}"
    return bool(re.search(rf"independent of(?: [^\s,]+{AND}){{0,3}}$", before) or re.match(rest, after))


def _has_a_value(found: list[Token], run: range) -> bool:
    following = next((each for each in _runs(found) if each.start > run.stop), None)
    return following is not None and following.start <= run.stop + 3 and _is_compound(found, following)


def _is_compound(found: list[Token], run: range) -> bool:
    """Whether an expression is more than a name, as a product such as b1²Sxx is."""
    return any(found[at].kind == "operator" for at in run[1:]) or bool(re.search(r"\w[²³]\w", found[run.start].text))


def _is_bare(found: list[Token], run: range) -> bool:
    """Whether a line is one expression, perhaps with a remark after it."""
    rest = found[run.stop : run.stop + 1]
    kinds = {found[at].kind for at in run}
    alone = not rest or rest[0].kind in ("open", "rule")
    return run.start == 0 and alone and bool(kinds & {"name", "symbol", "number"})
