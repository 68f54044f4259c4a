"""Commands that write a picture or a page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import numeric
from numeric.cli.comparing import At, values_at
from numeric.cli.data import Data
from numeric.cli.looking import By
from numeric.cli.model import Formula, ModelOptions, Sandwich
from numeric.cli.options import BadUsage
from numeric.cli.output import Destination, Force
from numeric.cli.predicting import judged_rows
from numeric.progress import Progress

Kind = Literal[
    "box", "series", "scatter", "pairs", "correlations",
    "line", "diagnostics", "observed-fitted", "added-variables", "roc", "calibration", "odds-ratios",
    "effect", "interaction", "box-cox", "probabilities",
]  # fmt: skip

PICTURES = (".png", ".svg", ".pdf")
_OF_DATA = ("box", "series", "scatter", "pairs", "correlations")
_OF_MEANS = ("effect", "interaction")
_TAKEN_BY = {
    "--by": ("box", "scatter", "line", *_OF_MEANS),
    "--x": ("series", "scatter", "line", "probabilities", *_OF_MEANS),
    "--limits": ("series",),
    "--at": _OF_MEANS,
    "--new": ("roc", "calibration"),
}


def plot(
    kind: Annotated[
        Kind,
        Argument(
            metavar="KIND",
            help="Of one column: box, series, scatter. Of several: pairs, correlations. Of a formula: line, "
            "diagnostics, observed-fitted, added-variables, roc, calibration, odds-ratios, "
            "effect, interaction, box-cox, probabilities.",
        ),
    ],
    data: Data,
    model: ModelOptions,
    sandwich: Sandwich,
    subjects: Annotated[
        list[str] | None, Argument(metavar="COLUMN|FORMULA", help="The columns to plot, or one formula.")
    ] = None,
    x: Annotated[str | None, Option("--x", metavar="COLUMN", help="The column that goes across.")] = None,
    by: By = None,
    at: At = None,
    new: Annotated[str | None, Option(metavar="FILE", help="New rows to judge a classifier by.")] = None,
    limits: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="The acceptable range, to mark on a series.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file; by default KIND.png.")
    ] = None,
    force: Force = False,
) -> None:
    """Draw the data or a model, to a file.

    \b
    Examples:
      regress plot box warpbreaks breaks --by tension
      regress plot series gaskets mpa --x prod_date --limits 72 80
      regress plot line aircon "y ~ x" -o aircon.svg
      regress plot interaction warpbreaks "breaks ~ wool * tension" --x tension --by wool
      regress plot diagnostics uscrime "y ~ ."
      regress plot roc nodal "r ~ ." --family binomial
    """
    destination = Destination(output or Path(f"{kind}.png"), force, PICTURES, data.paths)
    for flag, value in zip(_TAKEN_BY, (by, x, limits, at, new), strict=True):
        if value and kind not in _TAKEN_BY[flag]:
            raise BadUsage(f"{flag} does not apply to {kind}, only to {', '.join(_TAKEN_BY[flag])}.")
    if kind in _OF_DATA and (model != ModelOptions() or sandwich):
        raise BadUsage(f"{kind} draws the data alone, so a model's options do not apply to it.")
    if (kind in _OF_MEANS and not x) or (kind == "interaction" and not by):
        raise BadUsage(f'Name the columns, as in: regress plot {kind} DATA "y ~ a * b" --x a --by b')

    with drawn(destination, data):
        if kind in _OF_DATA:
            _plot_data(kind, data, subjects or [], x, by, limits)
        else:
            fitted = sandwich.of(
                model.fit(data, _one_formula(kind, subjects), [*sandwich.columns, *filter(None, [by])])
            )
            given = {
                "x": x,
                "by": by,
                "at": values_at(at, fitted) if at else None,
                "new": judged_rows(new, data, fitted),
            }
            getattr(numeric.plots, kind.replace("-", "_"))(fitted, **{k: v for k, v in given.items() if v is not None})


@contextmanager
def drawn(destination: Destination, data: Data) -> Iterator[None]:
    """Write the figure that is made inside."""
    from matplotlib import pyplot as plt

    with Progress("Drawing"):
        plt.switch_backend("agg")
        yield
        figure, picture = plt.gcf(), io.BytesIO()
        if data.bundled and data.bundled.simulated:
            figure.suptitle("Simulated data", fontsize="small")
        figure.savefig(picture, format=destination.path.suffix[1:].lower(), dpi=150)
        plt.close(figure)
    destination.write(picture.getvalue())


def _plot_data(
    kind: str, data: Data, columns: list[str], x: str | None, by: str | None, limits: tuple[float, float] | None
) -> None:
    from numeric.analysis.description import categories

    named = [*columns, *filter(None, [x])]
    if kind in ("pairs", "correlations"):
        getattr(numeric.plots, kind)(data.frame(columns or None), columns or None)
        return
    if len(columns) != 1 or "~" in columns[0] or (kind == "scatter" and not x):
        other = {"box": "--by GROUPS", "series": "--x TIME", "scatter": "--x COLUMN"}[kind]
        raise BadUsage(f"Name one column to plot, as in: regress plot {kind} DATA COLUMN {other}")
    frame = data.frame([*named, *(data.columns_in(by) if by else [])])
    if by and by not in named:
        frame = frame.assign(**{by: categories(frame, by)})
    if kind == "box":
        numeric.plots.box(frame, columns[0], by)
    elif kind == "scatter" and x:
        numeric.plots.scatter(frame, x, columns[0], by=by)
    else:
        numeric.plots.series(frame, columns[0], x, limits=limits)


def _one_formula(kind: str, formulas: list[str] | None) -> str:
    if not formulas or len(formulas) > 1:
        raise BadUsage(f'Give one formula, in quotes, as in: regress plot {kind} DATA "y ~ x"')
    return formulas[0]


def report(
    data: Data,
    formula: Formula,
    model: ModelOptions,
    sandwich: Sandwich,
    title: Annotated[str | None, Option(metavar="TEXT", help="The page's heading.")] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The page to write.")] = Path("report.html"),
    force: Force = False,
) -> None:
    """Write one HTML page with a model's tables, plots and checks.

    The page needs no other file and no network, so it can be sent as it is.

    \b
    Examples:
      regress report uscrime "y ~ Ed + Po1 + Ineq" -o crime.html
      regress report nodal "r ~ ." --family binomial --title "Nodal involvement"
    """
    destination = Destination(output, force, ("", ".html", ".htm"), data.paths)
    fitted = sandwich.of(model.fit(data, formula, sandwich.columns))
    with Progress("Writing the report"):
        page = numeric.html_report(data.noted(fitted), title)
    destination.write(page.encode())
