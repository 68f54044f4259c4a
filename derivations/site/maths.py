"""LaTeX to MathML that reads well in Chromium and wraps on a phone."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from math_core import LatexToMathML

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
_RELATIONS = frozenset("=≠≈≡<>≤≥∼∝≔→⇒⇔⟹⟺")
_SIGNS = frozenset("+−±")
_PHONE_LINE = 30  # characters
_SCRIPTS = {"msub": "{}_{}", "msup": "{}^{}", "msubsup": "{}_{}^{}"}
_ACCENTS = {"¯": "\u0304", "ˆ": "\u0302", "^": "\u0302", "˜": "\u0303", "~": "\u0303"}
_OVERLINES = frozenset("\u0305\u0332")


def typeset(latex: str, *, display: bool) -> str:
    """A formula as HTML. Browsers never break MathML, so it is cut into pieces where TeX would allow a break.

    Raises:
        LatexError: If the LaTeX cannot be read.
    """
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    # XML knows no named characters beyond the four that escape its own syntax.
    root = ElementTree.fromstring(re.sub(r"&(?!lt|gt|amp|quot)\w+;", lambda name: html.unescape(name[0]), mathml))
    searched = html.escape(unicodedata.normalize("NFKC", _linear(root)).replace("^′", "′"), quote=False)
    if display:
        searched += " "
    for element in list(root.iter()):
        _refine(element)
    if len(root) == 1 and root[0].get("displaystyle") == "true" and root[0].tag == "mrow":
        root = root[0]
    style = {"displaystyle": "true"} if display or root.get("displaystyle") == "true" else {}
    clauses: list[str] = []
    for sentence in _cut(list(root), _follows_gap):
        left, *rest = (
            "".join(_math(term, style) for term in _terms(clause)) for clause in _cut(sentence, _is_relation)
        )
        clauses += [left + "".join(rest[:1]), *rest[1:]]  # a left side stays with its first relation
    tag = "div" if display else "span"
    pieces = "".join(f"<span>{clause}</span>" for clause in clauses)
    return f'<{tag} class="maths"><data hidden>{searched}</data>{pieces}</{tag}>'


def _linear(element: Element) -> str:
    """A formula as one line of text, which stands for it in the search's previews."""
    parts = [_linear(child) for child in element]
    if element.tag == "msqrt":
        return "√" + _bracketed("".join(parts))
    if element.tag == "mfrac":
        return "/".join(map(_bracketed, parts))
    if element.tag in _SCRIPTS:
        return _SCRIPTS[element.tag].format(parts[0], *map(_bracketed, parts[1:]))
    if element.tag == "mover":
        return parts[0] + _ACCENTS.get(parts[1], parts[1])
    if element.text in _RELATIONS or (element.text in _SIGNS and "lspace" not in element.attrib):
        return f" {element.text} "
    joint = {"mtable": "; ", "mtr": ", "}.get(element.tag, "")
    return " " if element.tag == "mspace" and element.attrib else (element.text or "") + joint.join(parts)


def _bracketed(part: str) -> str:
    return part if re.fullmatch(r"−?[\w′\u0300-\u036f]+", part) else f"({part})"


def _refine(element: Element) -> None:
    """Makes up for the places where Chromium's layout falls short of TeX's."""
    if element.tag in {"msub", "msubsup"} and element[0].tag in {"mi", "mover"}:
        # A subscript hangs from its letter's lowest point, so y's would sit below x's.
        base = Element("mpadded", depth="0")
        base.append(element[0])
        element[0] = base
    if element.tag in {"msup", "msubsup"} and element[-1].text in {"′", "″"}:
        # The font's primes are already small and raised, so they follow their base as they are.
        *parts, prime = element
        base = Element("msub" if element.tag == "msubsup" else "mrow")
        base.extend(parts)
        prime.attrib.update(lspace="0.04em", rspace="0")
        element.tag, element[:] = "mrow", [base, prime]
    if element.tag == "mover" and element[1].text in _OVERLINES:
        # The line is a combining character, which is drawn beside its base. The style sheet draws it instead.
        element.tag, element.attrib = "mrow", {"class": "overline"}
        del element[1]


def _follows_gap(previous: Element, node: Element) -> bool:
    return previous.tag == "mspace" and previous.get("width") in {"1em", "2em"}


def _is_relation(previous: Element, node: Element) -> bool:
    return node.tag == "mo" and node.text in _RELATIONS


def _is_sign(previous: Element, node: Element) -> bool:
    """Whether a sign stands between two terms. One that only negates is given no space."""
    return node.tag == "mo" and node.text in _SIGNS and "lspace" not in node.attrib


def _terms(nodes: list[Element], brackets: int = 0) -> Iterator[list[Element]]:
    """A row's terms. One too long for a phone is cut again, inside its outer brackets."""
    for term in _cut(nodes, _is_sign, brackets):
        if brackets == 0 and sum(len("".join(node.itertext())) for node in term) > _PHONE_LINE:
            yield from _terms(term, brackets=1)
        else:
            yield term


def _cut(nodes: list[Element], starts: Callable[[Element, Element], bool], brackets: int = 0) -> list[list[Element]]:
    """Splits a row before each node that starts a piece, and is inside just so many brackets."""
    pieces: list[list[Element]] = []
    depth = 0
    for node in nodes:
        if not pieces or (depth == brackets and starts(pieces[-1][-1], node)):
            pieces.append([])
        pieces[-1].append(node)
        signs = "".join(node.itertext())
        depth += sum(map(signs.count, "([{")) - sum(map(signs.count, ")]}"))
    return pieces


def _math(nodes: list[Element], style: dict[str, str]) -> str:
    math = Element("math", {**style, "data-search-exclude": ""})
    if nodes[0].tag == "mo" and nodes[0].text in _SIGNS | _RELATIONS and "lspace" not in nodes[0].attrib:
        nodes[0].set("form", "infix")
        math.append(Element("mi"))  # stands for the operand in the piece before, so that the sign keeps its spacing
    math.extend(nodes)
    return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)
