"""The usual names, defined in the checker's own notation. A text's own definitions come before these.

`regression.py` and `groups.py` supply the data, the coefficients and their estimates. K counts the coefficients.
"""

from functools import cache

from derivations.notation.chains import function_defined, links
from derivations.notation.clauses import clauses
from derivations.notation.cursor import Lexicon
from derivations.notation.tree import Link, Node, named, node

from .environment import Definition
from .vocabulary import split, usual

_SOURCES = {
    "regression": r"""
        SS_XX = \sum (x_i - \bar x)^2
        SS_XY = \sum (x_i - \bar x)(y_i - \bar y)
        SS_YY = \sum (y_i - \bar y)^2
        r = SS_XY/\sqrt{SS_XX SS_YY} if SS_XX > 0, SS_YY > 0
        s_x^2 = SS_XX/(n - 1) if n > 1
        s_y^2 = SS_YY/(n - 1) if n > 1
        s_xy = SS_XY/(n - 1) if n > 1
        e_i = y_i - \hat y_i
        D = \sum \epsilon_i^2
        SST = \sum (y_i - \bar y)^2
        SSR = \sum (\hat y_i - \bar y)^2
        SSE = \sum (y_i - \hat y_i)^2
        df_E = n - K
        MST = SST/(n - 1) if n > 1
        MSR = SSR/(K - 1)
        MSE = SSE/(n - K) if n > K
        s^2 = MSE
        \hat\sigma^2 = MSE
        \hat\sigma_{ml}^2 = SSE/n
        R^2 = SSR/SST if SST > 0
        r_{y \hat y} = \sum (y_i - \bar y)(\hat y_i - \bar y)/\sqrt{SST SSR} if SSR > 0
        R_{adj}^2 = 1 - MSE/MST if SST > 0
        F = MSR/MSE if SSE > 0
        t = b_1/se(b_1) if SSE > 0
        H = X(X'X)^{-1}X'
        M = I - H
        J = \mathbf{1}\mathbf{1}'
        h_{ij} = (H)_{ij}
        h_i = (H)_{ii}
        c_{jk} = (inv(X'X))_{jk}
        SST_j = \sum_i (x_{ij} - \bar x_j)^2
        VIF_j = SST_j c_{jj}
        R_j^2 = 1 - 1/VIF_j
        e_{(i)} = e_i/(1 - h_i)
        \hat y_{(i)} = y_i - e_{(i)}
        \hat\beta_{(i)} = \hat\beta - (X'X)^{-1} \mathbf{x}_i e_{(i)}
        \hat y_{i(j)} = \hat y_i - h_{ij} e_{(j)}
        SSE_{(i)} = \sum_j (y_j - \hat y_{j(i)})^2 - e_{(i)}^2
        MSE_{(i)} = SSE_{(i)}/(n - K - 1) if n > K + 1
        s_{(i)}^2 = MSE_{(i)}
        r_i = e_i/\sqrt{MSE (1 - h_i)}
        t_i = e_i/\sqrt{MSE_{(i)} (1 - h_i)}
        DFFITS_i = (\hat y_i - \hat y_{(i)})/\sqrt{MSE_{(i)} h_i}
        PRESS = \sum e_{(i)}^2
        D_i = (\hat\beta_{(i)} - \hat\beta)'X'X(\hat\beta_{(i)} - \hat\beta)/(K MSE) if SSE > 0
        OR = odds(1)/odds(0)
        RR = P(y = 1 | x = 1)/P(y = 1 | x = 0)
    """,
    "least squares": r"\hat\beta_{OLS} = (X'X)^{-1}X'y",
    "without a row": r"\hat y_{(i)} = X \hat\beta_{(i)}",
    "dummy": r"""
        n_1 = \sum x_i
        n_0 = n - \sum x_i
        \bar y_1 = (\sum x_i y_i)/(\sum x_i)
        \bar y_0 = (\sum (1 - x_i) y_i)/(n - \sum x_i)
    """,
    "blocks": """
        H_1 = X_1(X_1'X_1)^{-1}X_1'
        H_2 = X_2(X_2'X_2)^{-1}X_2'
        P_1 = H_1
        P_2 = H_2
        M_1 = I - H_1
        M_2 = I - H_2
    """,
    "groups": r"""
        SST = \sum_i \sum_j (y_{ij} - \bar y_{..})^2
        SSR = \sum_i \sum_j (\bar y_{i.} - \bar y_{..})^2
        SSE = \sum_i \sum_j (y_{ij} - \bar y_{i.})^2
        MST = SST/(N - 1) if N > 1
        MSR = SSR/(K - 1) if K > 1
        MSE = SSE/(N - K) if N > K
        s^2 = MSE
        F = MSR/MSE if SSE > 0
        R^2 = SSR/SST if SST > 0
        \hat y_{ij} = \bar y_{i.}
        \hat\mu_i = \bar y_{i.}
        e_{ij} = y_{ij} - \bar y_{i.}
        s_i^2 = \sum_j (y_{ij} - \bar y_{i.})^2/(n_i - 1)
    """,
    "replicates": r"""
        \bar x = \sum_i n_i x_i/N
        \hat\beta_1 = \frac{\sum_i n_i (x_i - \bar x) \bar y_{i.}}{\sum_i n_i (x_i - \bar x)^2}
        \hat y_i = \bar y_{..} + b_1 (x_i - \bar x)
        \hat y_{ij} = \hat y_i
        SSE = \sum_i \sum_j (y_{ij} - \hat y_i)^2
        SSPE = \sum_i \sum_j (y_{ij} - \bar y_{i.})^2
        SSLF = \sum_i \sum_j (\bar y_{i.} - \hat y_i)^2
        MSPE = SSPE/(N - K) if N > K
        MSLF = SSLF/(K - 2) if K > 2
        F = MSLF/MSPE if SSPE > 0
    """,
    # The other honest meaning of some names, each under the question of notation that it raises.
    "sigma_hat": r"\hat\sigma^2 = SSE/n",
    "MSE": "MSE = SSE/n",
    "SSR": r"""
        SSR = \sum (y_i - \hat y_i)^2
        SSE = \sum (\hat y_i - \bar y)^2
    """,
    "divisor": r"""
        s_x^2 = SS_XX/n
        s_y^2 = SS_YY/n
        s_xy = SS_XY/n
    """,
}
_SLOPE = r"(\sum_i (u - mean(u)) (v - mean(v)))/(\sum_i (u - mean(u))^2)"
_OF_V_ON_U = {
    "slope": _SLOPE,
    "intercept": f"mean(v) - mean(u) ({_SLOPE})",
    "residual": f"v - mean(v) - (u - mean(u)) ({_SLOPE})",
}
QUESTIONS = ("sigma_hat", "MSE", "SSR", "divisor")


def parsed(formula: str) -> list[Link]:
    """The relations in a formula of our own."""
    chains = [clause for clause in clauses(formula) if not isinstance(clause, str)]
    functions = [name for chain in chains if (name := function_defined(chain, Lexicon(split)))]
    return [link for chain in chains for link in links(chain, Lexicon(split, functions))]


def expression(formula: str) -> Node:
    return parsed(f"{formula} = 0")[0].left


def of_a_line(part: str, response: Node, predictor: Node) -> Node:
    """The `slope`, the `intercept` or the `residual` of the least-squares line of one column on another."""
    return filled(_OF_V_ON_U[part], v=response, u=predictor)


def filled(formula: str, **parts: Node) -> Node:
    """A formula of our own, with some trees in place of its letters."""
    trees = {named(letter): node("()", each, text="(") if each.parts else each for letter, each in parts.items()}
    return expression(formula).mapped(lambda each: trees.get(each, each))


def definition_of(left: Node, body: Node) -> Definition | None:
    """The definition that an equation could be: of a name, its square, or a function."""
    squared = left.kind == "^" and left.parts[1].text == "2"
    head = left.parts[0] if squared else left
    if head.kind not in ("name", "apply"):
        return None
    parameters = tuple(part for part in head.parts if part.kind != "given")
    if any((part.parts[0] if part.kind == "^" else part).kind not in ("name", "list") for part in parameters):
        return None
    return Definition(head.name, body, parameters, squared)


@cache
def prelude(setting: str) -> dict[str, Definition]:
    """The usual names of a setting, by their usual spellings."""
    found = {}
    for line in _SOURCES[setting].strip().splitlines():
        equation, *needs = parsed(line)
        made = definition_of(equation.left, equation.right)
        assert made and not any(link.problem for link in (equation, *needs)), line
        found[usual(made.name)] = Definition(made.name, made.body, (), made.squared, tuple(needs))
    return found
