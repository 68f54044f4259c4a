"""Numbers written as R writes them: a whole vector at a time, with shared decimals."""

import math
import sys
from collections.abc import Iterable, Sequence

_EPSILON = sys.float_info.epsilon
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))

STAR_LEGEND = "0 " + " ".join(f"'{mark}' {level}" for level, mark in _STARS) + " ' ' 1"


def format_numbers(values: Sequence[float], digits: int = 7) -> list[str]:
    """Write values in one notation and width, as R's `format` does.

    They share the fewest decimals that show each to `digits` significant digits, in fixed notation unless
    scientific is narrower. NaN is written `NA`.
    """
    whole = decimals = mantissa = longest_power = 0
    signed = False
    for value in filter(math.isfinite, values):
        figures, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
        after_point = len(figures[2:].rstrip("0"))
        signed |= value < 0
        whole = max(whole, (value < 0) + f"{abs(value):#.{max(0, digits - int(power))}f}".index("."))
        decimals = max(decimals, after_point - int(power))
        mantissa = max(mantissa, after_point)
        longest_power = max(longest_power, len(power))
    layout, width = f"z.{decimals}f", whole + bool(decimals) + decimals
    scientific_width = signed + len(f"{0:.{mantissa}f}e") + longest_power
    if scientific_width < width:
        layout, width = f"z.{mantissa}e", scientific_width
    texts = [format(value, layout) if math.isfinite(value) else _not_finite(value) for value in values]
    width = max([width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int = 7) -> str:
    """Write one value to at most `digits` significant digits."""
    return format_numbers([value], digits)[0].lstrip()


def format_brief(value: float, digits: int) -> str:
    """The same, but a round million is not written as 1e+06."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e12 else format_number(value, digits)


def _not_finite(value: float) -> str:
    return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def format_p_values(values: Sequence[float], digits: int = 4) -> list[str]:
    """Write p-values as R's `format.pval` does.

    Those from 0.0001 up share one layout and smaller ones another. Below machine epsilon only that bound is shown.
    """
    texts = ["NA"] * len(values)
    widest = 0
    for low, high in ((1e-4, math.inf), (_EPSILON, 1e-4)):
        group = [row for row, value in enumerate(values) if low <= value < high]
        for row, text in zip(group, format_numbers([values[row] for row in group], digits), strict=True):
            texts[row] = text
            widest = max(widest, len(text))
    # The bound is spelt more briefly beside narrow neighbours.
    brief = "< 2e-16" if widest > 6 else "<2e-16"
    bound = brief if digits <= 3 or 0 < widest < 8 else "< 2.2e-16"
    return [bound if value < _EPSILON else text for value, text in zip(values, texts, strict=True)]


def format_p_value(value: float) -> str:
    """A p-value for a sentence: `p = 0.031` or `p < 0.001`."""
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"


def format_ratio(ratio: float) -> str:
    """Three digits, or for a ratio near 1 enough to show two of its distance from 1."""
    if not math.isfinite(ratio):
        return "Inf" if ratio > 0 else "undecided"
    digits = 1 + (ratio > 1) - math.floor(math.log10(abs(ratio - 1) or 1))
    return format_number(ratio, min(max(3, digits), 12))


def stars(p_values: Sequence[float]) -> list[str]:
    """Each p-value's significance mark; an empty list when none is below 0.1."""
    if not any(p < 0.1 for p in p_values):
        return []
    return [next((mark for level, mark in _STARS if p <= level), "") for p in p_values]


def round_decimals(values: Iterable[float], decimals: int) -> list[float]:
    """Round as R does: a value that floating point sees as halfway goes to the even neighbour.

    Python's `round` looks at the exact binary value instead, and so differs on some decimal ties.
    """
    if decimals > sys.float_info.max_10_exp:
        return list(values)
    scale = float(10**decimals)
    rounded = []
    for value in values:
        scaled = abs(value) * scale
        if scaled < 1e15:  # otherwise there is nothing left to round, or the value is not finite
            whole = math.floor(scaled)
            below, above = abs(value) - whole / scale, (whole + 1) / scale - abs(value)
            value = math.copysign((whole + (above < below or (above == below and whole % 2))) / scale, value)
        rounded.append(value)
    return rounded


def round_to_largest(values: Sequence[float], digits: int) -> list[float]:
    """Keep the decimals that give the largest finite value about `digits` digits, as R's `zapsmall` does."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    return round_decimals(values, max(0, math.floor(digits - math.log10(largest or 1) + 0.5)))
