"""Commands that look at data before any model."""

from typing import Annotated

from typer import Argument, Option

import numeric
from numeric.cli.data import Data
from numeric.cli.options import BadUsage
from numeric.cli.output import Output, table_text

Columns = Annotated[list[str] | None, Argument(metavar="COLUMN", help="The columns to use, if not all.")]
By = Annotated[str | None, Option(metavar="GROUPS", help="A column, or an expression such as 'x > 30', to group by.")]


def describe(data: Data, output: Output, columns: Columns = None, by: By = None) -> None:
    """Count and summarise columns, and point out suspicious values.

    CSV holds a row for each column, or with --by for each group.

    \b
    Examples:
      regress describe gaskets
      regress describe gaskets c_thickness --by prod_no
      regress describe gaskets --by "c_thickness > 30"
    """
    grouping = data.columns_in(by) if by else []
    frame = data.frame([*columns, *grouping] if columns else None, lenient=set(data.names).difference(grouping))
    found = numeric.describe(frame, by=by, columns=columns)
    summary = found.columns.rename_axis("column")
    fields = {"rows": found.rows, "columns": summary, "counts": found.counts, "groups": found.groups}
    table = summary if found.groups is None else found.groups
    output.show(lambda: found, table, fields | {"suspicious": found.suspicious, "notes": data.notes})


def cor(
    data: Data,
    output: Output,
    columns: Columns = None,
    target: Annotated[
        str | None, Option("--with", metavar="COLUMN", help="Only the correlations with this column, strongest first.")
    ] = None,
) -> None:
    """Correlate the numeric columns.

    \b
    Examples:
      regress cor uscrime GDP Ineq Prob Time y
      regress cor uscrime --with y
    """
    named = list(dict.fromkeys([*(columns or []), *filter(None, [target])]))
    data.require(named)
    frame = data.frame(named)[named] if columns else data.frame()
    table = numeric.cor(frame).rename_axis("column")
    if others := [name for name in named if name not in table]:
        raise BadUsage(f"{others[0]} does not hold numbers, so it has no correlation. Try `regress describe --by`.")
    if target:
        table = table[[target]].drop(target).sort_values(target, key=abs, ascending=False)
    shown = table.map(lambda value: "NA" if value != value else f"{value:z.3f}")
    output.show(lambda: table_text(shown), table, {"correlations": table.to_dict(), "notes": data.notes})


def datasets(name: Annotated[str | None, Argument(metavar="NAME", help="A data set to read about.")] = None) -> None:
    """List the bundled data sets, or describe one.

    \b
    Examples:
      regress datasets
      regress datasets nodal
    """
    about, names = numeric.datasets.about, numeric.datasets.names()
    print(about(name) if name else "\n".join(f"{one:12}{about(one).title}" for one in names), flush=True)
