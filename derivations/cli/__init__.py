"""The `derive` command. Each command is a function in a file here, which imports what it needs when it runs."""

import sys

import typer

from numeric.cli.output import explained
from numeric.cli.version import version_option

from . import assignments, checks, exercises, explanations, models, theorems


def command_line() -> typer.Typer:
    """The application."""
    app = typer.Typer(
        help="Prove the theory of regression, generate code from it, and check your own work against it.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(version_option)
    app.command("list")(theorems.contents)
    app.command()(theorems.show)
    app.command()(theorems.prove)
    app.command()(theorems.generate)
    app.command(context_settings={"ignore_unknown_options": True})(checks.claim)  # a claim may start with a minus
    app.command()(checks.check)
    app.command(context_settings={"ignore_unknown_options": True})(models.model)
    app.command()(exercises.exercises)
    app.command()(assignments.assignment)
    app.command()(assignments.grade)
    app.command()(explanations.explain)
    return app


def main() -> None:
    """Run the command line. Bad input ends with its message, not a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8")  # the formulas need more than a legacy code page has
    try:
        command_line()(prog_name="derive")
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {explained(error)}")
