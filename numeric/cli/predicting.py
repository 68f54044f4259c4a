"""Commands that apply a model to rows."""

import csv
import io
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import numeric
from numeric.cli.data import Data
from numeric.cli.model import Formula, Level, ModelOptions, Sandwich, is_saved
from numeric.cli.options import BadUsage
from numeric.cli.output import Output, table_text

if TYPE_CHECKING:
    import pandas as pd

    from numeric.rows.new_rows import Reader

New = Annotated[str | None, Argument(metavar="NEW", help="A file of new rows.")]


def predict(
    data: Data,
    output: Output,
    model: ModelOptions,
    sandwich: Sandwich,
    formula: Annotated[str | None, Argument(metavar="FORMULA", help="As in R, unless DATA is a saved model.")] = None,
    new: New = None,
    at: Annotated[
        list[str] | None, Option(metavar="VALUES", help='A row to predict for, as in "x=50, wool=A". May repeat.')
    ] = None,
    interval: Annotated[
        Literal["confidence", "prediction"] | None, Option(help="For the mean, or for a new observation.")
    ] = None,
    level: Level = 0.95,
    se: Annotated[bool, Option("--se", help="Add the standard error of each fitted mean.")] = False,
) -> None:
    """Predict for new rows, or for the model's own.

    A logistic model's predictions are probabilities. NEW is read with DATA's options, but for --where, --sheet and
    --header. In place of DATA and FORMULA, give a model that `regress fit --save` wrote; all the options for
    reading then apply to NEW.

    \b
    Examples:
      regress predict aircon "y ~ x" --at x=50 --interval prediction
      regress predict past.csv "sales ~ price + region" next.csv -o forecast.csv
      regress predict model.json next.csv
    """
    from numeric.printing.summaries import FamilySummary

    saved = is_saved(data.source)
    if saved:
        if new or model != ModelOptions() or sandwich or not (formula or at):
            raise BadUsage(
                "A saved model has its own formula and options. Give it rows: regress predict model.json NEW"
            )
        new = formula
    if new and at:
        raise BadUsage("Give a file of new rows or --at, not both.")
    _check_new(new, data, output)
    if saved:
        fitted: Any = numeric.load(data.source)
    elif formula:
        fitted = sandwich.of(model.fit(data, formula, sandwich.columns))
    else:
        raise BadUsage('Give a formula after the data, as in "y ~ x", or a saved model in place of both.')
    if se and not isinstance(fitted.summary(), FamilySummary):
        raise BadUsage("This kind of model gives no standard errors of its predictions. Leave out --se.")
    reader = fitted.reader if saved else fitted.rows.reader
    if at:
        rows = _typed_rows(at, data, reader)
    elif new:
        rows = _file_rows(new, data, reader, _labels(reader))
    else:
        rows = fitted.rows.data()
    predicted = fitted.predict(
        rows if new or at else None, interval=interval, level=level, **{"se": True} if se else {}
    )
    predicted = predicted.to_frame("fit") if predicted.ndim == 1 else predicted
    table = rows.rename(columns={name: f"{name}_data" for name in predicted}).rename_axis("row")
    table = table.assign(**{name: values.to_numpy() for name, values in predicted.items()})
    output.show(lambda: table_text(table), table, {"predictions": table, "notes": data.notes})


def classify(
    data: Data,
    formula: Formula,
    output: Output,
    model: ModelOptions,
    new: New = None,
    threshold: Annotated[float, Option(metavar="P", help="The least probability that predicts the event.")] = 0.5,
) -> None:
    """Judge a logistic model: confusion matrix, AUC, calibration.

    It is judged on its own rows, or on NEW, which is read as for predict and has the response too.
    CSV holds the ROC curve.

    \b
    Examples:
      regress classify nodal "r ~ stage + xray + acid" --threshold 0.4
      regress classify past.csv "late ~ distance + carrier" recent.csv
    """
    _check_new(new, data, output)
    fitted = replace(model, family=model.family or "binomial").fit(data, formula)
    rows = judged_rows(new, data, fitted)
    confusion = numeric.confusion_matrix(fitted, threshold, new=rows)
    area, curve, groups = numeric.auc(fitted, rows), numeric.roc(fitted, rows), numeric.calibration(fitted, new=rows)
    whose = "the new rows" if new else "the model's own rows, which flatter it"
    parts = [f"Judged on {whose}.", confusion, f"Area under the ROC curve: {area:.4f}", "Calibration:"]
    fields = {"auc": area, "confusion": vars(confusion), "calibration": groups, "roc": curve, "notes": data.notes}
    output.show(lambda: "\n\n".join(map(str, parts)) + "\n" + table_text(groups, aligned=False), curve, fields)


def judged_rows(new: str | None, data: Data, fitted: Any) -> "pd.DataFrame | None":
    """New rows with their responses, if a file is given."""
    if not new:
        return None
    return _file_rows(
        new, data, fitted.rows.reader, [name for name, kind in fitted.rows.all_types.items() if kind.text]
    )


def _check_new(new: str | None, data: Data, output: Output) -> None:
    if new == data.source == "-":
        raise BadUsage("Standard input can hold the data or the new rows, not both.")
    if new:
        output.spare([*data.paths, *Data(new).paths])


def _labels(reader: "Reader") -> list[str]:
    return [name for name, kind in reader.column_types.items() if kind.text]


def _file_rows(source: str, data: Data, reader: "Reader", labels: list[str]) -> "pd.DataFrame":
    """Labels stay labels, even if the few in the new file all look like numbers."""
    new = replace(data, source=source)
    if not is_saved(data.source):
        new = Data(source) if Data(source).bundled else replace(new, where=None, text=None, sheet=None, header=None)
    new.typed, new.notes = [*data.typed, reader.design.formula.text], data.notes
    if not new.bundled:
        new.read_as_text(labels)
    return new.frame(lenient=new.names)


def _typed_rows(rows: list[str], data: Data, reader: "Reader") -> "pd.DataFrame":
    from numeric.formula.scope import columns_read, require_columns
    from numeric.wording import listed

    names = tuple(reader.column_types) if is_saved(data.source) else data.names
    records = []
    for row in rows:
        pairs = [part.partition("=") for part in next(csv.reader([row], skipinitialspace=True), [""])]
        if not pairs or not all(name and value for name, _, value in pairs):
            raise BadUsage(f'--at takes names and values, as in --at "x=50, wool=A", not {row!r}.')
        records.append({name.strip(): value.strip().strip("\"'") for name, _, value in pairs})
        require_columns(records[-1], names)
        if records[-1].keys() != records[0].keys():
            raise BadUsage(f'Each --at is a whole row. Name the same columns in each, as in --at "{rows[0]}, {row}".')
    formula = reader.design.formula
    needed = columns_read((formula.variables[label] for label in formula.predictors), names)
    if absent := [name for name in needed if name not in records[0]]:
        raise BadUsage(f'The model also needs {listed(absent)}, as in --at "{rows[0]}, {absent[0]}=VALUE".')
    typed = io.StringIO()
    writer = csv.DictWriter(typed, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    typed.seek(0)
    text = [name for name in _labels(reader) if name in records[0]]
    frame = numeric.read_table(typed, sep=",", header=1, text=text, date_order=data.date_order)
    return frame.set_axis(range(1, len(frame) + 1))
