"""The forms that declarations take: a model, a law for the errors, a value. Only their syntax is looked at."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derivations.notation.tree import BLANK, Link, Name, Node, joined, named, node, number
from derivations.render.names import GREEK

from .environment import ONE, Environment, Model
from .extra_squares import is_extra
from .preludes import prelude
from .settings import OF_A_LINE, is_exponential
from .vocabulary import is_index, letter, usual

_ERRORS = ("epsilon", "u", "e", "U")
_PRIMITIVE = re.compile(
    r"[XnNpIh]|sigma|ONES|(beta|beta_hat|x|y|y_hat|e|epsilon)(_[#.\d]+)?|[rS]_?[1-5y]{2}([.|][1-5])?|R_y\d*[|.]\d+"
    r"|VIF[1-4]|R_[1-4]"
)


def is_usual(name: Name, environment: Environment) -> bool:
    """Whether a name means something without a definition."""
    key, model = usual(name), environment.model or Model()
    if name in model.estimates or replace(name, accents=()) in model.coefficients:
        return name.accents in ((), ("hat",))
    if name.accents == ("bar",) and environment.definition(Name(name.stem, (), ("i", *name.scripts))):
        return True
    if key == "mu_hat_#":
        return environment.settled.get("topic") == "groups"
    if name.accents[-1:] == ("bar",) and all(each in ".n" or is_index(each) or each.isdigit() for each in name.scripts):
        return True
    return bool(_PRIMITIVE.fullmatch(key)) or key in (*OF_A_LINE, *prelude("regression"), *prelude("replicates"))


def has_estimates(terms: Iterable[Node]) -> bool:
    return any(usual(name).startswith("beta_hat") or "hat" in name.accents for term in terms for name in term.names)


def _has_index(name: Name) -> bool:
    return any(map(is_index, name.scripts))


def signed_terms(tree: Node, minus: bool = False) -> list[tuple[bool, Node]]:
    bare = tree.bare
    if bare.kind == "-":
        return signed_terms(bare.parts[0], not minus)
    return [each for part in bare.parts for each in signed_terms(part, minus)] if bare.kind == "+" else [(minus, bare)]


def _is_general(term: Node) -> bool:
    """Xβ, xᵢ′β or Σβⱼxᵢⱼ."""
    keys = {usual(name) for name in term.names}
    if term.kind == "Σ":
        return len(keys) == 2 and not keys.isdisjoint({"beta_#", "beta_hat_#"})
    has_matrix = any(each.kind == "'" or each.name.bold for each in term.walk()) or term.operands("*")[0] == named("X")
    return has_matrix and len(keys) == 2 and bool(keys & {"beta", "beta_hat"}) and bool(keys & {"X", "x", "x_#"})


def _block(term: Node) -> str | None:
    """The number of a term such as X₁β₁."""
    names = [each.name for each in term.operands("*")]
    is_a_block = [name.stem for name in names] == ["X", "beta"] and names[0].scripts == names[1].scripts
    return "".join(names[0].scripts) if is_a_block else None


def _coefficient_and_regressor(term: Node, environment: Environment) -> tuple[Name, Node] | None:
    """A letter that is the same in every row, and the column that it multiplies."""
    factors = [each for each in term.operands("*") if usual(each.name) != "ONES"] or [term]
    first = factors[0].name
    if first.stem in ("X", "Z") and not _has_index(first):  # a block of a partitioned matrix
        return None
    for factor in factors:
        name = factor.name
        is_letter = factor.kind == "name" and (len(name.stem) == 1 or name.stem in GREEK) and name.stem not in "xXyY"
        if is_letter and not _has_index(name) and not environment.definition(name):
            factors.remove(factor)
            regressor = joined("*", *factors) if factors else ONE
            dummies = "dD" if name.stem in GREEK and not environment.definition(Name("D")) else ""
            is_column = regressor.names and not any(each.stem in ("beta", "y", "Y") for each in regressor.names)
            return (
                (name, _in_row(regressor, dummies))
                if not factors or (is_column and not has_estimates(factors))
                else None
            )
    return None


def _in_row(tree: Node, dummies: str) -> Node:
    """With each column written for row i, however the text wrote it."""

    def change(each: Node) -> Node:
        name = each.name
        if each.kind != "name" or name.accents or not (name.stem in (*"xXzZ", *dummies) or _has_index(name)):
            return each
        return named(Name(name.stem.lower() if name.stem in "XZ" else name.stem, (), ("i", *letter(name).scripts)))

    return tree.mapped(change)


def linear_model(terms: Sequence[Node], environment: Environment) -> Model | None:
    """The model whose mean is a sum of terms. Where some coefficients are βs, the terms of others are not fitted."""
    if {_block(term) for term in terms if usual(term.operands("*")[0].name) != "beta_0"} == {"1", "2"}:
        return Model(has_blocks=True)
    if any(map(_is_general, terms)):
        intercepts = ["beta_0", "beta_hat_0", "alpha"]
        intercepts += ["beta_1"] if any(each.kind == "Σ" and each.parts[1] == number(2) for each in terms) else []
        others = tuple(term for term in terms if not _is_general(term) and usual(term.name) not in intercepts)
        return None if any(name.stem == "beta" for term in others for name in term.names) else Model(omitted=others)
    pairs = [pair for term in terms if (pair := _coefficient_and_regressor(term, environment))]
    if len(dict(pairs)) < len(terms) or [regressor for _, regressor in pairs].count(ONE) > 1:
        return None
    has_betas = any(name.stem == "beta" for name, _ in pairs)
    omitted = [
        (name, x)
        for name, x in pairs
        if has_betas and name.stem != "beta" and (x != ONE or name.stem not in ("alpha", "mu"))
    ]
    fitted = sorted((pair for pair in pairs if pair not in omitted), key=lambda pair: (pair[1] != ONE, pair[0].scripts))
    names, regressors = zip(*fitted, strict=True)
    others = tuple(node("*", named(name), regressor) for name, regressor in omitted)
    return Model(regressors, names, omitted=others, intercept=regressors[0] == ONE)


def _behind(fitted: Model) -> Model:
    """The model behind a fitted line, whose coefficients are estimates."""
    if any(name.accents for name in fitted.coefficients):
        return replace(fitted, coefficients=tuple(replace(name, accents=()) for name in fitted.coefficients))
    numbers = range(not fitted.intercept, len(fitted.coefficients) + 1)
    scripts = [
        name.scripts if name.stem == "b" and name.scripts else (str(j),)
        for j, name in zip(numbers, fitted.coefficients, strict=False)
    ]
    return replace(
        fitted, coefficients=tuple(Name("beta", (), each) for each in scripts), estimates=fitted.coefficients
    )


@dataclass(frozen=True)
class ModelForm:
    """A formula that has the look of a model.

    Attributes:
        model: None if it is not linear, or not normal.
        kind: `response` with an error, `line` with none, `mean` for E(y), `fitted` for ŷ, or `law`.
    """

    model: Model | None
    kind: Literal["response", "line", "mean", "fitted", "law"]


def model_form(link: Link, environment: Environment) -> ModelForm | None:
    left = link.left.parts[0] if link.left.kind == "()" and link.left.parts[-1].kind == "given" else link.left
    is_mean, is_law = left.calls("E"), link.relation == "~"
    subject = left.parts[0] if is_mean else left
    name = subject.name
    is_response = name.stem in ("y", "Y") and not letter(name).scripts
    if subject.kind != "name" or link.relation not in ("=", "~", ":=") or name.stem in (*_ERRORS, "beta", "b"):
        return None
    if is_law and link.right.text not in ("N", "any"):
        return (
            ModelForm(None, "law")
            if is_response and not name.accents and link.right.text not in ("t", "chi2", "F")
            else None
        )
    signed = signed_terms(link.right.parts[0] if is_law else link.right)
    errors = [term for _, term in signed if term.kind == "name" and term.name.stem in _ERRORS and not term.name.accents]
    terms = [term for _, term in signed if term not in errors]
    is_column = name.scripts and not letter(name).scripts and (errors or is_law or is_mean)
    if link.problem or (is_mean and errors) or not terms or not (is_response or is_column):
        return None
    if any(minus for minus, _ in signed):
        return (
            ModelForm(None, "response")
            if errors and errors[0].name.stem != "e" and not name.accents and not has_estimates(terms)
            else None
        )
    if name.accents:
        found = (
            linear_model(terms, environment)
            if is_response and name.accents == ("hat",) and not (errors or is_law)
            else None
        )
        is_estimated = found and found.regressors and (has_estimates(terms) or found.coefficients[-1].stem != "beta")
        return ModelForm(_behind(found) if is_estimated else found, "fitted") if found else None
    is_residual = not errors or errors[0].name.stem == "e" or environment.model
    if any(set(each.accents) - {"bar"} or (each.accents and each.stem not in "xXzZ") for each in link.right.names) or (
        is_residual and (has_estimates(terms) or _is_xb(terms))
    ):
        return None
    kind = "law" if is_law else "mean" if is_mean else "response" if errors else "line"
    found = (
        Model((), omitted=tuple(_with_indices(term, name) for term in terms))
        if name.scripts[1:]
        else linear_model(terms, environment)
    )
    if found is None:
        has_coefficients = is_mean and is_response and any(each.stem == "beta" for each in link.right.names)
        return ModelForm(None, "mean" if is_mean else "response") if errors or is_law or has_coefficients else None
    is_plain_variable = name == Name("Y") and not any(each.stem == "beta" for each in link.right.names)
    if (is_plain_variable and not errors) or (kind == "line" and found.regressors == (ONE,)):
        return None
    error = errors[0].name.stem if errors else (environment.model or found).error
    return ModelForm(replace(found, response=name.stem.lower() if name.stem in "XY" else name.stem, error=error), kind)  # type: ignore[arg-type]


def is_another_model(link: Link) -> bool:
    """Whether a formula has some function of the response on its left, and coefficients and an error on its right."""
    left, right = ({name.stem.lower() for name in side.names} for side in (link.left, link.right))
    has_moments = any(each.calls("E", "var", "cov") or each.kind == "Σ" for each in link.walk())
    is_plain = not has_moments and not has_estimates([link.left, link.right]) and "y" not in right
    return link.relation == "=" and left == {"y"} and "epsilon" in right and len(right) > 2 and is_plain


def _with_indices(term: Node, response: Name) -> Node:
    """With i, j and k for the response's indices."""
    letters = dict(zip(response.scripts, "ijk", strict=False))
    return term.mapped(
        lambda each: replace(each, name=replace(each.name, scripts=tuple(letters.get(s, s) for s in each.name.scripts)))
    )


def _is_xb(terms: Sequence[Node]) -> bool:
    return [term.operands("*") for term in terms] == [(named("X"), named("b"))]


def model_of_loss(loss: Node, environment: Environment) -> Model | None:
    """The model whose errors a loss squares."""
    for each in environment.unfolded([loss]):
        signed = signed_terms(each) if each.kind == "+" else []
        responses = [pair for pair in signed if pair[1].kind == "name" and usual(pair[1].name) in ("y", "y_#")]
        terms = [term for minus, term in signed if responses and minus != responses[0][0]]
        if terms and len(terms) == len(signed) - 1 and (found := linear_model(terms, environment)):
            return _behind(found) if has_estimates(terms) and found.regressors else found
    return None


@dataclass(frozen=True)
class ErrorForm:
    """What a formula says of the errors. The response's variance is theirs too."""

    mean: Node | None = None
    variance: Node | None = None
    normal: bool = False
    correlated: bool = False
    of_the_response: bool = False


def error_form(link: Link, value: Node, environment: Environment) -> ErrorForm | None:
    """`value` is the last side of the chain that the link starts."""
    errors = {"epsilon", "u", (environment.model or Model()).error}
    left = link.left.parts[0] if link.left.kind == "()" else link.left
    inner = [part for part in left.parts if part.kind != "given"] if left.kind == "call" else [left]
    names = {name for part in inner for name in part.names}
    stems, factors = {name.stem for name in names}, inner[0].operands("*") if inner else ()
    is_circular = any(name.stem in errors or usual(name) in ("e", "e_#", "beta_hat") for name in value.names)
    if (
        not names
        or any(name.accents or letter(name).scripts not in ((), ("n",)) for name in names)
        or value == BLANK
        or is_circular
    ):
        return None
    if stems <= {"y", "Y"} and left.calls("var", "cov") and [each.kind for each in inner] == ["name"]:
        return ErrorForm(variance=value, of_the_response=True)
    if not stems <= errors:
        return None
    if link.relation == "~" and left.kind == "name" and link.right.text in ("N", "any"):
        return ErrorForm(link.right.parts[0], link.right.parts[1], normal=link.right.text == "N")
    if link.relation != "=" or not left.calls("E", "var", "cov"):
        return None
    if len(names) > 1:
        is_pair = all(each.kind == "name" for each in (*factors, *inner[1:]))
        return ErrorForm(correlated=value != number(0)) if is_pair else None
    if inner[0].kind == "name":
        return ErrorForm(mean=value) if left.calls("E") else ErrorForm(variance=value)
    is_square = inner[0].parts[1:] == (number(2),) or [each.kind for each in factors] == ["name", "'"]
    return ErrorForm(variance=value) if left.calls("E") and is_square else None


def is_usual_variance(tree: Node) -> bool:
    """σ² or σ²I."""
    (factor, *others) = [each for each in tree.operands("*") if usual(each.name) != "I"] or [tree]
    return not others and factor.kind == "^" and usual(factor.parts[0].name) == "sigma" and factor.parts[1] == number(2)


def grid(tree: Node) -> list[list[Node]]:
    """The rows of a matrix or a list that is written out in figures. Anything else has none."""
    if tree.kind == "'":
        return [list(row) for row in zip(*grid(tree.parts[0]), strict=True)]
    tree = tree.bare
    rows = [list(row.parts) for row in (tree.parts if tree.kind == "matrix" else [tree] if tree.kind == "()" else [])]
    is_whole = len({len(row) for row in rows}) == 1 and not any(each.kind in ("dots", "list") for each in tree.walk())
    return rows if is_whole and rows[0] and not tree.names else []


def is_value(link: Link) -> bool:
    """Whether a formula gives figures for something that data would tell."""
    left, right = link.left.bare, link.right.bare
    has_names = right.mapped(lambda each: each.parts[1] if is_exponential(each) else each).names
    if link.relation not in ("=", "≈") or link.problem or has_names:
        return False
    if any(each.kind in ("dots", "±") for each in right.walk()):
        return False
    if any(map(grid, right.walk())):  # X′X, X′y, their like, or the estimates
        keys = {usual(name) for name in left.names}
        return keys in ({"b"}, {"beta_hat"}) or (left.kind != "name" and "X" in keys and keys <= {"X", "y"})
    if left.kind == "Σ" or left.calls("sum"):
        is_raw = all(name.stem in "xXyY" and "hat" not in name.accents for name in left.names)
        return is_raw or (right != number(0) and all(name.stem in "xXyYe" for name in left.names))
    if (
        left.kind == "quantile"
        or is_extra(left)
        or (left.kind == "*" and {usual(name) for name in left.names} == {"y"})
    ):
        return True
    if left.kind == "+" and Name("n") in left.names and {usual(name) for name in left.names} <= {*"npk"}:
        return True
    if left.kind == "+" and [usual(name) for name in left.names] == ["x_0", "x_bar"]:
        return True
    inner = left.parts[0].bare if left.kind == "^" or left.calls("se", "sd_hat", "var_hat") else left
    is_row = _has_index(inner.name) or usual(inner.name) in ("x", "y", "X", "e", "y_hat", "epsilon")
    return inner.kind == "name" and not is_row and inner.name.stem != "epsilon"


def implied(link: Link, environment: Environment) -> Link:
    """log(p/(1 − p)) = η says what p is, and so does log μ = η."""
    left = link.left
    if not left.calls("log", "logit") or len(left.parts) != 1:
        return link
    inner, function = left.parts[0].bare, "exp" if left.text == "log" else "expit"
    if (
        inner.kind == "/"
        and inner.parts[1].bare == node("+", ONE, node("-", inner.parts[0].bare))
        and left.text == "log"
    ):
        inner, function = inner.parts[0].bare, "expit"
    name = inner.name
    is_open = inner.kind in ("name", "apply") and not environment.definition(name) and name not in link.right.names
    if not is_open or (is_usual(name, environment) and name != Name("p")):
        return link
    return replace(link, left=inner, right=node("call", link.right, text=function))
