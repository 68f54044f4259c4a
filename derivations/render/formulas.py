"""Terms and statements in Unicode and in LaTeX, in the order in which they were written."""

import re
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise
from typing import ClassVar

from derivations.kernel import ROW, log, sqrt
from derivations.kernel.cases import xlogx
from derivations.kernel.matrices import (
    Block,
    Determinant,
    Diagonal,
    Entry,
    Identity,
    Inverse,
    Kronecker,
    Partition,
    Rank,
    SquaredLength,
    Stack,
    Trace,
    Transpose,
    Unit,
    Zeros,
)
from derivations.kernel.moments import Moment
from derivations.kernel.terms import (
    ONE,
    Add,
    Apply,
    Derivative,
    Named,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    Relation,
    RowProduct,
    Sum,
    Symbol,
    Term,
)
from derivations.kernel.theorem import Gradient, Independent, Law, Refutation, Statement
from derivations.kernel.words import Slot

from .counterexamples import describe
from .names import SUBSCRIPTS, SUPERSCRIPTS, escape, latex_name, text_name


class Binding(IntEnum):
    """How tightly a printed term holds together. A part that binds more loosely than its place needs gets brackets."""

    ADDITION = 1
    FRACTION = 2
    OPERATOR = 3  # Σ reaches to the end of a product
    PRODUCT = 4
    POWER = 5
    ATOM = 6


class Text:
    """Prints in Unicode."""

    forms: ClassVar[dict[str, str]] = {
        "brackets": "({0})",
        "minus": "−",
        "transpose": "{0}′",
        "stack": "[…; {0}; …]",
        "length": "‖{0}‖²",
        "derivative": "∂{0}/∂{1}",
        "second derivative": "∂²{0}/∂{1}∂{2}",
        "repeated derivative": "∂²{0}/∂{1}²",
        "operator": "∂/∂{1} {0}",
        "law": "{0} ~ {1}",
        "chi2": "χ²",
        "N": "N",
        "sum": "Σ",
        "product": "Π",
        "!=": "≠",
        ">=": "≥",
        "<=": "≤",
    }
    name = staticmethod(text_name)

    def __call__(self, item: Term | Statement) -> str:
        match item:
            case Term():
                return self.printed(item)[0]
            case Relation(left, "invertible"):
                return self(left) + self.words(" is invertible")
            case Relation(left, "semidefinite"):
                return self(left) + self.words(" is positive semidefinite")
            case Independent(first, second):
                return self(first) + self.words(" is independent of ") + self(second)
            case Relation(left, operator, right):
                return f"{self(left)} {self.forms.get(operator, operator)} {self(right)}"
            case Law(quantity, distribution, parameters):
                law = self.forms.get(distribution) or self.name(distribution, None, ())
                return self.forms["law"].format(self(quantity), law + self.arguments(parameters))
            case Gradient(function, variable, value):
                return f"{self.derivative(function, variable)} = {self(value)}"
            case Refutation(claim, found):
                return self(claim) + self.words(f" is false: {describe(found, claim)}")
        return self.words(item)

    def within(self, term: Term, binding: Binding) -> str:
        printed, its_binding = self.printed(term)
        return printed if its_binding >= binding else self.forms["brackets"].format(printed)

    def factor(self, term: Term, binding: Binding) -> str:
        """A product inside a product keeps the brackets that its author gave it."""
        return self.within(term, Binding.ATOM if isinstance(term, Product) else binding)

    def printed(self, term: Term) -> tuple[str, Binding]:
        match term:
            case Number(value) if value.denominator > 1:
                return self.fraction(Number(Fraction(value.numerator)), Number(Fraction(value.denominator)))
            case Number(value):
                return str(value), Binding.ATOM
            case Symbol() | Named():
                return self.symbol(term)
            case Add((first, *rest)):
                signed = [
                    f" {self.forms['minus']} {self.within(part.body, Binding.FRACTION)}"
                    if isinstance(part, Negative)
                    else f" + {self.within(part, Binding.FRACTION)}"
                    for part in rest
                ]
                return self(first) + "".join(signed), Binding.ADDITION
            case Negative(body):
                return self.forms["minus"] + self.within(body, Binding.FRACTION), Binding.ADDITION
            case Product((Negative(first), *rest)):
                return self.printed(Negative(Product((first, *rest))))
            case Product((*others, last)):
                factors = [self.factor(part, Binding.PRODUCT) for part in others]
                ends_in_a_sum = self.printed(last)[1] == Binding.OPERATOR
                printed = self.product([*factors, self.factor(last, Binding.OPERATOR)])
                return printed, Binding.OPERATOR if ends_in_a_sum else Binding.PRODUCT
            case Quotient((Negative(top), bottom)):
                return self.printed(Negative(top / bottom))
            case Quotient((Product((Negative(first), *rest)), bottom)):
                return self.printed(Negative(Product((first, *rest)) / bottom))
            case Quotient((top, bottom)):
                return self.fraction(top, bottom)
            case Power(body, exponent):
                return self.power(self.within(body, Binding.ATOM), exponent), Binding.POWER
            case Sum(body, index) | RowProduct(body, index):
                over = None if index == ROW and not isinstance(body, Sum | RowProduct) else index.name
                sign = self.sum_sign(self.forms["sum" if isinstance(term, Sum) else "product"], over)
                return sign + self.within(body, Binding.OPERATOR), Binding.OPERATOR
            case Apply((argument,), function) if function is xlogx:
                return self.printed(argument * log(argument))
            case Apply():
                return self.call(term)
            case Derivative(Derivative(Named() as body, first), second):
                form = self.forms["repeated derivative" if first == second else "second derivative"]
                return form.format(self(body), self(second), self(first)), Binding.FRACTION
            case Derivative(body, variable):
                return self.derivative(body, variable), Binding.FRACTION
        return self.matrix(term)

    def matrix(self, term: Term) -> tuple[str, Binding]:
        match term:
            case Transpose(Block(terms)) if all(isinstance(part, Transpose) for part in terms):
                rows = [part.parts[0] for part in terms]
                return self.table([row.terms if isinstance(row, Block) else [row] for row in rows]), Binding.ATOM
            case Transpose(body):
                return self.forms["transpose"].format(self.within(body, Binding.ATOM)), Binding.POWER
            case Inverse(body):
                return self.power(self.within(body, Binding.ATOM), -1), Binding.POWER
            case Trace(body) | Determinant(body) | Rank(body):
                return self.operator({Trace: "tr", Determinant: "det", Rank: "rank"}[type(term)], [body])
            case SquaredLength(body):
                return self.forms["length"].format(self(body)), Binding.POWER
            case Moment():
                shown = list(dict.fromkeys(term.quantities))
                return self.operator("E" if len(term.quantities) == 1 else "Var" if len(shown) == 1 else "Cov", shown)
            case Entry(body, indices):
                return self.entry(body, [index.name for index in indices])
            case Unit(indices) | Kronecker(indices):
                letter = "u" if isinstance(term, Unit) else "delta"
                return self.name(letter, None, [index.name for index in indices]), Binding.ATOM
            case Zeros():
                return "0", Binding.ATOM
            case Identity():
                return "I", Binding.ATOM
            case Diagonal(body):
                return self.name("diag", None, ()) + self.arguments([body]), Binding.ATOM
            case Stack(body):
                return self.forms["stack"].format(self(body)), Binding.ATOM
            case Block(terms):
                return self.table([terms]), Binding.ATOM
            case Partition(widths):
                return self.printed(Add(tuple(width or ONE for width in widths)))
            case Slot(_, place):
                return self.name(f"E{place + 1}", None, ()), Binding.ATOM
        raise TypeError(f"Cannot print a {type(term).__name__}.")

    def symbol(self, term: Symbol | Named) -> tuple[str, Binding]:
        indices = (
            [index.name for index in term.indices] if isinstance(term, Symbol) else sorted(i.name for i in term.free)
        )
        name = self.name(term.name, self.spelling(term), indices)
        if isinstance(term, Named) and term.at:
            return name + self.arguments(term.at), Binding.ATOM
        return name, Binding.POWER if re.search("[²^]", name) else Binding.ATOM

    def entry(self, array: Term, indices: list[str]) -> tuple[str, Binding]:
        if isinstance(array, Symbol | Named) and not array.free and not getattr(array, "at", ()):
            spelling = self.spelling(array)
            if not re.search("[_^]", spelling or "") or "#" in (spelling or ""):
                return self.name(array.name, spelling, indices), Binding.ATOM
        return self.name("", f"[{self(array)}]", indices), Binding.ATOM

    def arguments(self, terms: Sequence[Term]) -> str:
        return self.forms["brackets"].format(", ".join(map(self, terms))) if terms else ""

    def derivative(self, body: Term, variable: Term) -> str:
        form = self.forms["derivative" if isinstance(body, Named) else "operator"]
        return form.format(self.within(body, Binding.POWER), self(variable))

    def spelling(self, term: Symbol | Named) -> str | None:
        return term.text

    def words(self, words: str) -> str:
        return words

    def product(self, factors: list[str]) -> str:
        joined = factors[0]
        for before, factor in pairwise(factors):
            wordy = re.search(r"[A-Za-z_]{2}²?$", before) or re.match(r"[A-Za-z_]{2}|[0-9]", factor)
            joined += "·" + factor if wordy else factor
        return joined

    def fraction(self, top: Term, bottom: Term) -> tuple[str, Binding]:
        return f"{self.within(top, Binding.PRODUCT)}/{self.within(bottom, Binding.POWER)}", Binding.FRACTION

    def power(self, base: str, exponent: int) -> str:
        return base + str(exponent).translate(SUPERSCRIPTS)

    def sum_sign(self, sign: str, index: str | None) -> str:
        return sign + (index or "").translate(SUBSCRIPTS)

    def operator(self, name: str, terms: Sequence[Term]) -> tuple[str, Binding]:
        return name + self.arguments(terms), Binding.ATOM

    def call(self, term: Apply) -> tuple[str, Binding]:
        if term.function.text is None:
            return self.operator(term.function.name, term.terms)
        if term.function is sqrt:
            return "√" + self.within(term.terms[0], Binding.ATOM), Binding.POWER
        printed = term.function.text.format(*map(self, term.terms))
        return printed, Binding.POWER if "^" in term.function.text else Binding.ATOM

    def table(self, rows: Sequence[Sequence[Term]]) -> str:
        return "[" + "; ".join(", ".join(map(self, row)) for row in rows) + "]"


class Latex(Text):
    """Prints in LaTeX."""

    forms: ClassVar[dict[str, str]] = {
        "brackets": "({0})",
        "minus": "-",
        "transpose": r"{0}^{{\prime}}",
        "stack": r"\begin{{bmatrix}} \vdots \\ {0} \\ \vdots \end{{bmatrix}}",
        "length": r"\lVert {0} \rVert^{{2}}",
        "derivative": r"\frac{{\partial {0}}}{{\partial {1}}}",
        "repeated derivative": r"\frac{{\partial^{{2}} {0}}}{{\partial {1}^{{2}}}}",
        "second derivative": r"\frac{{\partial^{{2}} {0}}}{{\partial {1} \, \partial {2}}}",
        "operator": r"\frac{{\partial}}{{\partial {1}}} {0}",
        "law": r"{0} \sim {1}",
        "chi2": r"\chi^{2}",
        "N": r"\mathcal{N}",
        "sum": r"\sum",
        "product": r"\prod",
        "!=": r"\ne",
        ">=": r"\ge",
        "<=": r"\le",
    }
    name = staticmethod(latex_name)

    def within(self, term: Term, binding: Binding) -> str:
        printed, its_binding = self.printed(term)
        return printed if its_binding >= binding else self._bracketed(printed)

    def arguments(self, terms: Sequence[Term]) -> str:
        return self._bracketed(", ".join(map(self, terms))) if terms else ""

    def _bracketed(self, printed: str) -> str:
        return rf"\left({printed}\right)" if re.search(r"\\(frac|sum|prod|begin|sqrt)", printed) else f"({printed})"

    def spelling(self, term: Symbol | Named) -> str | None:
        return term.latex

    def words(self, words: str) -> str:
        return rf"\text{{{escape(re.sub(r'[~^]', ' ', words).replace(chr(92), '/'))}}}"

    def product(self, factors: list[str]) -> str:
        joined = factors[0]
        for before, factor in pairwise(factors):
            wordy = factor.startswith(r"\mathrm") or re.search(r"\\mathrm\{\w+\}+$", joined)
            bars_touch = before.startswith(r"\frac") and factor.startswith(r"\frac")
            dotted = bars_touch or re.match(r"\d|\\frac\{\d", factor)
            joined += (r" \cdot " if dotted else r" \, " if wordy else " ") + factor
        return joined

    def fraction(self, top: Term, bottom: Term) -> tuple[str, Binding]:
        # A fraction of fractions is easier to read with slashes inside.
        above, below = (
            Text.fraction(self, *part.terms)[0] if isinstance(part, Quotient) else self(part) for part in (top, bottom)
        )
        return rf"\frac{{{above}}}{{{below}}}", Binding.PRODUCT

    def power(self, base: str, exponent: int) -> str:
        return f"{base}^{{{exponent}}}"

    def sum_sign(self, sign: str, index: str | None) -> str:
        return f"{sign}_{{{index}}} " if index else f"{sign} "

    def operator(self, name: str, terms: Sequence[Term]) -> tuple[str, Binding]:
        return rf"\operatorname{{{escape(name)}}}" + self.arguments(terms), Binding.ATOM

    def call(self, term: Apply) -> tuple[str, Binding]:
        if term.function.latex is None:
            return self.operator(term.function.name, term.terms)
        printed = term.function.latex.format(*map(self, term.terms))
        return printed, Binding.POWER if re.search(r"sqrt|\^", term.function.latex) else Binding.ATOM

    def table(self, rows: Sequence[Sequence[Term]]) -> str:
        return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(map(self, row)) for row in rows) + r" \end{bmatrix}"


def text(item: Term | Statement) -> str:
    """A term or a statement in Unicode."""
    return Text()(item)


def latex(item: Term | Statement) -> str:
    """A term or a statement in LaTeX, without the dollar signs."""
    return Latex()(item)
