"""The pieces of a page that needs no other file. Whatever a student or a teacher wrote stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import ParseError

from markdown_it import MarkdownIt
from math_core import LatexError
from mdit_py_plugins.dollarmath import dollarmath_plugin

from derivations.homework.printing import COLOURS
from derivations.mathml import inline
from derivations.messages import Message

_TONES = {
    "refuted": ".refuted,.wrong,.unstable",
    "undecided": ".undecided,.review",
    "proved": ".proved,.right,.passed",
    "assumed": ".assumed,.incomplete,.unwritten",
}
_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:1rem/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem;overflow-wrap:break-word;"
    "word-break:keep-all}h1{margin-bottom:.2em}h2{margin-top:1.8em;font-size:1.25rem}h3{font-size:1rem;margin-bottom:0}"
    "math{font-size:1.15em}.wide{overflow-x:auto;padding:.4em 0}"
    "table{border-collapse:collapse}th,td{padding:.35em .7em;text-align:left;border-bottom:1px solid #8884}"
    ".line{border-left:4px solid var(--tone);padding:.1em .8em;margin:.8em 0;break-inside:avoid}.line p{margin:.2em 0}"
    ".line code,small{opacity:.75;font-size:.85rem}code{white-space:pre-wrap;overflow-wrap:anywhere}"
    ".badge{border:2px solid var(--tone);border-radius:1em;padding:0 .6em;white-space:nowrap}"
    "td:first-child{overflow-wrap:anywhere;min-width:7em}"
    "@page{margin:15mm}@media print{:root{color-scheme:light}body{font-size:10pt;max-width:none;margin:0;padding:0}"
    "h1,h2,h3{break-after:avoid}tr{break-inside:avoid}}"
    + "".join(f"{classes}{{--tone:{COLOURS[status]}}}" for status, classes in _TONES.items())
)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def formula(latex: str, source: str = "") -> str:
    """A formula typeset, or else as it was written."""
    try:
        typeset = inline(latex)
    except (LatexError, ParseError):
        typeset = ""
    return typeset or f"<code>{escape(source or latex)}</code>"


def prose(text: str) -> str:
    """A teacher's Markdown, with LaTeX between dollar signs."""
    markdown = MarkdownIt("js-default").disable("image")
    page = markdown.use(dollarmath_plugin, double_inline=True, renderer=lambda latex, _: formula(latex)).render(text)
    # Punctuation joins the formula's last piece, or a browser could start a line with it.
    return re.sub(r"(?<=</math>)((?:</span>)+)([.,;:?!)]+)", r"\2\1", page)


def wide(content: str) -> str:
    return f'<div class="wide">{content}</div>'


def table(rows: Iterable[Sequence[str]], head: Sequence[str] = ()) -> str:
    """Its cells are HTML already."""
    top = f"<thead><tr>{''.join(f'<th>{cell}</th>' for cell in head)}</tr></thead>" if head else ""
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return wide(f"<table>{top}{body}</table>")


def paragraphs(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(each)}</p>" for each in sentences)


def line(tone: str, heading: str, content: str) -> str:
    return f'<div class="line {tone}"><strong>{heading}</strong>{content}</div>'


@dataclass(frozen=True)
class Writer:
    """Writes HTML in one language."""

    language: str

    def say(self, message: Message | str, **values: object) -> str:
        return escape((Message(message, **values) if isinstance(message, str) else message).text(self.language))

    def heading(self, code: str, **values: object) -> str:
        return f"<h2>{self.say(code, **values)}</h2>"

    def badge(self, status: str) -> str:
        return f'<span class="badge {status}">{self.say(status)}</span>'

    def page(self, title: str, body: Iterable[str]) -> str:
        return (
            f'<!doctype html><html lang="{self.language}"><meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title><style>{_STYLE}</style>'
            f"<h1>{escape(title)}</h1>\n" + "\n".join(body) + "</html>\n"
        )
