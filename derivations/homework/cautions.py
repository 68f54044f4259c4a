"""Reasons why a counterexample would not show a formula to be wrong."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from derivations.messages import Message
from derivations.notation.tree import Link, Name, named, number

from .elaboration import Elaborator
from .environment import Model
from .forms import is_usual, is_value
from .settings import MOMENTS, OF_A_FIT, Setting, is_exponential
from .vocabulary import letter, spelling, usual

_SELDOM_USUAL = frozenset("DMJ")  # in prose
_FROM_THE_SUMS = frozenset({"MST", "MSR", "MSE", "F", "R", "R_adj"})  # which change if a sum of squares does
_RAW = re.compile(r"[XnNp]|[xy](_[#\d]+)?")


def one_sided(read: Elaborator, link: Link) -> list[Message]:
    """A letter with no meaning that stands on one side alone was defined somewhere that we have not read."""
    environment, model = read.environment, read.environment.model or Model()
    left, right = ({letter(name) for name in Setting([side], environment).names} for side in (link.left, link.right))
    declarations = [
        *(side for each in environment.premises for side in (each.left, each.right)),
        *filter(None, (environment.loss, environment.variance, environment.error_mean)),
        *(*(model.regressors or ()), *model.omitted, *environment.stationary),
    ]
    declared = {letter(name) for name in Setting(declarations, environment).names}
    described = {key.split("_")[0] for key, _ in environment.properties}
    is_wary = not environment.conventions and link.relation == "="
    return [
        Message("no_meaning", name=str(name))
        for name in sorted(read.free & (left ^ right) - declared, key=str)
        if name.stem not in described and (is_wary or name.scripts or name == link.left.name)
    ]


def about_names(setting: Setting, free: set[Name]) -> list[Message]:
    """The text may have given a name a meaning, or the data a property, in words that we did not read."""
    environment = setting.environment
    confirmed = {key for key, each in environment.properties if each == "usual"}
    confirmed |= (environment.model or Model()).dummies
    unclear = environment.unclear | (frozenset() if environment.conventions else _SELDOM_USUAL - confirmed)
    unclear -= (
        {"D"} if any(each.kind == "diff" for each in setting.nodes) or Name("D") in setting.matrix_letters else set()
    )
    names = [name for name in setting.names if letter(name) in free or is_usual(name, environment)]
    cautions = [Message("unclear_name", name=str(name)) for name in names if spelling(letter(name)) in unclear]
    cautions += [
        Message("unclear_name", name=str(name))
        for name in _defined(setting)
        if spelling(letter(name)) in environment.unclear
    ]
    if not setting.keys.isdisjoint(_FROM_THE_SUMS):
        cautions += [Message("unclear_name", name=key) for key in ("SST", "SSR", "SSE") if key in environment.unclear]
    # v₁ is read as a number of its own, though it may be the first of the vᵢ.
    premised = Setting([side for each in environment.premises for side in (each.left, each.right)], environment).names
    cautions += [
        Message("unclear_name", name=str(name))
        for name in (*setting.names, *premised)
        if "".join(name.scripts).isdigit() and Name(name.stem) in free and f"{name.stem}_#" in setting.keys
    ]
    if "x_#" in setting.keys and not setting.numbers_rows:  # beside xᵢ, x₂ may be a row and not a column
        keys = sorted({*setting.keys, *map(usual, premised)})
        cautions += [Message("unclear_name", name=key) for key in keys if re.fullmatch(r"x_[1-9]", key)]
    is_uncorrected = environment.model is not None and not environment.model.intercept  # as a book may leave them
    if environment.has_prose and (is_uncorrected or (setting.groups and "MST" in setting.keys)):
        cautions += [Message("unclear_name", name=key) for key in sorted(setting.keys & {"SST", "MST", "SSR", "R"})]
    has_sizes = any(name.stem == "n" and name.scripts for each in environment.layout for name in each.names)
    is_counted = environment.replicates or any(each.kind == "Σ" and each.text == "j" for each in setting.nodes)
    has_means = any(re.fullmatch(r"y_bar_[#\d]\.?", key) for key in setting.keys) and "n_#" not in setting.keys
    if has_means and environment.has_prose and not (has_sizes or is_counted):  # a letter may count each group's members
        cautions += [Message("unclear_name", name=key) for key in sorted(setting.keys & {*"nrmJ"})]
    if {"n_1", "n_2"} <= setting.keys and not setting.keys.isdisjoint({"SSR", "SST", "SSE", "y_bar", "y_bar_.."}):
        cautions.append(Message("doubt_data"))  # there may be no other group
    has_both = {"beta_hat", "beta"} <= {re.sub(r"_[\d#]$", "", key) for key in setting.keys}
    is_e_open = "e" in environment.open and Name("e") in map(letter, setting.names)
    cautions += [Message("unclear_name", name="e")] if is_e_open and has_both else []
    has_no_slope = environment.model and environment.model.predictors == 0 and "model" in environment.open
    if has_no_slope and not setting.keys.isdisjoint({"SSR", "MSR"}):  # so that an earlier section's model is not meant
        cautions.append(Message("doubt_model"))
    return [*cautions, Message("doubt_data")] if _may_be_special(setting) else cautions


def _may_be_special(setting: Setting) -> bool:
    """Whether words may have given the data a property. A dummy's does not bear on a line of the model without it."""
    environment = setting.environment
    dummies = (environment.model or Model()).dummies
    given = {name for each in setting.nodes if each.kind == "given" for name in each.names}
    is_of_the_model = all(re.fullmatch(r"beta_\d|[xXy](_#)?", usual(name)) or name in given for name in setting.names)
    return "data" in environment.doubts and bool(setting.keys) and not (dummies and is_of_the_model)


def about_weights(setting: Setting, free: set[Name], has_fit: bool) -> list[Message]:
    """With another loss or other errors, the estimates and the sums of squares may be weighted ones."""
    variance, loss = setting.environment.variance, setting.environment.loss
    by_gls = variance and has_fit and not setting.has_errors and not free.isdisjoint(variance.names)
    is_weighted = loss or (variance and "sigma_hat" in setting.keys)
    reweighed = sorted(setting.keys & (OF_A_FIT - {"y_hat", "y_hat_#", "e", "e_#"})) if is_weighted else []
    return [
        *([Message("doubt_fit")] if by_gls else []),
        *(Message("unclear_name", name=key.rstrip("_#")) for key in reweighed),
    ]


def _defined(setting: Setting) -> list[Name]:
    return [name for tree in setting.trees for name in tree.names if setting.environment.definition(name)]


def has_figures(link: Link) -> bool:
    return is_value(link) or has_data_figures(link)


def has_data_figures(link: Link) -> bool:
    """Whether a formula has numbers that come from data, and not from algebra."""
    numbers = [Fraction(each.text) for each in link.walk() if each.kind == "number"]
    small = [value for value in numbers if value <= 6]
    expanded = {*(a * b for a in small for b in small), *(2 * a * b for a in small for b in small)}
    is_algebra = any(each.calls("var", "cov") for each in link.left.walk()) and link.right.names  # Var(3z) = 9 Var(z)
    return any((value > 6 and not (is_algebra and value in expanded)) or value.denominator > 2 for value in numbers)


def is_no_claim(link: Link, source: str) -> bool:
    """Whether it gives the sizes in a product, as (n × p)(p × 1) = n × 1 does, or leaves blanks to be filled in."""
    is_of_sizes = all(name.stem in "nNpkKqm" for name in link.names) and len(re.findall(r"×|\\times", source)) > 2
    return (is_of_sizes and bool(link.names)) or bool(re.search(r"=\s*\\(q?quad|hspace).*=\s*$", source))


def is_of_the_data(link: Link) -> bool:
    """Whether it says what x is, or a function of x or y, as a point or a model does."""
    has_a_total = any(each.kind in ("Σ", "'", "diff") or each.calls("sum", *MOMENTS) for each in link.left.walk())
    if link.left.kind == "name" and {usual(name) for name in link.names} == {"SSXX", "n"}:  # a design
        return True
    columns = ("x", "x_#", "y", "y_#") if link.left.parts else ("x", "x_#")
    return len(link.left.names) == 1 and usual(link.left.names[0]) in columns and not has_a_total


def may_be_particular(link: Link) -> bool:
    """Whether a formula in prose may be about particular data that we have not seen, or be a condition on them."""
    left, right = link.left.bare, link.right.bare
    constant, other = sorted((left, right), key=lambda side: bool(side.names))
    is_plain = other.kind == "name" or other.calls("abs", "se")
    is_bound = not constant.names and (is_plain or constant not in (number(0), number(1)) or link.relation != "=")
    is_raw = all(_RAW.fullmatch(usual(name)) for name in link.names)
    is_worked = any(each.kind in ("Σ", "call", "diff", "'") for each in link.walk()) or any(
        each.kind in ("^", "()") for each in left.walk()
    )
    is_of_the_fit = any(usual(name) in OF_A_FIT or name.accents for name in link.names)
    stems = {name.stem for name in right.names} - ({"e"} if any(map(is_exponential, right.walk())) else set())
    is_curve = usual(left.name) in ("y", "y_#", "y_hat", "y_hat_#") and stems <= {"x", "X"}
    is_tie = left.kind == right.kind == "name" and replace(left.name, scripts=()) == replace(right.name, scripts=())
    is_constraint = (
        right in (number(0), named("I"))
        and not is_of_the_fit
        and not any(each.kind in ("Σ", "call", "+", "^") for each in left.walk())
    )
    return (
        link.relation == "!="
        or is_constraint
        or has_figures(link)
        or is_bound
        or (is_raw and not is_worked)
        or is_curve
        or is_tie
    )
