"""Whether a line has the form of a result. All true statements are equivalent, so truth alone cannot tell."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from math import isclose

from derivations.kernel import Context, DerivationError, Independent, Law, Named, Relation, Symbol, Term, eq, evaluate
from derivations.kernel.moments import Moment
from derivations.kernel.terms import ONE, SCALAR, ZERO, Add, Derivative, Negative, Product, Quotient
from derivations.notation.tree import BLANK, Node

from .claims import Claim
from .settings import Setting
from .statements import Assertion, Statement, statements, terms_of
from .world import rewritten

# How alike two sides must be: equal with shorthand spelt out, equal with every name kept, or the same but for order.
LEVELS = ("spelt out", "named", "ordered")
_SHORTHAND = frozenset({"SS_XX", "SS_XY", "SS_YY", "SST", "SSR", "SSE", "MSR", "MSE", "s", "sigma_hat", "e"})
ROUNDING = 0.02  # a proved number is right to its digits, but these must be enough
_SYMMETRIC = frozenset({"Cov", "Cor", "cov", "cor"})
_MIRRORED = {">": "<", ">=": "<="}
_FACTORS = (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))  # which a side that equals zero may carry


@dataclass(frozen=True)
class Form:
    """A statement as it was written.

    Attributes:
        own: The names that its writer defined, which always stand for their definitions.
        renamed: The assignment's name for each coefficient that has another here.
    """

    claim: Assertion
    own: frozenset[str] = frozenset()
    renamed: Mapping[str, str] = field(default_factory=dict)
    _sides: dict[str, list[Term]] = field(default_factory=dict, init=False, compare=False)

    @property
    def relation(self) -> str:
        claim = self.claim
        if isinstance(claim, Independent):
            return "⫫"
        return claim.distribution if isinstance(claim, Law) else _MIRRORED.get(claim.operator, claim.operator)

    def sides(self, level: str) -> list[Term]:
        if level not in self._sides:
            claim = self.claim
            written = terms_of(claim)
            is_mirrored = isinstance(claim, Relation) and claim.operator in _MIRRORED
            self._sides[level] = [self._sealed(each, level) for each in (written[::-1] if is_mirrored else written)]
        return self._sides[level]

    def _sealed(self, term: Term, level: str) -> Term:
        """With an unknown for each name, moment and derivative, so that the kernel cannot look inside."""
        renamed = self.renamed

        def inner(part: Term) -> str:
            sealed = self._sealed(part, level)
            return _ordered(sealed if level == "ordered" else Context().normal_form(sealed))

        def change(part: Term) -> Term | None:
            match part:
                case Named(name) if name in self.own | {"sigma"} or (level == "spelt out" and name in _SHORTHAND):
                    return self._sealed(part.body, level)
                case Named() if _is_a_number(part):
                    return part.body
                case Named(name):
                    at = [inner(each) for each in part.at]
                    return _unknown(renamed.get(name, name) + "".join(sorted(at) if name in _SYMMETRIC else at), part)
                case Symbol(name) if name in renamed:
                    return _unknown(renamed[name], part)
                case Moment():
                    inside = [inner(each) for each in part.quantities]
                    return _unknown(f"moment{sorted(inside) if part.shape == SCALAR else inside}", part)
                case Derivative():  # whatever the loss is called
                    return _unknown(f"derivative{_ordered(Context().normal_form(part.computed))}", part)
            return None

        return rewritten(term, change)

    def is_trivial(self, level: str) -> bool:
        """Whether its two sides cannot be told apart, so that x = x would have its form."""
        left, right, *_ = self.sides(level)
        return isinstance(self.claim, Relation) and _same(left, right, level)

    def matches(self, line: Form, level: str) -> bool:
        """Whether a line has the same sides as this result."""
        try:
            if self.relation != line.relation:
                return False
            wanted, found = self.sides(level), line.sides(level)
            if len(wanted) != len(found):
                return False
            orders = [found, found[::-1]] if self.relation in ("=", "!=") else [found]
            factors = _FACTORS if self.relation == "=" and ZERO in wanted and level != "ordered" else (1,)
            return any(
                all(_same(a if factor == 1 else a * factor, b, level) for a, b in zip(wanted, order, strict=True))
                for order in orders
                if all(_names(a) <= _names(b) for a, b in zip(wanted, order, strict=True))  # most lines fail here
                for factor in factors
            )
        except (DerivationError, RecursionError):
            return False


def stated(claim: Claim) -> Statement:
    """A claim's documented reading. The limits of sums over groups are left out, since their letters vary."""

    def bare(tree: Node) -> Node:
        return tree.mapped(
            lambda each: replace(each, parts=(each.parts[0], BLANK, BLANK)) if each.kind == "Σ" else each
        )

    if Setting(claim.trees, claim.environment).groups:
        link, *chain = (
            replace(each, left=bare(each.left), right=bare(each.right)) for each in (claim.link, *claim.chain)
        )
        claim = Claim(link, tuple(chain), replace(claim.environment, layout=tuple(map(bare, claim.environment.layout))))
    return statements(claim)[0]


def _unknown(name: str, like: Term) -> Term:
    indices = tuple(sorted(like.free, key=lambda index: index.name))
    if like.shape != SCALAR:
        return Symbol(name + "".join(index.name for index in indices), sides=like.shape)
    return Symbol(name, indices)


def _names(term: Term) -> set[str]:
    return {part.name for part in term.walk() if isinstance(part, Symbol) and not part.is_count}


def _is_a_number(term: Term) -> bool:
    return not any(isinstance(part, Symbol) or part.shape != SCALAR for part in term.walk())


def _same(wanted: Term, found: Term, level: str) -> bool:
    if _ordered(wanted) == _ordered(found):
        return True
    if wanted.shape != found.shape and ZERO not in (wanted, found):
        return False
    if _is_a_number(wanted) and _is_a_number(found):
        return isclose(evaluate(wanted), evaluate(found), rel_tol=ROUNDING)
    return level != "ordered" and Context().proves(eq(wanted, found))


def _ordered(term: Term) -> str:
    """A text that is the same however the terms of sums and the scalar factors of products are ordered."""
    if isinstance(term, Add):
        return f"({'+'.join(sorted(map(_ordered, term.terms)))})" if term.terms[1:] else _ordered(term.terms[0])
    if isinstance(term, Product | Quotient | Negative):
        factors = [(each.shape == SCALAR, f"{_ordered(each)}^{power}") for each, power in _factors(term, 1)]
        scalars = sorted(text for is_scalar, text in factors if is_scalar)
        return f"({'*'.join([*scalars, *(text for is_scalar, text in factors if not is_scalar)])})"
    if isinstance(term, Symbol):
        return f"{term.name}{[index.name for index in term.indices]}"
    labels = [getattr(term, each.name) for each in fields(term) if each.name not in ("body", "terms", "index")]
    return f"{type(term).__name__}{labels}{[_ordered(part) for part in term.parts]}"


def _factors(term: Term, power: int) -> list[tuple[Term, int]]:
    match term:
        case Product(terms):
            return [factor for each in terms for factor in _factors(each, power)]
        case Quotient((above, below)):
            return [*_factors(above, power), *_factors(below, -power)]
        case Negative(body):
            return [(Symbol("minus"), 1), *_factors(body, power)]
    return [] if term == ONE else [(term, power)]
