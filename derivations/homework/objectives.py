"""A likelihood or a least-squares criterion that words name. Its derivative must be that of a usual one."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import product

from derivations.messages import Message
from derivations.notation.tree import Link, Name, Node, named, node, number

from . import forms
from .claims import Claim
from .environment import Environment, Model
from .judging import judge
from .preludes import expression, filled
from .settings import Setting, is_exponential
from .vocabulary import usual

_NORMAL = r"-n \log(\sigma^2)/2 - (\sum \epsilon_i^2)/(2 \sigma^2)"
_BERNOULLI, _POISSON = r"\sum (y_i \log(m) + (1 - y_i) \log(1 - m))", r"\sum (y_i \log(m) - m)"
_MEANS = ("p", "pi", "mu", "lambda", "theta")
MULTIPLES = ("1", "(-1)", "(-2)", "(1/n)", "(-1/n)")


def misstated(name: Name, body: Node, said: Container[str], environment: Environment) -> Message | None:
    """Why a formula is not what the words before it call it, if it is not."""
    setting = Setting([body], environment)
    if name.stem in ("p", "pi") and environment.family == "binary or counts" and _is_not_logistic(body, environment):
        return Message("not_logistic")
    if setting.keys.isdisjoint({"y", "y_#"}) or forms.has_estimates([body]):
        return None
    first, *penalties = forms.signed_terms(body)
    is_rewarded = any(minus and Name("lambda") in term.names for minus, term in penalties) and not first[0]
    if _is_miscopied_squares(body, setting) or (is_rewarded and "penalised" in said):
        return Message("not_the_criterion")
    if "criterion" in said:
        return Message("not_the_criterion") if _is_not_the_squared_error(body, setting) else None
    is_a_logarithm = "log-likelihood" in said or name == Name("ell")
    if not is_a_logarithm and "plain likelihood" not in said:
        return None
    body = body if is_a_logarithm else node("call", body, text="log")
    is_wrong = _is_not_normal(body, setting) or _is_not_bernoulli_or_poisson(body, setting)
    return Message("not_the_likelihood") if is_wrong else None


def log_likelihood(environment: Environment) -> Node | None:
    """That of a logistic model, if the text has said what each row's probability is."""
    for each in environment.definitions.values():
        is_curved = any(is_exponential(part) or part.calls("exp", "expit") for part in each.body.walk())
        is_a_share = each.body.bare.kind == "/" or each.body.calls("expit")
        is_the_mean = environment.mean in (None, named(each.name))
        if each.name.stem in ("p", "pi") and each.name.scripts == ("i",) and is_curved and is_a_share and is_the_mean:
            return filled(_BERNOULLI, m=named(each.name))
    return None


def _exponents(body: Node) -> list[Node]:
    return [each.parts[-1] for each in body.walk() if is_exponential(each) or each.calls("exp")]


def _is_not_logistic(body: Node, environment: Environment) -> bool:
    """Whether a quotient with exp(η) in it is not the logistic function of η, or of −η if that starts with a minus."""
    exponents = _exponents(body)
    if body.bare.kind != "/" or len(set(exponents)) != 1 or not any(each.stem == "beta" for each in body.names):
        return False
    is_negated = any(each.kind == "-" for each in exponents[0].operands("+")[0].walk())
    link = Link(body, "=", filled("expit(-a)" if is_negated else "expit(a)", a=exponents[0]))
    return judge(Claim(link, (link,), replace(environment, conventions=True))).verdict.status == "refuted"


def _is_miscopied_squares(body: Node, setting: Setting) -> bool:
    """Whether a quadratic in β, made of the data alone, is not the squared error of any model."""
    environment = setting.environment
    is_plain = not any(each.kind == "call" or (each.kind == "/" and each.parts[1].names) for each in setting.nodes)
    if environment.doubts or environment.variance or not is_plain or forms.model_of_loss(body, environment):
        return False
    if setting.keys == {"y", "X", "beta"} and expression("y'y") in (
        replace(each, text="beside") for each in body.walk()
    ):
        return _differs(body, [expression(r"\epsilon'\epsilon")], expression(r"\beta"), environment)
    is_squared = body.kind == "Σ" and body.parts[0].parts[1:] == (number(2),)
    return is_squared and _is_not_the_squared_error(body, setting)


def _is_not_the_squared_error(body: Node, setting: Setting) -> bool:
    environment = setting.environment
    if environment.doubts or environment.variance or not setting.keys <= {"y_#", "x_#", "beta_0", "beta_1", "n"}:
        return False
    model = environment.model or Model.usual(1, intercept="beta_0" in setting.keys)
    usual_ones = (expression(rf"{each} \sum \epsilon_i^2") for each in ("1", "(1/2)", "(1/n)", "(1/(2 n))"))
    return _differs(body, usual_ones, expression(r"\beta_1"), replace(environment, model=model))


def _is_not_normal(body: Node, setting: Setting) -> bool:
    environment = setting.environment
    if environment.variance or environment.doubts or "sigma" not in setting.keys:
        return False
    if not any(each.calls("log") for each in body.walk()):
        return False
    model = forms.model_of_loss(body, environment) or environment.model or Model()
    usual_ones = (expression(f"{each} ({_NORMAL})") for each in MULTIPLES)
    return _differs(body, usual_ones, expression(r"\sigma^2"), replace(environment, model=model))


def _is_not_bernoulli_or_poisson(body: Node, setting: Setting) -> bool:
    """Other letters may be numbers of trials or offsets, and a y in an exponent may be coded −1 and 1."""
    exponents = _exponents(body)
    is_plain = all(name.stem in (*"xXyYe", "alpha", "beta", "eta", *_MEANS) for name in setting.names)
    has_every_row = any(each.kind in ("Σ", "Π") for each in body.walk())
    is_coded = any(name.stem in "yY" for each in exponents for name in each.names)
    if not (is_plain and has_every_row) or is_coded or not _may_be_of_counts(body, setting):
        return False
    means = [named(name) for name in body.names if name.stem in _MEANS]
    parameters = [*(named(name) for name in setting.names if usual(name).startswith("beta")), *means]
    usual_ones = (filled(f"{each} a", a=a) for each, a in product(MULTIPLES, _likelihoods(means, exponents)))
    return bool(parameters and (means or exponents)) and _differs(body, usual_ones, parameters[0], setting.environment)


def _may_be_of_counts(body: Node, setting: Setting) -> bool:
    """Whether words say so, or it has the 1 − y or the 1 + exp(η) of a binary response."""
    sums = [each.parts for each in body.walk() if each.kind == "+" and each.parts[0] == number(1)]
    is_binary = any(is_exponential(parts[1]) or usual(parts[1].operands("-")[0].name) == "y_#" for parts in sums)
    return is_binary or setting.environment.family == "binary or counts"


def _likelihoods(means: list[Node], exponents: list[Node]) -> Iterator[Node]:
    for mean in means:
        yield from (filled(each, m=mean) for each in (_BERNOULLI, _POISSON))
    for linear in dict.fromkeys(exponents):
        yield from (filled(_BERNOULLI, m=filled(each, a=linear)) for each in ("expit(a)", "expit(-a)"))
        yield filled(_POISSON, m=filled("exp(a)", a=linear))


def _differs(body: Node, usual_ones: Iterable[Node], variable: Node, environment: Environment) -> bool:
    """Whether its derivative is refuted as that of each of the others."""
    plain = replace(environment, conventions=True, stationary=(), doubts=frozenset())
    links = (Link(node("diff", body, variable), "=", node("diff", each, variable)) for each in usual_ones)
    return all(judge(Claim(link, (link,), plain)).verdict.status == "refuted" for link in links)
