"""Turns what an example printed, returned or drew into blocks of the page."""

import base64
import html
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

PIXELS_PER_INCH = 96
# A line of prose has three words in a row, and no gap between columns. A full one that ends no sentence runs on.
_PROSE = r"^ {0,6}(?! )(?!.*\S  )(?=.*\b[A-Za-z가-힣][a-z가-힣]*[,:]?(?: [a-z가-힣]+[,:]?){2}\b)"
PARAGRAPH = rf"{_PROSE}(?:(?=.{{60}}).*[^.:\n]\n(?!.*\S  ) {{0,6}}(?=\S))*.*\n"


class Html(str):
    """A finished block. Any other string is Markdown."""


def text(printed: str) -> list[str]:
    """Terminal output. Its sentences may wrap, and the style sheet uses its tables' width to fit them to the page."""
    lines = [line.rstrip() for line in printed.strip("\n").splitlines()]
    if not lines:
        return []
    pieces = re.findall(rf"(?m)({PARAGRAPH})|(.*\n)", "\n".join([*lines, ""]))
    body = "".join(_paragraph(prose) if prose else html.escape(row, quote=False) for prose, row in pieces)
    style = f"--columns: {max(len(row) for _, row in pieces) or 1}"
    return [
        Html(f'<div class="output" data-search-exclude><pre tabindex="0" style="{style}">{body.rstrip()}</pre></div>')
    ]


def _paragraph(lines: str) -> str:
    indent = len(lines) - len(lines.lstrip())
    words = html.escape(" ".join(lines.split()), quote=False)
    return f'<span class="prose" style="margin-left: {indent}ch">{words}\n</span>'


def problem(cause: Exception | str) -> str:
    """A warning or an error, as Python names it. Lines after the first keep their columns, as they may point at one."""
    first, _, rest = html.escape(str(cause)).partition("\n")
    details = f"<pre>{rest}</pre>" if rest else ""
    return Html(f'<div class="output problem"><b>{type(cause).__name__}:</b> {first}{details}</div>')


@contextmanager
def house_style() -> Iterator[None]:
    """Draws off screen in the site's style, and leaves no figure open."""
    plt.switch_backend("agg")
    try:
        with plt.style.context(Path(__file__).with_name("figures.mplstyle")):
            yield
    finally:
        plt.close("all")


def show(result: object, alt: str) -> list[str]:
    """A cell's value in its richest form, then every figure that the cell drew."""
    figures = [plt.figure(number) for number in plt.get_fignums()]
    artists = list(_artists(result))
    drawn = dict.fromkeys([*figures, *(artist.get_figure(root=True) for artist in artists)])
    return [*([] if artists else _value(result)), *(_figure(figure, alt) for figure in drawn if figure)]


def _artists(result: object) -> Iterator[Artist]:
    """The parts of figures that a plotting call returned, alone or in lists, tuples and arrays."""
    if isinstance(result, Artist):
        yield result
    elif isinstance(result, list | tuple) or (isinstance(result, np.ndarray) and result.dtype == object):
        for each in result:
            yield from _artists(each)


def _value(result: object) -> list[str]:
    if result is None:
        return []

    def form(name: str) -> str | None:
        return getattr(result, f"_repr_{name}_", lambda: None)()

    if rich := form("html"):
        return [Html(f'<div class="output rich" tabindex="0" data-search-exclude>{rich}</div>')]
    if marked := form("markdown") or form("latex"):
        return [marked]
    with np.printoptions(legacy="1.25"):  # 2.5, and not np.float64(2.5)
        shown = repr(result)
    if " at 0x" in shown:
        raise ValueError(f"The value {shown} tells a reader nothing. End the example with a semicolon to hide it.")
    return text(shown)


def _figure(figure: Figure, alt: str) -> str:
    if not alt:
        raise ValueError('Say what the figure shows, for those who cannot see it: ```python run alt="..."')
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    width, height = (round(inches * PIXELS_PER_INCH) for inches in figure.get_size_inches())
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    image = f'<img src="{source}" alt="{html.escape(alt)}" width="{width}" height="{height}">'
    return Html(f'<figure class="plot">{image}</figure>')
