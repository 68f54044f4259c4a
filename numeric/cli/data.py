"""The rows that a command works on: where they are, how to read them, and which to keep."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from numeric import datasets
from numeric.cli.options import BadUsage
from numeric.cli.output import tell
from numeric.errors import RegressionError

if TYPE_CHECKING:
    import pandas as pd

    from numeric.files import ReadOptions, TableFile
    from numeric.tables.file_parts import FileParts


@dataclass
class Data:
    """The DATA argument and its options."""

    source: Annotated[
        str,
        Argument(metavar="DATA", help="A CSV, Excel or Parquet file, - for standard input, or a bundled data set."),
    ]
    where: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION", help="""Keep the rows where this holds, as in 'part == "A" & x > 0'. May repeat."""
        ),
    ] = None
    missing: Annotated[
        list[str] | None, Option(metavar="VALUE", help="Another spelling of a missing value, such as -999. May repeat.")
    ] = None
    text: Annotated[list[str] | None, Option(metavar="COLUMN", help="Read this column as labels. May repeat.")] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    header: Annotated[int | None, Option(metavar="LINE", help="The line of the column names, or 0 for none.")] = None
    sep: Annotated[str | None, Option(metavar="CHARACTER", help="The character between fields, or 'tab'.")] = None
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")] = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/2024.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="A text file's encoding, such as cp949.")] = None

    notes: list[str] = field(default_factory=list, init=False)
    typed: list[object] = field(default_factory=list, init=False)  # the command's other arguments
    _as_text: list[str] = field(default_factory=list, init=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of all the columns."""
        return tuple(self.bundled.columns) if self.bundled else self._files.names

    @cached_property
    def bundled(self) -> datasets.Dataset | None:
        """The data set that is meant, unless a file has its name."""
        path = Path(self.source)
        if "~" in self.source[1:] and not (path.exists() or path.suffix[1:].isalpha()):
            raise BadUsage(f'The data come before the formula, as in: regress fit data.csv "{self.source}"')
        if not self.source.isidentifier() or path.is_file():
            return None
        try:
            dataset = datasets.about(self.source)
        except datasets.UnknownDataset as error:
            if path.exists():
                return None
            raise BadUsage(str(error).replace("no data set", "no file or data set")) from None
        if self._options:
            raise BadUsage(f"{self.source} is a bundled data set, so options for reading a file do not apply to it.")
        if dataset.simulated:
            self.note(f"The {dataset.name} data are simulated.")
        return dataset

    def note(self, sentence: str) -> None:
        """Tell the user something about the rows, now and in the result."""
        self.notes.append(sentence)
        tell("Note", sentence)

    def noted(self, fit: Any) -> Any:
        """A fit that carries those notes, for a file of its own."""
        return replace(fit, notes=(*self.notes, *fit.notes))

    def columns_in(self, text: str) -> list[str]:
        """The columns that a name or an expression reads."""
        from numeric.analysis.description import column_or_expression
        from numeric.formula.scope import columns_read

        return columns_read([column_or_expression(text, self.names)], self.names)

    def require(self, columns: Iterable[str]) -> None:
        """Refuse a name that is not a column's."""
        from numeric.formula.scope import require_columns

        require_columns(columns, self.names)

    @property
    def paths(self) -> list[str | Path]:
        """The files that are read, with - for standard input."""
        from numeric.tables.file_parts import expand

        return [] if self.bundled else expand(self.source)

    def read_as_text(self, columns: Iterable[str]) -> None:
        """Keep these columns as text, if the files have them."""
        self._as_text += columns
        vars(self).pop("_files", None)

    def frame(self, columns: Iterable[str] | None = None, *, lenient: Collection[str] = ()) -> "pd.DataFrame":
        """The chosen rows, numbered from 1 as in R.

        Args:
            columns: The columns that are needed, if not all.
            lenient: Columns to read as text if a cell in them is bad.
        """
        from numeric.tables.filtering import where

        try:
            tested = {name for condition in self.where or [] for name in self.columns_in(condition)}
        except RegressionError as error:  # often because the shell took the quotes
            raise BadUsage(f"""{error}\nIn --where, text needs quotes of its own: --where "part == 'A-1'".""") from None
        wanted = tested.union(self.names if columns is None else columns)
        self.require(sorted(wanted))
        names = [name for name in self.names if name in wanted]
        frame = _from_one(self.bundled.read()[names] if self.bundled else self._read(names, set(lenient) - tested))
        everything = len(frame)
        for condition in self.where or []:
            if (frame := where(frame, condition)).index.empty:
                raise BadUsage(f"No row satisfies {condition}. `regress describe` lists each column's values.")
        if self.where:
            self.note(f"Using the {len(frame):,} of {everything:,} rows where {' and '.join(self.where)}.")
        return frame

    def frame_or_files(self, columns: Collection[str]) -> "pd.DataFrame | list[TableFile]":
        """As `frame`, or the opened files if all their rows are wanted and a model should stream them."""
        if self.bundled or self.where:
            return self.frame(columns)
        self.require(columns)
        names = [name for name in self.names if name in columns]
        table = self._files.if_small(names)
        return self._files.files if table is None else _from_one(table.frame(names))

    def _read(self, names: list[str], lenient: set[str]) -> "pd.DataFrame":
        from numeric.files.errors import CellProblem

        while True:
            try:
                return self._files.whole(names).frame(names)
            except CellProblem as problem:
                if problem.column.casefold() not in map(str.casefold, lenient) or problem.column in self._as_text:
                    raise
                self.note(f"{problem.column} was read as text. {problem}")
                self.read_as_text([problem.column])

    @property
    def _options(self) -> "ReadOptions":
        names = "missing", "text", "sheet", "header", "sep", "decimal", "date_order", "encoding"
        options: Any = {name: value for name in names if (value := getattr(self, name)) is not None}
        return options  # type: ignore[no-any-return]

    @cached_property
    def _opened(self) -> list["TableFile"]:
        from numeric.files import open_table

        return [open_table(path, **self._options) for path in self.paths]

    @cached_property
    def _files(self) -> "FileParts":
        from numeric.tables.file_parts import FileParts
        from numeric.tables.spelling import words_in

        return FileParts.of(self._opened, words_in(self.typed), self._as_text)


def _from_one(frame: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    return frame.set_axis(frame.index + 1) if isinstance(frame.index, pd.RangeIndex) else frame
