"""Tables from files as people save them: CSV, TSV, Excel and Parquet.

A text file or a sheet is first a grid of text cells (`delimited`, `workbook`). Its head shows where the table is
(`layout`) and what each column holds (`kinds`); `conversion` then reads any amount of it by those findings.
"""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from numeric.files.opened import TableFile
from numeric.files.options import ReadOptions, Settings
from numeric.files.source import Readable, Source

__all__ = ["ReadOptions", "TableFile", "open_table", "read_table"]


def read_table(
    source: Readable, *, columns: Sequence[str] | None = None, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file.

    The separator, header, encoding, number style and dates are worked out from the file. What could be read in two
    ways is an error that names the line, the value and the option that settles it.

    Args:
        source: A path, an open file, or `"-"` for standard input. It may be compressed by gzip, bzip2, zstd or LZ4.
        columns: The columns to read, if not all. A bad cell in any other column does no harm.
        **options: Any of the following, for what the file leaves open.

    Other Parameters:
        encoding (str): Such as `"euc_jp"`. UTF-8, UTF-16 and Windows' code pages are recognised without it.
        sep (str): The character between fields.
        decimal (str): The decimal mark, `"."` or `","`. The other may separate thousands.
        date_order (str): `"dmy"`, `"mdy"` or `"ymd"`, for dates such as 01/02/2024.
        header (int): The line that holds the column names, counting from 1. With 0 they are V1, V2, ...
        sheet (str): The sheet of a workbook. By default, the first that holds a table.
        missing (Sequence[str]): More spellings of a missing value, such as `["-999"]`. A number matches
            however it is written.
        text (Sequence[str]): Columns to keep as text, whatever they look like.

    Returns:
        Numbers, booleans, dates and text, with R's row names as the index, unless they only count the rows.
    """
    return open_table(source, **options).read(columns)


def open_table(source: Readable, **options: Unpack[ReadOptions]) -> TableFile:
    """Work out a file's layout from its head, ready to read chosen columns whole or in batches.

    The arguments are those of `read_table`. The result serves as a model's data, as a path does.
    """
    return open_file(Source.of(source), Settings.of(options))


def open_file(file: Source, settings: Settings) -> TableFile:
    """A file in whichever format its first bytes show. Each format's reader is slow to load, and loads on first use."""
    signature = file.head(4)
    if signature == b"PAR1":
        from numeric.files.parquet import ParquetFile

        return ParquetFile(file, settings)

    from numeric.files.conversion import CellFile

    if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from numeric.files.workbook import Sheet

        return CellFile(Sheet(file, settings), settings)

    from numeric.files.delimited import Delimited

    return CellFile(Delimited(file, settings), settings)
