"""The usual names: how each is spelt, and how a run of letters is cut into names."""

import re
from collections.abc import Container, Iterable
from functools import cache, lru_cache

from derivations.notation.spellings import ACCENTS, function_named
from derivations.notation.tree import Name
from derivations.render.names import GREEK

INDICES = frozenset("ijklt")
# Each usual name, then its other spellings, as `spelling` gives them. # stands for an index.
_SPELLINGS = {
    "y_hat_#": "FITTED YFIT",
    "e_#": "e_hat_# epsilon_hat_# u_hat_# U_hat_# RESID RESIDUAL",
    "e": "e_hat epsilon_hat u_hat U_hat",
    "h_#": "LEVERAGE",
    "h_##": "H_##",
    "H": "H_x P_x",
    "M": "M_x",
    "x_bar": "XMEAN",
    "y_bar": "YMEAN",
    "x_0": "x_h x_new x_* x_o x_n+1 x_f",
    "y_0": "y_h y_new y_* y_o y_n+1 y_f y_h(new)",
    "y_hat_0": "y_hat_h y_hat_new y_hat_* y_hat_o y_hat_n+1 y_hat_f mu_hat_0 mu_hat_y|x0",
    "s_(#)": "sigma_hat_(#)",
    "beta_hat": "b_hat beta_hat_ols beta_hat_ls beta_hat_lse beta_hat_mle beta_hat_ml beta_hat_min",
    "beta_hat_0": "b_0 B_0 b_hat_0 alpha_hat INTERCEPT",
    "beta_hat_1": "b_1 B_1 b_hat_1 SLOPE",
    "beta_hat_#": "b_#",
    **{f"beta_hat_{j}": f"b_{j}" for j in range(2, 6)},
    "SSXX": "SXX SSX SSTX",
    "SSXY": "SXY SYX SSYX SPXY",
    "SSYY": "SYY SSY",
    "s_x": "S_x SDX sigma_hat_x",
    "s_y": "S_y SDY sigma_hat_y",
    "SST": "TSS SSTO SSTOT SSTOTAL",
    "SSR": "ESS SSM SSREG SSREGRESSION SSMODEL REGSS SSTR SSTRT SSB SSBETWEEN SSTREAT SSTREATMENT SSTREATMENTS",
    "SSE": "RSS SSRES SSRESID SSRESIDUAL SSERR SSERROR SSW SSWITHIN",
    "MSR": "MSM MSREG MSREGRESSION MSMODEL MSTR MSB",
    "MSE": "MSRES MSRESIDUAL MSERROR MSW",
    "MST": "MSTO MSTOT MSTOTAL",
    "DFE": "DFERR DFERROR DFRES DFRESID DFRESIDUAL",
    "SSLF": "SSLOF",
    "MSLF": "MSLOF",
    "s": "RSE s_e",
    "sigma": "sigma_epsilon sigma_e sigma_u",
    "sigma_hat_ml": "sigma_hat_mle",
    "r": "r_xy r_yx rho_hat rho_hat_xy RXY",
    "r_yhaty": "r_hatyy",
    "R_adj": "R_a R_adjusted R_bar",
    "F": "F_0 F_* F_obs F_stat FSTAT",
    "t": "t_0 t_* t_obs t_stat TSTAT",
    "OR": "ODDSRATIO",
    "RR": "RISKRATIO",
    "c_##": "C_##",
    "k": "K",
    "ONES": "1",
}
_USUAL = {each: usual for usual, others in _SPELLINGS.items() for each in (usual, *others.split())}
_WORDS = frozenset(
    {each for each in _USUAL if each.isupper() and each.isalpha() and len(each) > 2}
    | {"PRESS", "RMSE", "DFFITS", "VIF", "SSPE", "MSPE", "MSLF", "SSA", "SSAB", "AIC", "BIC"}
)
REDUCED, FULL = ("r", "red", "reduced", "0"), ("ur", "u", "f", "full", "1")
_SIZES = {"I": ("n", "N", "p", "k", "K", "d", "p+1", "k+1"), "J": ("n", "N")}
_SHORT_WORDS = ("OR", "RR", "SS", "MS", "SP", "SD", "CV", "CI", "df", "LL", "LR", "TP", "TN", "FP", "FN")
_NEVER_MULTIPLIED = frozenset("oO")
_WORDLIKE = frozenset("rstlEFDLNRST")  # three letters with one of these are more likely a word than a product


def is_index(script: str, bound: Container[str] = ()) -> bool:
    return script in INDICES or script in bound or script in ("(i)", "(j)")


def is_a_word(name: Name) -> bool:
    return len(name.stem) > 1 and name.stem not in (*GREEK, "ell")


def letter(name: Name) -> Name:
    """A name without its indices."""
    return Name(name.stem, name.accents, tuple(each for each in name.scripts if not is_index(each)))


def spelling(name: Name, bound: Iterable[str] = ()) -> str:
    """A name with # for each index, and with no difference between `S_{xx}`, `Sxx` and `SXX`."""
    return _spelling(name, tuple(bound))


@lru_cache(maxsize=4096)
def _spelling(name: Name, bound: tuple[str, ...]) -> str:
    marks = "".join(re.sub("[a-z]", "#", each) if is_index(each, bound) else each for each in name.scripts)
    if (is_a_word(name) or (name.stem == "S" and len(marks) > 1)) and not name.accents:
        return (name.stem + marks).upper()
    marks = marks if len(marks) == 1 and marks not in "XY" else marks.lower()
    return "_".join([name.stem, *name.accents, *filter(None, [marks])])


def usual(name: Name, bound: Iterable[str] = ()) -> str:
    """The one spelling that all those of a usual name share. X and Y with any mark are x and y."""
    return _usual(name, tuple(bound))


@lru_cache(maxsize=4096)
def _usual(name: Name, bound: tuple[str, ...]) -> str:
    spelt = spelling(name, bound)
    if name.stem == "Y" or (name.stem == "X" and (name.accents or name.scripts)):
        spelt = spelt[0].lower() + spelt[1:]
    if name.scripts and name.scripts[0] in _SIZES.get(name.stem, ()):
        return name.stem
    return _USUAL.get(spelt.removesuffix("_n") if "bar" in name.accents else spelt, spelt.removesuffix("_bar_n"))


def is_a_labelled_estimate(name: Name) -> bool:
    """Whether it is an estimate that a tilde, a star or a label sets apart from the usual one, as β̃ and β̂_ridge are."""
    labels = [each for each in name.scripts if not (each.isdigit() or is_index(each))]
    is_an_estimate = (name.stem == "beta" and name.accents in (("hat",), ("tilde",))) or (name.stem == "b" and labels)
    return bool(is_an_estimate and (labels or name.accents == ("tilde",))) and usual(name) != "beta_hat"


def is_of_a_submodel(name: Name) -> bool:
    """Whether it is a sum of squares or a count of the full or the reduced model, as SSE(F) and SSR_ur are."""
    return name.stem in ("SSE", "SSR", "RSS", "MSE", "df") and "".join(name.scripts).lower() in (*REDUCED, *FULL)


def numbered_row(name: Name, *, with_x: bool = False) -> int | None:
    """The row that a name such as y₃ or h₃₃ is of."""
    digits = "".join(name.scripts)
    digits = digits.strip("()") if name.stem == "e" else digits
    digits = digits[: len(digits) // 2] if name.stem == "h" and digits == 2 * digits[: len(digits) // 2] else digits
    key = usual(Name(name.stem, name.accents, ("i",)))
    is_of_a_row = key in ("y_#", "y_hat_#", "e_#", "epsilon_#", "u_#", "h_#") or (with_x and key == "x_#")
    return int(digits) if is_of_a_row and re.fullmatch("[1-9][0-9]?", digits) and not name.bold else None


def _is_one_name(word: str) -> bool:
    if len(word) == 1:
        return word not in _NEVER_MULTIPLIED
    known = (word in GREEK and word != "xi") or word in (*ACCENTS.values(), *_SHORT_WORDS, "ell", "ones")
    return known or word.upper() in _WORDS or bool(function_named(word))


@cache
def _pieces(word: str) -> tuple[str, ...] | None:
    """The fewest names that make up a word."""
    if _is_one_name(word):
        return (word,)
    cuts = [
        (word[:end], *rest)
        for end in range(len(word) - 1, 0, -1)
        if _is_one_name(word[:end]) and not function_named(word[:end]) and (rest := _pieces(word[end:]))
    ]
    return min(cuts, key=len, default=None)


def split(word: str) -> tuple[str, ...]:
    """The names that a word runs together, as in `nxbar`. A word that is not made of known names is left whole."""
    found = _pieces(word) if len(word) <= 40 else None
    letters = [name for name in found or () if len(name) == 1 and name not in "ij"]
    wordlike = len(letters) > 4 or (len(letters) > 2 and not _WORDLIKE.isdisjoint(letters))
    is_a_factoring = bool(re.fullmatch(r"[UVQPL][DSR][UVQPL]", word))  # as UDV is
    return (word,) if not found or (wordlike and not is_a_factoring) else found
