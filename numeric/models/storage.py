"""Fits as JSON. Reading one builds only the records listed here, and so runs no code from the file.

The records' names and fields are the format. To change one, raise `VERSION` and go on reading the older files.
"""

import hashlib
import json
import math
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from numeric.errors import RegressionError
from numeric.factor.origin import Origin
from numeric.factor.triangle import OpenDirections
from numeric.fitting.categorical import Chances
from numeric.fitting.categories import Ordered, Unordered
from numeric.fitting.estimate import LinearPredictor
from numeric.fitting.families import Family, family_named
from numeric.fitting.margins import Columns
from numeric.fitting.separation import Cone
from numeric.formula.contrasts import Shape
from numeric.formula.design import Design, make_design
from numeric.formula.scope import Kind
from numeric.formula.summaries import Moments, Recurrence
from numeric.formula.terms import parse_formula
from numeric.formula.values import Levels
from numeric.inference.covariance import Covariance
from numeric.inference.linear_functions import LinearFunctions
from numeric.inference.prediction import LevelPredictor, MeanPredictor
from numeric.models.categorical import SavedMultinomialFit, SavedOrdinalFit
from numeric.models.fit import Fit, NotSavable
from numeric.models.saved import SavedFit
from numeric.models.shrunken import ShrunkenFit
from numeric.printing.summaries import (
    Coefficients,
    GeneralizedSummary,
    LinearSummary,
    NegativeBinomialSummary,
    TabledSummary,
)
from numeric.rows.new_rows import Reader
from numeric.saving import write_whole
from numeric.tables.columns import ColumnType

FORMAT, VERSION = "leastwise model", 1

RECORDS: dict[str, type] = {
    "fit": SavedFit,
    "reader": Reader,
    "column type": ColumnType,
    "shape": Shape,
    "levels": Levels,
    "kind": Kind,
    "moments": Moments,
    "recurrence": Recurrence,
    "linear functions": LinearFunctions,
    "covariance": Covariance,
    "mean predictor": MeanPredictor,
    "linear predictor": LinearPredictor,
    "origin": Origin,
    "open directions": OpenDirections,
    "cone": Cone,
    "coefficient table": Coefficients,
    "linear summary": LinearSummary,
    "generalized summary": GeneralizedSummary,
    "negative binomial summary": NegativeBinomialSummary,
    "tabled summary": TabledSummary,
    "ordinal fit": SavedOrdinalFit,
    "multinomial fit": SavedMultinomialFit,
    "shrunken fit": ShrunkenFit,
    "level predictor": LevelPredictor,
    "chances": Chances,
    "columns": Columns,
    "ordered law": Ordered,
    "unordered law": Unordered,
}
_TAGS = {record: tag for tag, record in RECORDS.items()}
_ARRAYS = {"f": "floats", "i": "integers", "b": "logicals"}


class UnreadableModel(RegressionError):
    """The file is not a saved model that this version can read."""


def save(fit: Fit, path: str | os.PathLike[str]) -> None:
    target = Path(path).expanduser()
    if target.suffix.lower() != ".json":
        raise NotSavable(f"A model is saved as JSON, so its file's name must end in .json, unlike {target.name}.")
    write_whole(target, to_json(fit).encode())


def to_json(fit: Fit) -> str:
    model = json.dumps(_encoded(fit._detached()), allow_nan=False)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "checksum": "{_checksum(model)}",\n"model": {model}}}\n'


def load(path: str | os.PathLike[str]) -> SavedFit:
    """Read a model that `fit.save` wrote, in this version or any earlier one. Nothing in the file is run."""
    damaged = UnreadableModel(f"{path} has been changed or cut short since it was saved. Save the fit again.")
    content = Path(path).expanduser().read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        if FORMAT.encode() in content[:100]:
            raise damaged from None
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UnreadableModel(f"{path} is not a saved model. Make one with fit.save, or regress fit --save.")
    if not isinstance(version := document.get("version"), int) or version < 1:
        raise damaged
    if version > VERSION:
        raise UnreadableModel(
            f"{path} has version {version} of the format, and this leastwise reads up to {VERSION}. Upgrade leastwise."
        )
    try:
        intact = document["checksum"] == _checksum(json.dumps(document["model"]))
        fit: SavedFit = _decoded(document["model"]) if intact else None  # type: ignore[assignment]
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise damaged from error
    if not isinstance(fit, Fit):
        raise damaged
    return fit


def _checksum(text: str) -> str:
    """Of the values alone, so that a tool may indent the file, sort its keys or write 1.0 as 1."""
    values = json.loads(text, parse_int=float, parse_float=lambda number: float(number) + 0.0)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _encoded(value: Any) -> Any:
    """Text, finite numbers and lists stand for themselves. All else is an object, whose `is` says what."""
    if tag := _TAGS.get(type(value)):
        names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        parts = {name: _encoded(getattr(value, name)) for name in names}
        if isinstance(value, Fit):
            parts["coefficients"] = parts.pop("functions")  # the file's name for them
        return {"is": tag, **parts}
    match value:
        case np.generic():
            return _encoded(value.item())
        case float() if not math.isfinite(value):
            return {"is": "float", "value": str(value)}
        case None | str() | int() | float():
            return value
        case list() | tuple():
            return list(map(_encoded, value))
        case np.ndarray():
            flat = value.ravel().tolist()
            items = flat if np.isfinite(value).all() else _encoded(flat)
            return {"is": _ARRAYS[value.dtype.kind], "shape": value.shape, "values": items}
        case Mapping():
            return {"is": "mapping", "items": _encoded(list(value.items()))}
        case Family():
            theta = {} if value.theta is None else {"theta": _encoded(value.theta)}
            return {"is": "family", "name": value.distribution.name, "link": value.link.name, **theta}
        case Design():
            return {"is": "design", **{name: _encoded(part) for name, part in _design_parts(value).items()}}
        case ZoneInfo(key=str(key)):
            return {"is": "zone", "key": key}
        case tzinfo() if (offset := value.utcoffset(None)) is not None:
            return {"is": "offset", "seconds": offset.total_seconds()}
        case tzinfo():
            raise NotSavable(f'The time zone {value} has no name to save. Convert to one such as "Asia/Seoul".')
    raise NotSavable(f"A fit that holds a {type(value).__name__} cannot be saved.")


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decoded, value))
    if not isinstance(value, dict):
        return value
    parts = {name: _decoded(part) for name, part in value.items()}
    match tag := parts.pop("is"):
        case "float":
            return float(parts["value"])
        case "floats" | "integers" | "logicals":
            kind = {"floats": np.float64, "integers": np.intp, "logicals": np.bool_}[tag]
            return np.array(parts["values"], dtype=kind).reshape(parts["shape"])
        case "mapping":
            return dict(parts["items"])
        case "family":
            return family_named(**parts)
        case "design":
            return _design(**parts)
        case "zone":
            return ZoneInfo(parts["key"])
        case "offset":
            return timezone(timedelta(seconds=parts["seconds"]))
    if issubclass(RECORDS[tag], Fit):
        parts["functions"] = parts.pop("coefficients")
    return RECORDS[tag](**parts)


def _design_parts(design: Design) -> dict[str, Any]:
    """Only what the predictors need: nothing that was learnt of the response's values, or of terms that have gone."""
    formula = design.formula
    read = {node.label for label in formula.predictors for node in formula.variables[label].walk()}
    return {
        "formula": formula.text,
        "written": design.written,
        "columns": design.columns,
        "shapes": {tree.label: design.shapes[tree.label] for tree in formula.needed},
        "state": {key: learnt for key, learnt in design.state.items() if _subject(key) in read},
    }


def _subject(key: str) -> str:
    """The label of the expression that an entry of a design's state was learnt from."""
    label = key.partition(" of ")[2]
    return label.rpartition(" within ")[0] if key.startswith("quantiles") else label


def _design(
    formula: str, written: str, columns: tuple[str, ...], shapes: dict[str, Shape], state: dict[str, Any]
) -> Design:
    design = make_design(parse_formula(formula), shapes, state)
    if design.columns != columns:
        raise ValueError("The formula does not give the columns that were saved.")
    return replace(design, written=written)
