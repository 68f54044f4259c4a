"""Terms, statements and theorems in Unicode, LaTeX and Markdown."""

from .counterexamples import describe, value_text
from .documents import Format, document
from .formulas import latex, text

__all__ = ["Format", "describe", "document", "latex", "text", "value_text"]
