"""One statement for the kernel, fixed before it is judged: a claim, what it may rest on, and what to be wary of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from derivations.kernel import (
    DerivationError,
    Errors,
    IllFormed,
    Independent,
    Index,
    Law,
    Relation,
    Symbol,
    Term,
    kronecker,
    n,
    symbol,
)
from derivations.kernel.terms import SCALAR
from derivations.messages import Message, Unreadable
from derivations.notation.spellings import OF_LAWS
from derivations.notation.tree import BLANK, Link, Name, Node, node, number

from .cautions import about_names, about_weights, one_sided
from .claims import Claim, role_of_estimates, stationary_points
from .elaboration import Elaborator
from .environment import Definition, Environment
from .forms import is_usual
from .premises import bearing, for_all_coefficients, given_columns, symbols_in
from .readings import Choices, readings
from .settings import MOMENTS, Setting
from .vocabulary import letter, spelling, usual

Assertion: TypeAlias = Relation | Law | Independent
_DOUBTED = {  # the parts of the model that each doubt is about
    "fit": {"fit"},
    "mean": {"errors"},
    "terms": {"fit"},
    "variance": {"errors"},
    "model": {"fit", "errors"},
    "premises": {"any"},
}


@dataclass(frozen=True)
class Statement:
    """A claim in the kernel's terms.

    Attributes:
        shown: The claim as it is printed.
        values: Quantities in figures. `given` lacks those that were worked out, and `data` has whole columns.
        doubt: Why neither a proof nor a counterexample would settle it.
        cautions: Why a counterexample would not show it to be wrong.
        meanings: The answers to the questions of notation that this reading takes.
        has_letters: Whether it has letters that nothing defines.
        rests_on: The premises and values that bear on it.
    """

    claim: Assertion
    shown: Assertion
    errors: Errors | None = None
    assuming: tuple[Relation, ...] = ()
    values: tuple[Relation, ...] = ()
    data: Mapping[str, object] = field(default_factory=dict)
    doubtful: tuple[Relation, ...] = ()
    typical: tuple[Relation, ...] = ()
    doubt: Message | None = None
    cautions: tuple[Message, ...] = ()
    notes: tuple[Message, ...] = ()
    meanings: Mapping[str, str] = field(default_factory=dict)
    rests_on: tuple[Link, ...] = ()
    has_letters: bool = False
    given: tuple[Relation, ...] = ()


def statements(claim: Claim) -> list[Statement]:
    """The statement that each honest reading of a claim makes, the documented one first."""
    claim = _with_any_estimator(claim)
    try:
        found = readings(partial(_statement, claim), claim.environment)
    except (IllFormed, Unreadable) as error:
        found = _afresh(claim, error)
    letters = {name for name in claim.link.names if name.stem in "xzuvZU" and not name.accents}
    if found[0].doubt == Message("nothing_random") and len(letters) == 1:  # a rule such as Var(Az) = A Var(z) A′
        (name,) = letters
        any_variable = Definition(name, Node("random", (BLANK, BLANK), name=name))
        claim = replace(claim, environment=claim.environment.defining(any_variable))
        return readings(partial(_statement, claim), claim.environment)
    return found


def _with_any_estimator(claim: Claim) -> Claim:
    """A θ̂ that nothing defines has any mean and variance, as in the decomposition of its squared error."""
    environment = claim.environment
    names = {name for name in Setting(claim.trees, environment).names if name.accents == ("hat",)}
    if len(names) != 1 or not any(map(_has_a_moment, environment.unfolded(claim.trees))):
        return claim
    (name,) = names
    if name.stem not in ("theta", "f", "g", "mu", "tau") or name.scripts or is_usual(name, environment):
        return claim
    declared = environment.defining(Definition(name, Node("random", (BLANK, BLANK), name=name), is_new=True))
    return replace(claim, environment=declared.adding(unclear=[spelling(name)] if environment.has_prose else []))


def _afresh(claim: Claim, error: Exception) -> list[Statement]:
    """What has no reading under the declarations of earlier sections may have one without them. It is not refuted."""
    environment = claim.environment.without_earlier_sections()
    if environment == claim.environment or claim.link.problem:
        raise error
    try:
        found = readings(partial(_statement, replace(claim, environment=environment)), environment)
    except (IllFormed, Unreadable):
        raise error from None
    return [replace(each, cautions=(*each.cautions, Message("earlier_section"))) for each in found]


def terms_of(claim: Assertion) -> list[Term]:
    if isinstance(claim, Independent):
        return [claim.first, claim.second]
    return [claim.left, claim.right] if isinstance(claim, Relation) else [claim.quantity, *claim.parameters]


def _statement(claim: Claim, choices: Choices) -> Statement:
    environment, link = claim.environment, claim.link
    own = Setting(claim.trees, environment)
    stationary = stationary_points(claim, own)
    is_bare = environment.conventions and not environment.model
    context = [
        side for each in (*stationary, *(environment.premises if is_bare else ())) for side in (each.left, each.right)
    ]
    read = Elaborator(Setting([*claim.trees, *context], environment), choices)
    read.estimates = role_of_estimates(claim, own, choices, bool(stationary))
    read.scope = replace(read.scope, setting=own)
    shown, errors, cautions = _claim(read, link)
    stated = _between_different_rows(read, _at_a_point(read, link, shown))
    read.notes += {"estimated": [Message("estimates")], "null": [Message("null")]}.get(read.estimates, [])

    # Reading the premises adds to these, so they are taken first.
    has_fit, free, notes = "fit" in read.uses and not environment.loss, set(read.free), list(read.notes)
    doubt, cautions = _doubt(read, link), [*cautions, *read.cautions]

    symbols = symbols_in(terms_of(stated))
    read.estimates = "free"
    premises, _ = bearing(read, stationary, symbols)
    read.estimates = "apart"
    others, unread = bearing(read, (*environment.always, *environment.premises), symbols)
    premises |= others
    figures = [each for each in environment.values if each not in environment.columns and link.names]
    values, _ = bearing(read, figures, set(symbols), through="")
    doubtful, also_unread = bearing(read, _possible_premises(link, environment), symbols)
    cautions += [Message("unread_premise", line=each.line) for each in (*unread, *also_unread)]
    cautions += [*about_names(Setting([link.left, link.right], environment), free), *about_weights(own, free, has_fit)]

    unknowns = {str(each) for name in claim.unknowns for each in (name, letter(name))}
    cautions = [each for each in cautions if each.values.get("name") not in unknowns]

    is_strict = link.relation in ("<", ">", "!=") and not environment.conventions
    needs = [*read.needs, *(read.world.regression.fit_needs if is_strict and own.of_a_line else ())]
    is_penalised = read.environment.settled.get("estimator") == "ridge" and Name("lambda") in free
    needs += [symbol("lambda") > 0] if is_penalised and link.relation in ("<", "<=", ">", ">=") else []
    relations = [*premises.values(), *doubtful.values(), *needs]
    terms = {part for term in (*terms_of(stated), *(each.difference for each in relations)) for part in term.walk()}
    quantified = [
        each for premise, relation in premises.items() for each in for_all_coefficients(read, premise, relation)
    ]
    return Statement(
        claim=stated,
        shown=shown,
        errors=errors,
        assuming=tuple(dict.fromkeys([*read.world.design_needs(terms), *needs, *quantified])),
        values=tuple(values.values()),
        given=tuple(value for each, value in values.items() if each.relation == "="),
        data=given_columns(read, environment.columns),
        doubtful=tuple(doubtful.values()),
        typical=_typical(read, list(premises)) if has_fit else (),
        doubt=doubt,
        cautions=tuple(cautions),
        notes=tuple(dict.fromkeys([*read.world.notes(), *notes])),
        meanings=choices.meanings,
        rests_on=(*premises, *values, *environment.columns),
        has_letters=bool(free),
    )


def _possible_premises(link: Link, environment: Environment) -> list[Link]:
    """What may have been meant as a premise. A mean that both sides keep is not taken to be zero."""
    kept = {(name.stem.lower(), name.accents) for name in link.left.names if name in link.right.names and name.accents}
    return [each for each in environment.doubtful if (each.left.name.stem, each.left.name.accents) not in kept]


def _doubt(read: Elaborator, link: Link) -> Message | None:
    """Why neither a proof nor a counterexample would settle a claim that has just been read."""
    uses, doubts = {*read.uses, "any"}, read.environment.doubts
    has_the_mean = link.relation in OF_LAWS or read.setting.calls("E", "bias") or _has_the_truth(read.setting)
    if not has_the_mean and "fit" in uses and read.world.is_general and not read.setting.counts_predictors:
        doubts -= {"terms"}  # it is about whichever terms are fitted
    if doubt := next((each for each, parts in _DOUBTED.items() if each in doubts and parts & uses), None):
        return Message(f"doubt_{doubt}")
    used = {*read.setting.keys, *(each.text for each in read.setting.nodes if each.kind in ("call", "law"))}
    if others := sorted(used & read.environment.other_meanings):
        names = [str(name) for name in read.setting.names if usual(name) in others]
        return Message("other_meaning", name=(names or others)[0])
    if link.relation in OF_LAWS and read.environment.family == "not normal" and not read.environment.normal:
        return Message("not_normal")
    # With nothing random, Var(az) = a Var(z) would be proved as 0 = 0.
    is_empty = read.moments and not any(read.moments) and all(map(_has_a_moment, (link.left, link.right)))
    return Message("nothing_random") if is_empty else None


def _has_the_truth(setting: Setting) -> bool:
    """Whether it names the true coefficients or errors, or some particular terms."""
    return any(name.stem in ("beta", "epsilon", "u") and not name.accents for name in setting.names) or any(
        script.isdigit() for name in setting.names for script in name.scripts
    )


def _typical(read: Elaborator, premises: Sequence[Link]) -> tuple[Relation, ...]:
    """An exact fit, or as many coefficients as rows, is no witness unless a premise is about just that."""
    said = {usual(name) for each in premises for name in each.names}
    has_residuals = premises and said.isdisjoint({"SSE", "R", "r", "e_#", "e", "n", "MSE", "s"})
    has_spare_rows = not read.world.groups and said.isdisjoint({"n", "e_#", "e", "SSE"})
    return (
        *([read.usual("SSE") > 0] if has_residuals else []),
        *([n > read.world.regression.size] if has_spare_rows else []),
    )


def _has_a_moment(side: Node) -> bool:
    return any(each.calls(*MOMENTS) for each in side.walk())


def _claim(read: Elaborator, link: Link) -> tuple[Assertion, Errors | None, list[Message]]:
    if link.relation == "~" and not link.problem:
        law, errors = _law(read, link)
        counts = [name for part in link.right.parts for name in part.names if name in read.free]
        return law, errors, [Message("no_meaning", name=str(name)) for name in counts if name not in link.left.names]
    if link.relation in ("⊥", "⫫") and not link.problem:
        return *_independence(read, link), one_sided(read, link)
    return read.relation(link), None, one_sided(read, link)


def _at_a_point(read: Elaborator, link: Link, relation: Assertion) -> Assertion:
    """Where the estimates are varied, "= 0" is said of them. A sentence may also fix the value of x."""
    if not isinstance(relation, Relation):
        return relation
    is_varied = read.estimates == "free" and any(each.kind == "diff" for each in read.setting.nodes)
    if is_varied and number(0) in (link.left, link.right):
        relation = Relation(
            read.world.at_estimates(relation.left), relation.operator, read.world.at_estimates(relation.right)
        )
    if point := read.environment.point:
        left, right = (read.world.at_point(side, read.declared(point)) for side in (relation.left, relation.right))
        relation = Relation(left, relation.operator, right)
    return relation


def _law(read: Elaborator, link: Link) -> tuple[Law, Errors]:
    if link.right.text not in ("N", "t", "chi2", "F"):
        raise Unreadable("unknown_law", law="(…)" if link.right.text == "any" else link.right.text)
    parts = link.right.parts
    scaled = link.right.text == "chi2" and len(parts) == 2
    fixed = read.understood(node("/", link.left, parts[1]) if scaled else link.left)
    if any(each.kind == "random" and each.text not in ("N", "") for each in read.setting.nodes):
        raise Unreadable("unknown_law", law=next(each.text for each in read.setting.nodes if each.kind == "random"))
    quantity = read.world.random(fixed)
    errors = read.world.errors(quantity, normal=True)
    if not errors.is_random(quantity):
        raise Unreadable("nothing_random")
    if link.right.text == "N" and parts[2:] and not _is_its_dimension(parts[2], quantity):
        raise Unreadable("law_dimension")
    parameters = tuple(map(read, parts[:1] if scaled else parts[:2]))
    read.notes += [Message("normal_errors")] if read.world.noise in errors.variances else []
    return Law(quantity, link.right.text, parameters), errors


def _independence(read: Elaborator, link: Link) -> tuple[Independent, Errors]:
    """Between vectors of one length, ⊥ may say instead that they are orthogonal."""
    first, second = (read.world.random(read.understood(side)) for side in (link.left, link.right))
    errors = read.world.errors(first, second, normal=True)
    lengths = [n if each.free else each.shape[0] for each in (first, second)]
    if link.relation == "⊥" and lengths[0] is not None and lengths[0] == lengths[1]:
        raise Unreadable("relation", sign=link.relation)
    if not (errors.is_random(first) and errors.is_random(second)):
        raise Unreadable("nothing_random")
    read.notes += [Message("normal_errors")] if read.world.noise in errors.variances else []
    return Independent(first, second), errors


def _is_its_dimension(size: Node, quantity: Term) -> bool:
    """Books differ on what p counts, so only a scalar, the rows and a count of coefficients are told apart."""
    length = quantity.shape[0]
    if size.kind == "number":
        return size.text == str(len(getattr(length, "widths", ())) if length else 1)
    return length is not None and (length == n) == any(name.stem in "nN" for name in size.names)


def _between_different_rows(read: Elaborator, claim: Assertion) -> Assertion:
    """A claim about rows i and j may be meant only for i ≠ j."""
    indices: Sequence[Index] = sorted(claim.difference.free, key=str) if isinstance(claim, Relation) else ()
    if not isinstance(claim, Relation) or len(indices) != 2 or indices[0].size != indices[1].size:
        return claim
    if claim.operator not in ("=", "<=", ">=") or read.choices.meaning("rows", ("any", "different")) == "any":
        return claim
    read.notes.append(Message("different_rows", first=indices[0].name, second=indices[1].name))
    different = 1 - kronecker(*indices)
    return Relation(different * claim.left, claim.operator, different * claim.right)


def is_loss(tree: Node, environment: Environment) -> bool | None:
    """Whether an expression is one number that depends on the whole data. None if it cannot be read."""

    def read(choices: Choices) -> Term:
        return Elaborator(Setting([tree], environment), choices, "free")(tree)

    try:
        term = readings(read, replace(environment, conventions=True))[0]
    except (Unreadable, DerivationError):
        return None
    if isinstance(term, Symbol) and not term.indices:  # a letter that was never defined
        return None
    has_data = any(isinstance(part, Symbol) and part.indices for part in term.walk())
    return term.shape == SCALAR and not term.free and has_data
