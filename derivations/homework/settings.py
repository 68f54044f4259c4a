"""What a formula is about, from the declarations in force and the names that it uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from derivations.notation.tree import OVER_AN_INDEX, Name, Node, named, node, number

from .environment import Environment, Model
from .vocabulary import is_index, numbered_row, usual

MOMENTS = ("E", "var", "cov", "sd", "cor", "bias")
OF_A_LINE = frozenset({"x", "x_#", "x_bar", "x_0", "y_hat_0", "r", "t", "SSXX", "SSXY", "s_x", "s_xy"})
FIRST_TWO = frozenset({"beta_0", "beta_1", "beta_hat_0", "beta_hat_1"})
FITTED = frozenset({"y_hat", "y_hat_#", "e", "e_#", "SSE", "SSR"})
OF_A_FIT = FITTED | {"h", "h_#", "h_##", "MSR", "MSE", "s", "sigma_hat", "R", "R_adj", "F", "H", "M", "PRESS"}
MATRICES = frozenset({*"HMIJABCWVPZG", "ONES", "Omega", "Sigma", "Lambda"})
_OF_A_PREDICTOR = re.compile(r"(beta_hat_|beta_|SST|VIF|R_)#|c_##")
_OF_GROUPS = re.compile(r"y(_bar|_hat)?_[#.]{2,3}|y_bar_#|y_bar_[\d.]*(\d\.|\.\d)[\d.]*|[SM]SPE|[SM]SLF|n_#")
_P_PRIME = node("'", named("p"))  # the number of coefficients
_GRAM = node("*", node("'", named("X")), named("X"))
_VARIABLE = re.compile(r"[A-DF-Z](_\d)?")


class Setting:
    """The facts about some formulas that settle how their names are read."""

    def __init__(self, trees: Iterable[Node], environment: Environment) -> None:
        self.environment, self.trees = environment, list(trees)
        self.nodes = list(environment.unfolded(self.trees))
        self.names = [each.name for each in self.nodes if each.kind in ("name", "apply") and each.name.stem]
        self.matrix_letters = frozenset(_used_as_matrices(self.nodes))
        aside = self.matrix_letters | ({Name("r")} if Name("R") in self.matrix_letters else set())
        if 0 < sum(map(is_exponential, self.nodes)) == self.nodes.count(named("e")):
            aside |= {Name("e")}
        self.keys = frozenset(usual(name) for name in self.names if name not in aside)

    def calls(self, *functions: str) -> bool:
        return any(each.calls(*functions) for each in self.nodes)

    @cached_property
    def has_errors(self) -> bool:
        """Whether it is about how the response varies, and not only about the data at hand."""
        error = self.environment.model.error if self.environment.model else "epsilon"
        plain = [name for name in self.names if not name.accents and name.scripts not in (("x",), ("y",))]
        is_named = any(name.stem in (error, "epsilon", "sigma") for name in plain)
        return (
            is_named
            or self.u_is_the_error
            or self.calls("E", "bias")
            or any(n.kind in ("law", "random") for n in self.nodes)
        )

    @cached_property
    def u_is_the_error(self) -> bool:
        marks = {name.accents for name in self.names if name.stem == "u"}
        products = ({part.name.stem for part in each.operands("*")} for each in self.nodes if each.kind == "*")
        model = self.environment.model or Model()
        is_regressor = any(name.stem == "u" for each in model.regressors or () for name in each.names)
        is_regressor = is_regressor or (not self.environment.has_model and {"beta", "u"} in products)
        could_be_random = any(name.stem in (*"yYeb", "epsilon") or usual(name) in FITTED for name in self.names)
        has_its_variance = "sigma" in self.keys and self.calls(*MOMENTS) and not could_be_random
        is_in_a_model = ("hat",) in marks or has_its_variance or any(key.startswith("beta") for key in self.keys)
        return not marks.isdisjoint({(), ("bar",)}) and is_in_a_model and not is_regressor

    @cached_property
    def plain_variables(self) -> bool:
        """Whether capitals are random variables, because nothing of a regression is named."""
        capitals = [name for name in self.names if _VARIABLE.fullmatch(str(name))]
        others = {usual(name) for name in self.names if name not in capitals}
        of_regression = others & {*OF_A_FIT, *"xyn", "ONES"} or any(
            re.search("#|beta|epsilon|_bar|SS|^x_|y_hat", k) for k in others
        )
        about_y = Name("Y") in capitals and (self.environment.model is not None or "sigma" in others)
        is_matrix = any(each.kind == "'" for each in self.nodes) or not self.keys.isdisjoint("HI")
        return self.calls(*MOMENTS) and bool(capitals) and not (of_regression or about_y or is_matrix)

    @cached_property
    def groups(self) -> bool:
        if self.environment.mean:  # nᵢ then counts trials
            return False
        stems = {name.stem.upper() + "".join(name.scripts).upper() for name in self.names}
        named_so = not stems.isdisjoint(
            {"SSTR", "SSTRT", "MSTR", "SSB", "SSW", "MSB", "MSW", "SSTREAT", "SSTREATMENT", "SSTREATMENTS"}
        )
        by_topic = self.environment.settled.get("topic") == "groups" and not self.about_predictors
        by_topic = by_topic or (bool(self.environment.layout) and not self.keys.isdisjoint({"e_##", "epsilon_##"}))
        return named_so or by_topic or any(_OF_GROUPS.fullmatch(key) for key in self.keys)

    @property
    def about_predictors(self) -> bool:
        sizes = {usual(each.parts[2].name) for each in self.environment.layout if each.kind == "Σ"}
        sizes.add(self.environment.replicates)
        return any(key in OF_A_LINE or key in ("X", "H") or key.startswith("beta") for key in self.keys - sizes)

    @cached_property
    def chances(self) -> bool:
        return (not self.keys.isdisjoint({"OR", "RR"}) and not self.transposed) or self.calls("P", "odds")

    @cached_property
    def table(self) -> bool:
        """Whether a, b, c and d are the cells of a 2 × 2 table."""
        logistic = any(key.startswith("beta") for key in self.keys)
        is_at_a_level = any(
            each.kind == "=" and usual(each.parts[0].name) in ("x", "X") and each.parts[1].kind == "number"
            for each in self.nodes
        )
        has_cells = is_at_a_level or not self.keys.isdisjoint({*"abcd", "OR", "RR"})
        return (self.chances and has_cells and not logistic) or self.keys == {*"abcdn"}

    @cached_property
    def probability(self) -> bool:
        """Whether p, π and t are any numbers, as they are beside the logistic function."""
        letters = [named("p"), named("pi")]
        complement = any(each.parts == (number(1), node("-", p)) for p in letters for each in self.nodes)
        curved = self.chances or self.calls("logit", "expit", "exp") or any(map(is_exponential, self.nodes))
        by_pi = any(each.kind == "diff" and named("pi") in each.parts for each in self.nodes)
        complement |= (
            self.keys in ({"p"}, {"pi"})
            and not self.calls("log", "sqrt")
            and any(each.kind == "number" and each.text[0] in "0." for each in self.nodes)
        )
        is_a_count = self.predictor_letters or not self.keys.isdisjoint({*OF_A_FIT, "SST"})
        return (complement or by_pi or (curved and "pi" not in self.keys)) and not is_a_count

    @cached_property
    def blocks(self) -> bool:
        """Whether X₁ and X₂ are blocks of X's columns, and β₁ and β₂ their coefficients."""
        own = {name for name in self.names if name.scripts in (("1",), ("2",))}
        model = self.environment.model
        if model and model.has_blocks:
            return any(name.stem in ("X", "H", "P", "M", "beta", "b") for name in own)
        is_of_the_model = not self.keys.isdisjoint({"y", "X", "H", "e", "beta_1", "beta_2", "beta_hat_1", "beta_hat_2"})
        transposed = [each.parts[0].name for each in self.nodes if each.kind == "'"]
        has_block = any(name.stem == "X" and not name.accents and name in transposed for name in own)
        has_block |= any(name.stem in "HM" and not name.accents for name in own)
        return has_block and is_of_the_model and not any(map(numbered_row, self.names))

    @cached_property
    def matrices(self) -> bool:
        """Whether X is the design matrix, and a column with no index outside a sum is a vector."""
        if self.plain_variables:
            return False
        logarithms = [
            each for each in self.nodes if each.kind == "+" and any(part.calls("log") for part in each.walk())
        ]
        pairs = [(a.name, b.name) for each in self.nodes if each.kind == "*" for a, b in pairwise(each.parts)]
        # What is given, and the x of p(x), say where a number is taken.
        arguments = [part for each in self.nodes if each.kind in ("given", "apply") for part in each.parts]
        aside = {id(each) for part in arguments for each in part.walk() if all(n.stem in "xX" for n in part.names)}
        aside |= {id(term) for each in logarithms for term in each.parts if term == named("C")}  # a constant
        has_vector = not self.keys.isdisjoint({"beta", "beta_hat"}) and not self._beta_is_a_number
        return (
            any(
                each.kind in ("'", "matrix", "list") and each != _P_PRIME
                for each in self.nodes
                if id(each) not in aside
            )
            or any(each.name.bold for each in self.nodes if id(each) not in aside)
            or self.calls("inv", "tr", "norm", "det", "rank", "transpose", "diag")
            or any(usual(each.name) in MATRICES for each in self.nodes if id(each) not in aside and each.kind == "name")
            or (Name("X"), Name("b")) in pairs
            or has_vector
            or self.blocks
            or bool(self.matrix_letters)
        )

    @property
    def _beta_is_a_number(self) -> bool:
        model = self.environment.model
        if model and Name("beta") in model.coefficients:
            return "X" not in self.transposed
        is_general = (model is not None and model.regressors is None) or any(each.kind == "'" for each in self.nodes)
        if self.keys == {"beta_hat"} and any(not each.names and _is_a_figure(each) for each in self.trees):
            return True
        declared = (tree for each in self.environment.definitions.values() for tree in each.body.walk())
        if not is_general and "X" not in self.keys and any(map(_has_a_scalar_beta, (*self.nodes, *declared))):
            return True
        beside_a_line = not self.keys.isdisjoint({*OF_A_LINE, *FIRST_TWO, "alpha"})
        return beside_a_line and not (is_general and not self.keys.isdisjoint({"x_#", "x_0", "x"}))

    @cached_property
    def transposed(self) -> frozenset[str]:
        """The names that must be vectors or matrices."""
        primed = [each.parts[0].name for each in self.nodes if each.kind == "'" and each.parts[0].kind == "name"]
        return frozenset(usual(name) for name in (*primed, *(name for name in self.names if name.bold)))

    @cached_property
    def row_vectors(self) -> bool:
        """Whether xᵢ and x₀ hold the values of all the predictors."""
        of_x = {"x_#", "x_0"}
        by_beta = not self.keys.isdisjoint({"beta", "beta_hat"}) and not self._beta_is_a_number
        return self.matrices and not self.keys.isdisjoint(of_x) and (by_beta or not of_x.isdisjoint(self.transposed))

    @cached_property
    def predictor_letters(self) -> frozenset[str]:
        """The indices that run over the predictors, and not over the rows."""
        letters = {s for name in self.names if _OF_A_PREDICTOR.fullmatch(usual(name)) for s in name.scripts}
        for name in self.names:
            if usual(name) == "x_##":
                letters.add(name.scripts[0] if name.scripts[1] == "i" else name.scripts[1])
        for each in self.nodes:
            if each.kind in OVER_AN_INDEX and {name.stem for name in each.parts[2].names} & {"p", "k", "K"}:
                letters.add(each.text)
            if each.kind == "entry" and each.parts[0].bare.kind == "^" and each.parts[0].bare.parts[0].bare == _GRAM:
                letters.update(each.name.scripts)
        return frozenset() if self.groups else frozenset(filter(is_index, letters))

    @cached_property
    def numbers_rows(self) -> bool:
        """Whether x₁ and x₂ are the first two rows' values of the one predictor, as they are beside y₁ and y₂."""
        model = self.environment.model
        has_one = (model.predictors if model else self.environment.predictors or 1) == 1
        is_alone = model is not None and len(self.names) == 1 and usual(self.names[0]) != "x_1"  # as in x₇ = 9
        return has_one and not self.matrices and any(numbered_row(name, with_x=is_alone) for name in self.names)

    @cached_property
    def numbered(self) -> int:
        """The highest number that it gives a predictor or a coefficient."""
        if self.blocks:
            return 0
        pattern = r"(?:beta_hat_|beta_|x_#|x_bar_|R_|VIF|SST|r_y|r_\d|S\d)(\d)|x_(\d)#?"
        model = self.environment.model or Model()
        own = [*model.coefficients, *(replace(each, accents=("hat",)) for each in model.coefficients)]
        own += [name for each in (*(model.regressors or ()), *model.omitted) for name in each.names]
        digits = {script for name in own for script in name.scripts}
        keys = [key for key in self.keys if not (self.numbers_rows and re.fullmatch(r"x_\d", key))]
        found = [int(match[match.lastindex or 0]) for key in keys if (match := re.fullmatch(pattern, key))]
        partials = [key for key in keys if re.fullmatch(r"[rR]_[y\d]+[.|]\d+", key)]
        found += [int(digit) for key in partials for digit in key if digit.isdigit()]
        return max((each for each in found if str(each) not in digits), default=0)

    @cached_property
    def of_a_line(self) -> bool:
        """Whether it names a quantity that only a model with one predictor has."""
        if self.plain_variables or self.groups or self.predictor_letters or self.numbered > 1:
            return False
        own = OF_A_LINE - {"x_#", "x_0", "y_hat_0"} if self.row_vectors else OF_A_LINE
        if self.matrices:
            is_any_vector = not self.keys.isdisjoint({*"ABCa", "beta", "beta_hat"}) or any(
                each.kind == "diff" for each in self.nodes
            )
            return not self.keys.isdisjoint(own - {"x"} if is_any_vector else own)
        return not self.keys.isdisjoint(own | {"X"})

    @cached_property
    def has_only_summaries(self) -> bool:
        """Whether neither it nor any declaration names a predictor or writes a matrix out."""
        environment = self.environment
        links = (*environment.values, *environment.premises, *environment.doubtful)
        declared = filter(None, (environment.loss, environment.variance, environment.error_mean, environment.point))
        omitted = environment.model.omitted if environment.model else ()
        sides = (side for each in links for side in (each.left, each.right))
        whole = Setting([*self.trees, *sides, *declared, *omitted], environment)
        names_a_predictor = any(key[0] in "xX" or re.fullmatch(r"[rS]_?[1-5y]{2}", key) for key in whole.keys)
        is_written_out = any(
            each.kind in ("matrix", "diff") or (each.kind == "()" and each.parts[1:]) for each in whole.nodes
        )
        return not (names_a_predictor or is_written_out)

    def counts_rows(self, name: Name) -> bool:
        """Whether a letter other than n is the upper limit of a sum over the rows."""
        limits = [each.parts[2] for each in self.nodes if each.kind in OVER_AN_INDEX]
        return named(name) in limits and "n" not in self.keys and named("n") not in limits

    @property
    def counts_predictors(self) -> bool:
        """Whether it has p or k as a number of predictors or of coefficients."""
        return ("p" in self.keys and not self.probability) or self.k_counts

    @cached_property
    def k_counts(self) -> bool:
        limits = [each.parts[2] for each in self.nodes if each.kind in OVER_AN_INDEX]
        in_a_limit = any("k" in map(usual, limit.names) for limit in limits)
        beside_a_fit = not self.keys.isdisjoint(OF_A_FIT) and not self.calls("inv") and "I" not in self.keys
        beside_a_fit = beside_a_fit or (self.calls("rank") and "X" in self.keys)
        in_degrees = any(each.kind == "+" and {"n", "k"} <= set(map(usual, each.names)) for each in self.nodes)
        is_a_size = any(name.stem == "I" and name.scripts == ("k+1",) for name in self.names)
        return in_a_limit or ("k" in self.keys and (beside_a_fit or in_degrees or is_a_size))

    def model(self, choose: Callable[[str, Sequence[str]], str]) -> Model:
        """The model that its fit belongs to: the one declared, unless it names what that model cannot have."""
        environment = self.environment
        declared = environment.model or Model.usual(environment.predictors)
        if self.blocks:
            return Model(response=declared.response, error=declared.error, has_blocks=True)
        declared = Model.usual(None) if declared.regressors == () else declared  # groups, now written with matrices
        has_no_line = declared.predictors == 0 or declared.response != "y" or not declared.intercept
        if "model" in environment.open and has_no_line and self._lacks_its_coefficients(declared):
            declared = Model.usual(environment.predictors)
        count = self._predictors(declared.predictors, choose)
        lacks_intercept = "intercept" in environment.open and choose("intercept", ("with", "without")) == "without"
        if count == declared.predictors and not lacks_intercept:
            return declared
        other = Model.usual(count, intercept=declared.intercept and not lacks_intercept)
        return replace(other, response=declared.response, error=declared.error)

    def _lacks_its_coefficients(self, model: Model) -> bool:
        own = [name for name in self.names if name.stem in ("beta", "b") and name not in model.estimates]
        named_here = {Name("beta", (), name.scripts) for name in own if name.scripts}
        return not named_here <= set(model.coefficients)

    def _predictors(self, declared: int | None, choose: Callable[[str, Sequence[str]], str]) -> int | None:
        environment = self.environment
        model, fixed = environment.model, environment.settled.get("predictors")
        by_a_vector = self.matrices and any(each.kind == "diff" for each in self.nodes) and not self.of_a_line
        if self.predictor_letters or (by_a_vector and self.keys.isdisjoint(FIRST_TWO)):
            return None
        if fixed:
            return int(fixed)
        if self.of_a_line:
            has_x = model and any(usual(name) == "x_#" for each in model.regressors or () for name in each.names)
            if model and (has_x or declared in (0, 1)):
                return declared
            return declared if model and choose("model", ("line", "declared")) == "declared" else 1
        if model and declared is None:
            may_be_a_line = environment.predictors == 1 and "section" in environment.open and not self.matrices
            if may_be_a_line and not self.counts_predictors and choose("predictors", ("any", "1")) == "1":
                return 1
            is_listed = self.numbered > 1 and not self.counts_predictors and not self.matrices
            return self.numbered if is_listed and choose("predictors", ("any", "listed")) == "listed" else None
        if self.numbered > 1:
            return max(self.numbered, declared or 0)
        by_slope = not self.keys.isdisjoint(FIRST_TWO) or (not self.matrices and "D" in self.keys)
        by_slope = by_slope or ("beta" in self.keys and self._beta_is_a_number)
        if self.counts_predictors and not by_slope:
            return None
        if model or environment.predictors:
            return declared
        return 1 if by_slope or choose("predictors", ("any", "1")) == "1" else None


def _used_as_matrices(nodes: Iterable[Node]) -> Iterator[Name]:
    """The capitals that are transposed or multiply X or β, as in Rβ = r, and so have lost their usual meaning."""
    for each in nodes:
        operands = each.parts[:1] if each.kind == "'" else ()
        if each.kind == "+" and any(part.kind == "*" and part.parts[-1].kind == "'" for part in each.parts):
            operands = each.parts
        elif each.kind == "*":
            pairs = pairwise(each.parts)
            operands = tuple(a for a, b in pairs if usual(b.name) in ("X", "beta", "beta_hat") or b.name == Name("R"))
            operands += tuple(b for a, b in pairwise(each.parts) if a.name == Name("Q"))
            inverses = [(a.parts[0], b) for a, b in pairwise(each.parts) if a.parts[1:] == (node("-", number(1)),)]
            operands += tuple(a for a, b in inverses if usual(b.name) in ("X", "y", "epsilon"))
            primed = [a for a, b in pairwise(each.parts) if b.kind == "'" and b.parts[0].name.stem.isupper()]
            operands += tuple(a.parts[0] for a in primed if a.kind == "^" and a.parts[1].kind == "-")
        yield from (part.name for part in operands if part.kind == "name" and str(part.name) in list("DFKLQRST"))


def _has_a_scalar_beta(tree: Node) -> bool:
    """Whether β stands where no vector could, as in β², α/β or y − β."""
    beta = named("beta")
    is_in_place = (tree.kind == "^" and tree.parts[0] == beta) or (tree.kind == "/" and tree.parts[1] == beta)
    is_beside_y = tree.kind == "+" and tree.parts == (named("y"), node("-", beta))
    is_beside_y |= tree.kind == "+" and tree.parts[0] == named("alpha") and tree.parts[1].operands("*")[0] == beta
    return (is_in_place or is_beside_y) and not any(name.bold for name in tree.names)


def _is_a_figure(tree: Node) -> bool:
    return tree != number(0) and all(each.kind in ("number", "-") for each in tree.walk())


def is_exponential(tree: Node) -> bool:
    """e with a whole-number power is the residual."""
    return tree.kind == "^" and tree.parts[0] == named("e") and not tree.parts[1].text.isdigit()
