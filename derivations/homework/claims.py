"""A claim, and what its coefficients stand for: any values, the true ones, or the estimates."""

from __future__ import annotations

import re
from dataclasses import dataclass

from derivations.notation.spellings import OF_LAWS
from derivations.notation.tree import BLANK, Link, Name, Node, number

from .environment import Environment
from .readings import Choices
from .settings import FITTED, MOMENTS, Setting, is_exponential
from .vocabulary import usual


@dataclass(frozen=True)
class Claim:
    """One link, and the chain that settles how it is read."""

    link: Link
    chain: tuple[Link, ...]
    environment: Environment
    is_to_be_refuted: bool = True  # if it is false
    unknowns: frozenset[Name] = frozenset()  # names that may take any values, whatever words have said of them

    @property
    def trees(self) -> list[Node]:
        return [side for each in (self.link, *self.chain) for side in (each.left, each.right) if side != BLANK]


def stationary_points(claim: Claim, setting: Setting) -> list[Link]:
    """The derivatives set to zero that bear on a claim.

    They say what the coefficients' values are. So they bear neither on a formula for a derivative or for the loss,
    which is about all values, nor on one in which a coefficient is the true one.
    """
    environment = claim.environment
    start = claim.chain[0].left
    losses = [
        each.parts[0].bare.name
        for each in environment.stationary
        if each.kind == "diff" and each.parts[0].bare.name.stem
    ]
    is_formula = any(each.kind == "diff" for each in setting.nodes) and number(0) not in (
        claim.link.left,
        claim.link.right,
    )
    both = any(key.replace("beta", "beta_hat") in setting.keys for key in setting.keys if key.startswith("beta"))
    about_errors = any(name.stem == "epsilon" for name in claim.link.names) or setting.calls("E", "var", "cov", "bias")
    if (
        is_formula
        or start.name in losses
        or both
        or about_errors
        or claim.link.relation in OF_LAWS
        or setting.u_is_the_error
    ):
        return []
    varied = [each.parts[1] if each.kind == "diff" else each for each in environment.stationary]
    variables = {name.stem for each in varied for name in each.names} - set("xXyYn")
    if variables.isdisjoint(name.stem for name in setting.names if not name.accents):
        return []
    return [Link(each, "=", number(0)) for each in environment.stationary]


def role_of_estimates(claim: Claim, setting: Setting, choices: Choices, is_stationary: bool) -> str:
    """Whether the coefficients and their estimates are apart, or one stands for the other."""
    model, first = claim.environment.model, claim.chain[0]
    own = model.coefficients if model else ()
    coefficients = {key for key in setting.keys if key.startswith("beta") and "hat" not in key}
    has_hats = any(key.startswith("beta_hat") or key == "b" for key in setting.keys)
    for derivative in (each for each in setting.nodes if each.kind == "diff"):
        variables = [name for part in derivative.parts[1:] for name in part.names if name not in own]
        estimates = [*(model.estimates if model else ()), *(name for name in variables if name.accents)]
        is_vector = setting.matrices and "b" in map(usual, variables) and "X" in setting.keys
        if is_vector or any(usual(name).startswith("beta_hat") or name in estimates for name in variables):
            return "free"
        body = Setting(derivative.parts[:1], claim.environment)
        by_a_coefficient = any(
            name.stem == "beta" or name in own for part in derivative.parts[1:] for name in part.names
        )
        is_a_marginal_effect = all(name.stem in "xX" and "i" not in name.scripts for name in variables) and variables
        if is_a_marginal_effect and not setting.matrices:  # the estimates are held fixed
            return "free"
        if (
            by_a_coefficient
            and not body.keys.isdisjoint(FITTED)
            and not any(each.kind == "at" for each in setting.nodes)
        ):
            return "free"
    if setting.chances:
        return "free"
    if claim.link.relation in OF_LAWS:
        is_test = claim.link.right.text in ("t", "F", "chi2") and not coefficients
        is_null = is_test and choices.meaning("null", ("any", "null"), always=True) == "null"
        return "null" if is_null else "apart"
    if claim.environment.settled.get("null") == "null" and setting.calls("E", "var", "cov"):
        return "null"
    subject = first.left.name
    is_coefficient = first.left.kind == "name" and (usual(subject) in coefficients or subject in own)
    repeated = any(usual(subject) in map(usual, link.right.names) for link in claim.chain)
    beside_its_estimate = (
        usual(subject).replace("beta", "beta_hat") in setting.keys and not claim.environment.conventions
    )
    if is_coefficient and not (repeated or setting.has_errors or is_stationary or beside_its_estimate):
        return "estimated" if first.right.names and claim.environment.settled.get("fitted") != "apart" else "apart"
    if all(re.fullmatch(r"(beta|x|pi?|eta)(_.)?", key) for key in setting.keys):  # no y: hats would change nothing
        return "apart"
    has_derivatives = any(each.kind == "diff" for each in setting.nodes)
    is_in_a_model = coefficients or any(name.stem == "epsilon" for name in setting.names)
    is_an_equation = coefficients and "equations" in claim.environment.open and not (has_hats or setting.has_errors)
    may_lack_hats = ("hats" in claim.environment.open and is_in_a_model) or (is_an_equation and not is_stationary)
    is_open = may_lack_hats and not (has_derivatives or setting.calls(*MOMENTS))
    if is_open and choices.meaning("hats", ("apart", "estimated")) == "estimated":
        return "estimated"
    is_only_defined = coefficients and not any(name.stem == "beta" for name in claim.link.names)
    if (
        is_only_defined
        and not (setting.has_errors or is_stationary)
        and not any(each.kind == "diff" or each.calls("exp") or is_exponential(each) for each in setting.nodes)
    ):
        return choices.meaning("fitted", ("apart", "estimated"))
    mixes = (
        coefficients
        and not setting.keys.isdisjoint(FITTED)
        and not (has_hats or Setting([claim.link.right], claim.environment).has_errors)
    )
    return choices.meaning("fitted", ("apart", "free")) if mixes and "H" not in setting.keys else "apart"
