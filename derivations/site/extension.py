"""Reads a page from top to bottom, replacing examples, directives and inline values by what they produce."""

import html
import logging
import re
import shlex
import textwrap
import traceback

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from math_core import LatexError

from derivations.site.directives import DIRECTIVES
from derivations.site.maths import typeset
from derivations.site.notebook import Notebook
from derivations.site.outputs import Html

# MkDocs counts the warnings of its own loggers, and any warning fails a strict build.
log = logging.getLogger("mkdocs.leastwise")

LIVE_PARTS = re.compile(
    r"^(?P<indent> *)(?:"
    r"(?P<fence>`{3,})(?P<header>[^`\n]*)\n(?P<code>.*?)^(?P=indent)(?P=fence) *$"
    rf"|::: (?P<directive>(?:{'|'.join(DIRECTIVES)}) [^\n]+))"
    r"|(?P<ticks>`+)[^`\n]+(?P=ticks)"
    r"|\{\{ (?P<value>[^\n]+?) \}\}",
    re.MULTILINE | re.DOTALL,
)
MATHS = re.compile(
    r'(?P<before>\(?)<(?P<tag>span|div) class="arithmatex">\\[(\[](?P<latex>.*?)\\[)\]]</(?P=tag)>(?P<after>[),.;:?]*)',
    re.DOTALL,
)


def _options(words: list[str]) -> dict[str, str | bool]:
    """Reads `hide` as a flag and `alt="A plot"` as a setting."""
    return {name: value if equals else True for name, equals, value in (word.partition("=") for word in words)}


class LiveParts(Preprocessor):
    """Runs what a page asks for, in one notebook a page."""

    def run(self, lines: list[str]) -> list[str]:
        notebook, failures = Notebook(), []

        def replace(part: re.Match[str]) -> str:
            try:
                return self._replace(notebook, part)
            except Exception:
                failures.append(f"{part[0]}\n{traceback.format_exc(limit=-2)}")
                return ""

        page = LIVE_PARTS.sub(replace, "\n".join(lines))
        if failures:  # later ones mostly follow from the first
            title = next((line for line in lines if line.startswith("# ")), lines[0])
            log.warning("On the page %r, this failed (1 of %d):\n%s", title, len(failures), failures[0])
        return page.split("\n")

    def _replace(self, notebook: Notebook, part: re.Match[str]) -> str:
        if part["value"]:
            value = notebook.value(part["value"])
            looks_like_a_list = value.isdigit() and re.match(r"\.\s", part.string[part.end() :])
            return self.md.htmlStash.store(value) if looks_like_a_list else value
        blocks = self._blocks(notebook, part)
        if blocks is None:
            return part[0]
        text = "\n\n".join(self.md.htmlStash.store(block) if isinstance(block, Html) else block for block in blocks)
        return textwrap.indent(f"\n{text}\n", part["indent"])

    @staticmethod
    def _blocks(notebook: Notebook, part: re.Match[str]) -> list[str] | None:
        """The Markdown and HTML that stand for a part, or None for code that is only shown."""
        if part["directive"]:
            name, subject, *words = shlex.split(part["directive"])
            return DIRECTIVES[name](subject, **_options(words))
        if not part["fence"]:
            return None
        language, *words = shlex.split(part["header"]) or [""]
        options, code = _options(words), textwrap.dedent(part["code"])
        hidden = options.pop("hide", False)
        title = ""
        if options.pop("run", False):
            outputs = (notebook.python if language == "python" else notebook.shell)(code, **options)  # type: ignore[arg-type]
        elif "file" in options:
            notebook.write(str(options["file"]), code)
            outputs, title = [], f' title="{options["file"]}"'
        else:
            return None
        source = f"{part['fence']}{language}{title}\n{code}{part['fence']}"
        return outputs if hidden else [source, *outputs]


class Maths(Postprocessor):
    """Typesets the LaTeX that Arithmatex has marked."""

    def run(self, text: str) -> str:
        return MATHS.sub(self._replace, text)

    @staticmethod
    def _replace(formula: re.Match[str]) -> str:
        latex = html.unescape(formula["latex"])
        try:
            mathml = typeset(latex, display=formula["tag"] == "div")
        except LatexError as error:
            log.warning("This LaTeX could not be read: %s\n%s", latex, error)
            return formula[0]
        before, after = formula.group("before", "after")
        # A browser would otherwise break the line between a formula and its punctuation.
        return f'<span class="punctuated">{before}{mathml}{after}</span>' if before or after else mathml


class SiteExtension(Extension):
    """Listed in mkdocs.yml as `derivations.site`."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(LiveParts(md), "live-parts", 27)  # just before fenced code is set aside
        md.postprocessors.register(Maths(md), "maths", 5)  # after raw HTML is put back
