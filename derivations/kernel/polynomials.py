"""Terms as polynomials in the errors, and the one operation from which their moments and laws are computed.

That operation is Γ(s, t) = Σ Cov(εᵢ, εⱼ) ∂s/∂εᵢ ∂t/∂εⱼ. For linear s and t it is their covariance. Everything here
rewrites terms as they are written. It uses no assumption, as one might hold for only some draws of the errors.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from math import factorial
from typing import TypeAlias

from .errors import OutOfReach
from .matrices import Diagonal, SquaredLength, Stack, Zeros
from .moments import Errors
from .notation import entry, kronecker, unit
from .substitution import fresh, reindex, renamed
from .terms import ONE, SCALAR, Add, Binder, Index, Named, Power, Product, Quotient, Sum, Symbol, Term

# A term's differential is the sum of slope·dε over these, and over each index of an ε that is not free in the term.
Slopes: TypeAlias = dict[Term, Term]


def _added(terms: Iterable[Term], like: Term) -> Term:
    parts = tuple(part for part in terms if not isinstance(part, Zeros))
    return Add(parts) if len(parts) > 1 else parts[0] if parts else Zeros(like.shape)


def _opened(term: Term) -> Term:
    """A random term as an error, a product of two factors, or an operation that is linear in its parts."""
    match term:
        case Named(_, body) | Power(body, 1) | Product((body,)):
            return _opened(body)
        case Power(body, exponent):
            return Product((Power(body, exponent - 1), body))
        case Product((*others, last)) if len(others) > 1:
            return Product((Product(tuple(others)), last))
        case SquaredLength(body):
            return Product((body.T, body))
        case Diagonal(body, index):
            return Sum(body * unit(index) * unit(index).T, index)
        case Stack(body, index):
            return Sum(body * unit(index), index)
    return term


def _applied(operation: Term, parts: Mapping[int, Term]) -> Term:
    """A linear operation, applied to other parts. Those that are left out are zero."""
    if all(isinstance(part, Zeros) for part in parts.values()):
        return Zeros(operation.shape)
    if isinstance(operation, Add):
        return _added(parts.values(), operation)
    if isinstance(operation, Quotient):
        return parts[0] / operation.terms[1]
    return operation.rebuilt(tuple(parts.get(at, Zeros(part.shape)) for at, part in enumerate(operation.parts)))


def _times(left: Term, right: Term) -> Term:
    product = Product((left, right))
    return Zeros(product.shape) if isinstance(left, Zeros) or isinstance(right, Zeros) else product


def _indices(*terms: Term) -> frozenset[Index]:
    """Every index in some terms, free or bound."""
    seen: set[Term] = set()
    parts = [part for term in terms for part in term.walk(seen)]
    bound = (part.index for part in parts if isinstance(part, Binder))
    return frozenset(bound).union(*(part.free for part in parts), *(part.subscripts for part in parts))


class Polynomials:
    """The calculus of one model's errors. Each term given to it must be a polynomial in them."""

    def __init__(self, model: Errors) -> None:
        self._model = model
        self._calm: dict[Term, Term] = {}
        self._curvatures: dict[Term, Term] = {}

    def mean(self, term: Term) -> Term:
        """E t = t + Lt + L²t/2 at ε = 0. The last term, which only normal errors allow, is Isserlis' theorem."""
        parts = [self.calm(term)]
        for order in range(1, (self._model.degree(term) or 0) // 2 + 1):
            term = self._curvature(term)
            parts.append(self.calm(term) / factorial(order))
        return _added(parts, term)

    def covariance(self, first: Term, second: Term) -> Term:
        """Cov(s, t) = E (s − Es)(t − Et)′, which is Γ(s, t′) if both are linear."""
        if self._model.degree(first) == self._model.degree(second) == 1:
            return self.shared(first, second.T)
        return self.mean(Product((first - self.mean(first), (second - self.mean(second)).T)))

    def calm(self, term: Term) -> Term:
        """The value where every error is zero."""
        if not self._model.is_random(term):
            return term
        if term not in self._calm:
            zero = isinstance(term, Symbol)
            self._calm[term] = Zeros(term.shape) if zero else term.rebuilt(tuple(map(self.calm, term.parts)))
        return self._calm[term]

    def shared(self, left: Term, right: Term) -> Term:
        """Γ(s, t), which has the shape of the product st."""
        taken = _indices(left, right)
        first = self._slopes(left, taken)
        second = self._slopes(right, taken | _indices(*first))
        pairs = [(u, v) for u in first.items() for v in second.items() if self._declared(u[0]) == self._declared(v[0])]
        contracted = (self._contracted(one, two, Product((a, b)), taken) for (one, a), (two, b) in pairs)
        return _added(contracted, Product((left, right)))

    def _declared(self, error: Term) -> Symbol:
        return next(each for each in self._model.variances if isinstance(error, Symbol) and each.name == error.name)

    def _curvature(self, term: Term) -> Term:
        """Lt = ½ Σ Cov(εᵢ, εⱼ) ∂²t/∂εᵢ∂εⱼ. It is linear, and L(st) = Ls·t + s·Lt + Γ(s, t)."""
        if (self._model.degree(term) or 0) < 2:
            return Zeros(term.shape)
        if term not in self._curvatures:
            match _opened(term):
                case Product((left, right)):
                    parts = _times(self._curvature(left), right), _times(left, self._curvature(right))
                    self._curvatures[term] = _added([*parts, self.shared(left, right)], term)
                case linear:
                    self._curvatures[term] = _applied(linear, dict(enumerate(map(self._curvature, linear.parts))))
        return self._curvatures[term]

    def _slopes(self, whole: Term, taken: frozenset[Index]) -> Slopes:
        """The sum and product rules. A sum over an error's rows moves to the front, under an index not yet taken."""

        @cache
        def slopes(term: Term) -> Slopes:
            if not self._model.is_random(term):
                return {}
            found: dict[Term, list[Term]] = defaultdict(list)
            for error, slope in _differential(_opened(term), slopes, taken):
                found[error].append(slope)
            return {error: _added(parts, term) for error, parts in found.items()}

        return slopes(whole)

    def _contracted(self, one: Term, two: Term, body: Term, taken: frozenset[Index]) -> Term:
        """Σ Cov(εᵢ, εⱼ)·body for two rows of one error, over those of their indices that are not taken."""
        names = {index.name for index in taken}
        declared = self._declared(one)
        variance = self._model.variances[declared]
        if variance.shape != SCALAR:
            body = entry(variance, *one.subscripts, *two.subscripts) * body
            return _summed(body, [index for index in (*one.subscripts, *two.subscripts) if index.name not in names])
        deltas = []
        for at in range(len(one.subscripts)):
            i, j = one.subscripts[at], two.subscripts[at]
            if i != j and not (i.is_running or j.is_running):
                return _added([], body)
            old, new = (j, i) if j.name not in names else (i, j)  # Σⱼ δᵢⱼ f(j) = f(i)
            if old.name in names and i != j:  # δᵢⱼ f(j) = δᵢⱼ f(i), which puts two groups' members in the same group
                deltas.append(kronecker(i, j))
                old, new = _movable(i, j, [index for index in (one * two * body).free if index.name in names])
            one, two, body = (reindex(each, old, new) for each in (one, two, body))
        variance = renamed(variance, dict(zip(declared.indices, one.subscripts, strict=False)))
        over = [index for index in dict.fromkeys(one.subscripts) if index.name not in names]
        return _summed(Product((variance, *deltas, body)), over)


def _movable(i: Index, j: Index, free: list[Index]) -> tuple[Index, Index]:
    """One of two equal indices that can be replaced by the other without changing the range of a free index."""
    for old, new in (j, i), (i, j):
        if not any(old in index.size.free for index in free):
            return old, new
    raise OutOfReach("The kernel cannot compare members of two different groups.")


def _through_sum(error: Term, slope: Term, index: Index, taken: frozenset[Index]) -> tuple[Term, Term]:
    if index not in error.subscripts:
        return error, Sum(slope, index)
    new = fresh(index.size, [*taken, *error.subscripts])
    return reindex(error, index, new), reindex(slope, index, new)


def _summed(body: Term, indices: list[Index]) -> Term:
    return Sum(_summed(body, indices[1:]), indices[0]) if indices else body


def _differential(term: Term, slopes: Callable[[Term], Slopes], taken: frozenset[Index]) -> list[tuple[Term, Term]]:
    match term:
        case Symbol(name, _, (size, _)) if size:  # a vector is Σ εᵢuᵢ
            index = fresh(size, taken)
            return [(Symbol(name, (index,)), unit(index))]
        case Symbol():
            return [(term, ONE)]
        case Product((left, right)):
            of_left = [(error, slope * right) for error, slope in slopes(left).items()]
            return of_left + [(error, left * slope) for error, slope in slopes(right).items()]
        case Sum(body, index):
            return [_through_sum(*each, index, taken) for each in slopes(body).items()]
    inner = [(at, *each) for at, part in enumerate(term.parts) for each in slopes(part).items()]
    return [(error, _applied(term, {at: slope})) for at, error, slope in inner]
