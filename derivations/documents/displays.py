"""A formula that was broken over several displays, made whole again."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .passage import Passage

_STARTS_WITH_A_SIGN = re.compile(r"(?:\s|&|\\q?quad|\\[,;: ])*([-+−×]|\\times|\\cdot(?!s))")


def rejoined(passages: Sequence[Passage]) -> list[Passage]:
    """Two formulas in a row are one if a sign stands between them. One that starts with a minus may be an equation."""
    kept: list[Passage] = []
    for passage in passages:
        at = next((at for at in reversed(range(len(kept))) if kept[at].kind != "break"), None)
        sign = _STARTS_WITH_A_SIGN.match(passage.text) if passage.kind == "formula" and passage.display else None
        first = kept[at] if at is not None and kept[at].kind == passage.kind == "formula" else None
        is_the_rest = sign and not (sign[1] in "-−" and "=" in passage.text)
        is_awaited = first and first.text.rstrip().endswith(("=", "+")) and not passage.text.lstrip().startswith("=")
        if first and first.text.rstrip().endswith("=") and not is_awaited:  # the next one repeats the sign
            kept[kept.index(first)] = replace(first, text=first.text.rstrip().removesuffix("="))
            passage = replace(passage, display=True)
        if not first or not (is_the_rest or is_awaited):
            kept.append(passage)
            continue
        gap = "\n" * (passage.line - first.line - first.text.count("\n"))
        kept[at:] = [replace(first, text=f"{first.text} {gap}{passage.text[sign.start(1) if sign else 0 :]}")]
    return kept
