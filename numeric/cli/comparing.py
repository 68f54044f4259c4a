"""Commands that set groups or models side by side."""

import csv
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import numeric
from numeric.cli.data import Data
from numeric.cli.model import Formula, Level, ModelOptions, Sandwich, is_saved
from numeric.cli.options import BadUsage
from numeric.cli.output import Destination, Force, Output

At = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUES", help="Take a column at these values, as in age=40 or age=30,50. May repeat."),
]


def means(
    data: Data,
    formula: Formula,
    factors: Annotated[list[str], Argument(metavar="FACTOR", help="The column whose levels to compare.")],
    output: Output,
    model: ModelOptions,
    sandwich: Sandwich,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Compare within its levels. May repeat.")] = None,
    at: At = None,
    pairs: Annotated[bool, Option("--pairs", help="Compare every pair.")] = False,
    contrast: Annotated[
        list[str] | None, Option(metavar="NAME=WEIGHTS", help="A contrast, as in linear=-1,0,1. May repeat.")
    ] = None,
    adjust: Annotated[
        Literal["tukey", "bonferroni", "holm", "scheffe", "none"] | None,
        Option(help="By default tukey for pairs, and none for contrasts."),
    ] = None,
    scale: Annotated[Literal["link", "response"], Option(help="response turns means back through the link.")] = "link",
    level: Level = 0.95,
) -> None:
    """Give each group's adjusted mean, and say which groups differ.

    The means are adjusted for the other terms. CSV holds the comparisons, or the means if none is asked for.

    \b
    Examples:
      regress means warpbreaks "breaks ~ wool * tension" tension --by wool --pairs
      regress means warpbreaks "breaks ~ tension" tension --contrast linear=-1,0,1
      regress means mtcars "mpg ~ factor(cyl) + wt" cyl --at wt=3 --pairs --robust HC3
    """
    if pairs and contrast:
        raise BadUsage("Give --pairs or --contrast, not both. Each is a family of its own.")
    fitted = sandwich.of(model.fit(data, formula, sandwich.columns))
    found = numeric.marginal_means(fitted, factors, by=by, at=values_at(at, fitted), scale=scale, level=level)
    results: dict[str, Any] = {"means": found}
    if contrast:
        weights = {name: list(map(_number, parts)) for name, parts in _assignments("--contrast", contrast).items()}
        results["comparisons"] = found.contrast(weights, adjust or "none")
    elif pairs or adjust:
        results["comparisons"] = found.pairs(adjust or "tukey")
    tables = {name: result.to_frame() for name, result in results.items()}
    notes = list(dict.fromkeys([*data.notes, *(note for result in results.values() for note in result.notes)]))
    table = tables.get("comparisons", tables["means"])
    output.show(lambda: "\n\n".join(map(str, results.values())), table, tables | {"notes": notes})


def values_at(at: list[str] | None, fitted: Any) -> dict[str, Any]:
    """`--at` as `marginal_means` takes it. Only a column of numbers has its values read as numbers."""
    chosen: dict[str, Any] = dict(_assignments("--at", at or []))
    columns = fitted.rows.sample(1).data()
    for name in filter(columns.__contains__, chosen):
        if columns[name].dtype.kind in "iuf":
            chosen[name] = list(map(_number, chosen[name]))
        elif columns[name].dtype.kind == "b":
            chosen[name] = [{"true": True, "false": False}.get(value.lower(), value) for value in chosen[name]]
    return chosen


def _assignments(option: str, given: list[str]) -> dict[str, list[str]]:
    found = {}
    for text in given:
        name, _, values = (part.strip() for part in text.partition("="))
        if not (name and values) or name in found:
            raise BadUsage(f"{option} takes a name, once, and then its values, as in x=-1,0,1, not {text!r}.")
        found[name] = next(csv.reader([values], skipinitialspace=True))
    return found


def _number(text: str) -> float:
    above, slash, below = text.partition("/")
    try:
        return float(above) / float(below) if slash else float(text)
    except (ValueError, ZeroDivisionError):
        raise BadUsage(
            f"{text!r} is not a number. Give one name to an option, with commas between its values."
        ) from None


def compare(
    data: Data,
    model: ModelOptions,
    sandwich: Sandwich,
    formulas: Annotated[
        list[str] | None, Argument(metavar="FORMULA", help="One for each model, or more saved models.")
    ] = None,
    name: Annotated[list[str] | None, Option(metavar="TEXT", help="A heading. Give one for each model.")] = None,
    digits: Annotated[int, Option(min=1, max=15, metavar="N", help="The significant digits to show.")] = 3,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A .docx, .tex, .md, .html, .csv or .txt file.")
    ] = None,
    force: Force = False,
) -> None:
    """Set models side by side, as a table for a paper. They need not be nested.

    \b
    Examples:
      regress compare uscrime "y ~ Po1" "y ~ Po1 + Ineq" -o table.docx
      regress compare first.json second.json --name Before --name After
    """
    from numeric.analysis.comparison import SUFFIXES

    destination = output and Destination(output, force, SUFFIXES, data.paths)
    given = formulas or []
    if is_saved(data.source):
        if not all(map(is_saved, given)) or model != ModelOptions() or sandwich or data.where:
            raise BadUsage("Saved models have their own formulas and options. Give only their .json files.")
        fits = [numeric.load(path) for path in (data.source, *given)]
    elif given:
        fits = list(map(sandwich.of, model.fit_all(data, given, sandwich.columns, same_rows=False)))
    else:
        raise BadUsage('Give a formula for each model, as in: regress compare DATA "y ~ x" "y ~ x + z"')
    table = numeric.compare(*fits, names=name or None, digits=digits)
    table.notes.extend(data.notes)
    if destination:
        destination.write(table.content(destination.path.suffix))
    else:
        print(table, flush=True)
