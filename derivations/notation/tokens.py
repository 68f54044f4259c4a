"""A formula as tokens. Spacing and decoration go; anything that is not known stays, to be refused by the parser."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.render.names import GREEK

from . import spellings
from .spellings import ACCENTS, ARROWS, CLOSERS, COMBINING, CONNECTIVES, LETTERS, SIGNS


@dataclass(frozen=True)
class Token:
    """`kind` is a sign, or number, word (letters run together), name, text, prose, accent, font or unknown.

    Attributes:
        glued: Whether it touches the token before it.
    """

    kind: str
    text: str
    line: int = 1
    glued: bool = False


_SIGN = "|".join(re.escape(each) for each in sorted(SIGNS, key=len, reverse=True) if not each[1:].isalpha())
_PIECE = re.compile(
    r"(?P<space>\s+|\\\s|\\(?:left|right|[bB]igg?)\s*\.|(?<=\\\\)\[\s*-?[\d.]+\s*[a-z]{2}\]|\(\\#eq:[^)]*\)|\b(?:np|numpy|math)\.)"
    r"|(?P<number>(?:\d+(?:\{,\}\d{3})*(?:\.\d+)?|\.\d+)(?:[eE][-+]\d{1,3}(?![\d_]))?)"
    r"|(?P<word>[sS]\.\s?[eEdD]\b\.?|i\.i\.d\b\.?|[A-Za-z]+)"
    r"|(?P<prose>[가-힣\u3000-\u3015\u3018-\u9fff]+(?: +[가-힣]+)*)"
    rf"|{_SIGN}|\\not=|\\[A-Za-z]+\*?|\\.|.",
    re.DOTALL,
)
_SCRIPTS = {"^": "[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿˣ]+", "_": "[₀-₉₌₍₎ₐ-ₜᵢⱼᵣᵤᵥᵧ]+"}
_SAMPLE = (  # X₁, …, Xₙ before ~
    r"(\\?[A-Za-z]+)_\{?1\}?\s*,\s*(?:\1_\{?2\}?\s*,\s*)?(?:\\[cl]?dots|\.\.\.|…)\s*,?\s*\1_(?:[nN]|\{[nN]\})"
    r"(?=\s*(?:~|\\sim|\\overset|\\stackrel))"
)
_UNIT_WORD = r"(?:[kcm][gm]|m[lL]|lb|ft|mph|hr|day|week|month|year|hour|unit|(?!bias)[a-z]{2,}[^\W\do]s|lbs)"
_UNIT = rf"(?:\\(?:text|mathrm)\{{\s*(?:{_UNIT_WORD}|[gms])\}}|{_UNIT_WORD})(?:\^\{{?\d\}}?)?"
_PHRASES = {  # names of several words, which no grammar could tell from products
    r"\b(odds|risk) ratio\b": r"\1ratio",
    r"\bR[- ]\s*[Ss]quared?\b": "R^2",
    r"(?:오차|잔차) ?제곱합(?=\s*=)": "SSE",
    r"회귀 ?제곱합(?=\s*=)": "SSR",
    r"처리 ?제곱합(?=\s*=)": "SSTR",
    r"(?:총|전체) ?제곱합(?=\s*=)": "SST",
    r"(?i:\badj(?:usted|\.)?) *R\b(?=\s*\^)|(?i:\badj(?:usted|\.)?) *R(?=2)": "R_{adj}",
    r"\bR\^\{2\}adj\b": "R_{adj}^2",
    r"(?<=\d)\s*(?:\\text\{\s*per ?cent\}|per ?cent\b)": "%",
    r"\b([A-Za-z]{3,})-hat\b": r"\\hat{\\mathrm{\1}}",
    r"(?<![\w\\{])s([xy])\b": r"s_\1",
    r"\b([xyXY])-(bar|hat)\b": r"\1_\2",
    r"(?<![A-Za-z])([tF])\*(?=\s*(?:[=<>≈≤≥~|)]|$))": r"\1^*",
    r"(?<=_\{)i''": "k",  # other rows
    r"(?<=_\{)i'|(?<=_\{i)i'": "l",
    r"\\mbox\{\\boldmath\s*\$([^$]*)\$\}": r"\\mathbf{\1}",
    r"(?<![\w\\])([sσ](?:²|\^\{?2\}?)?)\{(b_?[\dk]|(?:b|\\hat\{β\})_\{[\dk]\})\}": r"\1\\{\2\\}",  # Kutner's s{b1}
    r"(?<![_^])\{\}(?=\s*[&^_])|(?<=&)\{\}": "",  # an empty group, which only spaces or carries a script
    r"\^\{\s*(\*|\\ast)\s*('|T|\\top|\\prime)\s*\}": r"^*'",
    r"\\perp\s*(?:\\!\s*)+\\perp": "⫫",
    r"(?<![A-Za-z])\\?eps(?![A-Za-z])": r"\\epsilon",
    r"\bLL(?=['^ᵀ])": "L L",
    r"\bXt(?=[XYye]\b)": "X'",
    r"(?:\\arg|\\\w+\{arg\})\s*(?:\\[,!;]\s*)?\\(?:min|max)": r"\\argmin",
    r"\\(?:bhat|betahat|hbeta)(?![a-zA-Z])": r"\\hat\\beta ",
    r"\\([xyXY])(bar|hat)(?![a-zA-Z])": r"\\\2{\1}",
    r"(?:\\\$|(?<=[-=+(] )\$|(?<=[-=+(])\$|[€£₩])\s*(?=\d)": "",
    rf"((?:[=≈]|\\approx)[\s&]*-?[\d.,]*\d)(?:[\s~]|\\[,;: ])*{_UNIT}(?:/{_UNIT})?(?=[\s.,]*(?:$|\\\\))": r"\1",
    r"\b((?:[SM]S[ER]|RSS|df)\}?) ?\((?:\\\w+\{)?(F|R|[Ff]ull|[Rr]educed)\}?\)": r"\1_{\2}",
    r"~{2,}": r"\\quad ",
    r"~(?=\s*(?:&\s*=|=\s*~|\\overset|\\stackrel))|(?<==)~|(?<=\{=\})~": " ",
    r"=(?=[\s&]*\\\\[\s&]*=)": "",  # the next row repeats it
    r"\\sim\s*\^\{[^{}]*(?:iid|ind|i\.i\.d)[^{}]*\}": r"\\sim ",
    _SAMPLE: r"\1_i",
}


def _plain(text: str) -> str:
    """Unicode's raised, lowered, accented and styled letters, as LaTeX writes them."""
    for mark, run in _SCRIPTS.items():
        text = re.sub(run, lambda found, mark=mark: f"{mark}{{{found[0].replace('ᵧ', 'y')}}}", text)  # type: ignore[misc]
    text = re.sub("[½⅓¼]", r"(\g<0>)", text).replace("𝟏", r"\mathbf{1}").replace("𝟙", r"\mathbf{1}")
    text = re.sub(r"(?:\\[cl]?dots|…|⋯|\\quad)[\s\\;,]*[①-⑳]", "", text)  # a line's number
    kept = "ℓᵀ…≠①②③④⑤⑥⑦⑧⑨"
    text = "".join(char if char in kept else unicodedata.normalize("NFKD", char) for char in text)
    text = re.sub("[\u200b-\u200f\u2060-\u2064\ufeff]", "", text)
    text = re.sub(f"(\\w) ?([{''.join(COMBINING)}])", lambda found: f"{COMBINING[found[2]]}{{{found[1]}}}", text)
    text = unicodedata.normalize("NFC", text)
    for phrase, spelling in _PHRASES.items():
        text = re.sub(phrase, spelling, text)
    return text


def _is_connective(word: str) -> bool:
    return word[0].lower() + word[1:] in CONNECTIVES


class _Scanner:
    def __init__(self, text: str, line: int) -> None:
        self.text, self.at, self.line = text, 0, line
        self.glued = False
        self.environments: list[bool] = []  # whether each that is open is a matrix
        self.sized = False  # whether the last piece was a bracket

    def argument(self) -> str:
        """The raw text of a command's argument."""
        start = self.at + len(self.text[self.at :]) - len(self.text[self.at :].lstrip())
        end, depth = start, 0
        while end < len(self.text):
            found = _PIECE.match(self.text, end)
            assert found
            depth += {"{": 1, "}": -1}.get(found[0], 0)
            end = found.end()
            if depth <= 0:
                break
        self.line += self.text.count("\n", self.at, end)
        self.at = end
        return self.text[start + 1 : end - 1] if self.text.startswith("{", start) else self.text[start:end]

    def token(self, kind: str, text: str = "") -> Token:
        return Token(kind, text or kind, self.line, self.glued)

    def inner(self, text: str) -> Iterator[Token]:
        return _Scanner(text, self.line).tokens()

    def tokens(self) -> Iterator[Token]:
        while found := _PIECE.match(self.text, self.at):
            self.at, piece = found.end(), found[0]
            self.line += piece.count("\n")
            if found["space"] or piece in spellings.SILENT:
                self.glued = self.glued and piece == r"\left"
                continue
            yield from self.piece(found)
            self.glued, self.sized = True, piece in "([" or piece == r"\{"

    def piece(self, found: re.Match[str]) -> Iterator[Token]:
        piece = found[0]
        if found["number"]:
            yield self.token("number", piece.replace("{,}", ""))
        elif found["word"]:
            is_prose = (
                _is_connective(piece)
                and piece not in ("at", "by")
                and not self.text.endswith(("_", "_{", "^{"), 0, found.start())
            )
            yield self.token("prose" if is_prose else "word", re.sub(r"[.\s]", "", piece))
        elif found["prose"]:
            yield self.token("prose", piece)
        elif piece in SIGNS:
            yield self.token("prose", SIGNS[piece]) if SIGNS[piece] in ARROWS else self.token(SIGNS[piece])
        elif piece in LETTERS:
            yield self.token("name", LETTERS[piece])
        elif piece.endswith("*") and piece[:-1] not in (r"\tag", r"\operatorname", r"\hspace"):
            self.at -= 1
            yield from self.inner(piece[:-1])
        else:
            yield from self.command(piece.removesuffix("*"))

    def command(self, command: str) -> Iterator[Token]:
        if command in ACCENTS:
            yield self.token("accent", ACCENTS[command])
        elif command in spellings.BOLD:
            yield self.token("font", "bold")
        elif command in spellings.FONTS:
            yield self.token("font", "double" if command in (r"\mathbb", r"\Bbb") else "plain")
        elif command == r"\hspace":
            self.argument()
            yield self.token("gap")
        elif command in spellings.SILENT_WITH_ARGUMENT:
            self.argument()
        elif command in spellings.TEXT | spellings.UPRIGHT:
            yield from self.words(self.argument(), is_text=command in spellings.TEXT)
        elif command in (r"\overset", r"\stackrel", r"\underset"):
            yield from self.annotated(self.argument(), self.argument())
        elif command in (r"\underbrace", r"\overbrace"):
            yield from self.inner(f"{{{self.argument()}}}")
            if label := re.compile(r"\s*[_^]").match(self.text, self.at):
                self.at = label.end()
                self.argument()
        elif command in (r"\begin", r"\end"):
            yield from self.environment(command, self.argument().removesuffix("*"))
        elif command == r"\cancelto":
            self.argument()
        elif bold := spellings.bold_letter(command):
            yield from self.inner(rf"\mathbf{{{bold}}}")
        elif spellings.function_named(command[1:]):
            yield self.token("name", command[1:])
        else:
            yield self.token("unknown", command)

    def words(self, words: str, *, is_text: bool) -> Iterator[Token]:
        """Upright letters are one name. Text may be a name too, which only its place can tell."""
        plain = re.sub(r"\\[,;:! ]|~", " ", words).strip()
        if not plain:
            yield self.token("gap")
        elif _is_connective(plain):
            yield self.token("prose", plain)
        elif re.fullmatch(r"[A-Za-z]+|[sS]\.[eEdD]\.?|i\.i\.d\.?", plain):
            is_name = not is_text or len(plain) == 1 or spellings.function_named(plain.replace(".", ""))
            yield self.token("name" if is_name else "text", plain.replace(".", ""))
        elif re.fullmatch(r"[a-z]{3,}(\\?_[a-z\d]+)+", plain) and plain.split("_")[0] not in GREEK:  # a column's name
            yield self.token("name", plain.replace("\\", ""))
        elif is_text and "$" in plain:
            for at, part in enumerate(plain.split("$")):
                yield from self.inner(part) if at % 2 else [self.token("prose", part)]
        elif is_text and not re.fullmatch(r"[\d.,]+|[A-Za-z]+_\S+|[=+-]", plain):
            yield self.token("text", plain)
        else:
            yield from self.inner(plain if is_text or plain in SIGNS else f"{{{plain}}}")

    def annotated(self, note: str, sign: str) -> Iterator[Token]:
        """A sign with a note above or below it, which changes its meaning only in these cases."""
        tokens, note = list(self.inner(sign)), re.sub(r"\\(?:text|math)\w*|[{}\s.]", "", note)
        kinds = [token.kind for token in tokens]
        if kinds == ["="] and note in ("def", r"\Delta", r"\triangle"):
            yield self.token(":=")
        elif kinds == ["~"] and note in ("", "a", "approx", "asy", r"\cdot", r"\bullet"):
            yield self.token("≈")
        elif len(kinds) == 1 and kinds[0] in (*spellings.RELATIONS, "prose"):
            yield from tokens
        elif re.search("min|max", sign):
            yield from self.inner(f"{sign}_{{{note}}}")
        elif re.search(r"\\times|×|\\sim", note):  # a matrix's size
            yield from tokens
        else:
            yield self.token("unknown", r"\overset")

    def environment(self, command: str, name: str) -> Iterator[Token]:
        if command == r"\end":
            if self.environments and self.environments.pop():
                yield self.token("end")
            return
        if name in ("array", "alignat", "alignedat"):
            self.argument()
        self.environments.append(name in spellings.MATRICES or (name == "array" and self.sized) or name == "cases")
        if name not in (*spellings.MATRICES, *spellings.ROWS, "array"):
            yield self.token("unknown", rf"\begin{{{name}}}")
        if self.environments[-1]:
            yield self.token("matrix", name)


def scan(text: str, line: int = 1) -> list[Token]:
    """The tokens of a formula that starts on a line."""
    return list(_Scanner(_plain(text), line).tokens())


def closing(tokens: Sequence[Token], at: int) -> int:
    """Where the bracket at a place is closed, or the end if it never is."""
    depth = 0
    for place in range(at, len(tokens)):
        depth += (tokens[place].kind in CLOSERS) - (tokens[place].kind in CLOSERS.values())
        if not depth:
            return place
    return len(tokens)


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that no bracket encloses, with their places. A bracket stands for all that it holds."""
    at = 0
    while at < len(tokens):
        yield at, tokens[at]
        at = closing(tokens, at) + 1 if tokens[at].kind in CLOSERS else at + 1


def cut(tokens: Sequence[Token], *kinds: str) -> list[list[Token]]:
    """The stretches between the outermost tokens of some kinds."""
    places = [at for at, token in outermost(tokens) if token.kind in kinds]
    return [list(tokens[start + 1 : end]) for start, end in zip([-1, *places], [*places, len(tokens)], strict=True)]


def spelt(tokens: Sequence[Token]) -> str:
    """Tokens as text, for a message."""
    shown = {"⦃": "{", "⦄": "}", "frac": r"\frac", "gap": " ", "matrix": "[", "end": "]", "font": ""}
    return "".join(("" if token.glued else " ") + shown.get(token.kind, token.text) for token in tokens).strip()
