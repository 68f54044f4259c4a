"""The verdict on one link of a chain, over all its honest readings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

from derivations import kernel, render
from derivations.kernel import (
    DerivationError,
    IllFormed,
    Judgement,
    OutOfReach,
    Relation,
    Undefined,
)
from derivations.kernel.evaluation import Point
from derivations.kernel.search import samples
from derivations.kernel.terms import SCALAR
from derivations.messages import Message, Unreadable
from derivations.notation.tree import Link

from . import evidence
from .arithmetic import Calculation, calculate, follows_from_values
from .cautions import has_figures, may_be_particular
from .claims import Claim
from .environment import Environment
from .forms import grid, is_usual
from .preludes import expression
from .premises import symbols_in
from .settings import Setting
from .slips import miscopyings, repairs
from .statements import Statement, statements, terms_of
from .verdict import Verdict

# Questions with no documented answer. Under the others, a proof of the documented reading is enough.
_EVEN = frozenset({"model", "intercept", "variance", "loss"})
_NEGATED: dict[str, Any] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_WEAKENED: dict[str, Any] = {"<": "<=", ">": ">="}
_OF_KNOWN_SHAPE = frozenset({"X", "y", "H", "I", "beta", "beta_hat", "b", "e", "epsilon", "sigma", "y_hat"})
MAX_REPAIRS, MAX_PROOFS = 700, 12


@dataclass(frozen=True)
class Finding:
    """A verdict, with what the rest of the work needs to know of it.

    Attributes:
        settles: The reading under which alone the claim is true, if its readings disagree.
        has_letters: Whether a refuted claim has letters that nothing defines.
        is_calculated: Whether numbers that were given decided it.
    """

    verdict: Verdict
    settles: Mapping[str, str] = field(default_factory=dict)
    rests_on: tuple[Link, ...] = ()
    is_calculated: bool = False
    is_unreadable: bool = False
    has_letters: bool = False
    find_slip: Callable[[], Message | None] = lambda: None

    @cached_property
    def explained(self) -> Verdict:
        """The verdict, with a refutation's likely slip. That takes a search, so it waits until it is wanted."""
        return replace(self.verdict, mend=self.find_slip()) if self.verdict.status == "refuted" else self.verdict


def judge(claim: Claim) -> Finding:
    """Prove a claim, or refute it, or say why neither could be done."""
    try:
        first, *others = statements(claim)
    except Unreadable as error:
        return Finding(Verdict("undecided", why=error.message), is_unreadable=True)
    except IllFormed as error:
        return _ill_formed(claim, error)
    except (OutOfReach, Undefined, RecursionError) as error:
        return Finding(Verdict("undecided", why=_given_up(error)))
    found = _judged(claim, first)
    for other in others if found.verdict.status != "undecided" else ():
        differences = {key: value for key, value in other.meanings.items() if first.meanings.get(key) != value}
        if found.verdict and (_EVEN - (claim.environment.open & {"model"})).isdisjoint(differences):
            continue
        if (second := _judged(claim, other).verdict).status != found.verdict.status:
            question = next(iter(differences), "model")
            verdict = found.verdict.set_aside(
                "undecided", Message(f"ambiguous_{'fitted' if question == 'hats' else question}")
            )
            return Finding(verdict, differences if second else {}, found.rests_on)
    if found.verdict.status == "refuted" and not isinstance(first.claim, kernel.Independent):
        return replace(found, find_slip=partial(_slip, claim, first, found), has_letters=first.has_letters)
    return found


def miscopied(claim: Claim) -> Verdict | None:
    """The refutation of a step that only a sign, a figure or an inverted quotient keeps from being an identity.

    No meaning that words may have given to its letters accounts for such a step, unless it makes a term vanish.
    """
    link, environment = claim.link, claim.environment
    own = {name for name in Setting([link.left, link.right], environment).names if not is_usual(name, environment)}
    if link.relation != "=" or not own:
        return None
    trusting = replace(claim, unknowns=frozenset(own))
    found = judge(trusting).verdict
    mends = islice(miscopyings(link.right), MAX_REPAIRS) if found.status == "refuted" else ()
    for slip, side in mends:
        if side.bare != link.left.bare and (mended := proof(replace(trusting, link=replace(link, right=side)))):
            return replace(found, mend=Message("slip", slip=slip, formula=mended.reading))
    return None


def proof(claim: Claim) -> Verdict:
    """The verdict on a claim if it is proved. No time goes on looking for a counterexample."""
    return judge(replace(claim, is_to_be_refuted=False)).verdict


def reading(claim: Claim) -> Verdict:
    """An undecided verdict that shows how a formula is read, or says why it cannot be."""
    plain = replace(
        claim.environment,
        conventions=True,
        premises=(),
        stationary=(),
        values=tuple(claim.environment.columns),
        doubtful=(),
        point=None,
    )
    try:
        shown = statements(replace(claim, environment=plain))[0].shown
    except Unreadable as error:
        return Verdict("undecided", why=error.message)
    except IllFormed as error:
        return Verdict("undecided", why=Message("shapes", detail=str(error)))
    except (DerivationError, RecursionError) as error:
        return Verdict("undecided", why=_given_up(error))
    return Verdict("undecided", reading=render.text(shown), latex=render.latex(shown))


def has_data(claim: Claim) -> bool:
    """Whether some data meet the premises that bear on a claim."""
    try:
        return kernel.witness(statements(claim)[0].assuming) is not None
    except (ValueError, RecursionError):
        return False


def _ill_formed(claim: Claim, error: IllFormed) -> Finding:
    """Matrices whose shapes are known and do not fit are a mistake. Otherwise we may have misread a shape."""
    setting, environment = Setting([claim.link.left, claim.link.right], claim.environment), claim.environment
    is_known = {"X"} < setting.keys <= _OF_KNOWN_SHAPE and any(each.kind == "'" for each in setting.nodes)
    is_product = not any(each.kind in ("diff", "+", "Σ", "/") for each in setting.nodes)
    why = Message("shapes", detail=str(error))
    is_a_slip = is_known and is_product and (environment.conventions or environment.model) and not environment.unclear
    if is_a_slip or _has_a_misfit(claim):
        return Finding(Verdict("refuted", why=Message("shapes_known", n=3, p=1), counterexample={"n": 3, "p": 1}))
    return Finding(Verdict("undecided", why=why), is_unreadable=True)


def _has_a_misfit(claim: Claim) -> bool:
    """Whether a product that starts with (X′X)⁻¹, which shows which way X lies, cannot be multiplied out."""
    environment, model = claim.environment, claim.environment.model
    blocks = ("X_1", "X_2") if model and model.has_blocks else ()
    inverses = [expression(f"({each}'{each})^{{-1}}") for each in ("X", *blocks)]
    known = {"X", "y", "Y", "beta", "epsilon", *blocks, *(each.replace("X", "beta") for each in blocks)}
    plain = Environment(model=model if blocks else None)
    for product in (each for each in claim.link.walk() if each.kind == "*" and each.parts[0] in inverses):
        is_known = all(str(name) in known and not environment.definition(name) for name in product.names)
        is_plain = all(each.kind in ("name", "'") for each in product.parts[1:])
        link = Link(product, "=", product)
        if is_known and is_plain and not reading(Claim(link, (link,), plain)).reading:
            return True
    return False


def _given_up(error: Exception) -> Message:
    return Message("undefined" if isinstance(error, Undefined) else "out_of_reach")


def _judged(claim: Claim, statement: Statement) -> Finding:
    shown = statement.shown
    read = Verdict("undecided", reading=render.text(shown), latex=render.latex(shown), remarks=statement.notes)
    if statement.doubt:
        return Finding(replace(read, why=statement.doubt))
    has_numbers = statement.values or statement.data or not symbols_in(terms_of(statement.claim))
    try:
        calculation = calculate(claim, statement) if has_numbers else None
        if calculation and not _is_an_identity(claim, statement, calculation):
            verdict = evidence.calculated(read, statement, calculation)
            if verdict.status == "refuted" and statement.has_letters and not claim.environment.conventions:
                verdict = replace(read, why=Message("particular_data"))  # a letter may have another value by now
            return Finding(verdict, {}, statement.rests_on, is_calculated=True)
        return Finding(_decided(claim, statement, read), {}, statement.rests_on)
    except (DerivationError, RecursionError) as error:
        return Finding(replace(read, why=_given_up(error)))


def _is_an_identity(claim: Claim, statement: Statement, calculation: Calculation) -> bool:
    """Whether a formula that is right for the numbers given should be tried for all data too."""
    link = claim.link
    is_general = link.left.names and link.right.names and not has_figures(link)
    return calculation.outcome == "exact" and bool(is_general and statement.values)


def _decide(claim: Claim, statement: Statement, *extra: Relation) -> Judgement:
    assuming = (*statement.assuming, *extra)
    if not isinstance(statement.claim, Relation):
        assert statement.errors
        return kernel.decide_law(
            statement.claim, statement.errors, assuming, typical=statement.typical, doubtful=statement.doubtful
        )
    search = claim.is_to_be_refuted and not statement.cautions  # which would set a counterexample aside
    return kernel.decide(
        statement.claim, assuming, typical=statement.typical, doubtful=statement.doubtful, search=search
    )


def _decided(claim: Claim, statement: Statement, read: Verdict) -> Verdict:
    if any(map(grid, claim.link.walk())) and has_figures(claim.link) and not claim.environment.conventions:
        return replace(read, why=Message("particular_data"))
    judgement = _decide(claim, statement)
    if judgement.status != "proved" and statement.values:  # what holds for all data holds for those given
        if follows_from_values(statement):
            return replace(read, status="proved", conditions=tuple(map(render.text, statement.given)))
        if has_figures(claim.link):
            return replace(read, why=Message("particular_data"))
        judgement = _decide(claim, statement, *statement.values)
    if judgement.status == "refuted" and statement.data and isinstance(statement.claim, Relation):
        found = kernel.counterexample(statement.claim, (*statement.assuming, *statement.values), statement.data)
        judgement = replace(judgement, counterexample=found, reason="no_proof")
    if judgement.status == "proved":
        cited = [Message("cites", lemma=lemma.name) for lemma in judgement.lemmas]
        conditions = tuple(render.text(each) for each in judgement.conditions if each.right != kernel.ones)
        return replace(read, status="proved", conditions=conditions, remarks=(*read.remarks, *cited))
    if judgement.reason == "doubtful" and statement.cautions:
        return replace(read, why=statement.cautions[0])
    if judgement.status == "undecided" or not judgement.counterexample:
        return replace(read, why=Message(judgement.reason or "no_proof"))
    if caution := next(iter(statement.cautions), None) or _about_particular_data(claim, statement):
        return replace(read, why=caution)
    return evidence.refuted(read, statement, judgement.counterexample, judgement.parameter)


def _about_particular_data(claim: Claim, statement: Statement) -> Message | None:
    """What may be said of particular data is wrong only if no data could make it true."""
    environment, relation = claim.environment, statement.claim
    if claim.link.relation == "≈":
        return Message("approximation")
    if isinstance(relation, Relation) and relation.operator in _WEAKENED and claim.link.right.names:
        weaker = replace(relation, operator=_WEAKENED[relation.operator])
        if not environment.conventions and kernel.proves(weaker, statement.assuming):
            return Message("strict")
    if (environment.conventions and not environment.values) or not may_be_particular(claim.link):
        return None
    if isinstance(relation, Relation) and relation.difference.shape == SCALAR:
        opposite = replace(relation, operator=_NEGATED[relation.operator])
        if kernel.proves(opposite, statement.assuming):
            return None
    return Message("particular_data")


def _slip(claim: Claim, statement: Statement, found: Finding) -> Message | None:
    """What is probably wrong with a refuted claim, or nothing if no small change mends it."""
    link, environment, example = claim.link, claim.environment, found.verdict.counterexample or {}
    as_a_line = replace(claim, environment=environment.settling(predictors="1"))
    if example.get("p", 1) > 1 and environment.conventions and proof(as_a_line):
        return Message("slip_one_predictor")
    environment = replace(environment, conventions=True).settling(**statement.meanings)
    mends = islice(repairs(link, general="p" in example), MAX_REPAIRS)
    candidates = (
        (slip, Claim(mended, claim.chain, environment))
        for slip, mended in mends
        if mended != link and mended.left.bare != mended.right.bare
    )
    relation = statement.claim
    point = (
        next(samples(relation, statement.assuming, None, [(5, 2)]), None)
        if isinstance(relation, Relation) and not found.is_calculated
        else None
    )
    for slip, repaired in islice((each for each in candidates if _could_hold(each[1], point)), MAX_PROOFS):
        if verdict := proof(repaired):
            return Message("slip", slip=slip, formula=verdict.reading)
    return None


def _could_hold(claim: Claim, point: Point | None) -> bool:
    """Whether a repaired claim survives some data that meet the premises."""
    try:
        statement = statements(claim)[0]
        relation = statement.claim
        if point is None or not isinstance(relation, Relation):
            calculation = calculate(claim, statement)
            return calculation is None or calculation.outcome != "wrong"
        if not symbols_in(terms_of(relation)) <= point.values.keys():
            return True
        return all(point.truth(relation, rows) is not False for rows in point.rows(relation.difference.free))
    except Undefined:
        return True
    except ValueError:
        return False
