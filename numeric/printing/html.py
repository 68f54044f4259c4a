"""HTML for notebooks and pages. Every helper escapes its text, and colours follow the page's own."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from html import escape

_LONG_WORD = 20
_RULE = "solid color-mix(in srgb, currentColor 40%, transparent)"
STYLE = (
    ".leastwise{overflow-x:auto;line-height:1.45}"
    "div.leastwise table{border-collapse:collapse;margin:.7em 0;font-size:inherit;table-layout:auto;width:auto;"
    f"font-variant-numeric:tabular-nums;color:inherit;border:0;border-bottom:1px {_RULE}}}"
    "div.leastwise table tr{background:none}"
    "div.leastwise table :is(th,td){padding:.2em .7em;text-align:right;white-space:nowrap;border:0}"
    f"div.leastwise table thead th{{font-weight:600;border-bottom:1px {_RULE}}}"
    "div.leastwise table tbody th{font-weight:400;text-align:left;white-space:normal}"
    "div.leastwise table .mark{text-align:left;padding-left:0}"
    "div.leastwise p{margin:.4em 0;max-width:46em;white-space:pre-line;text-align:left}"
    "div.leastwise .title{font-weight:600}"
    "div.leastwise .code{font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.92em}"
    "div.leastwise .small{font-size:.85em;opacity:.75}"
    f"div.leastwise .note{{border-left:3px {_RULE};padding-left:.7em}}"
)


class Printable(ABC):
    """A result that shows its text at the prompt and its HTML in a notebook. Dataclasses need `repr=False`."""

    @abstractmethod
    def __str__(self) -> str:
        """The result as plain text."""

    @abstractmethod
    def html_parts(self) -> Iterable[str]:
        """The result as paragraphs and tables, without the styled frame around them."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<style>{STYLE}</style>{frame(self.html_parts())}"


def frame(parts: Iterable[str]) -> str:
    """Put HTML in the element that `STYLE` applies to, where MathJax leaves dollar signs alone."""
    return f'<div class="leastwise tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def paragraph(text: str, kind: str = "text") -> str:
    """A paragraph of one of the kinds `text`, `title`, `code`, `small` and `note`."""
    return f'<p class="{kind}">{escape(text)}</p>'


def breakable(text: str) -> str:
    """Text in which a long name can wrap at its joints, or failing those anywhere, so that it hides no column."""

    def jointed(word: str) -> str:
        pieces = (
            re.findall(rf"[^_:]{{0,{_LONG_WORD}}}[_:]|.{{1,{_LONG_WORD}}}", word) if len(word) > _LONG_WORD else [word]
        )
        return "<wbr/>".join(map(escape, pieces))

    return " ".join(map(jointed, text.split(" ")))


def notes(sentences: Iterable[str]) -> str:
    """Remarks set off from the numbers above them."""
    return "".join(paragraph(sentence, "note") for sentence in sentences)


def table(rows: Sequence[str], columns: Sequence[tuple[str, Sequence[str]]], corner: str = "") -> str:
    """Row names, then each column's heading and cells. A column with no heading holds marks, aligned left."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name, _ in columns)
    tags = ["<td>" if name else '<td class="mark">' for name, _ in columns]
    body = "".join(
        f'<tr><th scope="row">{breakable(name)}</th>'
        + "".join(f"{tag}{escape(cell.strip())}</td>" for tag, cell in zip(tags, cells, strict=True))
        + "</tr>"
        for name, *cells in zip(rows, *(cells for _, cells in columns), strict=True)
    )
    return (
        f'<table class="numbers"><thead><tr><th>{escape(corner)}</th>{head}</tr></thead><tbody>{body}</tbody></table>'
    )
