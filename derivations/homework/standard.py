"""Quantities that words or a label name, such as the ridge estimate. Their formulas are checked, and not assumed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import Link, Name, Node, named

from . import forms, objectives
from .claims import Claim
from .environment import Definition, Environment
from .judging import Finding, judge, proof
from .preludes import definition_of, expression, filled, of_a_line
from .sentences import Step
from .settings import MOMENTS, Setting
from .verdict import Verdict
from .vocabulary import is_a_labelled_estimate, letter, usual
from .work import Work

_KINDS = {"ridge": "ridge", "gls": "weighted", "wls": "weighted"}
# The usual formula first, then those of other conventions. L is the text's own letter for the penalty or the weights.
_ESTIMATES = {
    "ridge": [f"(X'X + {penalty} I)^{{-1}}X'y" for penalty in ("L", "n L", "(L/2)", "2 L", "L^2", "2 n L", "(L/n)")],
    "weighted": [f"(X' {weights} X)^{{-1}}X' {weights} y" for weights in ("L^{-1}", "L", "L' L", "(L' L)^{-1}")],
}
# What the words just before a formula say that it is. Books differ on the letters for these.
_NAMED = {
    "hat matrix": ["X(X'X)^{-1}X'"],
    "explained squares": [r"\sum (\hat y_i - \bar y)^2"],
    "residual squares": [r"\sum (y_i - \hat y_i)^2"],
    "sample variance": [rf"\sum ({v}_i - \bar {v})^2/{divisor}" for v in "yx" for divisor in ("(n - 1)", "n")],
    "sample covariance": [rf"\sum (x_i - \bar x)(y_i - \bar y)/{divisor}" for divisor in ("(n - 1)", "n")],
    "residual maker": ["I - X(X'X)^{-1}X'"],
    "the slope": ["b_1"],
    "the intercept": ["b_0"],
    "the slope's error": ["se(b_1)", "sd(b_1)"],
    "the correlation": ["r"],
    "the determination": ["R^2"],
    "slope variance": ["var(b_1)", "se(b_1)^2"],
    "prediction variance": [r"var(y_0 - \hat y_0)", r"se(y_0 - \hat y_0)^2"],
    "unbiased variance": ["MSE"],
    "slope weights": ["diff(b_1, y_i)"],
    "best weights": [r"\sigma^2/var(\epsilon_i)", r"1/var(\epsilon_i)", r"\sigma/sd(\epsilon_i)", r"1/sd(\epsilon_i)"],
}
# These may also be functions of the coefficients, or be of other data, so a formula that differs may still be right.
_LOOSELY_NAMED = ("explained squares", "residual squares", "sample variance", "sample covariance")


def estimator(work: Work, step: Step) -> Finding | None:
    """β̂ = …, or β̂ with a label, against the loss in force or else the usual formulas for what the words name."""
    link, environment = step.link, work.local
    name = link.left.name
    is_optimal = name == Name("beta", (), ("*",)) and not step.cues.isdisjoint({"so", "minimum"})
    is_apart = is_a_labelled_estimate(name) or (is_optimal and "y" in map(usual, link.right.names))
    if not could_define(step, environment) or not (is_apart or (usual(name) in ("beta_hat", "b") and not name.scripts)):
        return None
    if environment.loss or (is_optimal and environment.stationary):
        meanings = [named(Name("beta", ("hat",), ("min",)))] if is_apart and "let" not in step.cues else []
    else:
        kind = _KINDS.get("".join(name.scripts).lower()) or environment.settled.get("estimator", "")
        meanings = list(_usual_estimates(kind, link.right, environment))
    return defined_as_one_of(work, step, [Definition(name, each) for each in meanings], may_refute=True)


def _usual_estimates(kind: str, written: Node, environment: Environment) -> Iterator[Node]:
    """Those with the one letter that a formula has beside X and y. A declared covariance matrix leaves one."""
    names = Setting([written], environment).names
    letters = {letter(name) for name in names if usual(name) not in ("X", "y", "I", "n", "sigma")}
    if len(letters) != 1 or not {"X", "y"} <= set(map(usual, names)):
        return
    own, formulas = named(letters.pop()), _ESTIMATES.get(kind, [])
    if kind == "weighted" and environment.variance and own in environment.variance.operands("*"):
        formulas = formulas[:1]
    elif kind == "weighted" and own.name.stem == "W":
        formulas = [formulas[1], formulas[0], *formulas[2:]]
    for text in formulas:
        yield filled(text, L=own)


def ridge(work: Work, step: Step) -> None:
    """A ridge estimate that is used with no definition minimises the loss, or has the penalty that is added to X′X."""
    gram, link = expression("X'X"), step.link
    sums = {each for each in link.walk() if each.kind == "+" and each.parts[0] == gram and len(each.parts) == 2}
    penalised = [each for each in sums if each.parts[1].kind == "*" and usual(each.parts[1].parts[-1].name) == "I"]
    if work.local.loss:
        meaning = named(Name("beta", ("hat",), ("min",)))
    elif len(sums) == 1 and penalised:
        meaning = filled("a^{-1}X'y", a=penalised[0])
    else:
        return
    for name in link.names:
        is_ridge = is_a_labelled_estimate(name) and "".join(name.scripts).lower() in ("ridge", "r", "lambda")
        is_ridge = is_ridge or (is_a_labelled_estimate(name) and name.accents == ("hat",) and bool(work.local.loss))
        if is_ridge and not (work.local.definition(name) or (work.local.loss and name == link.left.name)):
            work.define(Definition(name, meaning))


def likelihood(work: Work, step: Step) -> Finding | None:
    """An ℓ that is differentiated with no definition is the model's log-likelihood, unless the sign shows a loss."""
    derivative, body = step.link.left.bare, objectives.log_likelihood(work.local)
    name = derivative.parts[0].bare.name if derivative.kind == "diff" else Name("")
    if name not in (Name("ell"), Name("l")) or work.local.definition(name) or not body or not step.link.right.names:
        return None
    has_other_letters = any(
        each.stem not in ("x", "X", "y", "Y", "p", "pi", "beta", "e") for each in step.link.right.names
    )
    if "loss" in step.cues or has_other_letters or not any(each.kind == "Σ" for each in step.link.right.walk()):
        return None
    meanings = [Definition(name, filled(f"{each} a", a=body), is_new=True) for each in objectives.MULTIPLES]
    own, *others = (judge(Claim(step.link, step.chain, work.local.defining(each))) for each in meanings)
    if not own.verdict and any(each.verdict for each in others):
        return None
    work.define(meanings[0])
    return own


def quantity(work: Work, step: Step) -> Finding | None:
    """The hat matrix is P = …: the name has that meaning, whatever it usually has."""
    kind = next((each for each in _NAMED if each in step.cues), None)
    found = definition_of(step.link.left, step.link.right)
    if not kind or not found or found.parameters or not step.link.right.names or not could_define(step, work.local):
        return None
    is_usual = forms.is_usual(found.name, work.local)
    if is_usual and (kind.startswith("the ") or work.proves(step)):
        return None
    if kind.startswith("the ") and (found.name.accents or found.name.scripts):  # it may be another fit's
        return None
    names = Setting([step.link.right], work.local).names
    is_plain = kind not in _LOOSELY_NAMED and all(forms.is_usual(name, work.local) for name in names)
    meanings = [replace(found, body=expression(text)) for text in _NAMED[kind]]
    return defined_as_one_of(work, step, meanings, may_refute=is_plain)


def weighted(work: Work, step: Step) -> Finding | None:
    """An estimate whose formula has the weights wᵢ is that of weighted least squares, if that makes it right."""
    link, environment, weight = step.link, work.local, Name("w", (), ("i",))
    is_an_estimate = forms.has_estimates([link.left]) and forms.is_usual(link.left.name, environment)
    is_an_estimate = is_an_estimate and could_define(step, environment)
    if environment.loss or not is_an_estimate or weight not in link.right.names:
        return None
    if "fit" not in environment.doubts and not environment.variance:
        return None
    loss = expression(r"\sum w_i \epsilon_i^2")
    found = judge(Claim(link, step.chain, replace(environment, loss=loss, doubts=environment.doubts - {"fit"})))
    if not found.verdict or work.proves(step):
        return None
    work.put(loss=loss, unclear=environment.unclear - {"w"}, open=environment.open - {"loss"})
    work.clear("fit")
    return found


def variance_by_likelihood(work: Work, step: Step) -> Finding | None:
    """σ̃², where words speak of the likelihood."""
    found = definition_of(step.link.left, step.link.right)
    is_named = found and found.name == Name("sigma", ("tilde",)) and "any likelihood" in step.cues
    if not (found and is_named and could_define(step, work.local)):
        return None
    meaning = replace(found, body=expression("SSE/n"))
    return defined_as_one_of(work, step, [meaning], may_refute="unbiased" not in step.cues and "let" not in step.cues)


def latin(work: Work, step: Step) -> Finding | None:
    """A formula in the data for a or b, where the model's coefficients are α and β, is one for their estimates."""
    link, model = step.link, work.local.model
    greek = Name({"a": "alpha", "b": "beta"}.get(str(link.left.name), ""))
    is_of_the_data = all(forms.is_usual(name, work.local) for name in Setting([link.right], work.local).names)
    is_of_the_data = is_of_the_data and step.role == "claim"
    if not (model and greek in model.coefficients and is_of_the_data and could_define(step, work.local)):
        return None
    meaning = Definition(link.left.name, named(replace(greek, accents=("hat",))))
    return defined_as_one_of(work, step, [meaning], may_refute=not step.cues.isdisjoint({"so", "the estimator"}))


def refitted(work: Work, step: Step) -> Finding | None:
    """β̃₁ or b₀*, after x or y has been given other units: the line's estimate for the new columns."""
    name, environment = step.link.left.name, work.local
    place, columns = "".join(name.scripts)[:1], [_transformed(each, environment) for each in "xy"]
    is_apart = name.stem in ("b", "beta") and (name.accents == ("tilde",) or name.scripts[1:])
    if not (is_apart and place in ("0", "1") and any(columns) and could_define(step, environment)):
        return None
    u, v = (named(own or Name(stem, (), ("i",))) for own, stem in zip(columns, "xy", strict=True))
    meaning = Definition(name, of_a_line("slope" if place == "1" else "intercept", v, u))
    return defined_as_one_of(work, step, [meaning], may_refute=False)


def _transformed(stem: str, environment: Environment) -> Name | None:
    """The column that the text last defined from x alone, or from y alone."""
    for each in reversed(list(environment.definitions.values())):
        columns = {usual(name) for name in each.body.names if "i" in name.scripts}
        if "i" in each.name.scripts and columns == {f"{stem}_#"}:
            return each.name
    return None


def short_regression(work: Work, step: Step) -> Finding | None:
    """Where fewer terms are fitted than the model has, the estimate of the first is that of a fit to it alone."""
    name, environment = step.link.left.name, work.local
    is_the_first = (name.stem == "b" or (name.stem == "beta" and name.accents)) and name.scripts == ("1",)
    model = environment.model
    if not ("terms" in environment.doubts and is_the_first and model and could_define(step, environment)):
        return None
    if model.has_blocks:
        body = expression("(X_1'X_1)^{-1}X_1'y")
    elif model.intercept and model.regressors and model.regressors[2:]:
        body = of_a_line("slope", expression("y_i"), model.regressors[1])
    else:
        return None
    if is_a_labelled_estimate(name):  # so those with plain hats are of the whole model
        work.clear("terms")
    return defined_as_one_of(work, step, [Definition(name, body)], may_refute=False)


def could_define(step: Step, environment: Environment) -> bool:
    link = step.link
    is_first = link is step.chain[0] and link.relation == "=" and link.left.kind in ("name", "^")
    return is_first and not environment.definition(link.left.name)


def defined_as_one_of(work: Work, step: Step, meanings: list[Definition], *, may_refute: bool) -> Finding | None:
    """The finding under the meaning that makes a formula true, or under the first if each makes it false."""
    environment, findings = replace(work.local, unclear=frozenset()), list[Finding]()
    for meaning in meanings:
        found = judge(Claim(step.link, step.chain, environment.defining(meaning)))
        if found.verdict:
            work.define(meaning)
            return found
        findings.append(found)
    if not (may_refute and findings) or any(each.verdict.status != "refuted" for each in findings):
        return None
    work.define(meanings[0])
    return findings[0]


def doubted(work: Work, step: Step, defined: Verdict) -> Verdict:
    """The verdict on a definition, which is undecided if it looks like a result that we could not confirm."""
    link, environment = step.link, work.local
    is_concluded = is_a_labelled_estimate(link.left.name) and "so" in step.cues
    if (is_concluded or "the estimator" in step.cues) and "let" not in step.cues and link.left.kind != "^":
        same = Link(link.left, "=", named(Name("beta", ("hat",), tuple(filter(str.isdigit, link.left.name.scripts)))))
        if not proof(Claim(same, (same,), environment)):
            return defined.set_aside("undecided", Message("not_the_estimate"))
    is_by_its_meaning = any(each.kind == "diff" or each.calls(*MOMENTS) for each in link.right.walk())
    is_of_the_fit = "H" in map(usual, link.right.names) and not step.cues.isdisjoint(_LOOSELY_NAMED)
    if (
        ("a named result" in step.cues or is_of_the_fit)
        and "let" not in step.cues
        and link.right.names
        and not is_by_its_meaning
    ):
        return defined.set_aside("undecided", Message("named_result"))
    if link.left.name.stem == "w" and "weights" in step.cues and environment.variance:
        links = [Link(link.left, "=", expression(each)) for each in _NAMED["best weights"]]
        if not any(proof(Claim(each, (each,), environment)) for each in links):
            return defined.set_aside("undecided", Message("named_result"))
    if why := objectives.misstated(link.left.name, link.right, step.cues, environment):
        return defined.set_aside("undecided", why)
    return defined
