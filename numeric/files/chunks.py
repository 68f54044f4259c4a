"""Some whole lines of a large text file, read by polars.

polars pads a short row, and forgives a long one or a stray quotation mark. So it is given only lines that every reader
would split alike, and its answer is kept only if they were all of one width.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from numeric.arrays import Mask
from numeric.files.grid import CellBlock

_NEWLINE, _RETURN, _QUOTE = b'\n\r"'
_SLICE = 1 << 19
_FAILURES = pl.exceptions.PolarsError, OSError
_TYPES = {int: pl.Int64, float: pl.Float64, str: pl.String}


@dataclass(frozen=True)
class Chunk:
    """Lines in UTF-8 that have `width` fields on average.

    Attributes:
        content: The lines that are not empty.
        rows: Their number.
        lines: The number that the file had here.
    """

    content: bytes
    separator: str
    width: int
    rows: int
    lines: int

    @classmethod
    def of(cls, content: bytes, separator: str, width: int, skipped: int) -> Self | None:
        """The lines after the first `skipped`, or None if they are irregular."""
        if not content.endswith(b"\n"):
            content += b"\n"
        if _has_lone_return(content):
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        *top, content = content.split(b"\n", skipped)
        if len(top) < skipped or (separators := _separators(content, separator)) is None:
            return None
        rows = lines = _count(content, _NEWLINE)
        if separators != rows * (width - 1):
            content = re.sub(rb"\n[\r\n]+", b"\n", content).lstrip(b"\r\n")
            rows = _count(content, _NEWLINE)
        return cls(content, separator, width, rows, skipped + lines) if separators == rows * (width - 1) else None

    def block(self, wanted: Mapping[int, type]) -> CellBlock | None:
        """The wanted columns in their types if all their cells allow it, and otherwise every column as text."""
        last, every = self.width - 1, range(self.width)
        if wanted:
            with suppress(*_FAILURES):
                # If every row has a last cell, then none is blank or short, and so none is long.
                table = self._read(wanted, sorted({*wanted, last}))
                if not _blank(table.columns[-1:]).any() or not _blank(self._read(wanted, every).columns).any():
                    return CellBlock(table, lambda: self.text)
        with suppress(*_FAILURES):
            return CellBlock.of(self.text)
        return None

    @cached_property
    def text(self) -> pa.Table:
        """Every cell of the rows that are not blank."""
        table = self._read({}, range(self.width))
        blank = _blank(table.columns)
        return table.filter(~blank) if blank.any() else table

    def _read(self, types: Mapping[int, type], positions: Iterable[int]) -> pa.Table:
        """Asked for all columns, polars refuses a long row."""
        frame = pl.scan_csv(
            self.content,
            has_header=False,
            separator=self.separator,
            quote_char='"' if b'"' in self.content else None,
            schema={str(position): _TYPES[types.get(position, str)] for position in range(self.width)},
            null_values={str(position): "NA" for position, kind in types.items() if kind is not str} or None,
            raise_if_empty=False,
        )
        table = frame.select(map(str, positions)).collect().to_arrow(compat_level=pl.CompatLevel.oldest())
        if table.num_rows != self.rows:
            raise pl.exceptions.ShapeError("The rows are not the lines.")
        return pa.table(list(map(_as_cells, table.columns)), table.column_names)


def _as_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.string()).fill_null("") if column.type == pa.large_string() else column


def _count(content: bytes, byte: int) -> int:
    """In slices that stay in cache, which is several times as fast as `bytes.count`."""
    text = np.frombuffer(content, np.uint8)
    return sum(int(np.count_nonzero(text[at : at + _SLICE] == byte)) for at in range(0, len(text), _SLICE))


def _has_lone_return(content: bytes) -> bool:
    text = np.frombuffer(content, np.uint8)
    return b"\r" in content and bool(((text[:-1] == _RETURN) & (text[1:] != _NEWLINE)).any())


def _separators(content: bytes, separator: str) -> int | None:
    """How many stand between fields. None unless quotation marks enclose whole fields, each on one line."""
    if b'"' not in content:
        return _count(content, ord(separator))
    text = np.frombuffer(content, np.uint8)
    quotes = np.flatnonzero(text == _QUOTE)
    opening, closing = quotes[::2], quotes[1::2]
    borders = np.zeros(256, bool)
    borders[[ord(separator), _QUOTE, _RETURN, _NEWLINE]] = True
    if len(quotes) % 2 or not (borders[text[opening - 1]].all() and borders[text[closing + 1]].all()):
        return None
    lengths = closing - opening
    quoted = text[np.repeat(closing - lengths.cumsum(), lengths) + np.arange(lengths.sum())]
    if (quoted == _NEWLINE).any():  # which may come of two stray marks
        return None
    return _count(content, ord(separator)) - int(np.count_nonzero(quoted == ord(separator)))


def _blank(columns: list[pa.ChunkedArray]) -> Mask:
    """Whether each row has nothing in these columns."""
    blank = np.ones(len(columns[0]), bool)
    for cells in columns:
        empty = pc.equal(pc.utf8_trim_whitespace(cells), "") if pa.types.is_string(cells.type) else cells.is_null()
        blank &= empty.to_numpy()
        if not blank.any():
            break
    return blank
