"""The command that derives a model of one's own."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def model(
    loss: Annotated[str, typer.Argument(help='What is to be made small, such as "sum((y - b*x)^2)".')],
    parameters: Annotated[list[str], typer.Argument(help="The names to estimate.")],
    constant: Annotated[
        list[str] | None, typer.Option(metavar="NAME[=VALUE]", help="A name that is one number. Give it once for each.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="A table to fit the model to. Only the estimates are printed.")
    ] = None,
    form: Annotated[
        Literal["text", "markdown", "latex", "python"], typer.Option("--format", help="How to write the derivation.")
    ] = "text",
) -> None:
    """Solve for a loss function's minimum, or fit it to a table."""
    from derivations.losses.model import derive

    constants = dict(each.partition("=")[::2] for each in constant or ())
    derived = derive(loss, " ".join(parameters), constants=constants)
    if data is None:
        typer.echo(derived.source.rstrip() if form == "python" else derived.documents[form])
        return
    from numeric import read_table

    table = read_table(data)
    columns = {name: table[name] for name in derived.columns if name in table.columns}
    for name, value in derived.fit(columns | {name: value for name, value in constants.items() if value}).items():
        typer.echo(f"{name} = {value:.10g}")
