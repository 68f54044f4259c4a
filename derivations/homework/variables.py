"""Random variables that a text declares, such as z ~ N(μ, Σ). Each is defined as its mean plus a deviation."""

from __future__ import annotations

from derivations.notation.tree import BLANK, Link, Name, Node, named, number

from . import forms
from .environment import Definition, Environment
from .preludes import filled
from .sentences import Step
from .settings import MATRICES, Setting
from .verdict import Verdict
from .vocabulary import is_a_word, letter, spelling, usual
from .work import Work

# The mean and the variance of each law, whose parameters are a and c.
_MOMENTS = {
    "chi2": ("a", "2 a"),
    "t": ("0", "a/(a - 2)"),
    "F": ("c/(c - 2)", "2 c^2 (a + c - 2)/(a (c - 2)^2 (c - 4))"),
    "Poisson": ("a", "a"),
    "Bernoulli": ("a", "a (1 - a)"),
    "binomial": ("a c", "a c (1 - c)"),
}


def declaration(work: Work, step: Step) -> Verdict | None:
    """z ~ N(μ, Σ), E(z) = μ or Var(z) = Σ, for a letter that is no part of the regression."""
    link, environment = step.link, work.local
    subject, mean, variance = _said(link)
    name, earlier = subject.name, environment.definition(subject.name)
    if link.relation == "~" and link.left.kind == "name":
        work.add(properties=[(spelling(link.left.name), "has a law")])
    if subject.kind != "name" or link is not step.chain[0] or not _may_be_random(subject.name, step, environment):
        return None
    if earlier and earlier.body.kind != "random":
        return None
    old_mean, old_variance = earlier.body.parts if earlier and link.relation != "~" else (BLANK, BLANK)
    if BLANK not in (mean, old_mean) or BLANK not in (variance, old_variance):
        return None
    if letter(name) in map(letter, link.right.names):
        return None
    parts = (old_mean if mean == BLANK else mean, old_variance if variance == BLANK else variance)
    body = Node("random", parts, link.right.text if link.right.text in ("N", *_MOMENTS) else "", name)
    work.define(Definition(name, body))
    is_a_third = "one pair" in step.cues and sum(each == "independent" for _, each in environment.properties) > 1
    is_independent = "independent" in step.cues and not (is_a_third or "of a third" in step.cues)
    work.add(properties=[(spelling(letter(name)), "independent")] if is_independent else [])
    work.add(properties=[(spelling(each), "symmetric") for each in variance.names if each.stem[0].isupper()])
    return work.assumed(step, "variable", owed=spelling(name))


def moments(law: Node) -> tuple[Node, Node]:
    """The mean and the variance of a law other than the normal."""
    mean, variance = (filled(text, a=law.parts[0], c=law.parts[-1]) for text in _MOMENTS[law.text])
    return mean, variance


def _said(link: Link) -> tuple[Node, Node, Node]:
    """The quantity whose mean or variance a formula gives, and those. What it does not give is blank."""
    left, right = link.left, link.right
    if link.relation == "~" and right.text in ("N", "any") and not link.problem:
        return left, *right.parts[:2]  # type: ignore[return-value]
    if link.relation == "~" and len(right.parts) == (2 if right.text in ("F", "binomial") else 1) and not link.problem:
        return left, *moments(right)
    if link.relation != "=" or link.problem or not left.calls("E", "var", "cov") or left.parts[1:]:
        return BLANK, BLANK, BLANK
    return (left.parts[0], right, BLANK) if left.calls("E") else (left.parts[0], BLANK, right)


def _may_be_random(name: Name, step: Step, environment: Environment) -> bool:
    """The response and the predictor are declared so only with no index, and with no coefficient in their law."""
    link, model = step.link, environment.model
    is_u_of_a_model = name.stem == "U" and bool(model or name.scripts)
    is_an_error = name.stem in ("epsilon", "u", "e", *([model.error] if model else [])) or is_u_of_a_model
    is_a_result = step.role == "claim" and any(
        forms.is_usual(each, environment) and each.stem not in ("sigma", "I") for each in link.right.names
    )
    if name.accents or is_a_word(name) or name.stem == "b" or is_an_error or is_a_result or "so" in step.cues:
        return False
    if link.relation == "~" and link.right.text in _MOMENTS:
        is_a_statistic = name.stem in "tFTWQZ" and step.role == "claim"
        is_of_a_row = name.stem in "yY" and (name.scripts or environment.has_model)
        return not (is_a_statistic or is_of_a_row or (forms.is_usual(name, environment) and step.role == "claim"))
    if name.stem not in "xXyY":
        is_plain = link.relation != "~" and Setting([link.left], environment).plain_variables
        return not (is_plain or forms.is_usual(name, environment))
    keys = {usual(each) for each in link.right.names}
    is_a_vector = not keys.isdisjoint(MATRICES) or name.bold
    is_of_the_model = any(key.startswith(("beta", "x", "X")) for key in keys) or environment.has_model
    is_of_the_model |= name.stem in "yY" and ("y", "usual") in environment.properties and not name.accents
    is_begun = environment.definition(name) or (
        link.right == named("mu") and name.stem == "Y" and step.role == "assume"
    )
    is_own = is_a_vector or bool(is_begun)
    is_own = is_own or (name.stem in "xX" and link.relation == "~")
    return is_own and not name.scripts and not is_of_the_model and link.right != number(0)
