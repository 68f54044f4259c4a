"""The verdict on each relation of a derivation. Only a declaration is assumed, and everything else is judged."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import Link, Name, Node, named

from . import (
    compounds,
    declarations,
    definitions,
    f_statistics,
    figures,
    forms,
    groups,
    hypotheses,
    standard,
    stationarity,
    variables,
)
from .cases import is_for_a_case_alone
from .cautions import has_data_figures, is_no_claim, is_of_the_data
from .claims import Claim
from .environment import Model
from .extra_squares import is_extra
from .judging import Finding, judge, miscopied, proof
from .sentences import Step
from .settings import Setting
from .verdict import Verdict, weakest
from .vocabulary import spelling, usual
from .work import LAST_PREMISE, Work

# Each rule gives the verdict on the relations that have its form, and None for any other.
RULES = (
    declarations.denial,
    declarations.description,
    declarations.dummy,
    hypotheses.statement,
    hypotheses.law,
    hypotheses.decision_rule,
    variables.declaration,
    declarations.errors,
    declarations.blocks,
    declarations.observation,
    declarations.model,
    standard.likelihood,
    stationarity.set_to_zero,
    stationarity.minimiser,
    definitions.unreadable,
    stationarity.solution,
    declarations.counts,
    f_statistics.statistic,
    figures.odds_ratio,
    figures.data,
    figures.value,
    standard.weighted,
    standard.estimator,
    standard.ridge,
    standard.variance_by_likelihood,
    standard.latin,
    standard.refitted,
    standard.short_regression,
    standard.quantity,
    definitions.definition,
    definitions.abbreviation,
    declarations.premise,
)
PASSED_OVER = Verdict("assumed")
_REUSED = frozenset({"D_#", "SST#", "y_hat_0", "r", "s", "t", "F", "H", "h", "h_#", "e", "e_#", "sigma", "I"})
_OF_THE_FIT = ("beta_hat", "SS", "MS", "y_hat", "y_bar", "e", "R", "r", "H")
_LASTING_ANSWERS = ("sigma_hat", "MSE", "divisor", "se")


def mark(work: Work, step: Step) -> Verdict:
    """The verdict on one relation. A declaration changes how the later ones are read."""
    if layout := groups.layout(step.link):
        work.put(layout=layout)
    step = stationarity.at_the_estimates(work, step)
    verdicts = [_by_the_rules(work, part) for part in compounds.parts(work, step) or [step]]
    verdict = weakest(verdicts)
    if verdicts[1:] and verdict.status in ("proved", "assumed"):
        readings, latex = zip(*((each.reading, each.latex) for each in verdicts), strict=True)
        verdict = replace(verdict, reading=", ".join(readings), latex=r",\quad ".join(latex))
    work.has_missed |= verdict.status == "undecided"
    work.last_proved = step.link if verdict else None
    work.last_sides = replace(step.link, left=step.chain[0].left) if step.link.relation == "=" else None
    if step.link is step.chain[-1]:
        stationarity.note_derivative(work, step)
        figures.carry(work, step, verdict)
    return replace(verdict, source=step.source, line=step.link.line)


def asserted(work: Work, step: Step) -> Verdict:
    """Undecided if what some words assert is wrong. If it is right, it counts only as the check of a definition."""
    environment = work.local
    names = Setting([step.link.left, step.link.right], environment).names
    is_of_the_fit = all(forms.is_usual(name, environment) or environment.definition(name) for name in names)
    has_estimates = any(usual(each.left.name).startswith(("beta_hat", "y_hat")) for each in environment.values)
    if not is_of_the_fit or (step.link.left.kind == "quantile" and not has_estimates):
        return PASSED_OVER
    is_denied = "denied" in step.cues
    findings = (judge(Claim(each, (each,), environment, not is_denied)) for each in step.chain)
    found = next(findings)
    first = replace(found.verdict, source=step.source, line=step.link.line)
    if first and not (is_denied or found.rests_on) and any(spelling(name) in work.unused for name in step.link.names):
        work.use(step.link.names)  # what was defined has now been checked
        return first
    if first.status != ("proved" if is_denied else "refuted"):
        return PASSED_OVER
    if not (is_denied or all(_does_not_fit(each.verdict) for each in findings)):
        return PASSED_OVER
    why = Message("denied_assertion" if is_denied else "assertion")
    return first.set_aside("undecided", why)


def _does_not_fit(verdict: Verdict) -> bool:
    """Whether a second reading is false too, or is about what the text has not given."""
    return verdict.status == "refuted" or (
        verdict.why is not None and verdict.why.code in ("particular_data", "shapes")
    )


def skip(work: Work, step: Step, why: Message) -> Verdict:
    """Leave a relation undecided without looking at it. Whatever it may have declared is then in doubt."""
    if step.role == "assertion":
        return PASSED_OVER
    work.has_missed = True
    definitions.unreadable(work, replace(step, link=replace(step.link, problem=why)))
    if step.link.right == declarations.ZERO and stationarity.first_derivative(step):
        work.add(doubts=["data"])
    return Verdict("undecided", step.source, why=why, line=step.link.line)


def _by_the_rules(work: Work, step: Step) -> Verdict:
    found = next((found for rule in RULES if (found := rule(work, step)) is not None), None)
    if isinstance(found, Verdict):
        return found
    return _checked(work, step) if found is None else _concluded(work, step, found)


def _checked(work: Work, step: Step) -> Verdict:
    link = step.link
    defined = work.local.definition(link.left.name) if "so" in step.cues and not step.chain[1:] else None
    is_restated = link.relation == "=" and defined and defined.body.bare == link.right.bare
    if is_restated or any(_says_the_same(link, premise) for premise in work.local.premises):
        work.unused[LAST_PREMISE] = link.line
        return work.assumed(step, "premise")
    is_unsaid = "unbiased" not in step.cues and work.local.settled.get("sigma_hat") == "usual"
    if usual(_subject(step).name) == "sigma_hat" and is_unsaid:
        work.settle("sigma_hat", "")  # the formula may say which estimate it is
    found = work.judge(step)
    if (
        found.settles == {"sigma_hat": "other"}
        and ("likelihood", "named") in work.local.properties
        and "unbiased" not in step.cues
    ):
        work.settle("sigma_hat", "other")
        found = work.judge(step)
    if found.verdict.status == "refuted" and work.wrong_chain == step.chain[0] and link.relation == "=":
        # A side that is right after a wrong one is no second mistake.
        recovered = work.judge(replace(step, link=replace(link, left=step.chain[0].left)))
        found = recovered if recovered.verdict else found
    if (slip := _miscopied(work, step, found.verdict)) is not None:
        work.use(link.names)
        work.wrong_chain = step.chain[0]
        return slip
    verdict = _concluded(work, step, found)
    work.wrong_chain = step.chain[0] if verdict.status == "refuted" else work.wrong_chain
    return verdict


def _miscopied(work: Work, step: Step, verdict: Verdict) -> Verdict | None:
    """A line that may be right for all we know of its letters is wrong if it miscopies the side before it."""
    is_open = verdict.status == "undecided" or work.has_missed
    if verdict or not is_open or step.role not in ("claim", "where") or "joined_by_words" in step.cues:
        return None
    link, earlier = step.link, work.last_sides
    if earlier and earlier.left == link.left:  # it is rewritten, or else it is another case's
        if "routine" not in step.cues or work.local.premises != work.lasting.premises:
            return None
        link = replace(link, left=earlier.right)
    return miscopied(Claim(link, (*step.chain, link), work.local))


def _says_the_same(first: Link, second: Link) -> bool:
    sides = [(each.left.bare, each.right.bare) for each in (first, second)]
    return first.relation == second.relation and sides[0] in (sides[1], sides[1][:: -1 if first.relation == "=" else 1])


def _subject(step: Step) -> Node:
    """The name or the quantity that a relation could be meant to define."""
    left = step.link.left.parts[0] if step.link.left.kind == "^" else step.link.left
    is_subject = step.link is step.chain[0] and step.link.relation == "="
    return left if is_subject and (left.kind == "name" or left.calls("se", "var", "cov")) else Node("blank")


def _concluded(work: Work, step: Step, found: Finding) -> Verdict:
    """The verdict on a claim, which is not called wrong if it could have been meant as a declaration."""
    verdict, subject = found.verdict, _subject(step)
    # A name worked out for some values is an instance of its definition, and no check of it.
    is_an_instance = subject.kind == "name" and any(each.relation == "=" for each in found.rests_on)
    work.use(step.link.right.names if is_an_instance else step.link.names)
    for used in (*found.rests_on, LAST_PREMISE, declarations.MODEL):
        work.unused.pop(used, None)
    for used in found.rests_on:
        if (declarations.LOOSE, used) in work.unused and _needs(work, step, used):
            del work.unused[declarations.LOOSE, used]
    work.has_checked = True
    if verdict:  # so a letter that is seldom meant in its usual sense is meant so here
        sides = [{usual(name) for name in side.names} for side in (step.link.left, step.link.right)]
        work.add(properties=[(key, "usual") for key in sides[0] ^ sides[1] if key in "JM"])
        work.add(properties=[(key, "confirmed") for key in sides[0] & {"t", "F"} if step.link.right.names])
    if found.settles.keys() == {"fitted"} and subject.name.stem and "so" not in step.cues:
        return verdict.set_aside("assumed", Message("assumed_free_fit"))
    if Message("estimates") in verdict.remarks and not work.local.conventions:  # so later lines may leave hats off too
        work.add(open=["hats"])
    for question in found.settles.keys() & _LASTING_ANSWERS if subject.kind != "blank" else ():
        work.settle(question, found.settles[question])

    if verdict and "converse" in step.cues and step.link is step.chain[-1] and not _holds_conversely(work, step):
        return verdict.set_aside("undecided", Message("converse"))
    if verdict and is_for_a_case_alone(work, step, found):
        return verdict.set_aside("undecided", Message("special_case"))
    excuses = list(_excuses(work, step, found))
    if verdict.status == "refuted":
        verdict = verdict.set_aside("undecided", Message(excuses[0])) if excuses else found.explained
    if verdict.status == "undecided" and verdict.why and not found.is_calculated:
        _allow_for_a_declaration(work, step, verdict.why.code, excuses)
    return verdict


def _needs(work: Work, step: Step, premise: Link) -> bool:
    others = tuple(each for each in work.local.premises if each != premise)
    return not proof(Claim(step.link, step.chain, replace(work.local, premises=others)))


def _holds_conversely(work: Work, step: Step) -> bool:
    """Whether the conditions of its sentence follow from a claim."""
    environment = work.lasting.adding(premises=[replace(step.link, left=step.chain[0].left)])
    conditions = [each for each in work.local.premises if each not in work.lasting.premises]
    conditions += [Link(named(Name("x", (), ("0",))), "=", work.local.point)] if work.local.point else []
    return all(proof(Claim(each, (each,), environment)) for each in conditions)


def _excuses(work: Work, step: Step, found: Finding) -> Iterator[str]:
    """Each reason why a line might be right although it is false as it is read."""
    link, subject, conventions = step.link, _subject(step), work.local.conventions
    is_at_minimum = "minimum" in step.cues and bool(work.local.stationary)
    is_a_formula = step.role == "iffy" and subject.kind == "name" and Name("n") in link.right.names
    is_a_formula |= step.role == "where" and link.left.kind == "apply" and bool(work.local.definition(link.left.name))
    if step.role == "listed" or (step.role in ("iffy", "where") and not (is_at_minimum or is_a_formula)):
        yield "may_be_a_premise"
    is_reused = usual(subject.name) in _REUSED and not (conventions or _is_of_the_fit(work, step))
    is_reused = is_reused and (usual(subject.name), "confirmed") not in work.local.properties
    is_the_correlation = found.is_calculated and subject.name == Name("r")
    is_reused = is_reused or ("residual" in step.cues and subject.name.stem == (work.local.model or Model()).error)
    if (is_reused and not is_the_correlation) or ("qualified" in step.cues and link is step.chain[0]):
        yield "may_be_a_definition"
    is_worked_out = link is step.chain[0] and step.chain[1:] and not any(each.right.names for each in step.chain)
    if is_worked_out and has_data_figures(link) and not found.is_calculated:  # R² = 150/200 = 0.75, with no data given
        yield "particular_data"
    if all(side.operands("-")[0].kind == "quantile" for side in (link.left, link.right)) and link.names:
        yield "may_be_a_definition"  # the level may be that of either tail
    if _may_be_defined_again(work, step):
        yield "may_be_a_definition"
    if is_extra(link.left) and forms.has_estimates([link.right]):  # which are those of its own fit
        yield "may_be_a_definition"
    if "estimated" in step.cues and subject.calls("var", "cov") and Name("sigma") not in link.right.names:
        yield "may_be_a_definition"
    is_a_figure = found.is_calculated and link is step.chain[0] and not link.right.names
    if is_a_figure and (link.left in work.worked_out or figures.is_of_other_data(work, step)):
        yield "other_example"
    if is_no_claim(link, step.source):
        yield "sizes_or_blanks"
    yield from (cue for cue in ("joined_by_words", "resumed") if cue in step.cues)
    if "inference" in step.cues and work.after_words[0] and not found.is_calculated:
        yield "from_words"
    if "conditional" in step.cues and not is_at_minimum and not found.is_calculated:
        yield "doubt_data"
    is_set = "solving" in step.cues and link.right == declarations.ZERO
    is_a_model = link is step.chain[0] and is_of_the_data(link) and not conventions
    if (is_set or is_a_model) and not found.explained.mend:
        yield "may_be_a_premise"
    if work.has_missed and not (conventions or _looks_like_a_slip(work, link, step.chain[0], found)):
        yield "missed"


def _may_be_defined_again(work: Work, step: Step) -> bool:
    """Whether a name that the text defined may be taking another formula for another case, as an upper limit does."""
    link, environment = step.link, work.local
    if link is not step.chain[0] or not (link.right.names and environment.definition(_subject(step).name)):
        return False
    is_in_a_range = any(each.relation != "=" for each in environment.premises if each not in work.lasting.premises)
    is_derived = not step.cues.isdisjoint({"so", "routine", "inference", "reasoned"})
    is_repeated = work.last_sides is not None and work.last_sides.left == link.left and "worded" in step.cues
    return is_in_a_range or (is_repeated and (not is_derived or "changed data" in step.cues))


def _looks_like_a_slip(work: Work, link: Link, first: Link, found: Finding) -> bool:
    """After a line that we could not follow, a false line is wrong only if it is a slip in what we did follow."""
    carries_on = work.last_proved is not None and work.last_proved.right == link.left
    is_arithmetic = not link.names and bool(link.left.parts or link.right.parts)
    may_be_set = link.right == declarations.ZERO and first.problem
    return not (found.has_letters or may_be_set) and bool(carries_on or is_arithmetic or found.explained.mend)


def _allow_for_a_declaration(work: Work, step: Step, why: str, excuses: list[str]) -> None:
    """An undecided line may have defined a name or assumed something, so later lines are not blamed for using it."""
    link, subject, may_be_premise = step.link, _subject(step), "may_be_a_premise" in excuses
    if why == "ambiguous_fitted" and named("e") in link.right.operands("+"):  # y = Xβ + e may be the model
        work.add(unclear=["e"])
    if why.startswith(("doubt", "ambiguous")):
        return
    work.add(doubts=["data"] if "from_words" in excuses else [])
    may_define = may_be_premise or "may_be_a_definition" in excuses or why == "missed"
    if subject.kind == "name" and subject.name.stem not in "xyXYn" and may_define:
        work.obscure([subject.name])
    elif may_be_premise or "implies" in step.cues or (forms.is_value(link) and link.right == declarations.ZERO):
        work.passing += (link,)
        work.add(doubtful=[link], lasting=False)
    elif why in ("no_meaning", "unclear_name"):  # it may say what its letters are
        work.obscure(name for name in link.names if not forms.is_usual(name, work.local))


def _is_of_the_fit(work: Work, step: Step) -> bool:
    """Whether a right side is made of the fit's quantities, so that a usual name on the left has its usual meaning."""
    keys = Setting([step.link.right], work.local).keys
    if usual(step.link.left.name) in ("H", "h_#"):
        return keys <= {"X", "x_bar", "x_#", "n", "SSXX"} and "fit" not in work.local.doubts and not work.local.loss
    right = step.link.right.bare
    top = right.parts[0].bare if right.kind == "/" else right
    if usual(_subject(step).name) == "t" and any(usual(name).startswith("beta_hat") for name in top.names):
        return usual(top.name) == "beta_hat_1"  # any other tests another coefficient, or another value
    if usual(step.link.left.name) == "F" and any(each.kind == "apply" for each in right.walk()):
        return False
    return any(key.startswith(_OF_THE_FIT) for key in keys)
