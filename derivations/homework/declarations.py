"""The relations that are assumed and not judged: models, the errors' law, values and premises."""

from __future__ import annotations

from dataclasses import replace

from derivations.messages import Message
from derivations.notation.spellings import OF_LAWS
from derivations.notation.tree import Link, Name, Node, named, node, number

from . import forms
from .claims import Claim
from .context import with_model
from .environment import Definition, Model
from .intervals import has_both_signs
from .judging import has_data, judge
from .preludes import expression
from .sentences import Step
from .settings import Setting
from .variables import moments
from .verdict import Verdict
from .vocabulary import numbered_row, spelling, usual
from .work import LAST_PREMISE, Work

ZERO, MODEL, LOOSE = number(0), "the model", "a loose condition"
EXPLICIT = ("assume", "if", "null")
_LAID_OUT = frozenset({"X", "x", "x_#", "y", "beta", "beta_hat", "b", "e", "epsilon", "y_hat", "ONES", "I", "J", "u"})


def denial(work: Work, step: Step) -> Verdict | None:
    """A formula that is quoted in order to be called wrong is neither claimed nor declared."""
    plain = Claim(step.link, step.chain, replace(work.local, conventions=True, values=()))
    if "dependent" in step.cues and judge(plain).verdict.status == "refuted":
        return Verdict("assumed", why=Message("assumed_dependent"))
    is_denied = not step.cues.isdisjoint({"denied", "dependent"}) and step.role != "hypothesis"
    return replace(work.reading(step), why=Message("denied")) if is_denied else None


def description(work: Work, step: Step) -> Verdict | None:
    """What says how things are laid out, and claims nothing: y ∈ ℝⁿ, X = [x₁ … xₚ], i ≠ j, or R's y ~ x."""
    link, left = step.link, step.link.left
    is_in_a_set = link.relation == "∈" and (
        link.right.text == "⦃" or link.right.kind == "name" or any(name.stem == "R" for name in link.right.names[:1])
    )
    is_in_a_set = is_in_a_set and not _is_a_dummy(link)
    is_of_entries = link.right.kind == "()" and link.right.bare.name.scripts == ("i", "j") and not left.name.scripts
    is_laid_out = usual(left.name) in _LAID_OUT and "laid out" in step.cues and link.relation in ("=", ":=")
    is_new = left.kind == "name" and not (forms.is_usual(left.name, work.local) or work.local.definition(left.name))
    if is_new and "laid out" in step.cues and link.relation in ("=", ":=") and not work.reading(step).reading:
        work.obscure([left.name])
        is_laid_out = True
    is_a_range = link.right.kind == "()" and link.right.parts[1:] and not link.right.names  # n = 15, 30
    is_of_indices = left.kind == "name" and str(left.name) in (list("ijklnt") if is_a_range else ("i", "j"))
    is_a_prior = link.relation == "~" and left.name.stem == "beta" and not left.name.accents and "prior" in step.cues
    is_a_limit = link.relation == "→" and left in (named("n"), named("N"))
    is_an_interval = (
        has_both_signs(link.right) and link.right.kind == "+" and left.kind == "name" and not left.name.accents
    )
    is_event = usual(left.name) in ("y", "y_#") and link.right in (ZERO, number(1)) and not work.local.conventions
    is_r_formula = (
        link.relation == "~"
        and link.problem is not None
        and "(" not in step.source.partition("~")[2]
        and "~" in step.source
    )
    if is_in_a_set and link.right.text == "⦃" and left.name.stem in "xX":
        work.add(doubts=["data"])
    if is_of_indices and link.right.kind == "name":
        if link.relation == "!=":
            work.settle("rows", "different", lasting=False)
        else:
            work.add(doubts=["data"], lasting=False)
    if (
        is_in_a_set
        or is_laid_out
        or (is_of_entries and left.name.stem == link.right.bare.name.stem.upper())
        or is_of_indices
        or is_r_formula
        or is_a_limit
        or is_a_prior
        or is_an_interval
        or (is_event and step.role != "assume" and "so" not in step.cues)
    ):
        return Verdict("assumed", why=Message("assumed_description"))
    return None


def _is_a_dummy(link: Link) -> bool:
    is_a_column = link.left.kind == "name" and link.left.name.stem in "xXdDzZ"
    return is_a_column and link.relation == "∈" and link.right == node("()", ZERO, number(1), text="⦃")


def dummy(work: Work, step: Step) -> Verdict | None:
    """A predictor that is 0 or 1 is its own square."""
    if not _is_a_dummy(step.link):
        return None
    link = Link(node("^", step.link.left, number(2)), "=", step.link.left, step.link.line)
    work.add(premises=[link])
    return work.assumed(replace(step, link=link, chain=(link,)), "premise")


def counts(work: Work, step: Step) -> Verdict | None:
    """The number of predictors, or the value of x that a sentence is about."""
    link, environment = step.link, work.local
    if link.relation != "=" or step.chain[1:] or link.left.kind != "name":
        return None
    is_given = step.role in EXPLICIT or not (environment.conventions or step.cues & {"so", "groups"})
    if (
        link.left in (named("p"), named("k"))
        and link.right.text.isdigit()
        and is_given
        and "fit" not in environment.doubts
    ):
        count = int(link.right.text) - (environment.settled.get(link.left.name.stem) == "coefficients")
        if 0 < count < 5:
            verdict = work.assumed(step, "premise")
            work.settle("predictors", str(count), lasting=step.role != "if" or "given" in step.cues)
            return verdict
    key = usual(link.left.name)
    is_plain = link.right.kind in ("number", "name") and usual(link.right.name) in ("", "x_bar", "x_0")
    is_said = is_plain and key != "x_0" and step.role != "assume" and not environment.conventions
    if key in ("x", "X", "x_#", "x_0") and (step.role == "if" or is_said):
        verdict = work.assumed(step, "condition")
        work.add(premises=[link] if key == "x_0" else [], lasting=False)
        work.put(point=link.right, lasting=False)
        return verdict
    return None


def errors(work: Work, step: Step) -> Verdict | None:
    """The errors' mean, variance or law. What contradicts an earlier declaration, with no word for it, is a claim."""
    environment = work.local
    form = forms.error_form(step.chain[0], step.chain[-1].right, environment)
    if not form or Setting([step.chain[0].left], environment).plain_variables:
        return None
    if form.variance == named("sigma") and environment.has_prose and step.role == "claim":  # a lost square, or a usage
        work.add(doubts=["variance"])
        return replace(work.reading(step), why=Message("may_be_a_premise"))
    is_restated = form.variance and environment.variance and "variance" not in environment.open
    if step.role == "claim" and ("so" in step.cues or form.of_the_response or is_restated):
        return None
    verdict = work.assumed(step, "errors")
    is_zero = not form.mean or all(each.kind == "number" and each.text == "0" for each in form.mean.walk())
    is_usual = is_zero and (not form.variance or forms.is_usual_variance(form.variance))
    lasting = step.role != "if" or "with" in step.cues or is_usual
    if form.mean:
        work.put(error_mean=None if is_zero else form.mean, lasting=lasting)
    if form.variance:
        _declare_variance(work, form.variance, lasting=lasting)
    if form.correlated or not lasting:  # later sentences may or may not mean the same errors
        is_open = form.variance and not (form.correlated or work.lasting.variance)
        changed = replace(work.lasting, variance=form.variance).adding(open=["variance"])
        work.lasting = changed if is_open else work.lasting.adding(doubts=["variance"])
        work.add(doubts=["variance"] if form.correlated else [])
    work.put(normal=environment.normal or form.normal)
    return verdict


def _declare_variance(work: Work, variance: Node, *, lasting: bool = True) -> None:
    work.put(variance=None if forms.is_usual_variance(variance) else variance, lasting=lasting)
    work.put(open=work.local.open - {"variance"}, lasting=lasting)
    work.add(properties=[(spelling(name), "symmetric") for name in variance.names if name.stem[0].isupper()])
    work.clear("variance")


def blocks(work: Work, step: Step) -> Verdict | None:
    """X = [X₁ X₂] parts the design. A model with one block alone may be the true one, or the one that is fitted."""
    link, model = step.link, work.local.model or Model()
    own = [replace(name, accents=()) for name in link.right.names if not _is_of_the_fit(name)]
    first, second, beta = Name("X", (), ("1",)), Name("X", (), ("2",)), Name("beta", (), ("1",))
    if link.relation != "=" or link.left.kind != "name":
        return None
    is_in_a_row = link.right.kind == "()" or (link.right.kind == "matrix" and not link.right.parts[1:])
    is_parted = link.left.name == Name("X") and own == [first, second] and is_in_a_row
    is_short = usual(link.left.name) == "y" and own == [first, beta] and link.right.kind == "+"
    is_fitted = usual(link.left.name) in ("y", "y_hat") and own == [first, second] and _has_blocks_fitted(link)
    if not (is_parted or is_short or is_fitted):
        return None
    work.change(lambda each: with_model(each, Model(response=model.response, error=model.error, has_blocks=True)))
    if is_fitted:  # what it says of the fit is then checked
        return None
    if is_short:
        work.add(doubts=["terms"], doubtful=[Link(named(Name("beta", (), ("2",))), "=", ZERO, link.line)])
        work.reach["terms"] = "section"
    return work.assumed(step, "model")


def _is_of_the_fit(name: Name) -> bool:
    return name.stem in ("epsilon", "u", "e") or usual(name).startswith("beta_hat")


def _has_blocks_fitted(link: Link) -> bool:
    """Whether it has X₁b₁ + X₂b₂, with no intercept beside them."""
    terms = [[usual(each.name) for each in term.operands("*")] for term in link.right.operands("+")]
    return terms[:2] == [["x_1", "beta_hat_1"], ["x_2", "beta_hat_2"]]


def observation(work: Work, step: Step) -> Verdict | None:
    """Y₂ = 2θ − φ + ε₂ says how one response arises."""
    link, name = step.link, step.link.left.name
    own_error = named(Name("epsilon", (), name.scripts))
    is_one = (
        link.left.kind == "name" and name.stem in "yY" and numbered_row(name) and own_error in link.right.operands("+")
    )
    if not is_one or name.accents or link.relation != "=" or any(each.stem == "beta" for each in link.right.names):
        return None
    work.define(Definition(name, link.right))
    work.add(properties=[(each.stem, "arbitrary") for each in link.right.names if each != own_error.name])
    return work.assumed(step, "model")


def model(work: Work, step: Step) -> Verdict | None:
    """How the response arises. A formula for its mean, or for ŷ, is a model only if the last does not give it."""
    environment, first = work.local, step.chain[0]
    stated = [
        forms.model_form(replace(first, right=link.right, problem=link.problem), environment) for link in step.chain
    ]
    form = next((each for each in stated if each and each.model), stated[0])
    if not form and not environment.conventions and forms.is_another_model(step.link):
        form = stated[0] = (
            forms.ModelForm(None, "response") if "model" in step.cues or not environment.has_model else None
        )
    if not form or not any(link is step.link for link in step.chain[: stated.index(form) + 1]):
        return None
    is_explicit = step.role in ("assume", "if", "listed")
    if not is_explicit and (
        (step.cues & {"so", "model"} == {"so"} and form.kind != "line")
        or (form.kind == "line" and environment.conventions)
    ):
        return None
    fixed = [each for each in (*environment.premises, *environment.values) if each.left.name.stem in ("x", "X")]
    is_a_case = environment.model and any(each.right.kind == "number" and each.line == first.line for each in fixed)
    is_a_case = is_a_case or any(each.kind == "=" and each.parts[1].kind == "number" for each in first.left.walk())
    if is_a_case and form.kind in ("mean", "line", "fitted") and not is_explicit:
        return None
    if form.model is None and form.kind != "law" and not step.link.problem and work.proves(step):
        return None
    is_of_counts = form.kind == "law" and first.right.text in ("Poisson", "Bernoulli", "binomial")
    if form.model is None and is_of_counts and not environment.has_model:
        mean, variance = moments(first.right)
        work.put(mean=mean, variance=variance, normal=False, family="binary or counts")
        work.add(doubts=["fit"])
        work.clear("mean", "variance", "model")
        return work.assumed(step, "model")
    if form.model is None:
        work.add(doubts=["model"])
        is_said = form.kind == "law" or is_explicit or "model" in step.cues
        return work.assumed(step, "model") if is_said else Verdict("undecided", why=Message("model_not_linear"))
    new, old = form.model, environment.model
    if form.kind == "fitted" and not is_explicit:
        has_new_letters = any(not forms.is_usual(name, environment) for name in new.estimates)
        if not forms.has_estimates([first.right]) and not new.estimates:
            return work.assumed(step, "model", owed=MODEL)
        is_like_the_last = old and (
            old.predictors == new.predictors or (environment.has_model and new.predictors is None)
        )
        if not has_new_letters and (is_like_the_last or work.proves(step)):
            return None
    is_claim = form.kind == "law" and old and new.regressors == old.regressors and environment.has_model
    if not is_explicit and (is_claim or (form.kind == "mean" and work.proves(step))):
        return None
    if new.regressors is None and any(map(_is_orthonormal, environment.premises)):
        new = replace(new, intercept=False)
    if old and form.kind in ("line", "mean", "fitted"):
        new = replace(new, error=old.error)
    work.change(lambda each: with_model(each, new))
    is_of_groups = (
        Setting([first.left], environment).groups and not Setting([first.right], environment).about_predictors
    )
    work.settle("topic", "groups" if is_of_groups else "regression")
    work.put(has_model=environment.has_model or form.kind in ("response", "law"))
    is_refitted = form.kind == "fitted" and old and environment.has_model and old.predictors != new.predictors
    is_contrasted = "true model" in step.cues and (new.predictors or 0) > 1 and not new.omitted
    if (
        is_contrasted
        or ("true model" in step.cues and new.has_blocks)
        or (is_refitted and old and None not in (old.predictors, new.predictors))
    ):
        work.add(doubts=["terms"])
        work.reach["terms"] = "section"
    work.clear("model")
    if new.regressors is None and not new.has_blocks and "beta_1" in map(usual, first.right.names):
        work.obscure([Name("beta", accents, ("1",)) for accents in ((), ("hat",))])  # it is the intercept
    if form.kind == "law":
        _declare_variance(work, first.right.parts[1])
        work.put(normal=first.right.text == "N")
    if form.kind == "mean" and environment.has_model and not (is_explicit or "model" in step.cues):
        work.unused["result", first] = first.line  # it is likelier a slip in the mean of the model that was stated
    return work.assumed(step, "model", owed=MODEL if form.kind != "response" and old else None)


def _is_orthonormal(link: Link) -> bool:
    """Whether it is X′X = I, which leaves no intercept: no column of ones has length 1."""
    return (link.left, usual(link.right.name)) == (expression("X'X"), "I")


def _is_loose(work: Work, step: Step) -> bool:
    """Whether it is a formula after "with" or "given", which may be recalled as a fact and not set as a condition."""
    is_a_formula = step.link.relation == "=" and any(usual(name) != "I" for name in step.link.right.names)
    return step.role == "if" and "loosely if" in step.cues and is_a_formula and work.local.has_prose


def _limits_a_parameter(work: Work, step: Step) -> bool:
    """Whether it gives the sign of a free letter, as λ > 0 does, or adds that an estimate is not zero."""
    link, name = step.link, step.link.left.name
    is_free = str(name) in ("lambda", "c", "k") and not work.local.definition(name)
    is_a_proviso = step.role == "where" and link.relation == "!=" and usual(name).startswith("beta_hat")
    is_a_sign = link.relation in (">", ">=", "!=") and link.right == ZERO and not step.chain[1:]
    return is_a_sign and (is_free or is_a_proviso) and step.cues.isdisjoint({"goal", "converse", "reasoned"})


def premise(work: Work, step: Step) -> Verdict | None:
    """What follows a word such as assume or if, or limits the letters that a formula has just used."""
    link, environment, first = step.link, work.local, step.chain[0]
    names = [name for name in link.names if name.stem not in ("sigma", "n", "p")]
    is_free = not any(forms.is_usual(name, environment) or environment.definition(name) for name in names)
    is_constraint = step.role in ("where", "listed") and is_free and link.relation not in OF_LAWS
    is_a_sign = usual(link.left.name) == "x_#" and link.relation in (">", "!=") and link.right == ZERO
    is_of_the_design = is_a_sign or (_is_orthonormal(link) and "special data" in step.cues)
    is_a_side_condition = is_of_the_design or _limits_a_parameter(work, step)
    is_constraint = is_constraint or (is_a_side_condition and not (environment.conventions or "so" in step.cues))
    follows_a_definition = (
        link is not first and first.relation in ("=", ":=") and environment.definition(first.left.name)
    )
    if not (step.role in EXPLICIT or is_constraint) or follows_a_definition:
        return None
    if step.role != "null" and link.relation == "=" and environment.has_prose and work.proves(step):
        return None
    if not is_free and _is_loose(work, step):
        alone = work.judge(step).explained
        if alone.mend:  # one slip from an identity
            work.add(doubtful=[link], lasting=False)
            return alone.set_aside("undecided", Message("may_be_a_premise"))
        work.unused[LOOSE, link] = link.line
    is_passing, shown = step.role in ("if", "null"), work.reading(replace(step, chain=(link,)))
    if not shown.reading or link.relation in (*OF_LAWS, "≈"):
        work.add(doubts=["data"], lasting=not is_passing)
        return replace(shown, why=shown.why or Message("relation", sign=link.relation))
    if _is_orthonormal(link):
        work.change(lambda each: with_model(each, Model(intercept=False)), lasting=not is_passing)
    work.add(premises=[link], lasting=not is_passing)
    if not has_data(Claim(link, (link,), work.local)):
        work.add(doubts=["premises"], lasting=not is_passing)
    if is_passing and not environment.conventions:
        work.passing += (link,)
    elif not is_passing and link.relation == "=":
        work.unused[LAST_PREMISE] = link.line
        is_of_the_fit = forms.has_estimates([link.left]) and not any(map(environment.definition, link.names))
        if is_of_the_fit and link.left.calls("E", "var", "cov") and not environment.conventions:
            work.unused["result", link] = link.line  # the model settles it, so it is likelier the thing to be shown
    return work.assumed(
        step,
        "condition" if is_passing else "premise",
        owed=link if step.role == "if" and link.relation == "=" else None,
    )
