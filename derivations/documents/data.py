"""Data that are listed in a line of text, written as an equation for each column."""

import re

_NUMBER = r"\s*([-−]?\d+(?:\.\d+)?)\s*"
_PAIR = rf"\({_NUMBER},{_NUMBER}\)"
_PAIRS = re.compile(rf"\(\s*[xX]\s*,\s*[yY]\s*\)\s*[:=]\s*{_PAIR}(?:\s*,?\s*{_PAIR}){{2,}}")
_LIST = r"(?:[-−]?[\d.]*\d, ){2,}[-−]?\d++(?:\.\d++)?+(?!,? (?:and|[-−…\d.])|,\s*$)"
_VALUES = re.compile(rf"\b([xy])(?:.values are|\s*값은) ({_LIST})")
_COLUMN = re.compile(rf"^\s*([xyXY])\s*:(?=(?:{_NUMBER},){{2,}}{_NUMBER}$)")


def as_columns(line: str) -> str:
    """With "x: 1, 2, 4" and "(x, y): (1, 3), (2, 5), (4, 8)" as x = 1, 2, 4 and so on."""
    return _PAIRS.sub(_unzipped, _VALUES.sub(r"\1 = (\2)", _COLUMN.sub(r"\1 =", line)))


def _unzipped(pairs: re.Match[str]) -> str:
    x, y = zip(*re.findall(_PAIR, pairs[0]), strict=True)
    return f"x = ({', '.join(x)}), y = ({', '.join(y)})"
