"""The command for ridge regression, the lasso and the elastic net."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import numeric
from numeric.cli.data import Data
from numeric.cli.drawing import PICTURES, drawn
from numeric.cli.model import Formula, ModelOptions, Weights
from numeric.cli.modelling import Save, keep
from numeric.cli.options import BadUsage
from numeric.cli.output import Destination, Output


def shrink(
    data: Data,
    formula: Formula,
    output: Output,
    family: Annotated[Literal["gaussian", "binomial"], Option(help="binomial for a logistic model.")] = "gaussian",
    weights: Weights = None,
    ridge: Annotated[bool, Option("--ridge", help="Ridge regression, in place of the lasso.")] = False,
    mix: Annotated[float | None, Option(metavar="SHARE", help="The lasso's share of an elastic net.")] = None,
    penalty: Annotated[float | None, Option(metavar="SIZE", help="By default cross-validation chooses it.")] = None,
    rule: Annotated[
        Literal["1se", "min"], Option(help="The largest penalty within a standard error of the best, or the best.")
    ] = "1se",
    folds: Annotated[int, Option(metavar="N", help="How many folds.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="It decides the folds.")] = 0,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the path, to a .png, .svg or .pdf.")] = None,
    save: Save = None,
) -> None:
    """Fit the lasso, the elastic net or ridge regression.

    There may be more columns than rows. CSV holds a row for each coefficient, and JSON also the whole path.

    \b
    Examples:
      regress shrink uscrime "y ~ ." --plot path.png
      regress shrink uscrime "y ~ ." --ridge --penalty 5
      regress shrink nodal "r ~ ." --family binomial --mix 0.5 --rule min --save nodal.json
    """
    if ridge and mix is not None:
        raise BadUsage("Give --ridge or --mix, not both.")
    if penalty is not None and (rule, folds, seed) != ("1se", 10, 0):
        raise BadUsage("--rule, --folds and --seed choose a penalty, so they do not go with --penalty.")
    kept = output.model_file(save, data.paths)
    picture = plot and Destination(plot, output.force, PICTURES, data.paths)
    options: dict[str, Any] = {"family": family, "weights": weights} | ({} if mix is None else {"mix": mix})
    path = (numeric.ridge if ridge else numeric.lasso)(
        formula, ModelOptions(weights=weights).rows(data, [formula]), **options
    )
    found = path.cross_validate(folds, seed=seed) if penalty is None else None
    fit = path.best(rule, folds=folds, seed=seed) if penalty is None else path.at(penalty)
    if picture:
        with drawn(picture, data):
            from numeric.plots.canvas import grid_for

            axes = grid_for(None, 2 if found else 1, 1, (7, 3.8))
            numeric.plots.coefficient_path(path, ax=axes[0])
            if found:
                numeric.plots.validation_curve(found, ax=axes[1])
    keep(fit, kept, data)
    table = fit.tidy().rename_axis("term")
    fields = {
        "formula": fit.formula,
        "model": fit.kind,
        "coefficients": table,
        "statistics": fit.glance().to_dict("records")[0],
        "path": lambda: path.to_frame().join(found.to_frame()) if found else path.to_frame(),
        "notes": [*data.notes, *fit.summary().notes],
    }
    output.show(lambda: fit, table, fields)
