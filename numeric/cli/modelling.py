"""Commands that fit the formula as given."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import numeric
from numeric.cli.data import Data
from numeric.cli.model import Formula, Level, ModelOptions, Sandwich
from numeric.cli.options import BadUsage
from numeric.cli.output import Destination, Output, table_text

if TYPE_CHECKING:
    import pandas as pd

    from numeric.models.family import FamilyFit

Save = Annotated[Path | None, Option(metavar="FILE", help="Keep the model as .json, for predict and compare.")]


def fit(
    data: Data,
    formula: Formula,
    output: Output,
    model: ModelOptions,
    sandwich: Sandwich,
    intervals: Annotated[bool, Option("--intervals", help="Add each coefficient's confidence interval.")] = False,
    odds_ratios: Annotated[bool, Option("--odds-ratios", help="Add a logistic model's odds ratios.")] = False,
    level: Level = 0.95,
    rate_ratios: Annotated[bool, Option("--rate-ratios", help="Add the ratios of a model with a log link.")] = False,
    test_odds: Annotated[bool, Option("--test-odds", help="Test an ordinal model's proportional odds.")] = False,
    save: Save = None,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Fit each group of rows alone. May repeat.")] = None,
) -> None:
    """Fit a linear or logistic model, and print R's summary.

    CSV holds a row for each coefficient.

    \b
    Examples:
      regress fit aircon "y ~ x" --intervals
      regress fit nodal "r ~ ." --family binomial --odds-ratios
      regress fit parts.csv "thickness ~ ." --where 'part == "A"' --format json
      regress fit warpbreaks "breaks ~ tension" --by wool
      regress fit housing "Sat ~ Infl + Cont" --family ordinal --weights Freq --test-odds
      regress fit warpbreaks "breaks ~ tension" --family poisson --rate-ratios --save looms.json
    """
    if odds_ratios and model.family not in ("binomial", "quasibinomial") and not model.categorical:
        raise BadUsage("Odds ratios belong to a logistic model. Add --family binomial.")
    if test_odds and model.categorical != "ordinal":
        raise BadUsage("--test-odds needs --family ordinal.")
    kept = output.model_file(save, data.paths)
    if by:
        if intervals or odds_ratios or rate_ratios or sandwich or save:
            raise BadUsage("--by gives only estimates and tests. For more of one group, choose it with --where.")
        _show_groups(model.on(model.rows(data, [formula], by), formula, by), data, output)
        return
    fitted = sandwich.of(model.fit(data, formula, sandwich.columns))
    if rate_ratios and not hasattr(fitted, "rate_ratios"):
        raise BadUsage("Rate ratios belong to a model with a log link. Add --family poisson.")
    table, extras = fitted.tidy(), {}
    if intervals:
        extras[f"{100 * level:g}% confidence intervals:"] = limits = fitted.confint(level)
        table = table.join(limits)
    for name, asked in ("odds_ratio", odds_ratios), ("rate_ratio", rate_ratios):
        if asked:
            ratios = getattr(fitted, f"{name}s")(level)
            extras[f"{name.replace('_', ' ').capitalize()}s, with {100 * level:g}% confidence intervals:"] = ratios
            table = table.join(ratios.rename(columns={"lower": f"{name}_lower", "upper": f"{name}_upper"}))
    tests = [numeric.proportional_odds(fitted)] if test_odds else []
    keep(fitted, kept, data)

    def text() -> str:
        tables = (f"{title}\n{table_text(extra, aligned=False)}" for title, extra in extras.items())
        return "\n\n".join([str(fitted.summary()).rstrip(), *tables, *map(str, tests)])

    fields = {"proportional_odds": tests[0].to_frame().rename_axis("term")} if tests else {}
    output.show(text, table.rename_axis("term"), fit_fields(fitted, table, data) | fields)


def keep(fitted: Any, destination: Destination | None, data: Data) -> None:
    """Save a model, if `--save` was given."""
    if destination:
        from numeric.models.storage import to_json

        destination.write(to_json(data.noted(fitted)).encode())


def _show_groups(fits: "numeric.GroupFits", data: Data, output: Output) -> None:
    from numeric.models.grouped import key_text

    table, statistics = fits.tidy().reset_index(allow_duplicates=True), fits.glance().reset_index(allow_duplicates=True)
    if table.columns.has_duplicates or statistics.columns.has_duplicates:
        raise BadUsage("A --by column has the name of a column of the results, such as term. Rename it.")
    notes = [f"{key_text(key)}: {note}" for key, note in fits.notes.items()]
    fields = {"coefficients": table, "statistics": statistics, "notes": [*data.notes, *notes]}
    shown = table.set_axis(range(1, len(table) + 1))
    output.show(lambda: "\n".join([table_text(shown, aligned=False), "", *notes]), table, fields)


def fit_fields(fitted: "FamilyFit", coefficients: "pd.DataFrame", data: Data) -> dict[str, Any]:
    """A fit as JSON gives it."""
    return {
        "formula": fitted.formula,
        "family": fitted.optimum.problem.name,
        "link": fitted.optimum.problem.link_name,
        "coefficients": coefficients.rename_axis("term"),
        "statistics": lambda: fitted.glance().to_dict("records")[0],
        "notes": lambda: [*data.notes, *fitted.summary().notes],
    }


def anova(
    data: Data,
    formulas: Annotated[list[str], Argument(metavar="FORMULA", help="One formula, or nested ones to compare.")],
    output: Output,
    model: ModelOptions,
    sandwich: Sandwich,
    kind: Annotated[
        int, Option("--type", min=1, max=3, help="1 tests terms in order; 2 and 3 test each after the others.")
    ] = 1,
    test: Annotated[str | None, Option(metavar="NAME", help="f, chisq, lrt, wald or none, if not the usual.")] = None,
) -> None:
    """Analyse a model's variance, or compare nested models.

    Models that are compared are all fitted to the rows that are complete for every one.

    \b
    Examples:
      regress anova warpbreaks "breaks ~ wool * tension" --type 2
      regress anova uscrime "y ~ Po1" "y ~ Po1 + Ineq"
    """
    fits = model.fit_all(data, formulas, sandwich.columns, same_rows=True)
    result = numeric.anova(*map(sandwich.of, fits), type=kind, test=test)
    table = result.to_frame().rename_axis("model" if formulas[1:] else "term")
    output.show(lambda: result, table, {"table": table, "notes": [*data.notes, *result.notes]})
