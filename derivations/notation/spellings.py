"""The ways in which each sign, accent and function is written."""

import re

from derivations.render.names import GREEK


def _set(spellings: str) -> frozenset[str]:
    return frozenset(spellings.split())


def _by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {each: meaning for meaning, spellings in table.items() for each in spellings.split()}


RELATIONS = ("=", ":=", "=:", "!=", "<", "<=", ">", ">=", "≈", "~", "∈", "∝", "⊥", "⫫", "→")
OF_LAWS = ("~", "⊥", "⫫")  # relations that are about the errors' whole law
ARROWS = ("⇒", "⇔", "∴", "∵", "∀")  # these join formulas, as words do
SIGNS = _by_spelling(
    {
        "+": "+",
        "-": "- − – — ‐ ‑",
        "±": r"± +/- \pm",
        "%": r"% \%",
        "!": "!",
        "binom": r"\binom \dbinom \tbinom",
        "†": r"† \dagger \dag",
        "‡": r"‡ \ddagger \ddag",
        "∞": r"∞ \infty",
        "*": r"* × · ⋅ ∙ ∗ • %*% @ \times \cdot \ast \star \bullet \centerdot",
        "/": r"/ ÷ ∕ ⁄ \div",
        "^": "^ **",
        "_": "_",
        "=": "= ==",
        ":=": r":= ≔ ≡ ≜ \equiv \coloneqq \triangleq",
        "=:": r"=: \eqqcolon",
        "!=": r"!= ≠ <> \neq \ne \not=",
        "<=": r"<= ≤ ⩽ ≦ \leqslant \leqq \leq \le ⪯ \preceq",
        ">=": r">= ≥ ⩾ ≧ \geqslant \geqq \geq \ge ⪰ \succeq",
        "<": r"< \lt",
        ">": r"> \gt",
        "≈": r"≈ ≒ ≃ ≅ ≐ \approx \simeq \cong \doteq \fallingdotseq",
        "~": r"~ ∼ \sim \thicksim",
        "∈": r"∈ \in",
        "∝": r"∝ \propto",
        "⊥": r"⊥ \perp \bot",
        "⫫": r"⫫ \indep \independent \Perp",
        "→": r"→ -> \to \rightarrow \longrightarrow",
        "⇒": r"⇒ ⟹ => ==> \Rightarrow \Longrightarrow \implies",
        "⇔": r"⇔ ⟺ <=> \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow",
        "∴": r"∴ \therefore",
        "∵": r"∵ \because ← \leftarrow",
        "∀": r"∀ \forall",
        "'": r"' ′ ’ ᵀ ⊤ \top \intercal \prime \T \trans \transpose",
        "∑": r"∑ \sum",
        "∏": r"∏ \prod",
        "∂": r"∂ \partial",
        "∇": r"∇ \nabla",
        "√": r"√ \sqrt",
        "…": r"… ⋯ ... \dots \ldots \cdots \dotsc \dotsb \hdots ⋱ \ddots",
        "⋮": r"⋮ \vdots",
        "(": r"( 〖 \(",
        ")": r") 〗 \)",
        "[": r"[ \lbrack \[",
        "]": r"] \rbrack \]",
        "{": "{",
        "}": "}",
        "⦃": r"\{ \lbrace",
        "⦄": r"\} \rbrace",
        "⟨": r"⟨ \langle",
        "⟩": r"⟩ \rangle",
        "‖": r"‖ ∥ || \| \lVert \rVert \Vert",
        "|": r"| ∣ \lvert \rvert \vert \mid",
        ",": ",",
        ";": ";",
        ":": r": \colon",
        ".": ".",
        "&": "&",
        "\\\\": r"\\ \cr \newline",
        "gap": r"\quad \qquad",
        "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
        "over": r"\over",
    }
)
CLOSERS = {"(": ")", "[": "]", "{": "}", "⦃": "⦄", "⟨": "⟩", "matrix": "end"}
ACCENTS = _by_spelling({"hat": r"\hat \widehat", "bar": r"\bar \overline", "tilde": r"\tilde \widetilde"})
COMBINING = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde"}
LETTERS = (
    {spelling: name for name, letter in GREEK.items() for spelling in (letter, "\\" + name)}
    | {rf"\var{name}": name for name in ("epsilon", "phi", "theta", "rho", "sigma")}
    | {"ℓ": "ell", r"\ell": "ell"}
    | {rf"\{letter}": letter for letter in "xyNV"}  # macros that notes often define in a file of their own
)
BOLD = _set(r"\mathbf \boldsymbol \bm \pmb \vec \bf \textbf \underline \mathbbm \mathds \symbf \bold \mb")
BOLD |= _set(r"\overrightarrow \Vec \vect \Mat \mat \bs")  # the last four are macros that notes often share
UPRIGHT = _set(r"\mathrm \operatorname \mathsf \mathtt \mathit \mathop")
FONTS = _set(r"\mathcal \mathscr \mathbb \Bbb \boxed \fbox \ensuremath \mathnormal \cancel \smash")
TEXT = _set(r"\text \textrm \textit \textsf \texttt \textnormal \textup \textsc \mbox \hbox \emph \intertext")
SILENT = _set(
    r"\left \right \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr \bigm \Bigm "
    r"\biggm \Biggm \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \rm \it \sf \cal \tiny "
    r"\small \scriptsize \footnotesize \normalsize \large \Large \LARGE \huge \Huge \enspace \thinspace \space "
    r"\pause \xspace \allowbreak \hfill \qed \qedhere \square \blacksquare \Box \checkmark \! \, \; \: \> $ ` ▒ ∎ □ ■"
)
SILENT_WITH_ARGUMENT = _set(r"\tag \label \vspace \color \textcolor \phantom \hphantom \vphantom \eqref \ref")
MATRICES = ("matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "vmatrix")
ROWS = ("align", "aligned", "alignat", "alignedat", "split", "equation", "eqnarray", "gather", "gathered", "multline")

FUNCTIONS = _by_spelling(
    {
        "sum": "sum",
        "prod": "prod",
        "mean": "mean avg average",
        "diff": "diff",
        "sqrt": "sqrt",
        "exp": "exp",
        "log": "log ln",
        "abs": "abs",
        "tanh": "tanh",
        "logit": "logit",
        "expit": "expit sigmoid logistic plogis",
        "E": "E",
        "var": "var variance",
        "cov": "cov covariance",
        "sd": "sd Sd",
        "cor": "cor corr",
        "se": "se SE Se ese",
        "bias": "bias",
        "tr": "tr Tr trace",
        "inv": "inv inverse solve",
        "transpose": "transpose",
        "norm": "norm",
        "rank": "rank",
        "det": "det",
        "diag": "diag",
        "len": "len length",
        "P": "Pr Prob",
        "odds": "odds",
        "argmin": "argmin argmax",
        "min": "min max",
    }
)
CONNECTIVES = _set(
    r"if when where and then so for all each every with assume assuming suppose let define given since because hence "
    r"thus therefore or iff at under by is but gives while from that"
)


def function_named(word: str) -> str | None:
    """Case does not count in a name of three letters or more."""
    return FUNCTIONS.get(word) or (FUNCTIONS.get(word.lower()) if len(word) > 2 else None)


def bold_letter(command: str) -> str | None:
    """The letter of a macro such as \\bX, \\bfy or \\bbeta, which notes often define in a file of their own."""
    found = re.fullmatch(r"\\(?:(?:bf|b(?![efilmr]$))([A-Za-z]+)|([XYI]|one|zero)|([A-Z])mat)", command)
    name = found and (found[1] or found[2] or found[3])
    return (
        None
        if not name
        else name
        if len(name) == 1
        else {"eps": "ε", "bet": "β", "one": "1", "zero": "0"}.get(name) or GREEK.get(name)
    )
