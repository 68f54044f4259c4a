"""The normal form of a matrix of any shape: a sum of words in matrix letters, with scalar coefficients."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from . import determinants, entries, sums
from .errors import OutOfReach, Undefined
from .matrices import Block, Diagonal, Identity, Inverse, Partition, SquaredLength, Stack, Trace, Transpose, Unit, Zeros
from .moments import Moment
from .ratios import NOUGHT, UNIT, Ratio
from .substitution import rebound
from .terms import ONE, SCALAR, Add, Binder, Derivative, Named, Negative, Product, Quotient, Shape, Symbol, Term

if TYPE_CHECKING:
    from .algebra import Algebra

Word: TypeAlias = tuple[Term, ...]  # the empty word is the identity
Form: TypeAlias = dict[Word, Ratio]
MAX_WORDS = 20_000
MAX_RULES = 60  # past this, no more are drawn from overlaps


class Slot(Term):
    """The rows of the identity that put a matrix in its place in a `Block`: [A B] = A·E₀ + B·E₁."""

    partition: Partition
    place: int

    @property
    def shape(self) -> Shape:
        return self.partition.widths[self.place], self.partition


def _written(word: Word) -> Term:
    return word[0] if len(word) == 1 else Product(word)


def _plain(letter: Term) -> Term:
    return letter.body if isinstance(letter, Transpose) else letter


class Words:
    """Matrix forms, under rules that each replace a word by a form."""

    def __init__(self, algebra: Algebra) -> None:
        self.forms: dict[Term, Form] = {}
        self._algebra = algebra
        self._rules: dict[Word, Form] = {}
        self._inverted: dict[Term, Form] = {}  # each inverse letter, and what it is the inverse of
        self._symmetric: set[Term] = set()
        self._overlapped: set[tuple[Word, Word]] = set()
        self._ranks: dict[Term, int] = {}

    def form(self, term: Term) -> Form:
        """The normal form of a matrix."""
        if term.shape == SCALAR:
            return self._sum([{(): self._algebra.scalar(term)}])
        if term not in self.forms:
            self.forms[term] = self._form(term)
        return self.forms[term]

    def scalar(self, term: Term) -> Ratio:
        """The normal form of a scalar that is made of matrices."""
        match term:
            case Trace(body):
                return sum((k * self._trace(word, body.shape[0]) for word, k in self.form(body).items()), NOUGHT)
            case Partition(widths):
                return sum((self._algebra.scalar(width or ONE) for width in widths), NOUGHT)
            case Inverse(body):
                return UNIT / self._algebra.scalar(body)
        return self._form(term).get((), NOUGHT)

    def is_zero(self, term: Term) -> bool:
        """Whether a matrix is zero: as it stands, or after multiplying by an invertible matrix."""
        self.form(term)  # meet every inverse first, so that its rule applies throughout
        self._algebra.forget()
        form = self.form(term)
        first = {word[0] for word in form if word} & self._inverted.keys()
        last = {word[-1] for word in form if word} & self._inverted.keys()
        return (
            not form
            or any(not self._times(self._inverted[letter], form) for letter in first)
            or any(not self._times(form, self._inverted[letter]) for letter in last)
        )

    def equate(self, left: Term, difference: Term) -> None:
        """Learn that a difference is zero, and so is its transpose. A left side of one word is what gets replaced."""
        lengths = None
        if left.shape == difference.shape and not left.shape[1]:  # equal vectors have equal lengths
            lengths = self.scalar(SquaredLength(left)) - self.scalar(SquaredLength(left - difference))
        equations = [  # both are read before either is a rule, which would reduce the other to 0 = 0
            (self.form(zero), list(self.form(side)) if side.shape == zero.shape else [])
            for side, zero in ((left, difference), (left.T, difference.T))
        ]
        for zero, words in equations:
            form = self._times({(): UNIT}, zero)  # under the rules as they now stand
            replaced = len(words) == 1 and not all(isinstance(_plain(letter), Stack) for letter in words[0])
            self._add_rule(form, words[0] if replaced else None)  # a stack stays, so that its products are sums
            self._algebra.forget()
        self._complete()
        if lengths:
            self._algebra.equate(self._algebra.atoms.term(lengths))

    def term(self, form: Form, shape: Shape) -> Term:
        """A form written out. Equal forms are written alike."""
        summands = []
        for word in sorted(form, key=self._order):
            letters = word or (Identity(shape[0] or ONE),)
            summands.append(
                _written(letters if form[word].constant == 1 else (self._algebra.atoms.term(form[word]), *letters))
            )
        return summands[0] if len(summands) == 1 else Add(tuple(summands))

    def _form(self, term: Term) -> Form:
        match term:
            case Symbol():
                return self._word((term,))
            case Named(_, body):
                return self.form(body)
            case Identity(Partition() as partition):
                return self._sum(self._word((Transpose(slot), slot)) for slot in self._slots(partition))
            case Identity():
                return {(): UNIT}
            case Zeros():
                return {}
            case Moment() | Derivative():
                return self.form(term.computed)
            case Negative(body):
                return self._scaled(self.form(body), -UNIT)
            case Add(terms):
                return self._sum(map(self.form, terms))
            case Product(terms):
                return reduce(self._times, map(self.form, terms))
            case Quotient((top, bottom)):
                return self._scaled(self.form(top), UNIT / self._algebra.scalar(bottom))
            case Transpose(body):
                return self._transposed(self.form(body))
            case SquaredLength(body):
                return self.form(body.T * body)
            case Inverse(body):
                with self._algebra.deeper():
                    explicit = determinants.written_out_inverse(self._algebra, body)
                    return self._inverse(self.form(body), term.shape) if explicit is None else self.form(explicit)
            case Binder():
                return self._over_rows(term)
            case Unit((index,)):
                if isinstance(index.size, Partition) and index.position is not None:
                    before = index.size.widths[: index.position + 1]
                    if len(before) > index.position and not any(before):
                        return self._word((Transpose(Slot(index.size, index.position)),))
                return self._word((term,))
            case Block(terms):
                slots = self._slots(Partition(tuple(part.shape[1] for part in terms)))
                return self._sum(
                    self._times(self.form(part), {(slot,): UNIT}) for part, slot in zip(terms, slots, strict=True)
                )
            case Slot():
                return {(term,): UNIT}
        raise OutOfReach(f"The kernel has no rule for {term}.")

    def _slots(self, partition: Partition) -> list[Slot]:
        """ΣEᵢ′Eᵢ = I. If every block is a matrix that is solved for its last term, and otherwise for I."""
        *others, last = slots = [Slot(partition, place) for place in range(len(partition.widths))]
        if all(partition.widths):
            self._rules[Transpose(last), last] = {(): UNIT} | {(Transpose(each), each): -UNIT for each in others}
        return slots

    def _over_rows(self, term: Binder) -> Form:
        """A sum, a stack or a diagonal is linear in its body."""
        algebra, index = self._algebra, term.index
        if places := entries.positions(index.size):
            units = [entries.place(type(term), at) if isinstance(term, Stack) else ONE for at in places]
            return self._sum(self.form(rebound(term, at) * unit) for at, unit in zip(places, units, strict=True))
        forms = []
        with algebra.deeper():
            if isinstance(term, Stack):
                for k, part in sums.linear_parts(algebra, algebra.scalar(term.body), index):
                    simpler = entries.stacked(algebra, type(term), part, index)
                    letter = type(term)(algebra.atoms.term(part), index)
                    forms.append(self._scaled(self._word((letter,)) if simpler is None else self.form(simpler), k))
            else:
                for word, k in self.form(term.body).items():
                    forms.append(self.form(entries.matrix_sum(algebra.atoms.term(k), word, index)))
        return self._sum(forms)

    def _sum(self, forms: Iterable[Form]) -> Form:
        total: Form = {}
        for form in forms:
            for word, k in form.items():
                total[word] = total[word] + k if word in total else k
        return {word: reduced for word, k in total.items() if (reduced := self._algebra.atoms.reduce(k))}

    def _scaled(self, form: Form, factor: Ratio) -> Form:
        return self._sum([{word: k * factor for word, k in form.items()}])

    def _times(self, left: Form, right: Form) -> Form:
        if len(left) * len(right) > MAX_WORDS:
            raise OutOfReach("The matrix expression is too large to multiply out.")
        return self._sum(self._scaled(self._word(u + v), a * b) for u, a in left.items() for v, b in right.items())

    def _flipped(self, word: Word) -> Word:
        def flip(letter: Term) -> Term:
            declared = isinstance(letter, Symbol) and letter.kind == "symmetric"
            if declared or letter in self._symmetric or isinstance(letter, Diagonal):
                return letter
            return letter.body if isinstance(letter, Transpose) else Transpose(letter)

        return tuple(map(flip, reversed(word)))

    def _transposed(self, form: Form) -> Form:
        return self._sum(self._scaled(self._word(self._flipped(word)), k) for word, k in form.items())

    def _order(self, word: Word) -> tuple[int, list[int]]:
        return len(word), [self._ranks.setdefault(letter, len(self._ranks)) for letter in word]

    def _word(self, word: Word) -> Form:
        """Apply the rules to a word, and take out each 1 × 1 stretch of it as a scalar."""
        if found := self._redex(word):
            start, end, value = found
            with self._algebra.deeper():
                return self._sum(
                    self._scaled(self._word(word[:start] + new + word[end:]), k) for new, k in value.items()
                )
        return {word: UNIT}

    def _redex(self, word: Word) -> tuple[int, int, Form] | None:
        """Where the first rule applies to a word, and what it puts there."""
        for head, value in self._rules.items():
            for start in range(len(word) - len(head) + 1):
                if word[start] == head[0] and word[start : start + len(head)] == head:
                    return start, start + len(head), value
        for start, pair in enumerate(pairwise(word)):
            match pair:
                case Slot(_, place), Transpose(Slot(_, other) as slot) if slot.partition == pair[0].shape[1]:
                    return (
                        start,
                        start + 2,
                        self.form(Identity(width) if (width := slot.shape[0]) else ONE) if place == other else {},
                    )
            if (product := entries.multiplied(self._algebra, *pair)) is not None:
                return start, start + 2, self.form(product)
        opened = None
        for at, letter in enumerate(word):
            opened = at if letter.shape[0] is None else opened
            if letter.shape[1] is None and opened is not None:
                stretch = word[opened : at + 1]  # a scalar, so equal to its transpose
                if (summed := entries.opened(self._algebra, stretch)) is not None:
                    return opened, at + 1, self.form(summed)
                atom = _written(min(stretch, self._flipped(stretch), key=self._order))
                return opened, at + 1, {(): self._algebra.atoms.ratio(atom)}
        return None

    def _add_rule(self, zero: Form, head: Word | None = None) -> None:
        """Solve `zero = 0` for one of its words: the one given, or else the longest whose coefficient is not zero."""
        usable = [word for word, k in zero.items() if word and 0 not in self._algebra.signs.of(k)]
        if usable:
            head = head if head in usable else max(usable, key=self._order)
            self._rules[head] = self._scaled({word: k for word, k in zero.items() if word != head}, -UNIT / zero[head])

    def _complete(self) -> None:
        """Where two rules overlap in a word, its two rewritings are equal: GX′X = I and Xu = 1 give GX′1 = u."""
        for first, second in [(first, second) for first in self._rules for second in self._rules]:
            if (first, second) in self._overlapped or len(self._rules) > MAX_RULES:
                continue
            self._overlapped.add((first, second))
            for shared in range(1, min(len(first), len(second))):
                if first[-shared:] == second[:shared]:
                    with suppress(OutOfReach):
                        one = self._times(self._rules[first], {second[shared:]: UNIT})
                        two = self._times({first[:-shared]: -UNIT}, self._rules[second])
                        zero = self._sum([one, two])
                        longest = max(zero, key=self._order, default=())
                        if zero and not longest:
                            self._algebra.equate(self._algebra.atoms.term(zero[longest]))
                        elif longest and 0 not in self._algebra.signs.of(zero[longest]):
                            self._add_rule(zero)
                            self._algebra.forget()

    def _inverse(self, form: Form, shape: Shape) -> Form:
        """M⁻¹ is a letter, with the rules M⁻¹M = I and MM⁻¹ = I. Scalar factors come out."""
        if not form:
            raise Undefined("It inverts a matrix that is always zero.")
        scale = form[max(form, key=self._order)]
        if len(form) > 1 and not scale.constant:  # it could be zero while the matrix is invertible
            scale = UNIT
        form = self._scaled(form, UNIT / scale)
        letter = Inverse(self.term(form, shape))
        if list(form) == [()]:
            return {(): UNIT / scale}
        if letter.body in self._inverted:  # (M⁻¹)⁻¹ = M
            return self._scaled(self._inverted[letter.body], UNIT / scale)
        if letter not in self._inverted:
            transposed = self._transposed(form)
            if not self._sum([form, self._scaled(transposed, -UNIT)]):
                self._symmetric.add(letter)
            elif (mirror := Inverse(self.term(transposed, shape))) in self._inverted:  # (M′)⁻¹ = (M⁻¹)′
                return self._scaled(self._word((Transpose(mirror),)), UNIT / scale)
            self._inverted[letter] = form
            minus_identity = self._scaled(self.form(Identity(shape[0] or ONE)), -UNIT)
            for word, matrix in (((letter,), form), (self._flipped((letter,)), transposed)):
                self._add_rule(self._sum([self._times({word: UNIT}, matrix), minus_identity]))
                self._add_rule(self._sum([self._times(matrix, {word: UNIT}), minus_identity]))
            self._complete()
        return self._scaled(self._word((letter,)), UNIT / scale)

    def _trace(self, word: Word, size: Term | None) -> Ratio:
        """tr I is the size, and tr AB = tr BA = tr B′A′."""
        if not word:
            return self._algebra.scalar(size or ONE)
        turns = [side[at:] + side[:at] for side in (word, self._flipped(word)) for at in range(len(word))]
        for turn in turns:
            if self._redex(turn):
                with self._algebra.deeper():
                    return sum((k * self._trace(new, turn[0].shape[0]) for new, k in self._word(turn).items()), NOUGHT)
        if (summed := entries.opened(self._algebra, word)) is not None:
            return self._algebra.scalar(summed)
        return self._algebra.atoms.ratio(Trace(_written(min(turns, key=self._order))))
