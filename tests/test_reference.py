"""Each public name has an entry in the reference, which mkdocstrings makes only of what has a docstring."""

import re
from pathlib import Path

import griffe
import pytest

import derivations
import numeric
from derivations import kernel
from derivations.site.api import api

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "reference/numeric.md").read_text(encoding="utf-8")
ENTRIES = re.findall(r"^::: (\S+)$", "\n".join([PAGE, *api("numeric"), *api("derivations")]), re.MULTILINE)

# What the package's own modules ask of its results, and what only keeps an argument.
INTERNAL = {
    "": "html_parts of",
    "Explanation": "blocks title",
    "Fit": "covariance design functions notes sandwich",
    "LikelihoodFit": "headings least_squares optimum refitted rows",
    "FamilyFit": "estimate",
    "LinearFit": "effects",
    "SavedFit": "description names predictor reader report statistics",
    "ShrunkenFit": "call description predictor reader rows",
    "PenaltyPath": "kind mix",
    "TableFile": "settings source",
    "_Estimator": "fit_ formula",
    "SearchOutcome": "choose space",
}


@pytest.fixture(scope="module")
def packages():
    loader = griffe.GriffeLoader(docstring_parser="google")
    loader.load("numeric")
    loader.load("derivations")
    return loader.modules_collection


def described(entry):
    """The members that its docstring lists as attributes."""
    sections = entry.docstring.parsed if entry.docstring else []
    return {item.name for section in sections if section.kind.value == "attributes" for item in section.value}


def test_each_public_function_and_class_has_an_entry(packages):
    modules = [numeric, numeric.plots, numeric.datasets, derivations]
    names = [f"{module.__name__}.{name}" for module in modules for name in module.__all__]
    names += [f"numeric.estimators.{name}" for name in ("Regressor", "Classifier")]
    assert set(names) - set(ENTRIES) == {"numeric.plots", "numeric.datasets", "numeric.generated"}
    assert [name for name in ENTRIES if not packages[name].docstring] == []


def test_each_member_of_a_result_has_an_entry_there_or_in_a_base_class(packages):
    entries = [packages[name] for name in ENTRIES]
    classes = {entry.canonical_path: entry for entry in entries if entry.is_class}
    lacking = []
    for path, entry in classes.items():
        family = [entry, *entry.mro()]
        shown = [base for base in family if base.canonical_path in classes]
        published = {name for base in shown for name, member in base.members.items() if member.docstring}
        published.update(*map(described, shown), (name.removeprefix(f"numeric.{entry.name}.") for name in ENTRIES))
        internal = " ".join(INTERNAL.get(name, "") for name in ["", *(base.name for base in family)]).split()
        public = {name for base in family for name in base.members if not name.startswith("_")}
        lacking += [f"{path}.{name}" for name in sorted(public - published - set(internal))]
    assert lacking == []


def test_the_plots_guide_links_every_plot():
    linked = re.findall(r"\]\[numeric\.plots\.(\w+)\]", (DOCS / "guides/plots.md").read_text(encoding="utf-8"))
    assert set(numeric.plots.__all__) - set(linked) == {"NotPlottable"}


def test_each_name_of_the_kernel_has_an_entry(packages):
    page = (DOCS / "reference/kernel.md").read_text(encoding="utf-8")
    entries = re.findall(r"^::: (\S+)$", "\n".join(api("derivations.kernel")), re.MULTILINE)
    shown = {name.rpartition(".")[2] for name in entries if packages[name].docstring}
    assert [name for name in kernel.__all__ if name not in shown and f"`{name}`" not in page] == []
