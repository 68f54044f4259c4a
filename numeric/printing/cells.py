"""A data frame as the row names and columns of text that the report's tables take."""

from typing import Any

import pandas as pd

from numeric.printing.numbers import format_brief, format_numbers


def frame_cells(frame: pd.DataFrame, *, aligned: bool = False) -> tuple[list[str], list[tuple[str, list[str]]]]:
    """Row names, then each column's heading and cells.

    Args:
        frame: Any table.
        aligned: Whether a column's numbers are on one scale, and so should share their decimals.
    """
    return _labels(frame.index.to_series()), [(str(name), _cells(values, aligned)) for name, values in frame.items()]


def _cells(values: "pd.Series[Any]", aligned: bool) -> list[str]:
    if not pd.api.types.is_float_dtype(values):
        return _labels(values)
    numbers = values.astype(float).tolist()
    return format_numbers(numbers, 6) if aligned else [format_brief(number, 5) for number in numbers]


def _labels(values: "pd.Series[Any]") -> list[str]:
    """Text on one line, in which a control character cannot steer the terminal."""
    texts = values.astype(str).fillna("NA").tolist()
    return [text if text.isprintable() else repr(text)[1:-1] for text in texts]
