"""Formulas that say several things at once, as the relations that they stand for."""

from __future__ import annotations

import re
from dataclasses import replace

from derivations.messages import Message
from derivations.notation.tree import Link, Name, Node, joined, named, node

from . import forms
from .context import with_model
from .environment import Model
from .intervals import has_both_signs
from .preludes import expression
from .sentences import Step
from .vocabulary import is_a_word, usual
from .work import Work
from .world import hatted


def parts(work: Work, step: Step) -> list[Step]:
    """The relations in x ∈ (a, b), in a ± b = (c, d), in b₁ ± t se(b₁) or in ŷ = 2 + 1.5x. Any other has none."""
    if links := _of_an_interval(step):
        return [replace(step, link=each, chain=(each,), cues=step.cues | {"joined_by_words"}) for each in links]
    if step.link.problem:
        return []
    if links := _bounds(step.link):
        return [replace(step, link=each, chain=links) for each in links]
    if links := _ends(step.link):
        return [replace(step, link=each, chain=(each,)) for each in links]
    steps = [replace(step, link=each, chain=(each,)) for each in _estimates(work, step)]
    # The line may be a result, so it is owed a use. One of its last estimate is enough.
    return [replace(each, cues=each.cues - {"given"} if each is steps[-1] else each.cues | {"given"}) for each in steps]


def _is_a_pair(tree: Node) -> bool:
    return tree.kind == "()" and len(tree.parts) == 2 and tree.text != "⦃"


def _bounds(link: Link) -> tuple[Link, ...]:
    if link.relation != "∈" or not _is_a_pair(link.right):
        return ()
    (low, high), below = link.right.parts, "<=" if link.right.text == "[" else "<"
    return Link(low, below, link.left, link.line), Link(link.left, below, high, link.line)


def _ends(link: Link) -> tuple[Link, ...]:
    """Each end of an interval. r = ±√R² says only that the sizes agree."""
    sides = link.left, link.right
    if link.relation not in ("=", "≈") or not any(map(has_both_signs, sides)):
        return ()
    centred = [_centre_and_margin(side) for side in sides]
    if centred[0] and centred[1]:  # each is rounded on its own
        return tuple(replace(link, left=left, right=right) for left, right in zip(centred[0], centred[1], strict=True))
    if all(has_both_signs(side) or _is_a_pair(side) for side in sides):
        return tuple(replace(link, left=_end(link.left, at), right=_end(link.right, at)) for at in (0, 1))
    if link.right.kind == "±":
        left, right = (node("call", side, text="abs") for side in (link.left, *link.right.parts))
        return (replace(link, left=left, right=right),)
    return ()


def _centre_and_margin(interval: Node) -> tuple[Node, Node] | None:
    *centre, margin = interval.operands("+")
    is_plain = centre and margin.kind == "±" and not any(map(has_both_signs, (*centre, *margin.parts)))
    return (joined("+", *centre), margin.parts[0]) if is_plain else None


def _of_an_interval(step: Step) -> tuple[Link, ...]:
    """An estimate's interval has its standard error, or that of a prediction, and the error's degrees of freedom."""
    link = step.link
    is_named = link.left.kind == "name" and not (link.left.name.accents or link.problem)
    found = _centre_and_margin(link.right) if is_named or link.problem == Message("in_words") else None
    if not found or not re.fullmatch(r"beta_hat_[\d#]|y_hat_0", usual(found[0].name)) or "other interval" in step.cues:
        return ()
    centre, factors = found[0], found[1].operands("*")
    critical = [each for each in factors if each.kind == "quantile" and each.text == "t"]
    if len(critical) != 1 or not factors[1:]:
        return ()
    miss = expression(r"y_0 - \hat y_0") if "prediction interval" in step.cues else centre
    error = joined("*", *(each for each in factors if each not in critical))
    return (
        Link(node("call", miss, text="se"), "=", error, link.line),
        Link(expression("df_E"), "=", critical[0].parts[1], link.line),
    )


def _end(interval: Node, at: int) -> Node:
    if _is_a_pair(interval):
        return interval.parts[at]
    return interval.mapped(lambda each: each if each.kind != "±" else each.parts[0] if at else node("-", *each.parts))


def _estimates(work: Work, step: Step) -> list[Link]:
    """A fitted line in figures gives the value of each estimate. With an error, it gives each coefficient's."""
    subject, link = step.chain[0].left, step.link
    subject = subject.parts[0] if subject.calls("E_hat") else subject
    is_fitted = usual(subject.name) in ("y_hat", "y_hat_#") or (subject is not step.chain[0].left and subject.names)
    is_fitted = is_fitted or (subject.name.accents == ("hat",) and is_a_word(subject.name))
    signed = [each for each in forms.signed_terms(link.right) if usual(each[1].name) not in ("epsilon", "epsilon_#")]
    is_the_response = usual(subject.name) in ("y", "y_#") and work.local.has_prose and "so" not in step.cues
    is_true = is_the_response and len(signed) < len(link.right.operands("+"))
    is_fitted = is_fitted or is_the_response
    terms = [_figure_and_rest(minus, term) for minus, term in signed]
    is_a_line = len(terms) > 1 and all(terms) and [rest for _, rest in filter(None, terms)].count(()) == 1
    if link.relation not in ("=", "≈") or not is_fitted or not is_a_line or work.local.point:
        return []
    figures, rests = zip(*sorted(filter(None, terms), key=lambda term: bool(term[1])), strict=True)
    model = _model(work, [joined("*", *rest) for rest in rests[1:]])
    if model is None:
        return []
    if model != work.local.model:
        work.change(lambda each: with_model(each, model))
    estimates = model.coefficients if is_true else model.estimates or map(hatted, model.coefficients)
    return [replace(link, left=named(name), right=figure) for name, figure in zip(estimates, figures, strict=True)]


def _figure_and_rest(minus: bool, term: Node) -> tuple[Node, tuple[Node, ...]] | None:
    figure, *rest = (each.bare for each in term.operands("*"))
    if figure.names or figure.kind not in ("number", "-") or not all(each.names for each in rest):
        return None
    return node("-", figure) if minus else figure, tuple(rest)


def _model(work: Work, regressors: list[Node]) -> Model | None:
    """The model with an intercept and these regressors. Those that are named by words are numbered."""
    declared, plain = work.local.model, Model.usual(len(regressors))
    if all(each.kind == "name" and is_a_word(each.name) for each in regressors):
        return plain
    if any(name.stem not in "xX" or name.accents or usual(name) == "x_0" for each in regressors for name in each.names):
        return None
    terms = [node("*", named(name), each) for name, each in zip(plain.coefficients[1:], regressors, strict=True)]
    found = forms.linear_model([named(Name("beta", (), ("0",))), *terms], work.local)
    return declared if found and declared and declared.regressors == found.regressors else found
