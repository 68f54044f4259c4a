"""The numbers of a worked example: those that are given, and those that follow from them."""

from __future__ import annotations

import re
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import Link, Name, named, node, number

from . import forms
from .arithmetic import decimals_in, literal
from .cautions import has_figures
from .claims import Claim
from .context import with_model
from .declarations import EXPLICIT, ZERO
from .environment import Definition, Model
from .judging import Finding, judge
from .preludes import expression
from .regression import MAX_COEFFICIENTS
from .sentences import Step
from .verdict import Verdict
from .vocabulary import is_of_a_submodel, usual
from .work import Work

_SUMMARIES = ("n", "SS", "MS", "x_bar", "y_bar", "beta_hat")


def odds_ratio(work: Work, step: Step) -> Finding | None:
    """Beside a slope in figures, OR is its exponential. It may be that of several units, so it is not refuted."""
    link, environment = step.link, work.local
    slopes = [each for each in environment.values if re.fullmatch("beta(_hat)?(_[1-9])?", usual(each.left.name))]
    if usual(link.left.name) != "OR" or not forms.is_value(link) or not slopes or step.role in EXPLICIT:
        return None
    for slope in slopes:
        meaning = Definition(link.left.name, node("call", slope.right, text="exp"))
        found = judge(Claim(link, step.chain, environment.defining(meaning)))
        if found.verdict:
            return replace(found, rests_on=(slope,))
    return Finding(found.verdict.set_aside("undecided", Message("not_the_odds_ratio")))


def data(work: Work, step: Step) -> Verdict | None:
    """A column of data, or the design matrix, written out."""
    link = step.link
    key, grid = usual(link.left.name), forms.grid(link.right)
    is_a_column = link.left.name.stem in "xXyYwz" and not link.left.name.accents
    if link.left.kind != "name" or not is_a_column or link.relation not in ("=", ":=") or not grid:
        return None
    columns = [list(each) for each in zip(*grid, strict=True)] if grid[1:] else grid
    if key == "X" and columns[1:]:
        has_ones = all(cell == number(1) for cell in columns[0])
        columns = columns[has_ones:]
        model = Model.usual(len(columns), intercept=has_ones)
        if len(columns) + has_ones > MAX_COEFFICIENTS:
            return None
        if (work.local.model or Model()).regressors != model.regressors:
            work.change(lambda each: with_model(each, model))
        names = [Name("x", (), (str(j + 1),) if columns[1:] else ()) for j in range(len(columns))]
    elif columns[1:]:
        return None
    else:
        names = [link.left.name]
    links = [Link(named(name), "=", node("()", *cells), link.line) for name, cells in zip(names, columns, strict=True)]
    if any(each.left == old.left and each != old for each in links for old in work.local.values):
        work.put(values=())  # another example has begun
    work.add(values=links, lasting=step.role != "if" or "given" in step.cues)
    return work.assumed(step, "value", owed=None if "given" in step.cues else links[0])


def value(work: Work, step: Step) -> Verdict | Finding | None:
    """A quantity given as a number. One that the earlier ones determine is a calculation, and is checked."""
    link, is_explicit = replace(step.link, relation="="), step.role in EXPLICIT
    is_zero = link.right == ZERO
    is_condition = (is_zero or link.right == number(1)) and is_explicit and link.left != named("n")
    is_added_up = step.link is step.chain[0] and _is_a_total(link)
    is_condition = is_condition or step.role == "null"
    if not forms.is_value(step.link) or is_condition or (is_zero and work.local.conventions):
        return None
    _count_predictors(work, link)
    is_given_again = link.left in (each.left for each in work.local.values if each.relation == "=")
    if step.chain[1:] and not (is_added_up or is_given_again):
        return None
    found = Finding(Verdict("undecided")) if _is_any_estimate(work, step) else work.judge(step)
    earlier = [each for each in (*work.local.values, *work.local.premises) if each.left == link.left]
    is_impossible = found.verdict.status == "refuted" and not (work.local.conventions or found.rests_on)
    is_concluded = ("so" in step.cues and "reported" not in step.cues) or (
        "reasoned" in step.cues and is_zero and "centred" not in step.cues
    )
    is_ambiguous = found.rests_on and found.verdict.why and found.verdict.why.code.startswith("ambiguous")
    is_concluded = is_concluded or bool(is_ambiguous) or _has_its_sum(work, step)
    is_concluded = is_concluded and not is_of_a_submodel(link.left.name)  # which is a fit of its own
    if found.verdict and found.verdict.why:  # it is rounded, and may be carried on so
        work.add(values=[replace(link, relation="≈")])
    is_miscopied = _may_be_miscopied(work, step, earlier) and not found.verdict
    if earlier and not found.verdict and "so" not in step.cues:  # another example has begun
        work.worked_out.clear()
        work.put(values=(), premises=tuple(each for each in work.local.premises if each not in earlier))
    elif is_concluded and found.verdict.why == Message("particular_data") and not (is_explicit or is_added_up):
        work.add(values=[] if is_zero else [link])  # we cannot check it, but later lines must agree with it
        return found
    elif found.is_calculated or found.verdict or is_impossible or (is_concluded and not (is_explicit or is_added_up)):
        return found
    elif found.is_unreadable:
        return None
    is_a_case = step.role == "if" or (step.role == "iffy" and "loosely if" not in step.cues)
    lasting = not is_a_case or "given" in step.cues
    work.add(**{"premises" if is_zero else "values": [link]}, lasting=lasting)
    if usual(link.left.name) == "r" and not is_zero and (work.local.model or Model.usual(1)).predictors == 1:
        square = Link(expression("R^2"), "≈", node("^", node("()", link.right, text="("), number(2)), link.line)
        work.add(values=[square], lasting=lasting)
    verdict = work.assumed(step, "value", owed=None if "given" in step.cues or is_added_up else link)
    return verdict.set_aside("undecided", Message("changed_value", line=earlier[0].line)) if is_miscopied else verdict


def _has_its_sum(work: Work, step: Step) -> bool:
    """Whether it is a mean square whose sum of squares has been given, and so is worked out."""
    key = usual(step.link.left.name)
    sums = [each for each in work.local.values if usual(each.left.name) == key.replace("MS", "SS")]
    is_listed = "given" in step.cues and any(each not in work.earlier_values for each in sums)
    return key in ("MSE", "MSR") and bool(sums) and not is_listed and work.local.has_prose


def _may_be_miscopied(work: Work, step: Step, earlier: list[Link]) -> bool:
    """Whether a summary of the data is given again, with no word to say that this is another example."""
    is_a_summary = step.link.left.kind == "Σ" or usual(step.link.left.name).startswith(_SUMMARIES)
    is_announced = step.role == "assume" or "new example" in step.cues or work.after_words[0]
    return bool(earlier) and is_a_summary and not (is_announced or work.local.conventions)


def _is_any_estimate(work: Work, step: Step) -> bool:
    """Whether it is one of many estimates that are simply given. The others say nothing of its value."""
    environment = work.local
    keys = {usual(each.left.name) for each in (step.link, *environment.values)} - {"n"}
    are_estimates = len(keys) > 2 and all(key.startswith("beta_hat_") for key in keys)
    return (
        are_estimates and not environment.premises and step.link.left not in (each.left for each in environment.values)
    )


def carry(work: Work, step: Step, verdict: Verdict) -> None:
    """The figure that ends a calculation, rounded or not, is what later lines go on with."""
    link = replace(step.link, left=step.chain[0].left, relation="=" if work.has_missed else "≈")
    is_a_result = bool(step.chain[1:]) and all(each.relation in ("=", "≈") for each in step.chain)
    is_a_figure = forms.is_value(link) and (literal(link.right) or forms.grid(link.right)) and has_figures(step.link)
    is_exact = verdict and not verdict.why and not decimals_in([replace(step.link, right=ZERO)]) and not step.link.names
    if is_exact and (digits := literal(link.right)):
        work.add(properties=[(digits, "exact")])
    if verdict and forms.is_value(link) and literal(link.right) and work.wrong_chain != step.chain[0]:
        work.worked_out.add(link.left)
    if is_a_result and is_a_figure and verdict and work.wrong_chain != step.chain[0] and link.right != ZERO:
        work.add(values=[link])


def is_of_other_data(work: Work, step: Step) -> bool:
    """Whether words set a figure apart from the data so far, as a new example's or a table's."""
    is_bare = bool(literal(step.link.right)) and not step.chain[1:]
    return is_bare and ("critical" in step.cues or ("new example" in step.cues and bool(work.local.columns)))


def _is_a_total(link: Link) -> bool:
    """Whether a sum is written out term by term, which is to give its data."""
    is_a_sum = link.left.kind == "Σ" or link.left.calls("sum") or usual(link.left.name).startswith("SS")
    return is_a_sum and len(link.right.operands("+")) > 2


def _count_predictors(work: Work, link: Link) -> None:
    """X′X, X′y or b in figures shows how many coefficients there are."""
    grids = [grid for each in link.right.operands("*") if (grid := forms.grid(each))]
    model = work.local.model or Model()
    if grids and (size := max(len(grids[0]), len(grids[0][0]))) <= MAX_COEFFICIENTS and model.regressors is None:
        work.settle("predictors", str(size - model.intercept))
