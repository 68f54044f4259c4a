"""Blocks of words as passages, with a break wherever one statement ends and no sentence runs on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from .code import OMITTED
from .delimiters import MARK, Formulas
from .passage import Block, Passage, Row
from .plain import continues_a_formula, pieces

_STARTS_WITH_SIGN = re.compile(r"(?:\s|&|\(?\d+[.)]\s)*+(?:[=≠<>≤≥≈](?!>)|\\(?:[lg]eq?|approx)(?![A-Za-z]))")
_ENDS_WITH_SIGN = re.compile(r"[-+−×/=]$")
_ENDS_SENTENCE = re.compile(r"(?:(?<!\.)(?<!\\right)(?<!i\.e)(?<!e\.g)\.|[?!。])[\s\"”)]*$")
_LEADS_ON = re.compile(
    r"(?:[,:]|\b(?:and|so|then|that|is|are|gives|get|have|if|when|where|with|of|to|the|by)|[면고서며]|므로|때)$"
)
# A Korean sentence goes on after a formula with a particle or the copula.
_CARRIES_ON = re.compile(
    r"[,.;]|(?:where|and|which|with|because|since|for|as|by|is|are|then)\b"
    r"|이[다고며면라므니어었지기]|입니|라[고 면는]|으?로|에[서 ]"
    r"|[을를가은는와과의임일인](?![가-힣])|이 ?(?:된|되|됩|성립|나[오온옵]|얻|도출)|일때|여기[서에]|단[, ]"
)


@dataclass
class _Line:
    passages: list[Passage]
    plain: bool  # whether it has a formula with no delimiters
    start: str = "row"  # or the kind of the block that it starts


def statements(blocks: Iterable[Block], formulas: Formulas) -> list[Passage]:
    """The passages of a document."""
    written = [block for block in blocks if any(row.text.strip() for row in block.rows)]
    starts = [next(row.text for row in block.rows if row.text.strip()) for block in written]
    lines = [
        line
        for block, after in zip(written, [*starts[1:], ""], strict=False)
        for line in _lines(block, after, formulas)
    ]
    found: list[Passage] = []
    for line, ends in zip(lines, _endings(lines), strict=True):
        for passage in line.passages:
            if found and passage.kind == found[-1].kind == "prose" and len(found[-1].text) < 5_000:
                found[-1] = replace(found[-1], text=f"{found[-1].text} {passage.text}")
            else:
                found.append(passage)
        if ends:
            last = line.passages[-1]
            found.append(Passage("break", "", last.line + last.text.count("\n")))
    # A parser passes over some places, such as a picture's description, but no formula may be lost with them.
    for lost in formulas.by_mark.values():
        found += [lost, Passage("break", "", lost.line)]
    return sorted(found, key=lambda passage: passage.line) if formulas.by_mark else found


def _lines(block: Block, next_row: str, formulas: Formulas) -> list[_Line]:
    rows = _joined([row for row in block.rows if row.text.strip()])
    following = [row.text for row in rows[1:]] + [next_row]
    lines = [
        _line(row, formulas, continued=bool(_STARTS_WITH_SIGN.match(after)))
        for row, after in zip(rows, following, strict=False)
    ]
    lines = [line for line in lines if line.passages]
    if lines and block.kind == "heading":
        parts = [passage for line in lines for passage in line.passages]
        heading = Passage("heading", " ".join(part.text for part in parts), parts[0].line)
        inside = [replace(part, display=False) for part in parts if part.kind == "formula"]
        lines = [_Line([heading, *inside], False)]
    if lines:
        lines[0].start = block.kind
    return lines


def _joined(rows: list[Row]) -> list[Row]:
    """The rows, with each plain formula that is broken at a sign made whole."""
    groups: list[list[Row]] = []
    for row in rows:
        before = groups[-1][-1] if groups else None
        if before and row.line == before.line + 1 and _is_broken(before.text, row.text):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [Row(group[0].line, "\n".join(row.text.strip() for row in group)) for group in groups]


def _is_broken(before: str, line: str) -> bool:
    if _ENDS_WITH_SIGN.search(before.rstrip()) and not MARK.match(line.lstrip()):
        return all(any(piece.formula for piece in part) for part in (pieces(before, True)[-1:], pieces(line, True)[:1]))
    return not line.lstrip().startswith(">") and continues_a_formula(before, line)


def _line(row: Row, formulas: Formulas, continued: bool) -> _Line:
    found, line, plain = list[Passage](), row.line, False
    for piece in pieces(row.text, continued):
        displays = any(formulas.by_mark[mark].display for mark in MARK.findall(piece.text))
        if piece.formula and not (displays and formulas.newlines(piece.text)):
            text = MARK.sub(lambda mark: formulas.by_mark.pop(mark[0]).text, piece.text)
            found.append(Passage("formula", text.strip(), line))
            plain = True
        else:
            found += _words(piece.text, line, formulas)
        line += formulas.newlines(piece.text)
    at = int(plain and found[0].kind == "prose" and bool(re.fullmatch(r"\(?[a-h]\)", found[0].text)))  # after a label
    if plain and found[at].kind == "formula" and (not found[at + 1 :] or re.match(r"[(#]|[.,]$", found[at + 1].text)):
        found[at] = replace(found[at], display=True)
    return _Line(found, plain)


def _words(text: str, line: int, formulas: Formulas) -> Iterator[Passage]:
    for at, part in enumerate(re.split(f"({MARK.pattern})", text)):
        if at % 2:
            yield formulas.by_mark.pop(part)
        elif words := re.sub(rf"\*\*+|\\(?=[^\w\s])|{OMITTED}", "", part).split():
            yield Passage("prose", " ".join(words), line)
        line += formulas.newlines(part)


def _endings(lines: list[_Line]) -> list[bool]:
    """Whether a break follows each line. Two displays are in one sentence if it goes on after the second."""
    endings = [True] * len(lines)
    for at in reversed(range(len(lines) - 1)):
        line, following = lines[at : at + 2]
        displays = line.passages[-1].display and following.passages[0].display and not (line.plain or following.plain)
        if "heading" in (line.start, following.start) or following.start == "item":
            continue
        if displays and not _ends_sentence(line.passages[-1]):
            joined = line.passages[-1].text.endswith(",") or _STARTS_WITH_SIGN.match(following.passages[0].text)
            endings[at] = following.start != "row" and not joined and len(following.passages) == 1 and endings[at + 1]
        else:
            endings[at] = not _runs_on(line, following)
    return endings


def _ends_sentence(passage: Passage) -> bool:
    return bool(_ENDS_SENTENCE.search(passage.text[-40:]))


def _runs_on(line: _Line, following: _Line) -> bool:
    last, first = line.passages[-1], following.passages[0]
    wrapped = following.start == "row"
    if _ends_sentence(last):
        return wrapped and not (line.plain or following.plain or last.display or first.display)
    carried = first.kind == "prose" and bool(_CARRIES_ON.match(first.text))
    if line.plain:
        if last.kind == "prose" and _LEADS_ON.search(last.text[-40:]):
            return first.display or wrapped
        lowercase = first.kind == "prose" and first.text[0].islower() and not following.plain
        return (carried or lowercase) and (wrapped or last.display)
    if first.display:
        return not (following.plain and last.kind == "formula")
    if last.display:
        return carried or (first.kind == "prose" and first.text[0].islower() and not following.plain)
    return wrapped and not (last.kind == first.kind == "formula")
