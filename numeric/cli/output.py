"""Where results go, and in what form."""

import json
import math
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from numeric import progress
from numeric.cli.interrupts import interruptible
from numeric.cli.options import BadUsage
from numeric.saving import write_whole

if TYPE_CHECKING:
    import pandas as pd

Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]

ANY_TEXT = ("", ".txt", ".log", ".out", ".dat")  # names that promise no format
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # from a file's labels, these could steer the terminal


def explained(error: Exception) -> str:
    """An error's message. One from the operating system starts with the file's name, and has no number."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def tell(kind: str, sentence: str) -> None:
    """Write a note, a warning or an error to standard error."""
    progress.erase()
    print(_CONTROL.sub("?", f"{kind}: {sentence}"), file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Destination:
    """A file to write, whose name must end in one of `suffixes`. Any objection is raised before the work starts."""

    path: Path
    force: bool
    suffixes: tuple[str, ...]
    inputs: Sequence[str | Path] = ()

    def __post_init__(self) -> None:
        if self.path.is_dir() or not self.path.absolute().parent.is_dir():
            raise BadUsage(f"Cannot write {self.path}: give a file's name, in a folder that exists.")
        if (suffix := self.path.suffix.lower()) not in self.suffixes:
            *others, last = filter(None, self.suffixes)
            endings = f"{', '.join(others)} or {last}" if others else last
            raise BadUsage(f"This is written to a {endings} file, not {suffix or self.path}.")
        if self.path.is_file() and any(map(self._is, self.inputs)):
            raise BadUsage(f"{self.path} is being read, and would be lost. Choose another name with -o.")
        self._refuse_to_replace()

    def write(self, content: bytes) -> None:
        """Write the whole file, or nothing."""
        self._refuse_to_replace()
        with interruptible():
            write_whole(self.path, content)
        tell("Wrote", str(self.path))

    def _refuse_to_replace(self) -> None:
        if self.path.is_file() and not self.force:
            raise BadUsage(f"{self.path} exists. Choose another name with -o, or pass --force to replace it.")

    def _is(self, source: str | Path) -> bool:
        try:
            status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).expanduser().stat()
        except (OSError, RuntimeError):
            return False
        return os.path.samestat(status, self.path.stat())


@dataclass
class Output:
    """The options that choose a result's form."""

    format: Annotated[
        Literal["text", "json", "csv"] | None,
        Option(help="text unless the output file ends in .json or .csv. JSON and CSV keep every digit."),
    ] = None
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None
    force: Force = False

    def __post_init__(self) -> None:
        self._form = self.format or (self.output.suffix.lower().removeprefix(".") if self.output else "")
        own = {"text": [], "json": [".json"], "csv": [".csv"], None: [".json", ".csv"]}[self.format]
        self._destination = self.output and Destination(self.output, self.force, (*ANY_TEXT, *own))

    def spare(self, inputs: Sequence[str | Path]) -> None:
        """Refuse to write over any of these files, which are read."""
        self._destination = self._destination and replace(self._destination, inputs=inputs)

    def model_file(self, path: Path | None, inputs: Sequence[str | Path]) -> Destination | None:
        """Where `--save` keeps a model."""
        if path and self.output and path.resolve() == self.output.resolve():
            raise BadUsage("--save and -o name the same file. Give each its own.")
        return Destination(path, self.force, (".json",), inputs) if path else None

    def show(self, text: Callable[[], object], table: "pd.DataFrame", fields: Mapping[str, Any]) -> None:
        """Give a result as `text()`, as `table` in CSV, or as `fields` in JSON."""
        if self._form == "csv":
            from numeric.printing.spreadsheets import csv_text

            content = csv_text(table)
        elif self._form == "json":
            content = json.dumps(_plain(fields), ensure_ascii=False, allow_nan=False, indent=2) + "\n"
        else:
            content = _CONTROL.sub("?", str(text())).strip("\n") + "\n"
        if self._destination:  # without a byte-order mark, Excel takes a CSV file to be in the local code page
            marked = self._form == "csv" and not content.isascii()
            self._destination.write(content.encode("utf-8-sig" if marked else "utf-8"))
        else:
            print(content, end="", flush=True)


def table_text(table: "pd.DataFrame", *, aligned: bool = True) -> str:
    """A data frame laid out as R prints one."""
    from numeric.printing.cells import frame_cells
    from numeric.printing.text import table_lines

    return "\n".join(table_lines(*frame_cells(table, aligned=aligned)))


def _plain(value: Any) -> Any:
    """What JSON can hold. A table is a list of rows, a missing value is null, and infinity is "Inf" or "-Inf"."""
    import numpy as np
    import pandas as pd

    from numeric.printing.spreadsheets import flattened

    match value:
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
        case str() | int() | None:
            return value
        case np.number() | np.bool_():
            return _plain(value.item())
        case pd.DataFrame():
            return _plain(flattened(value).to_dict("records"))
        case Mapping() | pd.Series():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case FunctionType():  # a field that is worth computing only for JSON
            return _plain(value())
    return None if pd.isna(value) else value.isoformat() if isinstance(value, pd.Timestamp) else str(value)
