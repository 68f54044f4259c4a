"""The command that works a fit by hand."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

SUFFIXES: dict[str, Literal["markdown", "latex", "html"]] = {".md": "markdown", ".tex": "latex", ".html": "html"}


def explain(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table, or the name of a bundled data set.")],
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help='As in R, in quotes: "y ~ x".')],
    family: Annotated[Literal["binomial"] | None, typer.Option(help="For logistic regression.")] = None,
    format: Annotated[
        Literal["text", "markdown", "latex", "html"] | None,
        typer.Option(help="text, unless the output file ends in .md, .tex or .html."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Work a fit by hand, and say what its numbers mean."""
    import derivations
    from numeric.cli.data import Data
    from numeric.cli.model import ModelOptions
    from numeric.cli.output import ANY_TEXT, Destination

    data = Data(file)
    destination = output and Destination(output, force, (*ANY_TEXT, *SUFFIXES), data.paths)
    explanation = derivations.explain(ModelOptions(family).fit(data, formula))
    if data.bundled and data.bundled.simulated:
        explanation = replace(explanation, blocks=(f"The {data.bundled.name} data are simulated.", *explanation.blocks))
    text = explanation.render(format or SUFFIXES.get(output.suffix.lower() if output else "", "text"))
    if destination:
        destination.write(text.encode())
    else:
        typer.echo(text, nl=False)
