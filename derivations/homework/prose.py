"""What the words of a sentence do to the declarations in force. The words themselves are in `cues`."""

from __future__ import annotations

from dataclasses import replace

from derivations.notation.tree import Link, Name, named, node, number

from . import definitions, forms, hypotheses, stationarity
from .context import least_squares, with_model, without_variables
from .environment import ONE, Model
from .sentences import Sentence
from .settings import Setting
from .vocabulary import is_a_labelled_estimate, letter, spelling, usual
from .work import Work

_DOUBTS = {
    "other fit": ("fit",),
    "other family": ("fit", "mean", "variance"),
    "other variance": ("variance",),
    "other mean": ("mean",),
    "other terms": ("terms",),
    "special data": ("data",),
    "changed data": ("data",),
    "other language": ("data",),
}
_PREDICTORS = {**{f"predictors {count}": count for count in range(5)}, "predictors any": None}
_UNDERSTOOD = frozenset(
    {*_PREDICTORS, "one sample", "no intercept", "normal equations", "least squares", "minimum", "routine"}
)
_CONFIRMED = {"Cook": "D", "ones": "J", "studentised": "r_#"}  # names that have their usual meaning after these
_AFTER_ITS_PARAGRAPH = {"paragraph": "section", "opening": "text"}
_NO_SLOPE = Link(named(Name("b", (), ("1",))), "=", number(0))
_MEANS = [Name("y", ("bar",)), *(Name("x", ("bar",), scripts) for scripts in ((), ("1",), ("2",), ("3",), ("4",)))]
_CENTRED = tuple(Link(named(each), "=", number(0)) for each in _MEANS)


def begin(work: Work, sentence: Sentence) -> None:
    """End the last sentence, and take in what this one says in words."""
    if sentence.is_heading:
        _end_section(work)
    if sentence.starts_paragraph:
        work.passing = ()
        work.reach = {doubt: _AFTER_ITS_PARAGRAPH.get(reach, reach) for doubt, reach in work.reach.items()}
    is_understood = sentence.has_relations or sentence.is_heading or not sentence.cues.isdisjoint(_UNDERSTOOD)
    work.after_words = work.after_words[1], not (is_understood or work.local.conventions)
    _withdraw(work, sentence)
    work.local = work.lasting.adding(doubtful=work.passing)
    work.earlier_values = work.local.values
    work.add(other_meanings=sentence.other_meanings)
    _doubts(work, sentence)
    _topics(work, sentence)
    _predictors(work, sentence)
    _mentions(work, sentence)
    for loss in sentence.losses:
        stationarity.adopt(work, loss)
    has_own_weights = "own weights" in sentence.cues or any(key[0] in "wW" for key in work.local.definitions)
    is_wls = "weighted" in sentence.cues and "comparison" not in sentence.cues and not has_own_weights
    if ("weighted loss" in sentence.cues or is_wls) and not sentence.losses:
        stationarity.weighted(work)
    if not sentence.cues.isdisjoint(stationarity.CUES):
        stationarity.adopt_the_last(work)
    if "normal equations" in sentence.cues:
        stationarity.normal_equations(work)


def _end_section(work: Work) -> None:
    """A new section may or may not keep what the last one supposed."""
    last = work.lasting
    over = {
        "data",
        "premises",
        "model",
        *(doubt for doubt, reach in work.reach.items() if reach in ("paragraph", "section")),
    }
    work.unsettled, work.derivatives = {}, {}
    work.reach = dict.fromkeys(work.reach.keys() - over, "text")
    work.lasting = replace(
        last,
        definitions=without_variables(last),
        premises=(),
        values=(),
        doubtful=(*last.premises, *(each for each in last.doubtful if each in _CENTRED)),
        doubts=last.doubts - over,
        unclear=last.unclear | last.other_meanings,
        other_meanings=last.other_meanings if not work.has_checked else frozenset(),
        open=last.open | {"section", "model", *(part for part in ("variance", "loss") if getattr(last, part))},
        passage=last.passage + 1,
    ).settling(sigma_hat="", **({"predictors": ""} if last.values else {}))


def _withdraw(work: Work, sentence: Sentence) -> None:
    """A premise that may have been given up proves nothing more. The parts of a question share only its opening."""
    last = work.lasting
    if "part" in sentence.cues and work.shared is None:
        work.shared = last.premises
    if "next problem" in sentence.cues and work.worked_out and last.columns:
        work.lasting = last = replace(last, values=())
    if "part" in sentence.cues or ("withdrawn" in sentence.cues and not last.conventions):
        kept = () if "withdrawn" in sentence.cues else work.shared or ()
        work.lasting = replace(last, premises=tuple(each for each in last.premises if each in kept)).adding(
            doubtful=[each for each in last.premises if each not in kept]
        )


def _doubts(work: Work, sentence: Sentence) -> None:
    """Words that may change the model put a part of it in doubt, until a formula or other words settle it.

    A doubt from a heading, a supposition or the opening of the text outlasts its section. A passing remark's does not.
    """
    said = sentence.cues
    doubts = {doubt for cue, its_doubts in _DOUBTS.items() if cue in said for doubt in its_doubts}
    if "suppose" in said and said <= {"suppose", "minimum", "comparison"}:
        doubts.add("data")
    doubts -= {"data"} if sentence.has_premise or ("binary" in said and work.local.always) else set()
    doubts |= {"model"} if "curve" in said and not work.local.model else set()  # until a formula gives it
    doubts -= {"mean"} if work.local.mean else set()
    doubts -= {"variance"} if work.local.variance or "usual variance" in said else set()
    has_two_fits = any(is_a_labelled_estimate(each.name) for each in work.local.definitions.values())
    doubts -= {"terms"} if has_two_fits or (work.local.model and work.local.model.omitted) else set()
    doubts |= {"fit"} if "weights" in said and work.local.variance and not work.local.loss else set()
    doubts -= {"fit"} if _is_the_same_fit(work, said) else set()
    is_plain = "comparison" not in said
    is_the_subject = work.reach.get("fit") in ("paragraph", "heading", "opening")
    is_back = "least squares" in said and is_plain and "fit" not in doubts and "fit" in work.local.doubts
    if is_back and not is_the_subject:
        work.change(least_squares)
        work.reach.clear()
    if "usual variance" in said and is_plain:
        work.clear("variance")
    if "fit" in doubts - work.local.doubts:
        work.put(passage=work.local.passage + 1)
    work.add(doubts=doubts, doubtful=_CENTRED if "centred" in said else ())
    if "all centred" in said and "conditional" not in said and ("means", "unwritten") in work.local.properties:
        work.add(premises=_centred(work))
    for doubt in doubts:
        is_firm = (
            "suppose" in said or (not work.has_checked and is_plain) or work.reach.get(doubt) in ("text", "heading")
        )
        work.reach[doubt] = (
            "heading"
            if sentence.is_heading or work.reach.get(doubt) == "heading"
            else "opening"
            if is_firm
            else "paragraph"
        )


def _centred(work: Work) -> tuple[Link, ...]:
    """That the response and each predictor have mean zero."""
    model = work.local.model if work.local.model and work.local.model.regressors else None
    regressors = (model or Model.usual(work.local.predictors or 1)).regressors or ()
    columns = {letter(each.name) for each in regressors} | {Name("y")}
    return tuple(each for each in _CENTRED if replace(each.left.name, accents=()) in columns)


def _is_the_same_fit(work: Work, said: frozenset[str]) -> bool:
    """Whether words about another fit than least squares are about the one whose loss is in force."""
    environment = work.local
    if not environment.loss or "loss" in environment.open or said & {"lasso", "other family"}:
        return False
    is_penalised = any(name.stem == "lambda" for name in Setting([environment.loss], environment).names)
    return said & {"penalised", "weighted"} == {"penalised" if is_penalised else "weighted"}


def _topics(work: Work, sentence: Sentence) -> None:
    said = sentence.cues
    if "groups" in said and "comparison" not in said:
        work.settle("topic", "groups")
    elif "least squares" in said:
        work.settle("topic", "regression")
    work.add(properties=[(key, "usual") for cue, key in _CONFIRMED.items() if cue in said])
    work.add(properties=[("likelihood", "named")] if "any likelihood" in said else [])
    if "other fit" in said:
        work.put(open=work.local.open - {"loss"})
        kinds = said & {"ridge", "weighted"} if "comparison" not in said else set()
        work.settle("estimator", "".join(kinds) if len(kinds) == 1 else "")
    elif "fit" not in work.local.doubts or "least squares" in said:
        work.settle("estimator", "")
    if len(estimators := said & {"likelihood", "unbiased"}) == 1:
        work.settle("sigma_hat", "other" if "likelihood" in estimators else "usual")
    if "normal" in said or "not normal" in said:
        is_denied = "not normal" in said
        work.put(family="not normal" if is_denied else "", normal=work.local.normal and not is_denied)
    if {"unbiased", "requires"} <= said:
        for each in [each for each in work.local.definitions.values() if is_a_labelled_estimate(each.name)][-1:]:
            definitions.take_as_unbiased(work, each, said)
    if "binary or counts" in said:
        work.put(family="binary or counts")
    if "true value" in said:
        work.settle("fitted", "apart", lasting=False)
    if "null" in said and "null hypothesis" not in said:
        hypotheses.under(work, work.null)


def _predictors(work: Work, sentence: Sentence) -> None:
    """Words that name a model declare it for their sentence. If they go against the text, it is left open after."""
    said, last = sentence.cues, work.lasting
    counts = [count for cue, count in _PREDICTORS.items() if cue in said]
    counts = [count for count in counts if count is not None] if 1 not in counts and counts[1:] else counts
    is_firm = sentence.is_heading or "suppose" in said
    if len(counts) == 1 and "comparison" not in said and (last.model is None or last.model.predictors != counts[0]):
        conflicts = last.model is not None or last.predictors not in (None, counts[0]) or counts == [0]
        work.change(
            lambda each: with_model(each, Model.usual(counts[0])), lasting=(is_firm and counts != [0]) or not conflicts
        )
        if conflicts and not is_firm and counts != [0]:
            work.lasting = replace(work.lasting, model=None, predictors=None)
        work.passing += (_NO_SLOPE,) if counts == [0] else ()
    if "one sample" in said and not last.has_model:
        work.change(lambda each: with_model(each, Model((ONE,), (Name("mu"),))))
    if "in general" in said and not (counts or last.has_model) and work.local.model == Model.usual(1):
        work.put(model=None, predictors=None)
    work.add(doubtful=[_NO_SLOPE] if "reduced model" in said else [], lasting=False)
    work.passing += (_NO_SLOPE,) if "reduced model" in said else ()
    _intercept(work, sentence)


def _intercept(work: Work, sentence: Sentence) -> None:
    """Words that deny a line through the origin, compare with one, or only hint at one leave the intercept open."""
    said, last = sentence.cues, work.lasting
    is_firm = sentence.is_heading or "suppose" in said
    model = work.local.model or Model.usual(work.local.predictors or 1)
    is_set_aside = "no intercept" in said and "origin aside" in said
    is_restored = "intercept" in said or ("next problem" in said and work.has_checked) or "usual model" in said
    if is_set_aside or ("maybe no intercept" in said and "no intercept" not in said):
        work.add(open=["intercept"] if model.intercept else [])
    elif "no intercept" in said and model.intercept and model.predictors != 0:
        is_first = "comparison" not in said and ("consider" in said or (last.model is None and not work.has_checked))
        without = Model.usual(model.predictors, intercept=False)
        work.change(lambda each: with_model(each, without), lasting=is_firm or is_first)
        if not (is_firm or is_first):
            work.lasting = work.lasting.adding(open=["intercept"])
    elif is_restored and "no intercept" not in said and not model.intercept:
        work.change(lambda each: with_model(each, Model.usual(model.predictors)).adding(open=["intercept"]))


def _mentions(work: Work, sentence: Sentence) -> None:
    """A name that stands alone in a sentence has the properties that the sentence names, or a meaning that we miss."""
    said = sentence.cues
    for name, is_described in sentence.mentions:
        key, environment = spelling(name), work.local
        is_capital = name.stem[0].isupper() and not name.scripts[1:]
        known = set(
            said & {"symmetric", "definite", "idempotent", "constant", "independent", "uncorrelated"}
            if is_capital
            else ()
        )
        known -= {"independent"} if "constant" in known else set()
        if usual(name) == "n_#":  # the size of a group, which says nothing of n
            continue
        omitted = [letter(each) for term in (environment.model or Model()).omitted for each in term.names]
        if environment.definition(name) or forms.is_usual(name, environment) or letter(name) in omitted:
            is_error = usual(name) in ("e", "e_#") and not name.accents and "error" in said and "residual" not in said
            is_declared = environment.definition(name) or (environment.model and environment.model.error == "e")
            work.add(unclear=["e"] if is_described and is_error and not is_declared else [])
            work.add(properties=[(key, each) for each in known & {"independent"}])
            continue
        known |= said & ({"arbitrary", "diagonal"} if name == Name("W") else {"arbitrary"})
        work.add(properties=[(key, each) for each in known], unclear=[] if known else [spelling(letter(name))])
        if "idempotent" in known:
            work.add(premises=[Link(node("*", named(name), named(name)), "=", named(name))])
