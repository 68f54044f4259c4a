"""The model that a text starts with, and what lapses when it changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.notation.tree import Link, Name, Node, named, node

from . import cues
from .counts import counted
from .environment import OF_THE_FIT, ONE, Definition, Environment, Model
from .forms import is_usual, model_of_loss
from .preludes import expression, parsed, prelude
from .sentences import Text
from .settings import FIRST_TWO, MOMENTS, Setting
from .vocabulary import is_a_labelled_estimate, spelling, usual


def opening(text: Text, environment: Environment) -> Environment:
    """What the text as a whole shows: how many predictors it has, and what its p, k and SSR are."""
    environment = replace(
        environment, conventions=environment.conventions and not text.has_prose, has_prose=text.has_prose
    )
    settings = [Setting([link.left, link.right], environment) for link in text.links]
    numbered = max((each.numbered for each in settings), default=0)
    is_general = any(each.predictor_letters or (each.matrices and each.counts_predictors) for each in settings)
    keys = frozenset().union(*(each.keys for each in settings))
    has_no_zero = keys.isdisjoint({"beta_0", "beta_hat_0"}) and not any(re.match(r"x_#?\d", key) for key in keys)
    if numbered == 2 and has_no_zero and {"beta_hat_1", "beta_hat_2", "x_bar"} <= keys and not is_general:
        line = replace(Model.usual(1), coefficients=tuple(Name("beta", (), (j,)) for j in "12"))
        environment = replace(environment, predictors=1, model=line if text.has_prose else None)
    elif 2 < numbered < 5 and not (
        is_general or any(re.fullmatch(r"beta(_hat)?_0|x(_bar)?_#?1#?", key) for key in keys)
    ):
        numbers = [str(j + 1) for j in range(numbered)]  # β₁ is the intercept
        columns = (ONE, *(named(Name("x", (), ("i", j))) for j in numbers[1:]))
        from_one = Model(columns, tuple(Name("beta", (), (j,)) for j in numbers))
        has_each = all(f"beta_hat_{j}" in keys and not keys.isdisjoint({f"x_{j}#", f"x_#{j}"}) for j in numbers[1:])
        environment = replace(environment, predictors=numbered, model=from_one if has_each and text.has_prose else None)
    elif 1 < numbered < 5 and not is_general:
        environment = replace(environment, predictors=numbered)
    elif any(each.of_a_line or (not each.keys.isdisjoint(FIRST_TWO) and not is_general) for each in settings):
        environment = replace(environment, predictors=1)
    if text.has_prose and _has_latin_estimates(text, keys):
        environment = replace(environment, model=replace(Model.usual(1), estimates=(Name("a"), Name("b"))))
    if text.has_prose:
        environment = environment.adding(open=_left_open(settings, keys, cues.within(text.words)))
    has_two_groups = {"y_bar_0", "y_bar_1"} <= keys or {"n_0", "n_1"} <= keys
    if has_two_groups and "binary" in cues.within(text.words) and environment.predictors == 1:
        environment = _with_a_dummy(environment, Name("d" if "d_#" in keys and "x_#" not in keys else "x", (), ("i",)))
    if "X" in keys and not keys.isdisjoint({"beta", "beta_hat", "b", "H"}):
        environment = environment.adding(properties=[("y", "usual")])
    if any(map(_is_another_estimate, (each for tree in text.trees for each in tree.walk()))):
        environment = environment.adding(properties=[("beta_hat", "usual")])
    if not any(name.accents == ("bar",) for each in settings for name in each.names):
        environment = environment.adding(properties=[("means", "unwritten")])
    environment = replace(environment, replicates=cues.replicates(text.words))
    said = cues.counts(text.words)
    for letter in "pk":
        by_sums, by_degrees = counted(letter, text.links)
        answers = {what for each, what in said if each == letter} | by_sums or set(by_degrees[:1])
        if len(answers) == 1:
            environment = environment.settling(**{letter: answers.pop()})
    spelt_out = cues.sums_of_squares(text.words)
    for name, kind, meaning in (("ESS", "residual", "SSE"), ("RSS", "explained", "SSR")):
        if {each for each in spelt_out if each[0] == name} == {(name, kind)}:
            environment = environment.defining(Definition(Name(name), prelude("regression")[meaning].body))
    if not spelt_out.isdisjoint({("SSR", "residual"), ("SSE", "explained")}):
        return environment.settling(SSR="other")
    spelt = {spelling(name) for each in settings for name in each.names}
    if {"ESS", "SSR"} <= spelt:  # which are not one quantity twice
        return environment.settling(SSR="other")
    if {"TSS", "SST"} <= spelt:
        environment = environment.adding(unclear=["SST"])
    sides = {(link.left.name, link.right) for link in text.links}
    is_exchanged = all((each.name, each.body) in sides for each in prelude("SSR").values())
    if is_exchanged or "Wooldridge" in text.words:
        return environment.settling(SSR="open")
    return environment if any("SSE" in each.keys for each in settings) else environment.settling(SSR="open")


def _has_latin_estimates(text: Text, keys: frozenset[str]) -> bool:
    """Whether it has a = ȳ − bx̄, and no loss in which a and b are free."""
    has_a_loss = any(model_of_loss(tree, Environment()) for tree in text.trees)
    has_betas = any(key.startswith("beta") for key in keys)
    return parsed(r"a = \bar y - b \bar x")[0] in text.links and not (has_a_loss or has_betas)


def _is_another_estimate(tree: Node) -> bool:
    """Whether it is such as β̂_ridge or β̂(k), beside which a plain β̂ is least squares."""
    is_a_function = tree.kind == "apply" and usual(tree.name) == "beta_hat"
    return is_a_function or (is_a_labelled_estimate(tree.name) and tree.name.accents == ("hat",))


def _with_a_dummy(environment: Environment, dummy: Name) -> Environment:
    """The one predictor is 0 or 1, and n₁ and ȳ₁ are the size and the mean of the group in which it is 1."""
    column = named(dummy)
    for each in prelude("dummy").values():
        body = each.body.mapped(lambda tree: column if tree == expression("x_i") else tree)
        environment = environment.defining(replace(each, body=body))
    return environment.adding(
        always=[Link(node("*", column, column), "=", column)], properties=[(dummy.stem, "arbitrary")]
    )


def _left_open(settings: Sequence[Setting], keys: frozenset[str], said: frozenset[str]) -> Iterator[str]:
    """A line with a plain β and no sign of an intercept may have none. A fit with no hats writes β for β̂."""
    has_a_slope = any(each.of_a_line and not each.keys.isdisjoint({"beta", "beta_hat"}) for each in settings)
    if has_a_slope and keys.isdisjoint({*FIRST_TWO, "alpha", "x_bar", "y_bar", "SSXX", "SSXY"}):
        yield "intercept"
    has_hats = any(key.startswith("beta_hat") for key in keys)
    if said & {"residual", "least squares", "solve"} or has_hats:
        yield "equations"
    if "residual" not in said and not any(key.startswith(("epsilon", "u")) for key in keys):
        yield "e"
    if said & {"residual", "least squares"} and not has_hats and not any(each.calls(*MOMENTS) for each in settings):
        yield "hats"


def with_model(environment: Environment, model: Model) -> Environment:
    """With a model declared. A different one ends what was said of the last one's fit."""
    old = environment.model
    names = {spelling(name) for name in (*model.coefficients, *model.estimates, Name(model.response))}
    changed = replace(
        environment,
        model=model,
        mean=None,
        variance=None if environment.mean else environment.variance,
        open=environment.open - {"intercept", "model"},
        doubts=environment.doubts - ({"mean", "terms"} if model.omitted else {"mean"} if model.has_blocks else set()),
        definitions={key: each for key, each in without_variables(environment).items() if key not in names},
        unclear=environment.unclear - names,
    )
    if old is None or (old.regressors, old.coefficients) == (model.regressors, model.coefficients):
        return changed
    return replace(least_squares(changed), values=(), doubts=changed.doubts).settling(predictors="")


def without_variables(environment: Environment) -> dict[str, Definition]:
    """The definitions, but for those that make x or y a random variable of its own."""
    definitions = environment.definitions.items()
    return {key: each for key, each in definitions if each.body.kind != "random" or each.name.stem not in "xXyY"}


def least_squares(environment: Environment) -> Environment:
    """With the fit back to least squares, whatever the text had made it."""
    definitions = environment.definitions
    own = [each for key, each in definitions.items() if key.startswith(OF_THE_FIT) and is_usual(each.name, environment)]
    return replace(
        environment,
        loss=None,
        stationary=(),
        definitions={key: each for key, each in definitions.items() if each not in own},
        doubts=environment.doubts - {"fit", "mean", "terms", "variance", "model"},
        passage=environment.passage + 1,
    )
