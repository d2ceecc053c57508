"""School notation that is told by its text: units, moduli, decimal commas and counts of choices."""

import re
from collections.abc import Sequence

from chalkproof.syntax import units
from chalkproof.syntax.atoms import Atom, Row

MODULUS, REMAINDER, ARRANGEMENTS = r"\pmod", r"\bmod", r"\mathrm{P}"
_GAP = r"(?:\s|~|\\[ ,;:!]|\\q?quad\b)*"
_WORD = r"\\(?:text\w*|mathrm|mbox|operatorname)\s*\{"
_MOD = rf"(?:\\b?mod(?![a-zA-Z])|{_WORD}{_GAP}mod(?:ulo)?{_GAP}\}}|\{{\\rm\s+mod\}})"
OPERATOR = re.compile(_MOD)
OPENED_MODULUS = re.compile(rf"(?:\\left)?\({_GAP}(?:{_MOD}|mod\b)")
WORDED_MODULUS = re.compile(rf"{_WORD}{_GAP}\(mod{_GAP}(?P<modulus>\d+){_GAP}\)\s*\}}")
_SCRIPT = r"(?:\w|\{[^{}]+\})"
CHOICES = re.compile(
    rf"(?P<empty>\{{\s*\}})?\s*[_^]{_SCRIPT}\s*(?:{_WORD}(?P<upright>[CP])\}}|(?P<letter>[CP]))_{_SCRIPT}"
)
_COMMA = re.compile(r"(?<![\d,.])\d+,\d+(?![\d.]|,\d)", re.ASCII)
_ARITHMETIC = re.compile(r"[\d})]\s*(?:[-+/:]|\\(?:cdot|times|div))|\\(?:d?frac|sqrt|%)")
_LISTING = re.compile(r"\\(?:pm|mp|[lc]?dots|in)\b")
_NAMED = re.compile(r"^[^=\d]{1,12}=")
_AFTER_A_UNIT = re.compile(
    rf"{_GAP}(?:$|[-+*/=<>,.;:)\]}}&]|\\\\|\\(?:cdot|times|div|approx|[lg]eq?|right|end|label|tag"
    r"|nonumber|notag|Rightarrow|implies|text|mbox)\b|\()"
)


def decimal_comma(text: str, start: int) -> re.Match[str] | None:
    """As in `2 · 1,5 = 3`: only in arithmetic, and not where it may part two equations."""
    if not (found := _COMMA.match(text, start)):
        return None
    letters = re.sub(
        r"\\(?:begin|end|text|mathrm)\s*\{[^{}]*\}|\\[a-zA-Z]+", "", _NAMED.sub("", text)
    )
    if any(map(str.isalpha, letters)) or _LISTING.search(text) or not _ARITHMETIC.search(text):
        return None
    before, after = text[:start].rstrip(" &"), text[found.end() :].partition(r"\\")[0]
    may_part = before.endswith("=") and "=" in after and not after.lstrip(" &").startswith("=")
    is_alone = len(_COMMA.findall(text)) == 1 and not found[0].startswith("0")
    return None if may_part and is_alone and not _NAMED.match(text) else found


def unit_after(atoms: Sequence[Atom], text: str, start: int, spaced: bool) -> Atom | None:
    """Upright letters after a figure. One letter may also be an operator, so it must end a term."""
    if not atoms or atoms[-1].kind not in ("number", "command", "brace", "bracket"):
        if not atoms or atoms[-1].text != r"\pi":
            return None
    if not (found := units.written_unit(text, start)):
        return None
    words, end = found
    if len(words) == 1 or words == "min" or atoms[-1].kind == "bracket":
        is_apart = spaced or re.search(r"\{(\s|~|\\[ ,;])", text[start:end])
        is_figure = atoms[-1].kind == "number" and (words.islower() or atoms[-1].sup)
        if not (is_apart or is_figure) or text[end:].lstrip().startswith("("):
            return None
    if not _AFTER_A_UNIT.match(text, end) or (
        words == "in" and text[end:].lstrip().startswith("(")
    ):
        return None
    if [mark.text for mark in atoms[-1].sup or ()] == [r"\circ"]:
        words = "°" + words
    return Atom("unit", words, start, end, end) if units.factors_of(words) else None


def with_moduli(atoms: Sequence[Atom]) -> Row:
    """After ≡, a "mod" with one last operand gives the modulus, and takes no remainder."""
    row, sign = list[Atom](), ""
    for place, atom in enumerate(atoms):
        sign = atom.text if atom.kind == "relation" else sign
        ends = all(x.kind in ("relation", "mark") for x in atoms[place + 1 : place + 2])
        if row and row[-1].text == REMAINDER and sign == r"\equiv" and ends:
            row[-1] = Atom("command", MODULUS, row[-1].start, atom.end, atom.end, ((atom,),))
        else:
            row.append(atom)
    return tuple(row)
