"""Means, variances and covariances: of a sample, of plain random variables, or over a model's errors."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.kernel import ROW, Index, Named, Symbol, Term, as_term, count, matrix, mean, n, sqrt, symbol, total
from derivations.kernel.terms import ONE, SCALAR, ZERO
from derivations.messages import Message, Unreadable
from derivations.notation.terms import raised
from derivations.notation.tree import BLANK, Name, Node, named

from .environment import Environment, Model
from .letters import SIDES, indices, side
from .vocabulary import is_index, letter, spelling, usual
from .world import Deviation, label

if TYPE_CHECKING:
    from .elaboration import Elaborator

OUTCOMES = "outcomes"
_SHOWN = {"E": "E", "var": "Var", "cov": "Cov", "sd": "SD", "cor": "Cor"}


def moment(read: Elaborator, call: Node) -> Term:
    """E, var, sd, cov, cor, bias or se of its arguments. What is given may fix the value of x."""
    kind = call.text.removesuffix("_hat")
    quantities = [part for part in call.parts if part.kind != "given"]
    if len(quantities) not in {"cov": (1, 2), "cor": (2,)}.get(kind, (1,)) or any(q.kind == "=" for q in quantities):
        raise Unreadable("arguments", function=kind, count=2 if kind in ("cov", "cor") else 1)
    if call.text == "E_hat" and usual(quantities[0].name) in ("y", "y_#"):
        found = read(named(replace(quantities[0].name, accents=("hat",))))
    elif call.text in ("var", "sd", "cov", "cor") and _are_columns_in_bold(quantities, read.environment):
        with read.within(replace(read.scope, row=ROW)):
            columns = [read(named(replace(each.name, bold=False))) for each in quantities]
        return _of_a_sample(read, kind, columns)
    elif kind == "se" or kind != call.text:
        found = _estimated(read, kind, quantities)
    else:
        terms = [read.understood(each) for each in quantities]
        if read.setting.plain_variables and len(quantities) == len(call.parts):
            if any(each.kind == "random" for each in read.setting.nodes):  # which has no share in the outcomes
                raise Unreadable("dependence", names=", ".join(dict.fromkeys(map(str, call.names))))
            return _from_covariances(kind, terms, _expected, _plain_covariance, shown=True)
        if _is_of_a_sample(read, kind, quantities, terms):
            return _of_a_sample(read, kind, terms)
        found = _over_the_errors(read, kind, terms, quantities)
    for condition in call.parts[len(quantities) :]:
        found = conditioned(read, found, condition)
    return found


def _are_columns_in_bold(quantities: Sequence[Node], environment: Environment) -> bool:
    """The predictor is fixed, so its variance, or its covariance with y, is the sample's."""
    is_of_a_line = environment.predictors == 1 and not any(environment.definition(Name(each)) for each in "xy")
    return (
        is_of_a_line
        and named("x") in quantities
        and all(each.name.bold and each in map(named, "xy") for each in quantities)
    )


def conditioned(read: Elaborator, term: Term, given: Node) -> Term:
    """The predictors and the parameters are fixed already, so only `x = value` changes anything."""
    for condition in given.parts:
        subject, *value = condition.parts if condition.kind == "=" else (condition,)
        dummies = (read.environment.model or Model()).dummies
        stems = {"x" if name.stem in dummies else name.stem.lower() for name in subject.names}
        if read.setting.plain_variables or not stems - {"n"} <= {"x", "beta", "sigma", "theta"} or not stems:
            raise Unreadable("condition")
        if value and not re.fullmatch(r"[xX](_#|_#?\d#?)?", spelling(value[0].name)):
            point = read(value[0])
            term = read.world.at_point(term, point, read.declared(subject) if subject.name.scripts or dummies else None)
            read.notes.append(Message("at_point", value=repr(point)))
    return term


def _from_covariances(
    kind: str,
    terms: Sequence[Term],
    expected: Callable[[Term], Term],
    covariance: Callable[[Term, Term], Term],
    *,
    shown: bool = False,
) -> Term:
    first, last = terms[0], terms[-1]
    match kind:
        case "E":
            value = expected(first)
        case "sd":
            value = sqrt(covariance(first, first))
        case "cor":
            value = covariance(first, last) / sqrt(covariance(first, first) * covariance(last, last))
        case "var" | "cov":
            value = covariance(first, last)
        case _:
            raise Unreadable("arguments", function=kind, count=1)
    return Named(_SHOWN[kind], value, rf"\operatorname{{{_SHOWN[kind]}}}", at=tuple(terms)) if shown else value


def variable(read: Elaborator, name: Name) -> Term | None:
    """A plain random variable, as its values in equally likely outcomes. Independent ones have outcomes of their own.

    The kernel uses only that a mean is linear and keeps signs, so what it proves holds for every distribution.
    """
    of = [named(each) for each in "".join(name.scripts)] if "".join(name.scripts).isupper() else []
    kind = {("mu", 1): "E", ("sigma", 1): "sd", ("sigma", 2): "cov", ("rho", 2): "cor"}.get((name.stem, len(of)))
    if kind and not name.accents:  # μ_X, σ_X, σ_XY and ρ_XY
        return Named(label(name), moment(read, Node("call", tuple(of), kind)))
    if not re.fullmatch(r"[A-Z](_\d)?", str(name)):
        return None
    properties = read.environment.properties
    if (spelling(name), "constant") in properties:
        return None
    outcomes = f"{OUTCOMES} of {name}" if (spelling(name), "independent") in properties else OUTCOMES
    is_left_out = (spelling(name), "independent") not in properties and any(p == "independent" for _, p in properties)
    if is_left_out or not properties.isdisjoint((spelling(name), each) for each in ("has a law", "uncorrelated")):
        read.cautions.append(Message("unclear_name", name=str(name)))
    return Symbol(str(name).replace("_", ""), (Index("", count(outcomes)),))


def declared_variable(read: Elaborator, tree: Node) -> Term:
    """A value, which is its mean plus a deviation once it is averaged. An undeclared mean or variance may be any."""
    name, (mean_, variance_) = label(letter(tree.name)), tree.parts
    rows = tuple(each for each in map(read.position, indices(read, tree.name)) if isinstance(each, Index))
    variance = None if variance_ == BLANK else read(variance_)
    length = variance.shape[0] if variance else None
    if read.scope.matrices and not rows and not variance:
        length = side(read, read.choices.shape(name, SIDES))
    if variance is None:
        variance = matrix(f"Sigma_{name}", length, length, symmetric=True) if length else symbol(f"sigma_{name}^2")
    deviation = Symbol(f"{name}_dev", rows, (length, None))
    centre = Symbol(f"mu_{name}", sides=deviation.shape) if mean_ == BLANK else read(mean_)
    value = replace(deviation, name=f"{name}_obs")
    is_independent = _is_independent(tree.name, read.environment)
    drawn = deviation if centre == ZERO else centre + deviation
    read.world.deviations[value.name] = Deviation(deviation, drawn, variance, tree.text == "N", is_independent)
    if tree.text not in ("N", "") and not read.needs_meanings:  # its law may limit its values
        read.cautions.append(Message("unclear_name", name=name))
    return value


def _is_independent(name: Name, environment: Environment) -> bool:
    """Whether a variable is independent of all the others, which words about two of three do not say."""
    declared = {spelling(letter(each.name)) for each in environment.definitions.values() if each.body.kind == "random"}
    called_so = {key for key, each in environment.properties if each == "independent"}
    return spelling(letter(name)) in called_so and (len(declared) < 3 or declared <= called_so)


def _expected(term: Term) -> Term:
    for index in sorted(term.free, key=lambda index: str(index.size)):
        term = mean(term, index)
    return term


def _plain_covariance(first: Term, second: Term) -> Term:
    return _expected((first - _expected(first)) * (second - _expected(second)))


def _is_of_a_sample(read: Elaborator, kind: str, quantities: Sequence[Node], terms: Sequence[Term]) -> bool:
    has_index = any(is_index(script) for each in quantities for name in each.names for script in name.scripts)
    are_columns = all(term.free and term.shape == SCALAR for term in terms) and not has_index
    return kind not in ("E", "bias") and are_columns and not read.setting.has_errors and not read.scope.row


def _of_a_sample(read: Elaborator, kind: str, terms: Sequence[Term]) -> Term:
    by_n = kind != "cor" and read.choices.meaning("divisor", ("usual", "other")) == "other"
    read.needs += [] if by_n else [n > 1]
    read.uses |= {"errors"} if "variance" in read.environment.doubts else set()  # it may be a law's variance
    read.notes.append(Message("sample_moments"))

    def covariance(first: Term, second: Term) -> Term:
        products = (first - mean(first)) ** 2 if first == second else (first - mean(first)) * (second - mean(second))
        return total(products) / (n if by_n else n - 1)

    return replace(_from_covariances(kind, terms, mean, covariance, shown=True), name=kind)  # type: ignore[call-arg]


def _over_the_errors(read: Elaborator, kind: str, terms: Sequence[Term], quantities: Sequence[Node]) -> Term:
    world = read.world
    random = [world.random(term) for term in terms]
    errors = world.errors(*random)
    degrees = [errors.degree(each) or 0 for each in random]
    if (max(degrees) if kind in ("E", "bias") else degrees[0] + degrees[-1]) > 2 and not errors.normal:
        errors = world.errors(*random, normal=True)  # only the whole law gives higher moments
        read.notes.append(Message("normal_errors"))
    read.moments += map(errors.is_random, random)
    if not all(map(errors.is_random, random)):
        read.cautions.append(Message("nothing_random"))
    if world.noise in errors.variances:
        read.notes.append(Message("errors_declared" if read.environment.variance else "errors_usual"))
    if kind != "bias":
        return _from_covariances(kind, random, errors.mean, errors.covariance)
    estimate = quantities[0].name
    target = Name("beta", (), estimate.scripts[:1] if "".join(estimate.scripts[:1]).isdigit() else ())
    if estimate.stem not in ("beta", "b"):
        raise Unreadable("arguments", function=kind, count=1)
    return errors.mean(random[0]) - read(named(target))


def _estimated(read: Elaborator, kind: str, quantities: Sequence[Node]) -> Term:
    """A standard error, or a variance with the mean square for error in place of σ². se(β₁) means se(β̂₁)."""
    outer, read.estimates = read.estimates, "estimated" if read.estimates == "apart" else read.estimates
    is_coefficient = all(each.kind == "name" and usual(each.name).startswith("beta") for each in quantities)
    read.estimates = read.estimates if is_coefficient else outer
    terms = [read.understood(each) for each in quantities]
    read.estimates = "apart" if outer == "estimated" else outer
    world = read.world
    random = [world.random(term) for term in terms]
    read.estimates = outer
    if random == terms:
        raise Unreadable("nothing_random")
    if read.environment.variance:
        read.cautions.append(Message("other_errors"))
    is_true = (
        kind == "se"
        and read.scope.setting
        and "sigma" in read.setting.keys
        and read.choices.meaning("se", ("estimated", "true"), always=True) == "true"
    )
    scale = raised(read.usual("sigma" if is_true else "s"), as_term(2))
    unit = world.errors(*random, variance=ONE).covariance(random[0], random[-1]).computed  # type: ignore[attr-defined]
    name = "se" if kind in ("se", "sd") else f"{_SHOWN[kind]}_hat"
    value = sqrt(scale * unit) if kind in ("se", "sd") else scale * unit
    return Named(name, value, r"\operatorname{se}" if name == "se" else None, at=tuple(terms))


def labelled(read: Elaborator, name: Name) -> Term | None:
    """Names whose subscript says which columns or which estimate: S₁₂, r_y1, r_y2.1, s_b1."""
    marks = "".join(name.scripts).lower()
    if name.accents:
        return None
    if name.stem in ("s", "SE", "se") and (estimate := re.fullmatch(r"(?:b|hatbeta|beta|betahat)(\d)(?:hat)?", marks)):
        return _estimated(read, "se", [named(Name("b", (), (estimate[1],)))])
    if name.stem not in ("r", "S") or not re.fullmatch(r"([1-5][1-5y]|y[1-5])([.|][1-5])?", marks):
        return None
    with read.within(replace(read.scope, row=None)):
        first, second, *held = (
            read.declared(named(Name("y") if each == "y" else Name("x", (), ("i", each))))
            for each in filter(str.isalnum, marks)
        )

    def centred(a: Term, b: Term) -> Term:
        return total((a - mean(a)) ** 2 if a == b else (a - mean(a)) * (b - mean(b)))

    def products(a: Term, b: Term) -> Term:
        """Of what is left of two columns once the one that is held fixed is fitted."""
        return centred(a, b) - centred(a, *held) * centred(b, *held) / centred(*held, *held) if held else centred(a, b)

    value = products(first, second)
    return Named(
        f"{name.stem}_{marks}",
        value if name.stem == "S" else value / sqrt(products(first, first) * products(second, second)),
    )
