"""The `regress` command. Each command imports what it needs when it runs, so that `--help` waits for nothing."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from numeric.cli import checking, comparing, drawing, looking, modelling, predicting, selecting, shrinking
from numeric.cli.interrupts import ending_at_once
from numeric.cli.options import BadUsage, with_groups
from numeric.cli.output import explained, tell
from numeric.cli.version import version_option
from numeric.errors import RegressionError, RegressionWarning

HELP = """Regression on a CSV, Excel or Parquet file, with R's formulas and R's answers.

\b
Examples:
  regress describe parts.csv
  regress fit aircon "y ~ x"
  regress fit nodal "r ~ ." --family binomial --odds-ratios
  regress step uscrime "y ~ ."
  regress report parts.csv "thickness ~ mpa + speed" -o report.html
"""

COMMANDS: tuple[Callable[..., None], ...] = (
    looking.describe,
    looking.cor,
    modelling.fit,
    modelling.anova,
    comparing.means,
    comparing.compare,
    predicting.predict,
    predicting.classify,
    checking.lack_of_fit,
    checking.box_cox,
    checking.matrix,
    selecting.step,
    selecting.subsets,
    shrinking.shrink,
    drawing.plot,
    drawing.report,
    looking.datasets,
)


def command_line(first: str = "") -> typer.Typer:
    """The application. If its `first` argument is a command's name, the other commands' options are not built."""
    app = typer.Typer(
        help=HELP,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(version_option)
    for command in [command for command in COMMANDS if command.__name__.replace("_", "-") == first] or COMMANDS:
        app.command()(with_groups(command))
    return app


def main() -> None:
    """Run the command line. Whatever goes wrong is told in a sentence on standard error."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # a legacy code page lacks users' labels
    with ending_at_once(), _seldom_collecting(), warnings.catch_warnings():
        warnings.simplefilter("default", RegressionWarning)
        warnings.showwarning = _show_warning
        try:
            if sys.getfilesystemencoding() == "ascii" and not all(map(str.isascii, sys.argv[1:])):
                raise BadUsage("The locale allows only ASCII in arguments. Set PYTHONUTF8=1, or LC_ALL=C.UTF-8.")
            # Typer itself ends quietly on a closed pipe. On Windows it would take a * for a file pattern.
            command_line(*sys.argv[1:2])(prog_name="regress", windows_expand_args=False)
        except Exception as error:
            tell("Error", _explanation(error))
            sys.exit(1)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Searching freshly imported libraries for garbage, as they load and at exit, is a quarter of a small job."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    tell("Warning", str(message))


def _explanation(error: Exception) -> str:
    match error:
        case RegressionError() | OSError(strerror=str()):
            return explained(error)
        case MemoryError():
            return "There is not enough memory for this. Try fewer columns or rows."
    return f"regress met a fault of its own ({type(error).__name__}: {error}). The same call from Python shows where."
