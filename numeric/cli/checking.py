"""Commands that look into one model's design, shape and scale."""

import numeric
from numeric.cli.data import Data
from numeric.cli.model import Formula, Level, ModelOptions
from numeric.cli.output import Output, table_text


def lack_of_fit(data: Data, formula: Formula, output: Output, model: ModelOptions) -> None:
    """Test a linear model for lack of fit.

    It is held against the spread among rows that have the same predictors.

    \b
    Examples:
      regress lack-of-fit mtcars "mpg ~ carb"
    """
    result = numeric.lack_of_fit(model.fit(data, formula))
    table = result.to_frame().rename_axis("source")
    output.show(lambda: result, table, {"table": table, "notes": data.notes})


def box_cox(data: Data, formula: Formula, output: Output, model: ModelOptions, level: Level = 0.95) -> None:
    """Find the best power of a linear model's response.

    \b
    Examples:
      regress box-cox warpbreaks "breaks ~ wool * tension"
    """
    import pandas as pd

    result = numeric.box_cox(model.fit(data, formula), level)
    found = {"power": result.power, "lower": result.lower, "upper": result.upper}
    output.show(lambda: result, pd.DataFrame([found]), found | {"notes": data.notes})


def matrix(data: Data, formula: Formula, output: Output, model: ModelOptions) -> None:
    """Show the columns that a formula makes of the data.

    \b
    Examples:
      regress matrix warpbreaks "breaks ~ wool + tension" --contrasts tension=sum
    """
    table = numeric.model_matrix(model.fit(data, formula)).rename_axis("row")
    output.show(lambda: table_text(table), table, {"matrix": table, "notes": data.notes})
