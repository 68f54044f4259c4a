"""A worked calculation as text, Markdown, LaTeX or HTML."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import accumulate, pairwise
from typing import Literal, TypeAlias

from derivations.mathml import mathml
from derivations.render.documents import LATEX_NEEDS, latex_words, markdown_words
from derivations.worked.blocks import Block, Heading, Line, Table
from numeric.printing import html
from numeric.printing.text import display_width, table_lines

Format: TypeAlias = Literal["text", "markdown", "latex", "html"]
WIDTH = 80
PAPER_WIDTH = 72  # characters of a table, or of a formula, that fit across A4
PAGE_START = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><style>'
    ":root{color-scheme:light dark}body{font:1.05rem system-ui,sans-serif;max-width:50rem;margin:2rem auto;"
    "padding:0 1rem}@page{margin:15mm}@media print{:root{color-scheme:light}"
    "body{font-size:10pt;max-width:none;margin:0;padding:0}"
    "table,.working{break-inside:avoid}.title{break-after:avoid}}</style>"
)
WORKED_STYLE = (
    "div.leastwise p.title{margin-top:1.4em}.leastwise .working{display:flex;flex-wrap:wrap;align-items:baseline;"
    "column-gap:.3em}.leastwise .working>div{max-width:100%}.leastwise .working mover>mo{padding-bottom:.08em}"
)


@dataclass(frozen=True, repr=False)
class Explanation(html.Printable):
    """What `explain` returns. It prints as text, and as HTML in a notebook."""

    title: str
    blocks: tuple[Block, ...]

    def render(self, format: Format = "text") -> str:
        """As `"text"`, `"markdown"`, a `"latex"` section, or one `"html"` page that needs no other file."""
        if format == "html":
            return f"{PAGE_START}<title>{escape(self.title)}</title>{self._repr_html_()}</html>\n"
        writers = {"text": self._text, "markdown": self._markdown, "latex": self._latex}
        if format not in writers:
            raise ValueError(f"There is no format {format!r}. Choose text, markdown, latex or html.")
        return "\n\n".join(writers[format]()) + "\n"

    def __str__(self) -> str:
        return self.render().rstrip()

    def html_parts(self) -> Iterator[str]:
        yield f"<style>{WORKED_STYLE}</style>{html.paragraph(self.title, 'title')}"
        for block in self.blocks:
            match block:
                case Heading(text):
                    yield html.paragraph(text, "title")
                case Table():
                    yield from (html.table(part.rows, part.columns) for part in block.parts(PAPER_WIDTH))
                case Line():
                    first, *rest = block.sides(latex=True)
                    pieces = [first, *("{}" + piece for side in rest for piece in _summands(f"= {side}"))]
                    yield f'<div class="working">{"".join(map(mathml, pieces))}</div>'
                case str():
                    yield html.paragraph(block)

    def _text(self) -> Iterator[str]:
        yield self.title
        for block in self.blocks:
            match block:
                case Heading(text):
                    yield f"{text}\n{'-' * display_width(text)}"
                case Table(rows, columns):
                    yield "\n".join(table_lines(rows, columns))
                case Line():
                    first, *rest = sides = block.sides(latex=False)
                    joint = " = " if len(" = ".join(sides)) < WIDTH else f"\n{' ' * (display_width(first) + 2)} = "
                    yield f"  {first} = {joint.join(rest)}"
                case str():
                    yield textwrap.fill(block, WIDTH)

    def _markdown(self) -> Iterator[str]:
        yield f"# {markdown_words(self.title)}"
        for block in self.blocks:
            match block:
                case Heading(text):
                    yield f"## {markdown_words(text)}"
                case Table():
                    head, *body = (f"| {' | '.join(map(markdown_words, row))} |" for row in _grid(block))
                    yield "\n".join([head, "|---|" + "--:|" * len(block.columns), *body])
                case Line():
                    yield f"$${' = '.join(block.sides(latex=True))}$$"
                case str():
                    yield markdown_words(block)

    def _latex(self) -> Iterator[str]:
        yield f"{LATEX_NEEDS}\n\\section*{{{latex_words(self.title)}}}"
        for block in self.blocks:
            match block:
                case Heading(text):
                    yield rf"\subsection*{{{latex_words(text)}}}"
                case Table():
                    yield from map(_tabular, block.parts(PAPER_WIDTH))
                case Line():
                    first, *rest = block.sides(latex=True)
                    sides = (
                        " \\\\\n&\\quad ".join(_summands(side)) if len(side) > PAPER_WIDTH else side for side in rest
                    )
                    yield "\n".join([r"\begin{align*}", f"{first} &= " + " \\\\\n&= ".join(sides), r"\end{align*}"])
                case str():
                    yield latex_words(block)


def _summands(latex: str) -> list[str]:
    """A formula, cut before each plus sign that is outside all brackets: there a line may break."""
    depths = accumulate((char in "({") - (char in ")}") for char in latex)
    cuts = [at for at, (char, depth) in enumerate(zip(latex, depths, strict=True)) if char == "+" and not depth]
    return [latex[start:end].strip() for start, end in pairwise([0, *cuts, len(latex)])]


def _tabular(table: Table) -> str:
    head, *body = ("{}" + " & ".join(map(latex_words, row)) + r" \\" for row in _grid(table))
    return "\n".join([rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}", head, r"\hline", *body, r"\end{tabular}"])


def _grid(table: Table) -> Iterator[tuple[str, ...]]:
    return zip(("", *table.rows), *((heading, *cells) for heading, cells in table.columns), strict=True)
