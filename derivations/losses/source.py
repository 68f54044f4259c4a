"""A loss and its derivatives as a NumPy module."""

import keyword
import re
from collections.abc import Iterable, Sequence

from derivations import render
from derivations.codegen.expressions import Binding, Expressions
from derivations.kernel import Named, Term, n

from .loss import Loss

RESERVED = {"np", "special", "len", "float", "n", "loss", "gradient", "hessian", "estimate", "newton_step"}


class _Inlined(Expressions):
    def _code(self, term: Term) -> tuple[str, Binding]:
        return self._code(term.body) if isinstance(term, Named) else super()._code(term)


def _variables(loss: Loss) -> dict[Term, str]:
    variables: dict[Term, str] = {}
    for each in (*loss.parameters.values(), *loss.columns.values(), *loss.constants.values()):
        name = each.name
        while keyword.iskeyword(name) or name in RESERVED or name in variables.values():
            name += "_"
        variables[each] = name
    return variables


def _array(entries: Iterable[str]) -> str:
    return "np.array([\n" + "".join(f"        {entry},\n" for entry in entries) + "    ], dtype=float)"


def source(loss: Loss, gradient: Sequence[Term], hessian: Sequence[Sequence[Term]], quadratic: bool) -> str:
    """Functions of the parameters, then the columns as arrays, then the constants."""
    variables = _variables(loss)
    code, names = _Inlined(variables | {n: "n"}), list(variables.values())
    count, arguments = len(loss.parameters), ", ".join(names)

    def function(name: str, summary: str, result: str, takes: str = arguments) -> str:
        rows = f"    n = len({names[count]})\n" if re.search(r"\bn\b", result) else ""
        return f'def {name}({takes}):\n    """{summary}"""\n{rows}    return {result}'

    at = ", ".join(["0.0"] * count + names[count:]) if quadratic else arguments
    solution = f"np.linalg.solve(hessian({at}), -gradient({at}))"
    functions = [
        function("loss", render.text(loss.term), code(loss.term)),
        function("gradient", "The first derivatives of the loss.", _array(map(code, gradient))),
        function("hessian", "Its second derivatives.", _array(f"[{', '.join(map(code, row))}]" for row in hessian)),
        function("estimate", "The solution of the normal equations.", solution, ", ".join(names[count:]))
        if quadratic
        else function("newton_step", "What to add to the parameters.", solution),
    ]
    body = "\n\n\n".join(functions)
    special = "from scipy import special\n" if "special." in body else ""
    return f"import numpy as np\n{special}\n\n{body}\n"
