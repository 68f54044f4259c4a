"""Commands that choose among a formula's terms."""

from typing import Annotated, Any, Literal

from typer import Option

import numeric
from numeric.cli.data import Data
from numeric.cli.model import Formula, ModelOptions
from numeric.cli.modelling import fit_fields
from numeric.cli.output import Output

Keep = Annotated[str | None, Option(metavar="TERMS", help='Terms that every model must have, as in "a + b".')]


def step(
    data: Data,
    formula: Formula,
    output: Output,
    model: ModelOptions,
    direction: Annotated[
        Literal["backward", "forward", "both"] | None, Option(help="By default backward, or both with --start.")
    ] = None,
    criterion: Annotated[
        Literal["aic", "bic", "f"], Option(case_sensitive=False, help="f adds and drops terms by their tests.")
    ] = "aic",
    start: Annotated[
        str | None, Option(metavar="TERMS", help="The first model's terms: by default all, or none going forward.")
    ] = None,
    keep: Keep = None,
    trace: Annotated[bool, Option(help="Show every step before the final model.")] = True,
) -> None:
    """Choose among a formula's terms, one step at a time.

    The formula is the largest model allowed. CSV holds a row for each step.

    \b
    Examples:
      regress step uscrime "y ~ ."
      regress step uscrime "y ~ ." --direction forward --criterion bic
      regress step nodal "r ~ ." --family binomial --keep aged --no-trace
    """
    from numeric.rows.rows import model_rows

    rows = model.rows(data, [formula])
    first, scope = formula, {"lower": _right_side(keep)} if keep else {}
    if start or direction == "forward":
        largest = model_rows(formula, rows, weights=model.weights).design.formula
        terms = [term for text in (keep, start) if text for term in largest.update(_right_side(text)).terms]
        first, scope["upper"] = str(largest.with_terms(terms)), str(largest)
    direction = direction or ("both" if start else "backward")
    search = numeric.step(model.on(rows, first), scope=scope or None, direction=direction, criterion=criterion)
    _show(output, data, "path", search.path, search.fit, above=[search] if trace else [])


def subsets(
    data: Data,
    formula: Formula,
    output: Output,
    model: ModelOptions,
    criterion: Annotated[
        Literal["aic", "bic", "cp", "adj_r_squared"], Option(case_sensitive=False, help="What picks the size.")
    ] = "bic",
    max_size: Annotated[int | None, Option(min=0, metavar="N", help="The most terms in a model.")] = None,
    nbest: Annotated[int, Option(min=1, metavar="N", help="How many models of each size to list.")] = 1,
    keep: Keep = None,
    size: Annotated[int | None, Option(min=0, metavar="N", help="Show the fit of this size, not the best.")] = None,
) -> None:
    """Find the best model of each size.

    The search is over all subsets of the formula's terms. CSV holds a row for each model.

    \b
    Examples:
      regress subsets uscrime "y ~ ."
      regress subsets uscrime "y ~ ." --max-size 4 --nbest 3 --format csv
    """
    full, force = model.fit(data, formula), _right_side(keep) if keep else None
    search = numeric.best_subsets(full, max_size=max_size, nbest=nbest, force=force, criterion=criterion)
    chosen = search.fit if size is None else search.of_size(size)
    _show(output, data, "models", search.to_frame(), chosen, above=[search])


def _right_side(terms: str) -> str:
    return terms if "~" in terms else f"~ {terms}"


def _show(output: Output, data: Data, name: str, table: Any, fit: Any, *, above: list[Any]) -> None:
    """The search, then the model that it chose."""
    flat = table.assign(terms=table["terms"].map(" + ".join)) if "terms" in table else table
    fields = {name: table, **fit_fields(fit, fit.tidy(), data)}
    output.show(lambda: "\n\n".join(str(part).strip("\n") for part in [*above, fit]), flat, fields)
