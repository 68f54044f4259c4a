"""The words that the checker reads, as a table for each language. The rest of the checker sees only the codes."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations, product

from derivations.documents.joints import AND, INDEPENDENT, RESTATES

from . import english, korean

# What p or k counts. Each pattern has the letter as a group.
_COUNTS = {
    "predictors": r"\b([pk])\s*(?:slopes|predictors|regressors|covariates|explanatory|independent variables|"
    r"개의\s*(?:설명|독립|예측))"
    r"|\b([pk])\s*(?:is|be|=|denotes?|:)?\s*(?:the )?number of (?:predictor|regressor|covariate|explanatory|"
    r"independent)"
    r"|\bn\s*[*×x]\s*\(\s*([pk])\s*\+\s*1\s*\)|\b([pk])\s*\+\s*1\)?\s*(?:\w+ )?(?:parameters|coefficients|columns)"
    r"|\b([pk])\s*는\s*(?:설명|독립|예측)\s*변수의\s*개?수|변수(?:의\s*개?수)?[가는를]\s*([pk])\s*(?:개|라|로)",
    "coefficients": r"(?<![-+] )(?<![-+])\b([pk])\s*(?:(?:unknown |regression )?(?:parameters|coefficients|"
    r"columns)|개의\s*(?:모수|회귀\s*계수))"
    r"|\b([pk])\s*(?:is|be|=|denotes?|:)?\s*(?:the )?number of (?:\w+ )?(?:parameters|coefficients|columns)"
    r"|\b([pk]) counts (?:all )?the (?:parameters|coefficients|columns)"
    r"|\bn\s*[*×x]\s*([pk])\b(?!\s*\+)|\brank ([pk])\b(?!\s*\+)|\b([pk])\s*-\s*1\s*(?:predictor|regressor|covariate|"
    r"explanatory)"
    r"|(?:모수|회귀\s*계수)(?:의\s*개?수)?[가는를]\s*(?:절편을\s*포함(?:해|하여)\s*)?([pk])\s*(?:개|라|로)|"
    r"\b([pk])\s*는\s*(?:모수|회귀\s*계수)의\s*개?수",
}
_OF_THE_INTERCEPT = {
    "predictors": r"(excluding|not counting|not including) the (intercept|constant)|(절편|상수항)을\s*(제외|뺀)",
    "coefficients": r"(including|counting) the (intercept|constant)|"
    r"(절편|상수항)을\s*포함(한|해|하여)\s*(설명|회귀|변수|모수|[pk])",
}
_SUM = r"\b(SSR|SSE|ESS|RSS)\b"
_CALLED = r"(?: ?[(:은는]? ?|,? (?:or|is|denoted(?: by)?) )"
_MEANS = r"(?: §)? ?(?:(?:is|denotes|stands for|for|be) |[(:은는] ?|(?=the))(?:the )?"
_SUMS = {
    "residual": r"(?:residual|error) (?:sums? of squares?|one)|sums? of (?:the )?squared (?:residuals|errors)|"
    r"(?:잔차|오차)\s*제곱합",
    "explained": r"(?:explained|regression|model) (?:sums? of squares?|one|and\b)|회귀\s*제곱합",
}
# Words between two formulas, or before one, that do the work of a relation sign.
_VERBS = {
    "restates": rf"^{RESTATES}[\s,:]*",
    "equals": r"^[\s,]*((which|this|that|and) )?(is( just| simply| equal to| given by)?|equals|(simplifies|reduces) to"
    r"|becomes|i\.e\.,?|that is,?|[은는])[\s:]*",
    "follows": r"^\s*(follows|has|is distributed as|is)( an?| the)?\s*",
    "is": r"\b(is|are|equals|is equal to|given by)[\s:]*",
    "of": r"\b(of|for|on|to|in|by|about|at|with|and|between)\s*",
}
_MOMENTS = {
    "var": r"\bvariance( of| is)?\s*|의\s*분산은\s*",
    "E": r"\b(mean|expectation|expected value)( of| is)?\s*|의\s*기[댓대]값은\s*",
    "se": r"\bstandard error( of| is)?\s*|의\s*표준\s*오차는\s*",
}
# A property that a sentence denies, or leaves open, is not one that it gives.
_DENIED = re.compile(
    r"(?i)(?:\bnot|n't|\bnever|\bno longer|\bwithout|\bneither)\b(?! only)[^,;]{0,40}?"
    r"\b(?:independent|unbiased|symmetric|idempotent)|(?:독립|불편|비편향|대칭|멱등)(?=[^,.]{0,12}(?:않|아니|아닐|없))"
)
# What follows these is not under the conditions that came before them.
OTHER_CASE = re.compile(
    r"(?i)(?=\b(?:otherwise|if not|(?:and|but|while|whereas) (?:under|in general))\b|(?<=; )in general\b|"
    r"그렇지\s*않으면|(?<=[,고] )일반적으로)"
)
# A condition in the clause that these start is not one for the last formula, or after a `loose` one may not be.
NEXT_CLAUSE = re.compile(
    r"(?i)[\s,(]*(?:so\b|hence|thus|which(?= is (larg|small|great|high|low|zero|m[ai][xn]))"
    r"|(and|but|while)(?=,? (if|when|under)\b)|(이므로|이어서|이고|이며|인데|이지만)(?!,? 이(는|것| 식))"
    r"|(?P<loose>(and|but|while|(in general, )?which)\b(?!( \w+)? (holds|is (true|valid)))))"
)
NEXT_CASE = re.compile(r"(?i)\s*(?:[,;]\s*(?:and|but|while|whereas)?|and|but|while|whereas)\s*(?:if|when)\b")
SENTENCE_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\b[eE]q)(?<!\bvs)(?<!\bresp)(?<!\bcf)(?<!\biid)[.!。](?=\s|$)|(?<=\?)\.")


def _found(tables: tuple[Mapping[str, str], ...], text: str, template: str) -> set[str]:
    patterns = ((code, template.format(pattern)) for table in tables for code, pattern in table.items())
    return {code for code, pattern in patterns if re.search(pattern, text, re.IGNORECASE)}


def around(before: str, after: str) -> set[str]:
    """What the words on either side of a formula say that it is for. `and` joins it to the one before."""
    ahead = _found((english.BEFORE, korean.BEFORE), before[-120:], "(?:{})$")
    behind = _found((english.AFTER, korean.AFTER), after[:40], "^(?:{})")
    if "taken up" in ahead:  # "starting with" sets no condition
        ahead.discard("if")
    return ahead | {"joined" if code == "and" else code for code in behind}


def verb(words: str) -> str | None:
    """What the words before an expression say of it: `restates`, `equals`, `follows` a law, `is`, or `of`."""
    found = _found((_VERBS,), words[-60:], "(?:{})$")
    return next((code for code in _VERBS if code in found), None)


def independent(outline: str) -> list[tuple[int, int, bool]]:
    """The pairs that a sentence calls independent, or denies to be. In its outline, §0, §1, … are its expressions."""
    some = rf"(§\d+(?:{AND}\s*§\d+)*)"
    pairs: list[tuple[int, int, bool]] = []
    for match in re.finditer(rf"{some}{INDEPENDENT}(?:\s*아)?(?: of\s*{some}|(?! of))", outline):
        first, second = ([int(each) for each in re.findall(r"\d+", part)] for part in match.groups(""))
        is_denied = " not " in match[0] or match[0].endswith("아")
        pairs += [(*pair, is_denied) for pair in (product(first, second) if second else combinations(first, 2))]
    return pairs


def regressions(outline: str) -> list[tuple[int, str, int, int]]:
    """Each name that a sentence gives to a `slope` or `residual`, with the response and the predictor of that fit."""
    found = re.findall(english.REGRESSION, outline)
    return [(int(name), part, int(response), int(predictor)) for name, part, response, predictor in found]


def moments(outline: str) -> list[tuple[int, int, int]]:
    """Each expression that a sentence gives a mean and a variance, with those."""
    found = [match.groups() for each in (english.MOMENTS, korean.MOMENTS) for match in re.finditer(each, outline)]
    return [(int(name), int(mean), int(variance)) for name, mean, variance in found]


def properties(outline: str) -> Iterator[tuple[str, dict[str, str], bool]]:
    """Each property that a sentence gives, with its expressions by their letters, and whether it is denied."""
    for kind, pattern in (*english.PROPERTIES, *korean.PROPERTIES):
        for match in re.finditer(pattern, outline, re.IGNORECASE):
            parts = {letter: each for letter, each in match.groupdict().items() if each is not None}
            is_denied = parts.pop("no", None) is not None
            yield kind, parts, is_denied


def confidence_level(sentence: str) -> str:
    return _figure(f"{english.CONFIDENCE_LEVEL}|{korean.CONFIDENCE_LEVEL}", sentence)


def explained_share(sentence: str) -> str:
    """The percentage of the variation that a sentence says is explained."""
    return _figure(f"{english.EXPLAINED_SHARE}|{korean.EXPLAINED_SHARE}", sentence)


def change_in_odds(sentence: str) -> str:
    """The percentage by which a sentence says that the odds change, with its sign."""
    rise, fall = (_figure(each, sentence) for each in (english.ODDS_RISE, english.ODDS_FALL))
    if rise and fall:
        return ""
    return f"-{fall}" if fall else rise


def _figure(pattern: str, sentence: str) -> str:
    found = [match[match.lastindex or 0] for match in re.finditer(pattern, sentence, re.IGNORECASE)]
    return found[0] if len(found) == 1 else ""


def sums_of_squares(text: str) -> set[tuple[str, str]]:
    """Each abbreviation that some words spell out, with whether they call it `residual` or `explained`."""
    found = set()
    for kind, spelt in _SUMS.items():
        for pattern in (rf"(?i:{spelt}){_CALLED}{_SUM}", rf"{_SUM}{_MEANS}(?i:{spelt})"):
            found |= {(name, kind) for name in re.findall(pattern, text)}
    return found


def other_meanings(sentence: str) -> frozenset[str]:
    """The usual names and functions that some words give another meaning."""
    return frozenset(key for keys in _found((english.OTHER_MEANINGS,), sentence, "{}") for key in keys.split())


def gives_a_law(words: str) -> bool:
    return "follows" in _found((_VERBS,), words[-60:], "(?:{})$")


def moment(words: str) -> str | None:
    """The moment that the words before an expression name."""
    return next(iter(_found((_MOMENTS,), words[-60:], "(?:{})$")), None)


def follows(after: str) -> bool:
    """Whether the words after a formula make it a premise or a condition."""
    return not _found((korean.AFTER,), after[:40], "^(?:{})").isdisjoint({"assume", "if"})


def within(sentence: str) -> frozenset[str]:
    return frozenset(_found((english.WITHIN, korean.WITHIN), _DENIED.sub("not", sentence), "{}"))


def counts(text: str) -> set[tuple[str, str]]:
    """Each letter that some words say counts the predictors or the coefficients, with which."""
    found = set()
    for counted, pattern in _COUNTS.items():
        for match in re.finditer(pattern, text.replace("K", "k")):
            around = text[max(match.start() - 12, 0) : match.end() + 30]
            is_said = (each for each, words in _OF_THE_INTERCEPT.items() if re.search(words, around))
            found.add((match[match.lastindex or 0], next(is_said, counted) if "+" not in match[0] else counted))
    return found


def replicates(text: str) -> str:
    """The letter that some words give to the size of every group."""
    return _figure(f"{english.REPLICATES}|{korean.REPLICATES}", text)


def is_words(text: str) -> bool:
    """Whether prose is more than the keywords that work with no prose may use."""
    rest = re.sub(r"(?i)\b(assume|let|define|if|then|when|where|and|so|step|minimi[sz]e)\b", "", text)
    return bool(re.search(r"[^\W\d_]{2}", rest))


def gives_a_reason(words: str) -> bool:
    """Whether words beside a formula say why it holds, so that the next row carries on from the formula itself."""
    return bool(re.search(r"(?i)\b(because|since|where|recall|as\s*$)|∵|여기서", words))


def describes(after: str) -> bool:
    """Whether the words after a lone name say what it is."""
    return bool(re.match(r"\s*(\b(is|are|be|denotes?|represents?|stands|as|to be)\b|:|[은는를을]\s|이?라고?\s)", after))
