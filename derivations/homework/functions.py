"""Functions: the usual ones, and those that a text defines."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import kernel
from derivations.kernel import Named, Term, exp, n, pi, sqrt, symbol
from derivations.kernel.special import normal_cdf
from derivations.kernel.terms import ONE, SCALAR, ZERO
from derivations.messages import Message, Unreadable
from derivations.notation.terms import arguments, expit
from derivations.notation.tree import BLANK, Node, named, node, number

from . import extra_squares, names, statistics
from .environment import Definition
from .preludes import prelude
from .regression import Listed
from .settings import MOMENTS, is_exponential
from .vocabulary import is_index, spelling, usual

if TYPE_CHECKING:
    from .elaboration import Elaborator

_OF_A_MATRIX: dict[str, Callable[[Term], Term]] = {
    "tr": kernel.trace,
    "inv": kernel.inverse,
    "transpose": lambda matrix: matrix.T,
    "det": kernel.determinant,
    "rank": kernel.rank,
}


def called(read: Elaborator, call: Node) -> Term:
    function = call.text
    if function.removesuffix("_hat") in (*MOMENTS, "se"):
        return statistics.moment(read, call)
    if function == "rank" and call.parts == (named("X"),):
        read.needs += read.world.regression.fit_needs
    if function in _OF_A_MATRIX:
        with read.within(replace(read.scope, row=None)):
            return _OF_A_MATRIX[function](read(*arguments(call, 1)))
    match function, call.parts:
        case "norm", (inner,):
            with read.within(replace(read.scope, row=None)):
                vector = read(inner)
            shown = (f"{bar}{show(vector)}{bar}" for bar, show in ((r"\|", Term._repr_latex_), ("‖", repr)))
            latex, text = (each.replace("$", "") for each in shown)
            return Named("norm", sqrt(kernel.squared_length(vector)), latex, text)
        case "diag", (entries,):
            values = read(entries.parts[0] if entries.kind == "list" else entries)
            return kernel.diagonal(values if values.shape == SCALAR else kernel.entry(values, kernel.ROW))
        case "len", (_,):
            return n
        case "P", (Node("=", (outcome, value)), *given) if usual(outcome.name) in ("y", "y_#"):
            risk = _risk(read, given[0].parts[0] if given else BLANK)
            if value in (number(0), number(1)):
                return risk if value == number(1) else 1 - risk
            if usual(value.name) in ("y", "y_#"):
                return risk ** read(value) * (1 - risk) ** (1 - read(value))
        case "odds", (exposure,):
            risk = _risk(read, exposure if exposure.kind in ("=", "name") else node("=", named("x"), exposure))
            return risk / (1 - risk)
    raise Unreadable("function", function=function)


def _risk(read: Elaborator, condition: Node) -> Term:
    """P(y = 1 | x): from a row of the 2 × 2 table, or from the logistic model."""
    if read.setting.table:
        if condition.kind != "=" or condition.parts[1] not in (number(0), number(1)):
            raise Unreadable("condition")
        cases, others = map(symbol, "ab" if condition.parts[1] == number(1) else "cd")
        read.needs += [symbol(cell) > 0 for cell in "abcd"]
        return cases / (cases + others)
    is_logistic = read.setting.calls("exp", "log", "logit", "expit") or any(map(is_exponential, read.setting.nodes))
    if read.environment.has_prose and not (is_logistic or read.environment.family == "binary or counts"):
        read.cautions.append(Message("doubt_model"))
    risk = expit(read.world.linear(read.world.coefficient))
    return risk if condition == BLANK else statistics.conditioned(read, risk, node("given", condition))


def applied(read: Elaborator, call: Node) -> Term:
    """A name with arguments. What follows a bar or a semicolon names what is held fixed, and changes nothing."""
    name, key = call.name, usual(call.name)
    given = [part for part in call.parts if part.kind == "given"]
    values = [part for part in call.parts if part.kind != "given"]
    own = read.scope.definitions.get(spelling(name, read.scope.bound))
    if own is None and key in ("N", "phi", "f") and len(values) == 1 and given and len(given[0].parts) == 2:
        return _normal_density(*map(read, (values[0], *given[0].parts)))
    if own is None and extra_squares.is_extra(call):
        return extra_squares.extra(read, call)
    if own is None and key in ("D", "SSE") and read.scope.setting:  # the squared error of some coefficients
        own = replace(prelude("regression")["D"], name=name)
    if own is None:
        if key == "phi" and len(values) == 1 and not given and "Phi" in read.setting.keys:
            return _normal_density(read(values[0]), ZERO, ONE)
        if key == "Phi" and len(values) == 1 and not given:
            return normal_cdf(read(values[0]))
        if (
            key in ("sigma", "Lambda")
            and len(values) == 1
            and (read.setting.probability or "fit" in read.environment.doubts)
        ):
            return expit(read(values[0]))
        raise Unreadable("unknown_function", name=str(name))
    if not all(part.kind in ("name", "list", "^") for each in given for part in each.parts):
        raise Unreadable("condition")
    positions = [read.position(script) for script in name.scripts if is_index(script, read.scope.bound)]
    if not own.parameters:
        return _at_coefficients(read, own, names.instance(read, own, positions), values)
    if len(values) != len(own.parameters):
        raise Unreadable("arguments", function=str(name), count=len(own.parameters))
    bound = {}
    for parameter, value in zip(own.parameters, values, strict=True):
        if value != parameter or any(read.key(each) in read.scope.arguments for each in value.names):
            is_square = parameter.kind == "^"
            letter = parameter.parts[0].name if is_square else parameter.name
            bound[spelling(letter)] = Named("root", sqrt(read(value))) if is_square else read(value)
    found = names.instance(read, own, positions, bound)
    return replace(found, at=tuple(read(each) for each in values if each.kind != "list"))  # type: ignore[call-arg]


def _at_coefficients(read: Elaborator, definition: Definition, loss: Term, values: list[Node]) -> Term:
    """A quantity that was defined with no arguments: they are the model's coefficients, or else it is a product."""
    regression, terms = read.world.regression, [read(each) for each in values if each.kind != "list"]
    parameters = [regression.beta]
    if isinstance(regression, Listed):
        parameters = [each for each in regression.coefficients if each in loss.walk()]
    if not any(each in loss.walk() for each in parameters) and len(terms) == 1:
        return loss * terms[0]
    if not terms:
        return loss
    if len(terms) != len(parameters):
        raise Unreadable("arguments", function=str(definition.name), count=len(parameters))
    return loss.subs({old: new for old, new in zip(parameters, terms, strict=True) if old != new})


def _normal_density(value: Term, mean: Term, variance: Term) -> Term:
    if size := value.shape[0]:
        spread = (value - mean).T * kernel.inverse(variance) * (value - mean)
        return exp(-spread / 2) / sqrt((2 * pi) ** size * kernel.determinant(variance))
    return exp(-((value - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
