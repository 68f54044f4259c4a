"""Factors: a number, a name, a bracket or a function, with whatever is written above and below it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derivations.messages import Unreadable

from . import parser, scripts
from .cursor import Cursor
from .quantiles import quantile
from .series import without_dots
from .spellings import ACCENTS, LETTERS, RELATIONS, function_named
from .tokens import Token, cut, outermost, spelt
from .tree import BLANK, Name, Node, joined, named, node, number

_BRACKETS = ("(", "[", "⦃")
_LOSSES = frozenset({"D", "Q", "S", "L", "J", "ell", "l", "RSS", "SSE", "SSR", "SS", "MSE"})
_OFTEN_FUNCTIONS = _LOSSES | {"f", "g", "phi", "psi", "Psi", "Gamma", "Lambda"}
_RANDOM = frozenset({"b", "Y", "y", "e", "beta", "epsilon"})
ONES = named(Name("1", bold=True))


def factor(cursor: Cursor) -> Node:
    found = _atom(cursor)
    while True:
        cursor.split_word() if cursor.peek().glued and found.kind == "name" else None
        marked = _marked(cursor, found) or _called(cursor, found)
        if marked is None:
            return found
        found = marked


def sees_sum(cursor: Cursor) -> bool:
    """Whether a sum sign is next. A capital sigma is one, unless it stands where only a matrix could."""
    token, following = cursor.peek(), cursor.peek(1)
    if token.text == "sum":
        inside = cursor.within(cursor.tokens[cursor.at + 1 :]).ahead()
        return following.kind != "(" or (not following.glued and len(cut(inside, "+", "-")) > 1)
    if token.text != "Sigma":
        return token.kind in ("∑", "∏")
    if following.kind == "_":
        return any(re.fullmatch("[ij].*|1", cursor.peek(ahead).text) for ahead in (2, 3))
    is_operand = following.kind in ("word", "name", *_BRACKETS, "{", "accent", "frac", "number", "|")
    has_matrices = any(each.kind == "'" or each.text in ("T", "H", "I") for each in cursor.tokens)
    return is_operand and (not has_matrices or following.text[:1] in ("x", "y", "e"))


def _atom(cursor: Cursor) -> Node:
    cursor.split_word()
    match cursor.peek().kind:
        case "number":
            return number(cursor.take().text)
        case "name":
            return _word(cursor)
        case "accent" | "font":
            mark = cursor.take()
            return _styled(cursor, mark, cursor.argument())
        case "frac":
            cursor.take()
            return parser.divided(parser.whole(cursor, cursor.argument()), parser.whole(cursor, cursor.argument()))
        case "binom":
            cursor.take()
            whole, part = (parser.whole(cursor, cursor.argument()) for _ in range(2))
            factorials = (
                node("call", each, text="factorial") for each in (whole, part, node("+", whole, node("-", part)))
            )
            return node("/", next(factorials), node("*", *factorials))
        case "√":
            cursor.take()
            degree = parser.whole(cursor, cursor.bracketed()) if cursor.sees("[") and _has_degree(cursor) else None
            body = (
                _atom(cursor)
                if cursor.sees("{", *_BRACKETS)
                else factor(cursor.within([]) if cursor.sees("√") else cursor)
            )
            return node("call", body.bare, degree, text="root") if degree else node("call", body.bare, text="sqrt")
        case "{":
            inner = parser.whole(cursor, cursor.bracketed())
            return node("()", inner, text="(") if inner.kind in ("+", "-") else inner
        case "(" | "[" | "⦃" | "⟨":
            return _bracket(cursor)
        case "matrix":
            kind = cursor.peek().text
            found = _matrix(cursor, cursor.bracketed(), "\\\\", "&")
            return node("call", found, text="det") if kind == "vmatrix" else found
        case "|" | "‖":
            return _between_bars(cursor)
        case "…" | "⋮":
            cursor.take()
            return node("dots")
        case "∂":
            return node(cursor.take().kind)
    raise cursor.unexpected()


def _has_degree(cursor: Cursor) -> bool:
    return cursor.peek(len(cursor.ahead()) + 2).kind in ("{", "number", "word", "name")


def _word(cursor: Cursor) -> Node:
    word = cursor.take().text
    if word in cursor.lexicon.plain:
        return named(word)
    if critical := quantile(cursor, word):
        return critical
    function = function_named(word)
    if word == "V" and cursor.sees(*_BRACKETS) and not _is_a_matrix(cursor.ahead()):
        function = "var"
    elif word == "P" and cursor.sees(*_BRACKETS) and any(token.kind in RELATIONS for token in cursor.ahead()):
        function = "P"
    elif word == "rho" and cursor.sees("(") and len(cut(cursor.ahead(), ",")) == 2:
        function = "cor"
    elif word == "t" and cursor.sees("(") and spelt(cursor.ahead()) in (*"XHMeyYABCb", "beta"):
        function = "transpose"
    if function and (parser.starts_factor(cursor) or (cursor.sees("_", "^") and function not in ("sd", "se"))):
        return _call(cursor, function)
    return named(word)


def _is_a_matrix(tokens: Sequence[Token]) -> bool:
    """Whether a bracket holds X′X, K⁻¹ or their like, and so no argument of a variance."""
    return bool(re.fullmatch(r"X.+|[A-Z]\^\{?-1\}?", spelt(tokens).replace(" ", "")))


def _call(cursor: Cursor, function: str) -> Node:
    marks: dict[str, list[Token]] = {}
    while cursor.sees("_", "^"):
        mark = cursor.take().kind
        marks[mark] = cursor.argument()
    if (function in ("argmin", "min") and "_" in marks) or function == "argmin":
        return node("call", parser.expression(cursor), text="argmin" if function == "argmin" else "least")
    if cursor.sees(*_BRACKETS):
        arguments = items(cursor, cursor.bracketed())
    elif sees_sum(cursor):
        arguments = [parser.over_an_index(cursor)]
    else:
        arguments = [_bare_argument(cursor.within(cursor.tokens[cursor.at :]), cursor, function)]
    if function == "diff" and arguments[1:]:
        return node("diff", *arguments[:2], *(arguments[1:2] if arguments[2:] == [number(2)] else arguments[2:]))
    found = node("call", *arguments, text=function)
    if "_" in marks:
        if function != "log":
            raise Unreadable("unexpected", sign=f"{function}_")
        base = parser.whole(cursor, marks["_"])
        found = found if base == named("e") else node("/", found, node("call", base, text="log"))
    if "^" not in marks:
        return found
    if function == "logit" and spelt(marks["^"]).replace(" ", "") == "-1":
        return replace(found, text="expit")
    return node("^", found, parser.whole(cursor, marks["^"]))


def _bare_argument(inner: Cursor, cursor: Cursor, function: str) -> Node:
    """The argument of a function with no brackets: one factor, or a number and the letters after it."""
    found = [factor(inner)]
    while parser.starts_factor(inner, "|") and not sees_sum(inner):
        inner.split_word()
        if function_named(inner.peek().text):
            break
        if found[0].kind != "number" or not inner.sees("name"):
            raise Unreadable("argument", function=function)
        found.append(factor(inner))
    cursor.tokens[cursor.at :], cursor.at = inner.tokens, cursor.at + inner.at
    return joined("*", *found).bare


def _styled(cursor: Cursor, mark: Token, inside: list[Token]) -> Node:
    """Something with an accent, or in another font."""
    if len(inside) == 1 and mark.kind == "font" and inside[0].text == "1" and mark.text != "plain":
        return ONES
    word = inside[0].text if len(inside) == 1 else ""
    function = function_named(word) or {"V": "var", "P": "P"}.get(word)
    if function and (mark.text == "double" or (word not in ("V", "P") and cursor.sees(*_BRACKETS))):
        return _call(cursor, f"{function}_hat" if mark.text == "hat" and function != "se" else function)
    is_a_word = mark.text == "hat" and len(word) > 3 and word.isalpha() and inside[0].kind == "word"
    found = named(word) if is_a_word and word not in LETTERS.values() else parser.whole(cursor, inside)
    if mark.kind == "font":
        bold = mark.text in ("bold", "double")
        found = found.mapped(lambda each: replace(each, name=replace(each.name, bold=True))) if bold else found
        return node("()", found, text="(") if found.kind in ("+", "-") else found
    if found.kind == "name":
        return replace(found, name=replace(found.name, accents=(*found.name.accents, mark.text)))
    if mark.text == "bar":
        return node("call", found, text="mean")
    if mark.text == "hat" and found.kind in ("^", "'") and found.parts[0].kind == "name":
        return found.with_part(0, named(replace(found.parts[0].name, accents=("hat",))))
    if mark.text == "hat" and found.calls("var", "cov", "sd", "se"):
        return found if found.text == "se" else replace(found, text=f"{found.text}_hat")
    raise Unreadable("accent", formula=spelt(inside))


def items(cursor: Cursor, inside: Sequence[Token]) -> list[Node]:
    """What a bracket holds, between commas. What follows a lone bar or a semicolon is `given`."""
    bars = [at for at, token in outermost(inside) if token.kind in ("|", "‖", ";")]
    lone = next((at for at in bars if at and inside[at - 1].kind not in "+-*/"), None) if len(bars) % 2 else None
    if lone is not None and inside[lone + 1 : lone + 2] and inside[lone + 1].kind != "_":
        return [*items(cursor, inside[:lone]), node("given", *items(cursor, inside[lone + 1 :]))]
    found = []
    for item in cut(inside, ",", ";"):
        sides = [parser.whole(cursor, side) for side in cut(item, "=")]
        found.append(node("=", *sides) if sides[1:] else sides[0])
    return without_dots(found, "list")


def _bracket(cursor: Cursor) -> Node:
    opening, inside = cursor.peek().kind, cursor.bracketed()
    if opening == "[" and len(cut(inside, ";")) > 1:
        return _matrix(cursor, inside, ";", ",")
    found = items(cursor, inside)
    if opening == "⟨" and len(found) == 2:
        found = [node("*", node("'", node("()", found[0], text="(")), node("()", found[1], text="("))]
        opening = "("
    return node("()", *found, text=opening)


def _matrix(cursor: Cursor, inside: list[Token], row_end: str, cell_end: str) -> Node:
    lines = filter(None, cut(inside, row_end))
    grid = [[parser.whole(cursor, cell) for cell in cut(row, cell_end, ",") if cell] for row in lines]
    has_a_dotted_column = (
        grid[1:] and len({len(row) for row in grid}) == 1 and any(map(_is_dots, zip(*grid, strict=True)))
    )
    if has_a_dotted_column and not any(map(_is_dots, grid)):
        return node("'", _of_rows(list(zip(*grid, strict=True))))
    return _of_rows(grid)


def _is_dots(cells: Sequence[Node]) -> bool:
    return all(cell.kind == "dots" for cell in cells)


def _of_rows(grid: Sequence[Sequence[Node]]) -> Node:
    rows = [node("dots") if _is_dots(cells) else node("()", *without_dots(cells, "list")) for cells in grid]
    return node("matrix", *without_dots(rows, "list"))


def _between_bars(cursor: Cursor) -> Node:
    bar = cursor.take().kind
    inner = cursor.within(cursor.tokens[cursor.at :])
    body = parser.expression(inner, bar)
    cursor.tokens[cursor.at :], cursor.at = inner.tokens, cursor.at + inner.at
    if not cursor.accept(bar):
        raise Unreadable("unclosed", bracket=bar)
    return node("call", body, text="abs" if bar == "|" else "norm")


def _with_scripts(found: Node, added: Sequence[str]) -> Node:
    """Subscripts go to the name, even past its power, as in x²ᵢ. Those of (X′X)⁻¹ pick an entry of the inverse."""
    if _is_an_inverse(found) and len(added) == 2:
        return Node("entry", (node("()", found, text="["),), name=Name("", (), tuple(added)))
    if found.kind in ("^", "'"):
        return found.with_part(0, _with_scripts(found.parts[0], added))
    if (
        found.kind == "()"
        and found.bare.kind == "name"
        and len(found.bare.name.stem) > 2
        and found.bare.name.stem.isupper()
    ):
        found = found.bare  # (DFFITS)ᵢ
    if found.kind == "name":
        accents = tuple(script for script in added if script in ACCENTS.values())
        labels = tuple(script for script in added if script not in accents)
        name = found.name
        return named(replace(name, accents=(*name.accents, *accents), scripts=(*name.scripts, *labels)))
    if (found.calls("norm") and tuple(added) == ("2",)) or not added:
        return found
    if found.kind == "number" and found.text in "01":  # a size
        return found if found.text == "0" else ONES if added[0] in "nN" else _with_scripts(ONES, added)
    if found.kind in ("()", "call") and not found.calls("norm"):
        return Node("entry", (found,), name=Name("", (), tuple(added)))
    raise Unreadable("unexpected", sign="_" + "".join(added))


def _is_an_inverse(tree: Node) -> bool:
    if tree.kind != "^" or tree.parts[1] != node("-", number(1)):
        return False
    base = tree.parts[0]
    return base.kind == "()" and any(each.kind == "'" for each in base.walk())


def _marked(cursor: Cursor, found: Node) -> Node | None:
    """The factor with the next script, prime or suffix, if there is one."""
    token, following = cursor.peek(), cursor.peek(1)
    if found.kind == "*" and token.kind in ("'", "_", "^") and (last := _marked(cursor, found.parts[-1])):
        is_inverted = last.kind == "^" and last.parts[1].kind == "-"  # as a bold X′X may be with no brackets
        return last.with_part(0, found) if is_inverted else found.with_part(len(found.parts) - 1, last)
    if cursor.accept("'"):
        return node("'", found)
    if cursor.accept("!"):
        return node("call", found.bare, text="factorial")
    if cursor.accept("_"):
        return _with_scripts(found, scripts.subscript(cursor))
    if cursor.accept("^"):
        return _raised(cursor, found)
    if token.kind == "." and following.text in ("T", "mean", "sum") and following.glued:
        cursor.at += 2 if following.text == "T" else 4
        return node("'", found) if following.text == "T" else node("call", found, text=following.text)
    if found.kind != "name" or not token.glued:
        return None
    if token.kind == "[" and spelt(cursor.ahead()) in ("i", "j", "k"):
        return _with_scripts(found, [cursor.bracketed()[0].text])
    is_digits = token.kind == "number" and token.text.isdigit() and found.name.scripts[-1:] != ("adj",)
    if token.text == "2" and found.name.stem in ("R", "chi") and not found.name.accents:
        return node("^", found, number(cursor.take().text))
    if is_digits or (token.kind == "name" and token.text in (*ACCENTS.values(), "i", "j")):
        cursor.take()
        return _with_scripts(found, list(token.text) if is_digits else [token.text])
    return None


def _raised(cursor: Cursor, base: Node) -> Node:
    if cursor.accept("*"):
        return _with_scripts(base, ["*"])
    start = cursor.at
    if cursor.sees("word") and cursor.peek().text[0] in "Tt":
        cursor.split_first_character()
    cursor.split_word()
    above = cursor.argument() if cursor.sees("{", "font", "'", "name", "†", "‡") else []
    is_matrix = base.kind != "name" or base.name.stem.isupper() or base.name.bold or base.name.stem == "beta"
    is_matrix |= parser.starts_factor(cursor) and any(token.text in ("X", "H") for token in cursor.tokens)
    if scripts.is_transpose(above) or (is_matrix and spelt(above) == "t"):
        return node("'", base)
    if above[:1] and above[0].kind == "-" and scripts.is_transpose(above[1:]):
        return node("'", node("^", base, node("-", number(1))))
    if base.kind == "name" and base.name.stem != "e" and (label := scripts.label_above(above)):
        return _with_scripts(base, [label])
    is_an_estimate = (base.name.stem == "beta" and base.name.accents) or (base.name.stem == "b" and spelt(above) == "R")
    if is_an_estimate and re.fullmatch("[A-Z]", spelt(above)):  # β̂ᴿ
        return _with_scripts(base, [spelt(above)])
    if len(above) > 1 and scripts.label_above(above[:1]) == "*":  # t^{*2}
        return node("^", _with_scripts(base, ["*"]), parser.whole(cursor, above[1:]))
    cursor.at = start
    minus = cursor.accept("-")
    exponent = _atom(cursor)
    if cursor.sees("^") and exponent.kind == "number" and cursor.peek(1).kind == "number":
        exponent = _raised_in_turn(cursor, exponent)
    power = node("-", exponent) if minus else exponent.bare
    if base.kind == "entry" and _is_an_inverse(node("^", base.parts[0], power)):  # it is set as if the power came first
        return _with_scripts(node("^", base.parts[0], power), base.name.scripts)
    return node("^", base, power)


def _raised_in_turn(cursor: Cursor, first: Node) -> Node:
    """2^3^2 is 2^(3^2)."""
    tower = [first]
    while cursor.sees("^") and cursor.peek(1).kind == "number":
        cursor.take()
        tower.append(number(cursor.take().text))
    result = tower.pop()
    for base in reversed(tower):
        result = node("^", base, result)
    return result


def _is_linear_predictor(tokens: Sequence[Token]) -> bool:
    letters = {token.text for token in tokens if token.kind in ("name", "word")} - {*"Tijn"}
    has_both = not letters.isdisjoint({"beta", "theta", "w"}) and not letters.isdisjoint("xX")
    return letters in ({"z"}, {"eta"}) or (has_both and letters <= {"beta", "theta", *"wxXbp"})


def _called(cursor: Cursor, found: Node) -> Node | None:
    """A name applied to the next bracket, if that is no product."""
    is_twice_primed = found.kind == "'" and found.parts[0].kind == "'"
    head = found.parts[0].parts[0] if is_twice_primed else found.parts[0] if found.kind in ("^", "'") else found
    if head.kind != "name" or not cursor.sees(*_BRACKETS) or head.name.stem in cursor.lexicon.plain:
        return None
    inside, stem = cursor.ahead(), head.name.stem
    is_listed = any(token.kind in (",", ";") for _, token in outermost(inside)) and not cursor.sees("[")
    stems = [token.text for token in inside if token.kind in ("name", "word")]
    is_one_name = len(stems) <= 2 and not any(token.kind in ("+", "-", "frac", "/", "'", "^") for token in inside)
    is_declared = head.name in cursor.lexicon.functions
    is_an_estimate = cursor.sees("⦃") and is_one_name and any(token.text == "hat" for token in inside)
    is_a_total = cursor.sees("⦃") and inside[:1] and inside[0].kind in ("∑", "name", "word", "font")  # σ²{ΣkᵢYᵢ}
    is_random = is_an_estimate or not _RANDOM.isdisjoint(stems if is_a_total else stems[:1])
    is_spread = head.name in (Name("s"), Name("sigma")) and not is_declared and is_random
    if (
        head.name in (Name("s"), Name("sigma")) and spelt(inside).strip("{} ").lower() == "pred"
    ):  # the error of a prediction
        cursor.bracketed()
        new_row = (named(Name("y", accents, ("0",))) for accents in ((), ("hat",)))
        miss = node("+", next(new_row), node("-", next(new_row)))
        function = "var" if found.kind == "^" else "sd"
        return node("call", miss, text=function if stem == "sigma" else f"{function}_hat")
    if is_spread and (cursor.sees("⦃") or is_one_name or is_listed):  # σ²{b₁}, s{b₁} and σ{b₀, b₁}
        arguments = items(cursor, cursor.bracketed())
        function = "cov" if arguments[1:] else "var" if found.kind == "^" else "sd"
        return node("call", *arguments, text=function if stem == "sigma" else f"{function}_hat")
    is_logistic = head.name in (Name("sigma"), Name("Lambda")) and found is head and _is_linear_predictor(inside)
    has_bar = sum(token.kind == "|" for _, token in outermost(inside)) % 2
    is_usual = stem in _OFTEN_FUNCTIONS and is_one_name and cursor.sees("(") and cursor.peek().glued and found is head
    if not (is_declared or is_listed or has_bar or is_usual or is_logistic or head.name == Name("Phi")):
        return None
    applied = Node("apply", tuple(items(cursor, cursor.bracketed())), name=head.name)
    if found.kind == "^" and found.parts[1].bare == node("-", number(1)):  # the inverse function, not the reciprocal
        raise Unreadable("unknown_function", name=f"{head.name}⁻¹")
    if found.kind == "'":
        return node("diff", applied, *(applied.parts[:1] or (BLANK,)) * (2 if is_twice_primed else 1))
    return found.with_part(0, applied) if found.kind == "^" else applied
