"""Make a page of any text printable: a review cannot refuse what a handout would."""

import re
from dataclasses import replace

from chalkproof.errors import ChalkproofError
from chalkproof.render.formula import JAPANESE
from chalkproof.render.page import Code, Listing, Math, Page, Text, changed
from chalkproof.render.typst_math import typst_math

RARE = re.compile(f"[^\t\n -~{JAPANESE}–—‘’“”…×]")  # what the fonts of a PDF may lack


def can_print(math: Math, unprintable: re.Pattern[str]) -> bool:
    try:
        typst_math(math)
    except ChalkproofError:
        return False
    return not unprintable.search(math.latex)


def printable(page: Page, unprintable: re.Pattern[str]) -> Page:
    """Those characters become code points, and a formula in text that has one becomes source."""

    def shown(node: object) -> object:
        if isinstance(node, Math) and not node.display and not can_print(node, unprintable):
            node = Code(node.latex)
        if isinstance(node, Text | Code | Listing):
            text = unprintable.sub(lambda found: f"<U+{ord(found[0]):04X}>", node.text)
            return replace(node, text=text)
        return node

    return changed(page, shown)
