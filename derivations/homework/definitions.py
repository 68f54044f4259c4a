"""The relations that give a name its meaning."""

from __future__ import annotations

from dataclasses import replace

from derivations.messages import Message
from derivations.notation.spellings import function_named
from derivations.notation.tree import BLANK, Link, Name, Node, named, node

from . import forms, standard, stationarity
from .claims import Claim
from .context import with_model
from .environment import Definition, Environment
from .extra_squares import is_extra
from .judging import reading
from .preludes import definition_of, prelude
from .sentences import Step
from .settings import Setting
from .statements import is_loss
from .verdict import Verdict
from .vocabulary import is_a_labelled_estimate, letter, spelling, usual
from .work import Work

# In prose, these letters are as often given a meaning as they are used in their usual one.
_OFTEN_REUSED = frozenset({"D", "M", "J", "p", "N", "R", "c_##", "r_#", "t_#", "x_0", "y_0"})
_SUMMARIES = frozenset({*prelude("regression"), "x_bar", "y_bar", "beta_hat_0", "beta_hat_1"}) - {"e_#", "h_#", "H"}
_OF_THE_DATA = frozenset({"X", "x", "x_#", "y", "y_#", "n", "sigma", "beta", "x_bar", "y_bar"})


def unreadable(work: Work, step: Step) -> Verdict | None:
    """A relation that cannot be read may have defined a name or assumed something, so later lines are not blamed."""
    link, subject = step.link, step.chain[0].left
    if not link.problem:
        return None
    is_named = link.left == subject and subject.kind in ("name", "apply") and link.relation in ("=", ":=", "~")
    is_open = (
        step.role != "claim" or not forms.is_usual(subject.name, work.local) or usual(subject.name) in _OFTEN_REUSED
    )
    readable = next((each.right for each in step.chain if each.right != BLANK and each.relation == "="), None)
    if is_named and is_open and readable and (found := definition_of(subject, readable)) and _is_new(found, work.local):
        work.define(found)  # by a later side of its chain
    elif is_named and is_open:
        work.obscure([subject.name])
    elif step.role in ("assume", "if", "listed", "iffy"):
        work.add(doubts=["data"], lasting=step.role == "assume")
    return Verdict("undecided", why=link.problem)


def definition(work: Work, step: Step) -> Verdict | None:
    """A new name alone on either side is being defined."""
    environment, is_first = work.local, step.link is step.chain[0]
    link = forms.implied(step.link, environment) if is_first else step.link
    is_random = Setting([link.left, link.right], environment).plain_variables
    if link.relation == "~" and link.left.kind == "name" and not forms.is_usual(link.left.name, environment):
        if environment.definition(link.left.name):
            return None
        work.obscure([link.left.name])
        return Verdict("assumed", why=Message("assumed_definition"))
    is_of_coefficients = all(
        each.name.stem in ("b", "beta") and each.name in link.right.names for each in link.left.parts
    )
    if link.relation not in ("=", ":=", "=:") or (is_extra(link.left) and not is_of_coefficients):
        return None
    if _is_a_case(work, step):
        return None
    forward = definition_of(link.left, link.right) if is_first else None
    has_body = link.left.names and link.right.kind != "apply" and link.left.kind != "diff"
    backward = definition_of(link.right, link.left) if has_body else None
    if backward and forward and link.relation == "=" and len(backward.name.stem) > 1 and not is_random:
        backward = None  # more likely a misspelt name
    for found in filter(None, (forward, backward)):
        if _is_new(found, environment, is_random=is_random):
            return _define(work, step, replace(found, is_new=True), link)
    return (
        _redefinition(work, step, forward, link)
        if forward and (forward.parameters or not _is_circular(forward, environment))
        else None
    )


def abbreviation(work: Work, step: Step) -> Verdict | None:
    """Σ((xᵢ − x̄)/Sxx)yᵢ = Σwᵢyᵢ defines w, if the sides differ only by that new name."""
    link, environment = step.link, work.local
    new = [
        name
        for name in link.right.names
        if not (forms.is_usual(name, environment) or environment.definition(name) or name in link.left.names)
    ]
    is_unseen = len(new) == 1 and new[0].scripts and spelling(letter(new[0])) not in environment.unclear
    if not (is_unseen and link.relation == "=" and link.right.parts and environment.has_prose) or step.role != "claim":
        return None
    if new[0].stem in ("e", "epsilon", "r", "u") or "residual" in step.cues:  # which would have its usual meaning
        return None
    body = _stood_for(named(new[0]), link.right, link.left)
    if not body or not body.parts or _is_in_use(new[0], environment):
        return None
    defined = Link(named(new[0]), "=", body, link.line)
    return _define(work, replace(step, link=defined), Definition(new[0], body, is_new=True), defined)


def _stood_for(name: Node, short: Node, long: Node) -> Node | None:
    """The part of a formula that a name has taken the place of."""
    short, long = short.bare, long.bare
    if short == name:
        return long
    if short.kind != long.kind or len(short.parts) != len(long.parts):
        return None
    pairs = list(zip(short.parts, long.parts, strict=True))[: 1 if short.kind == "Σ" else None]
    different = [pair for pair in pairs if pair[0].bare != pair[1].bare]
    return _stood_for(name, *different[0]) if len(different) == 1 else None


def _is_in_use(name: Name, environment: Environment) -> bool:
    declared = [each.body for each in environment.definitions.values()]
    declared += [side for each in environment.premises for side in (each.left, each.right)]
    declared += filter(None, (environment.loss, environment.variance))
    return any(letter(name) in map(letter, each.names) for each in declared)


def _is_a_case(work: Work, step: Step) -> bool:
    """Whether a condition gives a value to a letter that is in use, as "if λ = 0" does. It lasts for one sentence."""
    environment, name = work.local, step.link.left.name
    is_in_use = _is_in_use(name, environment) and "loosely if" not in step.cues
    is_free = not (environment.definition(name) or forms.is_usual(name, environment))
    is_a_value = step.link.right.kind == "number" and not step.chain[1:] and "given" not in step.cues
    return step.role in ("if", "iffy") and environment.has_prose and is_free and (is_in_use or is_a_value)


def _is_new(found: Definition, environment: Environment, *, is_random: bool = False) -> bool:
    name, body = found.name, Setting([found.body], environment)
    if environment.definition(name) or (
        letter(name) in map(letter, [*found.body.names, *body.names]) and not found.parameters
    ):
        return False
    if found.parameters and name in found.body.names:
        return False
    if function_named(name.stem) and not found.parameters and found.body.names and name.stem != "SE":
        return False
    if found.parameters and not found.body.names:  # a property, as in centred(x) = 1
        return False
    if found.parameters or (is_random and name.stem == "sigma"):
        return True
    is_varied = any(
        name in each.names for each in environment.stationary if each.kind == "diff" and name in each.parts[1].names
    )
    has_a_place = (
        (name.stem in "nN" and body.groups)
        or (name.stem in "abcd" and body.table)
        or (name == Name("b") and ("X" in body.keys or (body.matrices and bool(environment.values))))
    )
    return not (forms.is_usual(name, environment) or is_varied or has_a_place)


def _is_circular(found: Definition, environment: Environment) -> bool:
    return found.name in (*found.body.names, *Setting([found.body], environment).names)


def _define(work: Work, step: Step, found: Definition, link: Link) -> Verdict:
    if found.body.calls("argmin"):
        stationarity.adopt(work, found.body.parts[0])
        return Verdict("assumed", why=Message("assumed_definition"))
    stated = forms.model_of_loss(found.body, work.local) if stationarity.is_squared(found.body) else None
    if stated and not work.local.has_model and (stated.predictors or 0) > 1:
        work.change(lambda each: with_model(each, stated))
    is_a_link_function = link != step.link  # which is the model
    step = replace(step, link=link, chain=(link,))
    if not (shown := reading(Claim(link, (link,), work.local.defining(found)))).reading:
        work.change(lambda each: each.forgetting(found.name))
        work.obscure([found.name])
        return shown
    work.define(found)
    if not found.body.names and not work.local.conventions:  # a figure, which the next example may change
        work.obscure([found.name])
    if "weights" in step.cues and found.name.stem == "w":  # the fit may use them from here on
        work.obscure([found.name])
    if "changed data" in step.cues and "i" in found.name.scripts:  # the change is now in a formula
        work.clear("data")
    if is_a_labelled_estimate(found.name):  # so the estimates with plain hats are those of the whole model
        work.clear("terms")
    if "unbiased" in step.cues:
        take_as_unbiased(work, found, step.cues)
    if "minimise" in step.cues:
        stationarity.adopt(work, link.left)
    elif not step.cues.isdisjoint(stationarity.CUES):
        stationarity.adopt_the_last(work)
    is_minimised = work.local.loss == link.left or ("minimise" in step.cues and is_loss(link.left, work.local))
    is_the_loss = is_minimised or stationarity.is_the_squared_error(link.left, work.local)
    owed = None if is_the_loss or is_a_link_function else spelling(found.name)
    return standard.doubted(work, step, work.assumed(step, "definition", owed=owed))


def take_as_unbiased(work: Work, found: Definition, said: frozenset[str]) -> None:
    """The free letters of a linear estimator that is called unbiased meet what that asks of them."""
    setting = Setting([found.body], work.local)
    letters = [name for name in setting.names if not forms.is_usual(name, work.local) or name in setting.matrix_letters]
    letters += [name for name in setting.names if name == Name("D") and name not in letters]
    target = Name("beta", (), tuple(filter(str.isdigit, found.name.scripts)))
    aim = {(): "aimed at all", ("1",): "aimed at the slope"}.get(target.scripts)
    if letters and is_a_labelled_estimate(found.name) and ("aimed" not in said or aim in said):
        work.add(premises=[Link(node("call", named(found.name), text="E"), "=", named(target))])
    else:
        work.obscure(letters)


def _redefinition(work: Work, step: Step, found: Definition, link: Link) -> Verdict | None:
    """A name that has a meaning is given another only by a word that says so, or where names are often reused."""
    environment, key = work.local, usual(found.name)
    earlier = environment.definition(found.name)
    is_data = key in _OF_THE_DATA or (key.startswith("beta_") and "hat" not in key)
    changes_case = key in ("x_#", "y_#") and found.name.stem.upper() in {name.stem for name in link.right.names}
    # "Assume SSE = SSR" ties two quantities together, where "assume SSR = Σe²" says what one of them is.
    is_a_tie = all(forms.is_usual(name, environment) and usual(name) in _SUMMARIES for name in link.right.names)
    is_said = link.relation == ":=" or (step.role == "assume" and ("let" in step.cues or not is_a_tie))
    has_own_letters = not all(forms.is_usual(name, environment) for name in link.right.names)
    is_said = is_said or ("minimise" in step.cues and has_own_letters)
    is_explicit = is_said and bool(link.right.names) and (changes_case or not is_data) and key != "ONES"
    if earlier:
        is_reused = earlier.passage < environment.passage or not (earlier.body.names or link.right.names)
    else:
        is_confirmed = (key, "usual") in environment.properties and key.endswith("#")
        is_common = (key in _OFTEN_REUSED and not (found.squared or is_confirmed)) or changes_case
        is_common = is_common or (key == "r" and link.right.kind == "+" and usual(link.right.parts[0].name) == "y")
        is_common = is_common or (key in environment.other_meanings and not is_data and bool(link.right.names))
        is_reused = (is_common and not environment.conventions) or (key == "p" and Name("n") not in link.right.names)
    if not (is_explicit or is_reused or found.body.calls("argmin")):
        return None
    same = work.judge(step)
    if same.verdict and not same.rests_on:  # it says what the name means already
        work.add(properties=[(key, "usual")])
        if key in prelude("divisor"):
            work.settle("divisor", "usual")
        return same.verdict
    is_no_estimate = any(name.stem in ("beta", "epsilon") and not name.accents for name in link.right.names)
    is_called_usual = "least squares" in step.cues and "fit" not in environment.doubts
    if key.startswith("beta_hat") and (is_no_estimate or is_called_usual) and not found.body.calls("argmin"):
        work.obscure([found.name])
        return same.verdict.set_aside("undecided", Message("not_the_estimate"))
    return _define(work, step, found, link)
