"""School notation that is told by its text: units, moduli, decimal commas and counts of choices."""

import re
from collections.abc import Sequence

from chalkproof.syntax import units
from chalkproof.syntax.atoms import Atom, Row

MODULUS, REMAINDER, ARRANGEMENTS = r"\pmod", r"\bmod", r"\mathrm{P}"
CIS = r"\text{cis}"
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
_FIGURE = re.compile(rf"{_GAP}\d+(?:\.\d+)?{_GAP}")
_OF = re.compile(rf"{_WORD}{_GAP}of{_GAP}\}}(?={_GAP}(?:\d|\\[dt]?frac|\\\$))")
_ONE_IN_A_BASE = re.compile(r"1_\{?(?P<base>[2-9]|1[0-6](?=\}))")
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
    ends = _AFTER_A_UNIT.match(text, end) or _has_a_smaller_part(words, text, end)
    if not ends or (words == "in" and text[end:].lstrip().startswith("(")):
        return None
    if [mark.text for mark in atoms[-1].sup or ()] == [r"\circ"]:
        words = "°" + words
    return Atom("unit", words, start, end, end) if units.factors_of(words) else None


def _has_a_smaller_part(words: str, text: str, end: int) -> bool:
    """As the hours of 2 h 30 min have."""
    figure = _FIGURE.match(text, end)
    following = figure and units.written_unit(text, figure.end())
    return bool(following and units.parts_in(words, following[0]))


def times_of(atoms: Sequence[Atom], text: str, start: int) -> Atom | None:
    """The "of" in `20% of 150`. It binds more tightly than a division, so it is not read there."""
    is_share = bool(atoms) and (atoms[-1].text == r"\frac" or atoms[-1].text.endswith(r"\%"))
    if not (is_share and (found := _OF.match(text, start))):
        return None
    if any(atom.text in ("/", r"\div") for atom in atoms):
        return None
    return Atom("operator", r"\cdot", start, found.end(), found.end())


def is_digit(text: str, start: int) -> bool:
    """The `1_2` of `11_2 + 1_2` is no vector of ones."""
    found = _ONE_IN_A_BASE.match(text, start)
    return bool(found and re.search(rf"\d\d\)?_\{{?{found['base']}(?!\d)", text))


def with_moduli(atoms: Sequence[Atom]) -> Row:
    """After ≡, a "mod" with one last operand gives the modulus, and takes no remainder."""
    if REMAINDER not in [atom.text for atom in atoms]:
        return tuple(atoms)
    row, sign = list[Atom](), ""
    for place, atom in enumerate(atoms):
        sign = atom.text if atom.kind == "relation" else sign
        ends = all(x.kind in ("relation", "mark") for x in atoms[place + 1 : place + 2])
        if row and row[-1].text == REMAINDER and sign == r"\equiv" and ends:
            row[-1] = Atom("command", MODULUS, row[-1].start, atom.end, atom.end, ((atom,),))
        else:
            row.append(atom)
    return tuple(row)
