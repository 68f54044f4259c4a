"""A plain line as tokens, each of which belongs to the words or to the mathematics."""

import re
from dataclasses import dataclass
from itertools import pairwise

from .code import OMITTED
from .delimiters import MARK

_HANGUL = f"가-힣ㄱ-ㅣ一-鿿ぁ-ヿ{OMITTED}"
_KINDS = {
    "space": r"\s+",
    "mark": MARK.pattern,
    "arrow": r"<=+>|=+>|<?-+>|[⇒⟹⇔⟺→∴]|\\(?:implies|iff|therefore|to|(?:Long|Left)?[Rr]ightarrow)(?![A-Za-z])",
    "rule": r"-{2,}|={3,}|[—–](?= )|[.·…]{2,} ?(?=\(\d+\)|[①-⑳])|#|//",
    "relation": r"[<>!:=~]=|[=≠<>≤≥≈~∼≡≔≒≃⩽⩾＝⫫⊥]|\\(?:[lg]eq?|neq?|[lg]t|[lg]eqslant|equiv|approx|sim)(?![A-Za-z])",
    "operator": r"%\*%|\*\*|[-+*/^_−–×÷·⋅∙±▒@&]|\\(?:times|cdot|pm)(?![A-Za-z])",
    "open": r"[(\[{〖]|\\\{",
    "close": r"[)\]}〗]|\\\}",
    "number": r"(?:(?:(?<=[=≈+])|(?<=[=≈+] ))(?:\\?\$|[€£₩]))?"
    r"(?:\d{1,3}(?:,\d{3})+(?![\d,])|\d*\.\d+|\d+)",
    "korean": f"[{_HANGUL}]+",
    "name": rf"s\.[ed]\.?(?=\()|[A-Za-z](?:\.[a-z])+\.|[A-Za-z]{{2,}}['’](?:s|t|ll|re|ve)\b|[^\W\d_{_HANGUL}①-⑳]"
    rf"(?:[^\W_{_HANGUL}]|[\u0300-\u036f])*",
    "comma": ",",
    "stop": r"(?<!\.)\.(?=$|\s+[^-+−=)\s]|[A-Z][a-z]|[\"”*])|[:;?!\"“”‘。•①-⑳✓✔∎□■∵←$]",
    "symbol": r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|\\[A-Za-z]+|\\.|\.+|.",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_GREEK = "alpha|beta|gamma|delta|(?:var)?epsilon|eps|eta|theta|lambda|mu|pi|rho|sigma|tau|phi|chi|omega|ell"
_FUNCTIONS = (
    "sum|prod|mean|var|cov|corr?|sd|se|sqrt|exp|expit|log|logit|ln|tr|trace|det|rank|diag|inv|diff|grad|abs|min|max"
)
# Letters that spell mathematics: known names, and products of symbols such as nxbar, Sxy, dQ or xiyi.
_SYMBOLS = re.compile(
    rf"(?i:{_FUNCTIONS})|(?:(?i:{_GREEK})|[A-Za-z](?:bar|hat)|hat|bar|[bdknxy]|[xyehwkcpu][ij]{{1,2}}|[A-Z])++"
    r"|[A-Za-z]{1,2}|[SM]S[A-Za-z]{1,4}|[Ssr][xy]{2}|iid|i\.i\.d\.|s\.[ed]\.?"
)
# Words that are never a quantity, even beside a sign.
_LINKS = re.compile(
    r"(?!OR)(?i:so|is|if|we|of|to|in|by|as|at|on|or|it|be|an|no|do|my|us|up|the|and|are|for|then|thus|hence|that|this|with"
    r"|let|get|need|have|has|find|obtain|yields|gives|when|where|since|from|therefore|because|using|which|what|qed|vs|i\.e\.|e\.g\.)"
    r"|따라서|그러므로|그러면|그리고|즉|이므로|이고|이다|이면"
)
_SPOKEN = re.compile("over|times|plus|minus|divided|multiplied|squared|cubed|percent|transposed?|inverse")
_QUANTITY = re.compile(
    r"(?i)[Σ∑]|sum|mean|average|variance|covariance|expectation|error|deviation|derivative|trace|rank|root"
)
_LABELS = re.compile(r"(?i)step|eq|equation|problem|part|question|case|model|line|all|each|every")
SIGNS = ("relation", "operator")


@dataclass
class Token:
    """Some characters of a line. A name that reads as a word has the kind "word"."""

    kind: str
    text: str
    space: str  # before it
    mathematical: bool = False
    nested: bool = False  # within brackets that are mathematics, as the sign in P(y = 1) is


_EDGE = Token("stop", "", " ")


def tokens(line: str) -> list[Token]:
    """The tokens of a line, each judged by its neighbours."""
    found, space = [_EDGE], ""
    for match in _TOKEN.finditer(line):
        kind, text = match.lastgroup or "", match[0]
        if kind == "space":
            space = text
            continue
        if kind in ("name", "korean") and _LINKS.fullmatch(text):
            kind = "link"
        elif kind == "name" and re.fullmatch(r"[A-Za-zÀ-ÿ.'’]+", text) and not _SYMBOLS.fullmatch(text):
            kind = "word"
        found.append(Token(kind, text, space))
        space = ""
    found = _with_compounds([*found, _EDGE, _EDGE])
    for at in range(1, len(found) - 2):
        found[at].mathematical = _is_mathematical(*found[at - 1 : at + 3])
    _join_phrases(found)
    _part_at_dashes(found)
    _judge_brackets(found)
    return found[1:-2]


def _with_compounds(found: list[Token]) -> list[Token]:
    """A hyphen in "least-squares" or "t-test" is no minus."""
    joined: list[Token] = []
    for token in found:
        if token.kind == "word" and not token.space and len(joined) > 2:
            first, hyphen = joined[-2:]
            if hyphen.text == "-" and not hyphen.space and first.text[-1:].isalpha() and joined[-3].kind not in SIGNS:
                joined[-2:] = [Token("word", f"{first.text[-40:]}-{token.text}", first.space)]
                continue
        joined.append(token)
    return joined


def _is_mathematical(before: Token, token: Token, after: Token, later: Token) -> bool:
    operand = before.kind in SIGNS or after.kind in SIGNS
    if token.kind == "link":  # as in "a + by", and not in "= the slope"
        return (
            len(token.text) == 2 and before.kind == "operator" and (not token.space or after.kind in (*SIGNS, "stop"))
        )
    if token.kind == "korean":
        return operand and (bool(token.space) or not before.mathematical or before.kind in SIGNS)
    if token.kind == "word":
        glued = (after.kind == "open" and not after.space) or (before.mathematical and not token.space)
        spoken = before.mathematical and _SPOKEN.fullmatch(token.text) and after.text not in ("all", "the", "i")
        return operand or bool(spoken) or (glued and before.kind != "open")
    if token.kind == "mark":
        return operand
    if token.text in ("a", "A", "I") and not before.mathematical and after.kind == "word":
        return False
    if token.kind in ("name", "number") and before.kind == "word" and _LABELS.fullmatch(before.text):
        return not (after.space and after.kind == "name" and (token.kind == "number" or token.text in "ij"))
    if token.text in ("-", "–") and token.space and after.space:  # a dash before a remark
        return not (after.kind in ("link", "korean") or (after.kind == "word" and later.kind in ("word", "link")))
    return token.kind not in ("stop", "rule", "comma")


def _join_phrases(found: list[Token]) -> None:
    """Keep "sum of the e = 0" whole: it cannot be read, but "e = 0" would be read wrongly."""
    waiting: list[Token] = []  # the words of a phrase, which are mathematics if more of it follows
    within = False
    for token, after in pairwise(found):
        if _QUANTITY.fullmatch(token.text) and after.text in ("of", "from", "over"):
            waiting, within = [token], True
        elif within and token.text in ("of", "the", "all", "from", "over", "to", "squared"):
            waiting.append(token)
        elif within and token.mathematical:
            for word in waiting:
                word.mathematical = True
            waiting = []
        else:
            within = False


def _part_at_dashes(found: list[Token]) -> None:
    """The word after a dash is no operand of it, and an arrow that points at words is one of them."""
    for before, token, after in zip(found, found[1:], found[2:], strict=False):
        if before.text in ("-", "–") and not before.mathematical and token.kind in ("word", "korean"):
            token.mathematical = after.kind in SIGNS
        if token.kind == "arrow" and not after.mathematical:
            token.mathematical = False


def _judge_brackets(found: list[Token]) -> None:
    """Brackets around a remark or an equation's number are words. Commas within other brackets are mathematics."""
    opened: list[tuple[int, list[Token]]] = []  # each with the tokens directly inside it
    for at, token in enumerate(found):
        if token.kind == "open":
            opened.append((at, []))
        elif token.kind == "close" and opened:
            start, inside = opened.pop()
            remark = _is_remark(found[start - 1], found[start], inside, found[at + 1], start == 1)
            found[start].mathematical = token.mathematical = not remark
            for each in inside:
                each.nested = not remark and each is not inside[0]
                each.mathematical = not remark or (each.mathematical and len(inside) > 1)
        elif token.kind == "close" and not found[at - 1].mathematical:  # it ends a label, as in "Proof)"
            token.mathematical = False
        elif opened:
            opened[-1][1].append(token)


def _is_remark(before: Token, bracket: Token, inside: list[Token], after: Token, first: bool) -> bool:
    if bracket.text not in "([" or not inside:
        return False
    if before.text in ("sum", "Sum", "Σ", "∑") and not bracket.space:  # which may say "i = 1 to n"
        return False
    wordy = [each for each in inside if not each.mathematical and each.kind in ("word", "link", "korean")]
    if before.kind in SIGNS or after.kind in SIGNS:
        return any(each.kind != "word" for each in wordy) and before.kind not in SIGNS
    if before.mathematical and not bracket.space:  # a call, or a product
        return (before.kind == "word" and len(wordy) > 1) or any(each.kind != "word" for each in wordy)
    if len(inside) == 1 and re.fullmatch(r"\d+(?:\.\d+)?|[*∗]", inside[0].text):
        ends = not after.mathematical and (before.kind != "number" or before.text == "0" or len(bracket.space) > 1)
        return ends or (bool(after.space) and (first or not before.mathematical))
    argument = before.kind == "name" and re.fullmatch(f"(?i){_FUNCTIONS}|[EP]", before.text)
    return bool(wordy) or (not argument and any(each.kind == "relation" or each.text == "∵" for each in inside))
