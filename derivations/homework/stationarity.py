"""Losses: their derivatives set to zero, and the estimates that minimise them."""

from __future__ import annotations

from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import BLANK, Link, Name, Node, named, node, number

from . import forms
from .claims import Claim
from .context import with_model
from .environment import OF_THE_FIT, Definition, Environment, Model
from .judging import Finding, judge, proof
from .preludes import expression
from .sentences import Step
from .settings import FITTED, Setting
from .statements import is_loss
from .sums import free_indices
from .verdict import Verdict
from .vocabulary import is_a_labelled_estimate, letter, usual
from .work import Work
from .world import hatted

ZERO = number(0)
CUES = frozenset({"normal equations", "set to zero"})
_SQUARED_ERROR = node("*", node("'", named("epsilon")), named("epsilon"))


def first_derivative(step: Step) -> Node | None:
    """The first derivative that a chain starts with, or that it starts by saying is zero."""
    first = step.chain[0]
    side = (first.right if first.left == ZERO else first.left).bare
    side = side.parts[0].bare if side.kind == "at" else side
    return side if side.kind == "diff" and len(side.parts) == 2 else None


def set_to_zero(work: Work, step: Step) -> Verdict | None:
    """A loss's derivative set to zero. If the loss cannot be read, the formula given for its derivative is."""
    link, derivative = step.link, first_derivative(step)
    if not derivative or ZERO not in (link.left, link.right) or link.relation not in ("=", ":="):
        return None
    if work.assumes_derivatives and step.role not in ("assume", "if"):
        return None
    has_value = is_loss(derivative.parts[0], work.local)
    if has_value:
        _declare(work, derivative)
    elif has_value is None and not link.problem and link.left.kind != "diff":
        work.add(stationary=[link.left])
    elif has_value is None:
        work.add(doubts=["data"])
        return None
    else:
        return None
    return work.assumed(step, "stationary")


def minimiser(work: Work, step: Step) -> Verdict | Finding | None:
    """(β̂₀, β̂₁) = argmin Q declares the loss. Two minima in a chain are the same if what they minimise is."""
    link = step.link
    if link.relation not in ("=", ":=") or not link.right.calls("argmin", "least"):
        return None
    if link.left.calls(link.right.text):
        same = replace(link, left=link.left.parts[0], right=link.right.parts[0])
        found = work.judge(replace(step, link=same, chain=(same,)))
        return found if found.verdict else None
    if link.right.calls("argmin") and link.left.kind == "()" and forms.has_estimates([link.left]):
        adopt(work, link.right.parts[0])
        return Verdict("assumed", why=Message("assumed_definition"))
    return None


def solution(work: Work, step: Step) -> Finding | None:
    """π̂ = y/n, after a derivative by π, says where that derivative is zero. Any other estimates are put in too."""
    link, environment = step.link, work.local
    own = link.left.name
    is_labelled = own.scripts == ("*",) or (is_a_labelled_estimate(own) and not environment.loss)
    variable = Name(own.stem, (), () if is_labelled else own.scripts)
    derivative = work.derivatives.get(variable)
    is_marked = own.accents == ("hat",) or own == Name("x", (), ("*",))
    is_an_estimate = link.left.kind == "name" and is_marked and link.right.names
    is_first = link is step.chain[0] and link.relation == "=" and not environment.definition(link.left.name)
    if not (derivative and is_an_estimate and is_first):
        return None
    if forms.is_usual(own, environment) and own.accents and _has_its_estimate(work, step, derivative):
        return None
    meaning = Definition(link.left.name, link.right, is_new=True)
    defined = environment.defining(meaning)
    values = {name: named(hatted(name)) for name in work.derivatives if defined.definition(hatted(name))}
    values[variable] = link.right
    there = Link(node("at", derivative, *(node("=", named(name), value) for name, value in values.items())), "=", ZERO)
    found = judge(Claim(there, (there,), replace(defined, stationary=(), conventions=True)))
    if not found.verdict and (found.verdict.status != "refuted" or "unbiased" in step.cues or step.role != "claim"):
        return None
    if forms.is_usual(meaning.name, environment):  # the equation that it solves has no more to say
        work.put(stationary=())
    work.define(meaning)
    work.use(derivative.names)
    return found


def _has_its_estimate(work: Work, step: Step, derivative: Node) -> bool:
    """Whether the fit says what β̂ is. It does not if the function is no loss, or has no minimum in closed form."""
    if is_loss(derivative.parts[0], work.local) is False:
        return False
    return work.reading(step).why != Message("no_closed_form") or len(work.derivatives) > 1


def note_derivative(work: Work, step: Step) -> None:
    """A derivative of a loss is worked out in order to be set to zero."""
    derivative = first_derivative(step)
    if derivative and derivative.parts[1].kind == "name":
        work.derivatives[derivative.parts[1].name] = derivative
    if not derivative or work.assumes_derivatives:
        return
    has_value = is_loss(derivative.parts[0], work.local)
    if has_value:
        _declare(work, derivative)
    elif has_value is None and not work.local.stationary:  # the coefficients may now be those that minimise it
        work.obscure([*derivative.parts[1].names, *(Name("beta", (), (j,)) for j in "01")])


def at_the_estimates(work: Work, step: Step) -> Step:
    """Once derivatives are zero, μ̂ is the text's own μ at that point, where the coefficients are their estimates."""
    environment = work.local

    def without_hat(tree: Node) -> Node:
        plain = replace(tree.name, accents=())
        own = environment.definition(plain) if tree.name.accents == ("hat",) else None
        is_of_the_fit = own and any(name.stem == "beta" for name in Setting([own.body], environment).names)
        is_unknown = not (environment.definition(tree.name) or forms.is_usual(tree.name, environment))
        return replace(tree, name=plain) if is_of_the_fit and is_unknown else tree

    is_a_definition = step.chain[0].left.kind == "name" or any(name.stem == "beta" for name in step.link.names)
    if not environment.stationary or is_a_definition or step.chain[1:]:
        return step
    link = replace(step.link, left=step.link.left.mapped(without_hat), right=step.link.right.mapped(without_hat))
    return replace(step, link=link, chain=(link,))


def normal_equations(work: Work) -> None:
    """Words that name the normal equations set the derivatives of the squared error to zero."""
    environment = work.local
    if not environment.stationary and "fit" not in environment.doubts and not environment.definition(Name("D")):
        is_listed = (environment.model or Model.usual(environment.predictors)).regressors
        work.put(
            stationary=tuple(_gradient(environment.loss or (named("D") if is_listed else _SQUARED_ERROR), environment))
        )


def adopt_the_last(work: Work) -> None:
    """Words that set derivatives to zero are about the loss that the text last defined, if none is in force."""
    environment = work.local
    own = [each for each in environment.definitions.values() if each.passage == environment.passage]
    models = {each: forms.model_of_loss(each.body, environment) for each in own if is_squared(each.body)}
    has_an_intercept = environment.model is not None and environment.model.intercept
    losses = [each for each, model in models.items() if model and (model.intercept or not has_an_intercept)]
    for each in [] if environment.loss else losses[-1:]:
        adopt(work, Node("apply", each.parameters, name=each.name) if each.parameters else named(each.name))
        work.use([each.name])
        normal_equations(work)


def is_squared(tree: Node) -> bool:
    return any(each.kind == "'" or each.parts[1:] == (number(2),) for each in tree.walk())


def weighted(work: Work) -> None:
    """Words that minimise the weighted squared errors divide each by its declared variance."""
    variance = work.local.variance
    if variance and not work.local.loss and any(free_indices(variance)):
        adopt(work, node("Σ", node("/", expression(r"\sigma^2 \epsilon_i^2"), variance), BLANK, BLANK, text="i"))


def _gradient(loss: Node, environment: Environment) -> list[Node]:
    """A loss's derivative by each of the model's coefficients."""
    model = environment.model or Model.usual(environment.predictors)
    names = [Name("beta")] if Setting([loss], environment).matrices or model.regressors is None else model.coefficients
    return [node("diff", loss, named(name)) for name in names]


def _declare(work: Work, derivative: Node) -> None:
    """In prose the other derivatives are zero too, as they are so often left to a "similarly"."""
    loss, variable = derivative.parts
    if derivative in work.local.stationary:
        return
    adopt(work, loss)
    environment, name = work.local, variable.names[0] if variable.names else Name("")
    model = environment.model or Model()
    if name not in model.coefficients and (
        usual(name).startswith("beta_hat") or name.accents or name in model.estimates
    ):
        return  # at the estimates it is zero already
    head = letter(loss.bare.name)
    same = [each for each in environment.stationary if each.kind != "diff" or letter(each.parts[0].bare.name) == head]
    named_in_it = Setting([loss], environment).names
    others = [each for each in _gradient(loss, environment) if each.parts[1].name in named_in_it]
    by_variable = {each.parts[-1]: each for each in (*same, *([] if environment.conventions else others), derivative)}
    work.put(stationary=tuple(by_variable.values()))
    if name.stem == "sigma":
        work.settle("sigma_hat", "other")


def adopt(work: Work, loss: Node) -> None:
    """Take the estimates to be what minimises a loss."""
    work.put(open=work.local.open - {"loss"})
    if loss == work.local.loss:
        work.clear("fit")
        return
    if not is_loss(loss, work.local):
        return
    new, old = forms.model_of_loss(loss, work.local), work.local.model or Model((), omitted=())
    if new and not old.omitted and (old.regressors, old.coefficients) != (new.regressors, new.coefficients):
        if work.local.has_model and old.regressors == new.regressors:  # the loss has its own letters for the estimates
            new = replace(old, estimates=new.estimates or new.coefficients)
        work.change(lambda each: with_model(each, new))
    if _is_least_squares(loss, work.local):
        work.put(loss=None)
    else:
        work.put(loss=loss)
        work.clear("fit")


def is_the_squared_error(loss: Node, environment: Environment) -> bool:
    """Whether a function of the coefficients is the one that the model's estimates minimise."""
    model = forms.model_of_loss(loss, environment)
    has_its_look = model and (loss.kind == "apply" or not forms.has_estimates(environment.unfolded([loss])))
    return bool(has_its_look and is_loss(loss, environment) and _is_least_squares(loss, environment))


def _is_least_squares(loss: Node, environment: Environment) -> bool:
    """Whether the kernel proves that a loss is stationary at the least-squares estimates."""
    definitions = {key: each for key, each in environment.definitions.items() if not key.startswith(OF_THE_FIT)}
    plain = replace(
        environment, loss=None, stationary=(), doubts=frozenset(), conventions=True, definitions=definitions
    )
    slopes, estimates = _gradient(loss, plain), plain.model.estimates if plain.model else ()
    if estimates or forms.has_estimates(plain.unfolded([loss])) or not Setting([loss], plain).keys.isdisjoint(FITTED):
        names = estimates or [replace(each.parts[1].name, accents=("hat",)) for each in slopes]
        slopes = [node("diff", loss, named(name)) for name in names]
    else:
        slopes = [node("at", each, named(Name("beta", ("hat",)))) for each in slopes]
    links = [Link(each, "=", ZERO) for each in slopes]
    return all(proof(Claim(link, (link,), plain)) for link in links)
