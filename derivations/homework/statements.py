"""One statement for the kernel, fixed before it is judged: a claim, what it may rest on, and what to be wary of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from derivations.kernel import (
    DerivationError,
    Errors,
    Index,
    Law,
    Relation,
    Symbol,
    Term,
    kronecker,
    n,
)
from derivations.kernel.terms import SCALAR
from derivations.messages import Message, Unreadable
from derivations.notation.tree import BLANK, Link, Node, node, number

from .cautions import about_names, one_sided
from .elaboration import Elaborator
from .environment import Definition, Environment
from .premises import bearing, for_all_coefficients, given_columns, symbols_in
from .readings import Choices, readings
from .settings import FITTED, MOMENTS, OF_A_FIT, Setting
from .vocabulary import usual

_DOUBTED = {  # the parts of the model that each doubt is about
    "fit": {"fit"},
    "mean": {"errors"},
    "terms": {"fit"},
    "variance": {"errors"},
    "model": {"fit", "errors"},
    "premises": {"any"},
}


@dataclass(frozen=True)
class Claim:
    """One link, and the chain that settles how it is read."""

    link: Link
    chain: tuple[Link, ...]
    environment: Environment

    @property
    def trees(self) -> list[Node]:
        return [side for each in (self.link, *self.chain) for side in (each.left, each.right) if side != BLANK]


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

    claim: Relation | Law
    shown: Relation | Law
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
    found = readings(partial(_statement, claim), claim.environment)
    letters = {name for name in claim.link.names if name.stem in "xzuvZU" and not name.accents}
    if found[0].doubt == Message("nothing_random") and len(letters) == 1:  # a rule such as Var(Az) = A Var(z) A′
        (name,) = letters
        any_variable = Definition(name, Node("random", (BLANK, BLANK), name=name))
        claim = replace(claim, environment=claim.environment.defining(any_variable))
        return readings(partial(_statement, claim), claim.environment)
    return found


def terms_of(claim: Relation | Law) -> list[Term]:
    return [claim.left, claim.right] if isinstance(claim, Relation) else [claim.quantity, *claim.parameters]


def _stationary(claim: Claim, setting: Setting) -> list[Link]:
    """The derivatives set to zero that bear on a claim.

    They say what the coefficients' values are. So they bear neither on a formula for a derivative or for the loss,
    which is about all values, nor on one in which a coefficient is the true one.
    """
    environment = claim.environment
    start = claim.chain[0].left
    losses = [
        each.parts[0].bare.name
        for each in environment.stationary
        if each.kind == "diff" and each.parts[0].bare.name.stem
    ]
    is_formula = any(each.kind == "diff" for each in setting.nodes) and number(0) not in (
        claim.link.left,
        claim.link.right,
    )
    both = any(key.replace("beta", "beta_hat") in setting.keys for key in setting.keys if key.startswith("beta"))
    about_errors = any(name.stem == "epsilon" for name in claim.link.names) or setting.calls("E", "var", "cov", "bias")
    if (
        is_formula
        or start.name in losses
        or both
        or about_errors
        or claim.link.relation == "~"
        or setting.u_is_the_error
    ):
        return []
    varied = [each.parts[1] if each.kind == "diff" else each for each in environment.stationary]
    variables = {name.stem for each in varied for name in each.names} - set("xXyYn")
    if variables.isdisjoint(name.stem for name in setting.names if not name.accents):
        return []
    return [Link(each, "=", number(0)) for each in environment.stationary]


def _estimates(claim: Claim, setting: Setting, choices: Choices, is_stationary: bool) -> str:
    """Whether the coefficients and their estimates are apart, or one stands for the other."""
    model, first = claim.environment.model, claim.chain[0]
    own = model.coefficients if model else ()
    coefficients = {key for key in setting.keys if key.startswith("beta") and "hat" not in key}
    has_hats = any(key.startswith("beta_hat") or key == "b" for key in setting.keys)
    for derivative in (each for each in setting.nodes if each.kind == "diff"):
        variables = [name for part in derivative.parts[1:] for name in part.names if name not in own]
        estimates = [*(model.estimates if model else ()), *(name for name in variables if name.accents)]
        is_vector = setting.matrices and "b" in map(usual, variables) and "X" in setting.keys
        if is_vector or any(usual(name).startswith("beta_hat") or name in estimates for name in variables):
            return "free"
        body = Setting(derivative.parts[:1], claim.environment)
        by_a_coefficient = any(
            name.stem == "beta" or name in own for part in derivative.parts[1:] for name in part.names
        )
        if (
            by_a_coefficient
            and not body.keys.isdisjoint(FITTED)
            and not any(each.kind == "at" for each in setting.nodes)
        ):
            return "free"
    if setting.chances:
        return "free"
    if claim.link.relation == "~":
        is_test = claim.link.right.text in ("t", "F", "chi2") and not coefficients
        is_null = is_test and choices.meaning("null", ("any", "null"), always=True) == "null"
        return "null" if is_null else "apart"
    if claim.environment.settled.get("null") == "null" and setting.calls("E", "var", "cov"):
        return "null"
    subject = first.left.name
    is_coefficient = first.left.kind == "name" and (usual(subject) in coefficients or subject in own)
    repeated = any(usual(subject) in map(usual, link.right.names) for link in claim.chain)
    beside_its_estimate = (
        usual(subject).replace("beta", "beta_hat") in setting.keys and not claim.environment.conventions
    )
    if is_coefficient and not (repeated or setting.has_errors or is_stationary or beside_its_estimate):
        return "estimated" if first.right.names else "apart"
    has_derivatives = any(each.kind == "diff" for each in setting.nodes)
    is_in_a_model = coefficients or any(name.stem == "epsilon" for name in setting.names)
    is_open = "hats" in claim.environment.open and is_in_a_model and not (has_derivatives or setting.calls(*MOMENTS))
    if is_open and choices.meaning("hats", ("apart", "estimated")) == "estimated":
        return "estimated"
    is_only_defined = coefficients and not any(name.stem == "beta" for name in claim.link.names)
    if (
        is_only_defined
        and not (setting.has_errors or is_stationary)
        and not any(each.kind == "diff" for each in setting.nodes)
    ):
        return choices.meaning("fitted", ("apart", "estimated"))
    mixes = (
        coefficients
        and not setting.keys.isdisjoint(FITTED)
        and not (has_hats or Setting([claim.link.right], claim.environment).has_errors)
    )
    return choices.meaning("fitted", ("apart", "free")) if mixes and "H" not in setting.keys else "apart"


def _statement(claim: Claim, choices: Choices) -> Statement:
    environment, link = claim.environment, claim.link
    own = Setting(claim.trees, environment)
    stationary = _stationary(claim, own)
    is_bare = environment.conventions and not environment.model
    context = [
        side for each in (*stationary, *(environment.premises if is_bare else ())) for side in (each.left, each.right)
    ]
    read = Elaborator(Setting([*claim.trees, *context], environment), choices)
    read.estimates = _estimates(claim, own, choices, bool(stationary))
    read.scope = replace(read.scope, setting=own)
    stated, errors, cautions = _claim(read, link)
    shown, stated = stated, _between_different_rows(read, _at_a_point(read, link, stated))
    read.notes += {"estimated": [Message("estimates")], "null": [Message("null")]}.get(read.estimates, [])
    uses, free, notes = set(read.uses), set(read.free), list(read.notes)
    cautions += read.cautions
    # With nothing random, Var(az) = a Var(z) would be proved as 0 = 0.
    is_empty = bool(read.moments) and not any(read.moments) and all(map(_has_a_moment, (link.left, link.right)))
    symbols = symbols_in(terms_of(stated))
    read.estimates = "free"
    premises, _ = bearing(read, stationary, symbols)
    read.estimates = "apart"
    others, unread = bearing(read, environment.premises, symbols)
    premises |= others
    columns = environment.columns
    values, _ = bearing(
        read, [each for each in environment.values if each not in columns and link.names], set(symbols), through=""
    )
    doubtful, also_unread = bearing(read, environment.doubtful, symbols)
    cautions += [Message("unread_premise", line=each.line) for each in (*unread, *also_unread)]
    cautions += about_names(Setting([link.left, link.right], environment), free)
    doubts = [doubt for doubt, parts in _DOUBTED.items() if doubt in environment.doubts and parts & {*uses, "any"}]

    doubt = Message(f"doubt_{doubts[0]}") if doubts else Message("nothing_random") if is_empty else None
    has_fit = "fit" in uses and not environment.loss
    needs = list(read.needs)
    said = {usual(name) for each in premises for name in each.names}
    is_typical = has_fit and premises and said.isdisjoint({"SSE", "R", "r", "e_#", "e", "n", "MSE", "s"})
    typical = [read.usual("SSE") > 0] if is_typical else []
    typical += (
        [n > read.world.regression.size]
        if has_fit and not read.world.groups and not {"n", "e_#", "e", "SSE"} & said
        else []
    )
    is_strict = link.relation in ("<", ">", "!=") and not environment.conventions
    needs += read.world.regression.fit_needs if is_strict and own.of_a_line else []
    by_gls = environment.variance and has_fit and not own.has_errors and not free.isdisjoint(environment.variance.names)
    cautions += [Message("doubt_fit")] if by_gls else []
    is_weighted = environment.loss or (environment.variance and "sigma_hat" in own.keys)
    reweighed = sorted(own.keys & (OF_A_FIT - {"y_hat", "y_hat_#", "e", "e_#"})) if is_weighted else []
    cautions += [Message("unclear_name", name=key.rstrip("_#")) for key in reweighed]
    relations = [*premises.values(), *doubtful.values(), *needs]
    terms = {part for term in (*terms_of(stated), *(each.difference for each in relations)) for part in term.walk()}
    quantified = [each for link_, relation in premises.items() for each in for_all_coefficients(read, link_, relation)]
    return Statement(
        stated,
        shown,
        errors,
        tuple(dict.fromkeys([*read.world.design_needs(terms), *needs, *quantified])),
        tuple(values.values()),
        given_columns(read, columns),
        tuple(doubtful.values()),
        tuple(typical),
        doubt,
        tuple(cautions),
        tuple(dict.fromkeys([*read.world.notes(), *notes])),
        choices.meanings,
        (*premises, *values, *columns),
        bool(free),
        tuple(value for each, value in values.items() if each.relation == "="),
    )


def _has_a_moment(side: Node) -> bool:
    return any(each.calls(*MOMENTS) for each in side.walk())


def _claim(read: Elaborator, link: Link) -> tuple[Relation | Law, Errors | None, list[Message]]:
    if link.relation == "~" and not link.problem:
        law, errors = _law(read, link)
        counts = [name for part in link.right.parts for name in part.names if name in read.free]
        return law, errors, [Message("no_meaning", name=str(name)) for name in counts if name not in link.left.names]
    return read.relation(link), None, one_sided(read, link)


def _at_a_point(read: Elaborator, link: Link, relation: Relation | Law) -> Relation | Law:
    """Where the estimates are varied, "= 0" is said of them. A sentence may also fix the value of x."""
    if isinstance(relation, Law):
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
    if link.right.text == "any":
        raise Unreadable("unknown_law", law="(…)")
    parts = link.right.parts
    scaled = link.right.text == "chi2" and len(parts) == 2
    fixed = read.understood(node("/", link.left, parts[1]) if scaled else link.left)
    quantity = read.world.random(fixed)
    errors = read.world.errors(quantity, normal=True)
    if not errors.is_random(quantity):
        raise Unreadable("nothing_random")
    if link.right.text == "N" and parts[2:] and not _is_its_dimension(parts[2], quantity):
        raise Unreadable("law_dimension")
    parameters = tuple(map(read, parts[:1] if scaled else parts[:2]))
    read.notes += [Message("normal_errors")] if read.world.noise in errors.variances else []
    return Law(quantity, link.right.text, parameters), errors


def _is_its_dimension(size: Node, quantity: Term) -> bool:
    """Books differ on what p counts, so only a scalar, the rows and a count of coefficients are told apart."""
    length = quantity.shape[0]
    if size.kind == "number":
        return size.text == str(len(getattr(length, "widths", ())) if length else 1)
    return length is not None and (length == n) == any(name.stem in "nN" for name in size.names)


def _between_different_rows(read: Elaborator, claim: Relation | Law) -> Relation | Law:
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
