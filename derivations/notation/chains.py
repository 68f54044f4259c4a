"""Chains of relations, such as a = b ≤ c, and the distributions that stand to the right of ~."""

from collections.abc import Sequence

from derivations.messages import Message, Unreadable

from . import factors, parser
from .cursor import Cursor, Lexicon
from .limits import MAX_TOKENS
from .spellings import RELATIONS
from .tokens import Token, cut, outermost, spelt
from .tree import BLANK, Link, Name, Node, node

_LAWS = {"N": "N", "NORMAL": "N", "MVN": "N", "NID": "N", "T": "t", "F": "F", "CHI": "chi2", "CHISQ": "chi2"}
_LAWS |= {"POISSON": "Poisson", "POIS": "Poisson", "BERNOULLI": "Bernoulli", "BERN": "Bernoulli", "BER": "Bernoulli"}
_LAWS |= {"BINOMIAL": "binomial", "BINOM": "binomial", "BIN": "binomial"}


def expression(tokens: Sequence[Token], lexicon: Lexicon) -> Node:
    """One side of a relation. Numbers between commas are a list."""
    if len(tokens) > MAX_TOKENS:
        raise Unreadable("formula_too_long", limit=f"{MAX_TOKENS:,}")
    cursor = Cursor([], lexicon)
    try:
        if len(cut(tokens, ",")) == 1:
            return parser.whole(cursor, tokens)
        return node("()", *factors.items(cursor, tokens), text="(")
    except RecursionError:
        raise Unreadable("nested_too_deeply", limit=cursor.depth) from None


def _law(tokens: Sequence[Token], lexicon: Lexicon) -> Node:
    """A distribution and its parameters. A factor before χ², or the dimension of a normal, is a last parameter."""
    name_ends = next((at for at, token in enumerate(tokens) if token.kind in ("(", "[", "⦃")), len(tokens))
    head = [each for each in tokens[:name_ends] if each.kind != "font" and each.text not in ("iid", "ind", "IID")]
    tokens = [*head, *tokens[name_ends:]]
    if tokens and tokens[0].kind == "{":
        tokens = [*tokens[1:2], *tokens[3:]]
    start = next((at for at, token in outermost(tokens) if token.text == "chi"), 0)
    scale = [expression([each for each in tokens[:start] if each.kind != "*"], lexicon)] if start else []
    cursor = Cursor(tokens[start:], lexicon)
    name = "" if cursor.sees("(") else cursor.take().text.upper()
    family = _LAWS.get(name) if name else "any"
    if family is None:
        raise Unreadable("unknown_law", law=spelt(tokens))
    lists, power = list[list[Node]](), "" if name == "CHI" else "2"
    while not cursor.sees(""):
        if cursor.sees("(", "[", "⦃"):
            lists.append(factors.items(cursor, cursor.bracketed()))
        elif cursor.accept("_"):
            lists.append(factors.items(cursor, cursor.bracketed() if cursor.sees("(") else cursor.argument()))
        elif family == "chi2" and (cursor.accept("^") or cursor.peek().text == "2"):
            power = spelt(cursor.argument()).strip()
        else:
            raise cursor.unexpected()
    if family == "N" and len(lists) == 2:
        scale = lists.pop(0)
    parameters = lists[0] if len(lists) == 1 and power == "2" else []  # a second list would be a noncentrality
    if len(parameters) == 1 and parameters[0].kind == "()":
        parameters = list(parameters[0].parts)
    if len(parameters) != (1 if family in ("t", "chi2", "Poisson", "Bernoulli") else 2):
        raise Unreadable("unknown_law", law=spelt(tokens))
    return node("law", *parameters, *scale, text=family)


def _unconditioned(tokens: list[Token]) -> list[Token]:
    """In y | X, the predictors and the coefficients are fixed already."""
    quantity, *given = cut(tokens, "|")
    is_fixed = len(given) == 1 and any(token.text in ("x", "X", "w", "beta", "theta") for token in given[0][:3])
    return quantity if quantity and is_fixed else tokens


def links(tokens: Sequence[Token], lexicon: Lexicon, earlier: Node = BLANK) -> list[Link]:
    """The relations of a chain. One that starts with a relation carries on from an `earlier` expression."""
    quantity, *law = cut(tokens, "~")
    tokens = [*_unconditioned(quantity), *tokens[len(quantity) :]] if law else tokens
    marks = [token for _, token in outermost(tokens) if token.kind in RELATIONS]
    sides: list[tuple[Node, Message | None]] = []
    for mark, side in zip([None, *marks], cut(tokens, *RELATIONS), strict=True):
        try:
            if not side and not mark:
                sides.append((earlier, Message("nothing_before") if earlier == BLANK else None))
            else:
                sides.append(((_law if mark and mark.kind == "~" else expression)(_unconditioned(side), lexicon), None))
        except Unreadable as error:
            sides.append((BLANK, error.message))
    return [
        Link(left, mark.kind, right, mark.line, before or after)
        for mark, (left, before), (right, after) in zip(marks, sides, sides[1:], strict=False)
    ]


def function_defined(tokens: Sequence[Token], lexicon: Lexicon) -> Name | None:
    """The function whose definition a chain could be: its left side is a name, then plain names in brackets."""
    left, *others = cut(tokens, "=", ":=")
    if left and left[0].text in ("logit", "log", "ln"):  # logit π(x) = α + βx says what π(x) is
        calls = (left[at : at + 4] for at, token in enumerate(left) if token.text in ("p", "pi", "mu", "theta"))
        left = next((each for each in calls if [token.kind for token in each[1::2]] == ["(", ")"]), left)
    opening = next((at for at, token in outermost(left) if token.kind == "("), 0)
    if not others or not opening or left[-1].kind != ")":
        return None
    try:
        head, arguments = expression(left[:opening], lexicon), expression(left[opening:], lexicon)
    except Unreadable:
        return None
    parameters = [part.parts[0] if part.kind == "^" else part for part in arguments.parts if part.kind != "given"]
    is_plain = arguments.kind == "()" and all(part.kind in ("name", "list") for part in parameters)
    try:
        is_call = expression(left, lexicon).kind == "call"
    except Unreadable:
        is_call = False
    return head.name if head.kind == "name" and is_plain and not is_call else None
