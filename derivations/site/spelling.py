"""The book's terms in the checker's notation, which tells a name's shape and indices from how it is written."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from derivations.homework.environment import Environment
from derivations.homework.forms import is_usual
from derivations.homework.preludes import parsed
from derivations.homework.settings import MATRICES
from derivations.homework.vocabulary import is_index, letter, spelling, usual
from derivations.kernel import Named, Symbol, Term, n
from derivations.kernel.matrices import Diagonal, Identity, Stack
from derivations.kernel.substitution import renaming
from derivations.kernel.terms import ONE, SCALAR, Quotient, Sum
from derivations.notation.tree import Name
from derivations.render import latex
from derivations.render.formulas import Binding, Latex
from derivations.render.names import GREEK

SPARE = ("kappa", "nu", "xi", "zeta", "psi", "omega", "tau", "rho", "theta")


class Spelling(Latex):
    """Prints some terms. A quantity whose name the checker would misread gets another, which `renamed` lists."""

    def __init__(self, parts: list[Term]) -> None:
        quantities = [part for part in parts if isinstance(part, Symbol | Named)]
        self.coefficients = next((each.shape[1] for each in quantities if each.name == "X"), None)
        self.ranges = {n, *(index.size for each in quantities for index in each.subscripts)}
        self._is_a_table = any(len(each.subscripts) > 2 for each in quantities)  # whose sums need their limits
        self.renamed: dict[str, str] = {}
        self._spellings: dict[Term, str] = {}
        taken = {_key(latex(each)) for each in quantities}
        used = set[str]()
        for each in quantities:
            twin = next((other for other in self._spellings if renaming(other, each) is not None), None)
            spelt = self._spellings[twin] if twin else _pattern(each)
            if not twin and (_key(spelt) in used or _is_misread(each)):
                spelt = next(other for other in _others(each) if _is_free(other) and _key(other) not in taken | used)
                self.renamed[latex(each)] = self.name("", spelt, _indices(each))
            self._spellings[each] = spelt
            used.add(_key(spelt))

    def spelling(self, term: Symbol | Named) -> str | None:
        return self._spellings.get(term, term.latex)

    def printed(self, term: Term) -> tuple[str, Binding]:
        match term:
            case Diagonal():
                pass
            case Stack(body) if body == ONE:
                return r"\mathbf{1}", Binding.ATOM
            case Stack(Symbol() | Named() as entries):
                return _bold(re.sub(r"_\{#\}|,#", "", self._spellings[entries])), Binding.ATOM
            case Symbol() if term.shape[0] and not term.shape[1] and _is_free(self._spellings.get(term, "")):
                return _bold(self._spellings[term]), Binding.ATOM
            case Identity() if term.shape[0] == self.coefficients:
                return "I_{p+1}", Binding.ATOM
            case Sum(body, index) if self._is_a_table:
                limits = rf"\sum_{{{index.name}=1}}^{{{self(index.size)}}} "
                return limits + self.within(body, Binding.OPERATOR), Binding.OPERATOR
        return super().printed(term)


def _is_misread(quantity: Symbol | Named) -> bool:
    name = _name(latex(quantity).removesuffix("^{2}"))
    if name is None:
        return False
    if any(map(is_index, name.scripts)) and not quantity.free:  # the book's hᵢ may be one number
        return True
    if isinstance(quantity, Named):
        is_weighted = isinstance(quantity.body, Quotient) and not quantity.body.terms[1].is_count
        return name.stem in ("E", "O") or ("bar" in name.accents and is_weighted)
    is_a_word = len(name.stem) > 1 and name.stem not in (*GREEK, "ell") and not is_usual(name, Environment())
    if quantity.shape == SCALAR:
        return is_a_word or usual(name) in MATRICES or (usual(name) == "epsilon" and not quantity.free)
    return name.stem in "ub"  # the errors and the estimates


def _others(quantity: Symbol | Named) -> Iterator[str]:
    """Spellings to fall back on: m for what looks like an index, m as a label, and then other letters."""
    below = "_{#}" if quantity.free else ""
    own = _pattern(quantity)
    relabelled = [re.sub(r"(?<=[_{(])[ij](?=[})]|$)", "m", own), *([own + "_{m}"] if "_" not in own else [])]
    return chain(relabelled, (rf"\{each}{below}" for each in SPARE))


def _pattern(quantity: Symbol | Named) -> str:
    """Its name in LaTeX, with # for its indices."""
    return Latex.name(quantity.name, quantity.latex, "#" if _indices(quantity) else "")


def _indices(quantity: Symbol | Named) -> list[str]:
    is_symbol = isinstance(quantity, Symbol)
    return [index.name for index in quantity.subscripts] if is_symbol else sorted(each.name for each in quantity.free)


def _bold(name: str) -> str:
    return re.sub(r"^\\?[A-Za-z]+(?![A-Za-z{])", lambda stem: rf"\mathbf{{{stem[0]}}}", name)


def _is_free(spelt: str) -> bool:
    """Whether it is one letter, perhaps with a label, to which the checker gives no meaning."""
    name = _name(spelt.replace("_{#}", "").removesuffix("^{2}"))
    if name is None or any(map(is_index, name.scripts)) or is_usual(name, Environment()):
        return False
    return len(name.stem) == 1 or name.stem in GREEK


def _key(spelt: str) -> str:
    """What two names share if the checker takes them for one."""
    name = _name(spelt.replace("#", "i"))
    return spelling(letter(name)) if name else spelt


@cache
def _name(spelt: str) -> Name | None:
    """The name that the checker reads, or None if it reads more than a name, as in R²."""
    links = parsed(f"{spelt} = 0") if spelt else []
    return links[0].left.name if links and links[0].left.kind == "name" else None
