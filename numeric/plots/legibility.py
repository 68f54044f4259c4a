"""Names and numbers that keep to the room they have, however long or large they are."""

import math
import re
from collections.abc import Sequence

from matplotlib.axis import Axis, XAxis
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import AutoLocator, MaxNLocator, ScalarFormatter

from numeric.printing.text import display_width

_LETTER_WIDTH = 0.62  # in ems, which few words of the usual fonts exceed
_SUFFIXES = {0: "", 3: "k", 6: "M"}


def wrapped(text: str, width: float, most_lines: int = 3) -> str:
    """Break a name after its spaces, underscores and colons. If that takes too many lines, its middle is left out."""
    if display_width(text) <= width:
        return text
    letters = max(int(width * len(text) / display_width(text)), 4)
    lines = re.findall(rf".{{1,{letters}}}(?:$|(?<=[\s_:]))|.{{1,{letters}}}", text)
    if len(lines) > most_lines:
        if len(text) > letters * most_lines:
            end = (letters * most_lines - 1) // 2
            text = f"{text[:end]}…{text[-end:]}"
        lines = re.findall(f".{{1,{letters}}}", text)
    return "\n".join(line.strip() for line in lines)


def letters_along(axis: Axis, size: str | float) -> float:
    """How many letters of a font size fit along an axis."""
    box = axis.axes.bbox
    inches = (box.width if isinstance(axis, XAxis) else box.height) / axis.axes.figure.dpi
    return inches * 72 / (_LETTER_WIDTH * FontProperties(size=size).get_size_in_points())


def make_ticks_legible(axis: Axis, most: int | str = "auto") -> None:
    """Replace Matplotlib's default ticks. Any that were chosen stay."""
    if type(axis.get_major_locator()) is AutoLocator and type(axis.get_major_formatter()) is ScalarFormatter:
        axis.set_major_locator(_SpacedTicks())
        axis.set_major_formatter(_WholeTicks())
        axis.get_major_locator().set_params(nbins=most)  # type: ignore[call-arg]


def tick_labels(values: Sequence[float]) -> list[str]:
    """Evenly spaced values, such as 1.5M and 2.0M, with the digits that tell them apart."""
    largest = max(map(abs, values), default=0) or 1
    step = (abs(values[1] - values[0]) if len(values) > 1 else 0) or largest
    power = 0 if 1e-3 <= largest < 1e5 else 3 * math.floor(math.log10(largest) / 3)
    figures, _, exponent = f"{step / 10.0**power:.1e}".partition("e")
    decimals = max(len(figures[2:].rstrip("0")) - int(exponent), 0)
    suffix = _SUFFIXES.get(power, f"e{power}")
    texts = ["0" if abs(value) < step / 1e3 else f"{value / 10.0**power:.{decimals}f}{suffix}" for value in values]
    return [text.replace("-", "−") for text in texts]


class _WholeTicks(ScalarFormatter):
    """Each label is the whole value. A multiplier in the corner would run into a title."""

    def format_ticks(self, values: list[float]) -> list[str]:
        self.set_locs(values)
        return tick_labels(values)

    def get_offset(self) -> str:
        return ""


class _SpacedTicks(AutoLocator):
    """Along a horizontal axis, only as many as their labels leave room for."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        ticks = super().tick_values(vmin, vmax)
        if not isinstance(self.axis, XAxis) or vmin == vmax:
            return ticks
        low, high = sorted((vmin, vmax))
        room = letters_along(self.axis, "small") / (high - low)  # in letters for each unit
        for bins in range(len(ticks) - 2, 0, -1):
            if (ticks[1] - ticks[0]) * room > (letters := max(map(len, tick_labels(ticks))) + 0.5):
                break
            ticks = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], min_n_ticks=min(bins, 2)).tick_values(low, high)
        overhang = max(letters - 6, 0) / 2 / room  # a long label at the right end would leave the figure
        return [tick for tick in ticks if tick <= high - overhang] if overhang else ticks
