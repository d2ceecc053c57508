"""Tokens to atoms. Never fails on a fault in one place: what it cannot read becomes a mark."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from chalkproof.messages import say
from chalkproof.syntax import everyday
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom, Kind, Row, Unreadable, spell
from chalkproof.syntax.lexer import Token, tokenize
from chalkproof.syntax.numbers import NUMBER, PERCENT, THOUSANDS
from chalkproof.syntax.optimisers import as_one_word
from chalkproof.syntax.units import CURRENCIES, siunitx_unit
from chalkproof.terms.functions import BY_SPELLING

MAX_NESTING = 40

_CLOSERS = frozenset(v.BRACKETS.values())
_HARD_ENDS = frozenset({"}", r"\end", ""})
_SIZED = r"\right"  # among the closers: only a bar marked so will do
_BARS = ("|", r"\|")
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
_LETTERS = re.compile(r"[a-zA-Z]+")
# `x2` is one name, but `n2^k` and `i2\pi` are products.
_NUMBERED = re.compile(r"[a-df-hk-zA-Z]\d(?![\d_!]|\.\d|\s*\\pi|\^(?!2|\{2\}))")
_NAMED_OPERATORS = frozenset(BY_SPELLING) | {"lg", "Pr", "sup", "inf", "arg", "argmax", "argmin"}
_TAKES_COLUMNS = (
    "array",
    "alignat",
    "xalignat",
    "xxalignat",
    "alignedat",
    "IEEEeqnarray",
    "subarray",
)


def atoms_of(text: str) -> Row:
    """Raises `Unreadable` only for nesting past the limit."""
    return _Parser(text).formula()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [*tokenize(text), Token("", len(text), len(text))]
        self.place = 0
        self.next = self.tokens[0]
        self.says_mod = "mod" in text
        self.depth = 0
        self.scripts = 0
        self.brackets = 0

    @property
    def reached(self) -> int:
        return self.tokens[self.place - 1].end

    def take(self) -> Token:
        token = self.next
        if token.text:
            self.place += 1
            self.next = self.tokens[self.place]
        return token

    def skip_to(self, offset: int) -> None:
        while self.next.start < offset:
            self.take()

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable(say("it is nested more than {n} deep", n=MAX_NESTING))

    def make(self, kind: Kind, text: str, start: int, *parts: Row) -> Atom:
        end = self.reached
        return Atom(kind, text, start, end, end, parts)

    def formula(self) -> Row:
        atoms = list(self.row())
        while stray := self.take().text:
            atoms += [self.make("mark", stray, self.tokens[self.place - 1].start), *self.row()]
        return tuple(atoms)

    def row(self, closers: Iterable[str] = ()) -> Row:
        self.descend()
        atoms: list[Atom] = []
        spaced = False
        while not self.ends_row(closers, atoms):
            token = self.next
            if token.text in v.THIN_SPACES:
                spaced = bool(self.take())
            elif token.text in v.SWITCHES:
                self.take()
                atoms += self.in_font(v.SWITCHES[token.text], self.row(closers), token.start)
            elif special := self.everyday(atoms, spaced):
                atoms.append(special)
                spaced = False
            elif token.text in ("_", "^", "'") and atoms:
                atoms[-1] = self.scripted(atoms[-1])
            elif fresh := self.atoms():
                if _goes_on_from(atoms, fresh[0]):
                    fresh = list(fresh[0].parts[0])
                atoms += [replace(fresh[0], spaced=True) if spaced else fresh[0], *fresh[1:]]
                spaced = False
        self.depth -= 1
        return self.infix(everyday.with_moduli(atoms))

    def everyday(self, atoms: list[Atom], spaced: bool) -> Atom | None:
        """A unit, a modulus or a count of choices. A modulus takes the gap before it."""
        token, text = self.next, self.text
        if token.text.isalnum():
            return None
        unit = everyday.unit_after(atoms, text, token.start, spaced)
        if found := unit or everyday.times_of(atoms, text, token.start):
            self.skip_to(found.end)
            return found
        if token.text in CURRENCIES:
            return self.make("unit", CURRENCIES[self.take().text], token.start)
        if choices := everyday.CHOICES.match(text, token.start):
            figures = ("number", "command") if choices["empty"] else ()  # a name takes the script
            if not atoms or atoms[-1].kind in ("operator", "relation", *figures):
                return self.choices(choices)
        if (modulus := self.modulus()) is None:
            return None
        while atoms and atoms[-1].text in (r"\quad", "&", ","):
            atoms.pop()
        return modulus

    def choices(self, found: re.Match[str]) -> Atom:
        counts: list[Row] = []
        while len(counts) < 2 and self.next.text:
            counts += [self.argument()] if self.take().text in ("_", "^") else []
        is_ordered = (found["upright"] or found["letter"]) == "P"
        command = everyday.ARRANGEMENTS if is_ordered else r"\binom"
        return self.make("command", command, found.start(), *counts)

    def modulus(self) -> Atom | None:
        start, text = self.next.start, self.text
        if self.next.text == everyday.MODULUS:
            self.take()
            return self.make("command", everyday.MODULUS, start, self.argument())
        if not self.says_mod:
            return None
        if found := everyday.WORDED_MODULUS.match(text, start):
            self.skip_to(found.end())
            figure = Atom("number", found["modulus"], *found.span("modulus"), found.end("modulus"))
            return self.make("command", everyday.MODULUS, start, (figure,))
        if found := everyday.OPENED_MODULUS.match(text, start):
            self.skip_to(found.end())
            inside = self.row([")"])
            if self.next.text == ")":
                self.take()
            return self.make("command", everyday.MODULUS, start, inside)
        if not (found := everyday.OPERATOR.match(text, start)):
            return None
        self.skip_to(found.end())
        return self.make("mark", everyday.REMAINDER, start)

    def ends_row(self, closers: Iterable[str], atoms: list[Atom]) -> bool:
        token = self.next
        if token.text in _BARS and token.text in closers:
            unsized = not token.side and _SIZED not in closers
            return token.side == "right" or (unsized and _ends_operand(atoms))
        if token.text == "|" and r"\|" in closers:
            return self.doubled() and _ends_operand(atoms)
        return token.text in _HARD_ENDS or (bool(closers) and token.text in _CLOSERS)

    def doubled(self) -> bool:
        return self.next.text == self.tokens[self.place + 1].text == "|"

    def infix(self, row: Row) -> Row:
        for place, atom in enumerate(row):
            if command := _INFIXES.get(atom.text):
                parts = (row[:place], row[place + 1 :])
                return (Atom("command", command, row[0].start, row[-1].end, row[-1].end, parts),)
        return row

    def argument(self) -> Row:
        """A braced group, or the one token that TeX would take."""
        token = self.next
        if token.text in _HARD_ENDS:
            return ()
        if token.text == "{":
            self.take()
            row = self.row()
            if self.next.text != "}":
                return (*row, self.make("mark", "{", token.start))
            self.take()
            return row
        if len(token.text) == 1 and token.text.isalnum():
            kind: Kind = "number" if token.text.isdigit() else "letter"
            return (self.make(kind, self.take().text, token.start),)
        if token.text in v.BRACKETS or token.text in _BARS:
            return (self.make("mark", self.take().text, token.start),)
        self.descend()
        row = tuple(self.atoms())
        self.depth -= 1
        return row

    def raw_argument(self) -> str:
        if (first := self.take()).text != "{":
            return first.text
        depth = 1
        while depth and self.next.text:
            depth += {"{": 1, "}": -1}.get(self.take().text, 0)
        return self.text[first.end : self.reached - (not depth)]

    def scripted(self, atom: Atom) -> Atom:
        sign = self.take().text
        self.scripts += sign == "_"
        script = () if sign == "'" else self.argument()
        self.scripts -= sign == "_"
        primes = sum(1 + mark.primes for mark in script if mark.text in ("'", r"\prime"))
        if sign == "'" or (sign == "^" and primes >= len(script) > 0):
            if atom.sup is not None and atom.kind != "letter":
                atom = self.braced(atom)
            return replace(atom, primes=atom.primes + (primes or 1), end=self.reached)
        if not script:
            return atom
        if (atom.sub if sign == "_" else atom.sup) is not None:
            atom = self.braced(atom)
        if sign == "_":
            return atom.with_scripts(script, atom.sup, self.reached)
        return atom.with_scripts(atom.sub, script, self.reached)

    @staticmethod
    def braced(atom: Atom) -> Atom:
        return Atom("brace", "", atom.start, atom.end, atom.end, ((atom,),))

    def atoms(self) -> list[Atom]:
        """What the next token begins: nothing, one atom or several."""
        token = self.next
        text, start = token.text, token.start
        if text in _BARS:
            return self.bar()
        if text[0] in "0123456789." and (found := self.number(start)):
            self.skip_to(found.end())
            share = self.next.text == PERCENT and self.take().text
            digits = "01" if everyday.is_digit(self.text, start) else found[0]
            return [self.make("number", digits + (share or ""), start)]
        if len(text) == 1 and text.isalpha():
            return [self.name()]
        if text == "{":
            return self.group(self.argument(), start)
        self.take()
        if text in v.BRACKETS:
            return self.bracket(token, [v.BRACKETS[text]])
        if text == "null" and token.side == "left" and (barred := self.up_to_bar(token)):
            return [barred]
        if text in v.LOOKS or text == "null":
            for _ in range(v.LOOKS.get(text, 0)):
                self.raw_argument()
            return []
        if text in v.FONTS or text in v.ACCENTS or text == r"\mathrm":
            return self.in_font(text, self.argument(), start)
        if text in (r"\text", r"\textbf"):
            return self.prose(token)
        if text.startswith("\\") and (found_atoms := self.command(token)) is not None:
            return found_atoms
        if text in v.USUAL_MACROS:
            word = v.USUAL_MACROS[text]
            return [self.make("letter" if word[0] == "\\" else "word", word, start)]
        if text[1:] in _NAMED_OPERATORS and text[0] == "\\":
            return [self.make("word", text[1:], start)]
        return [self.make(_kind(text), text, start)]

    def number(self, start: int) -> re.Match[str] | None:
        """In brackets and subscripts, `1,100` is a list."""
        text, is_price = self.text, self.tokens[self.place - 1].text in CURRENCIES
        if (self.brackets or self.scripts) and not is_price:
            return NUMBER.match(text, start)
        found = THOUSANDS.match(text, start) or everyday.decimal_comma(text, start)
        return found or NUMBER.match(text, start)

    def command(self, token: Token) -> list[Atom] | None:
        match token.text:
            case r"\frac" | r"\binom":
                parts = self.argument(), self.argument()
                return [self.make("command", token.text, token.start, *parts)]
            case r"\sqrt":
                degree = self.atoms()[0].parts if self.next.text == "[" else ()
                radicand = self.argument()
                return [self.make("command", token.text, token.start, radicand, *degree)]
            case r"\underbrace" | r"\overbrace":
                body = self.argument()
                while self.next.text in ("_", "^"):
                    self.take()
                    self.argument()
                return self.unwrapped(body, token.start)
            case r"\overset" | r"\underset":
                return self.stacked(token)
            case r"\cancel" | r"\bcancel" | r"\lefteqn":
                return self.unwrapped(self.argument(), token.start)
            case r"\answer":  # a blank of the Ximera class, which shows its argument once filled in
                if self.next.text == "[":
                    self.atoms()
                return self.unwrapped(self.argument(), token.start)
            case r"\substack":
                lines = self.argument()
                return [replace(a, text=",") if a.text == r"\\" else a for a in lines]
            case r"\SI" | r"\qty" if found := siunitx_unit(self.text, token.end):
                figure = self.unwrapped(self.argument(), token.start)
                start = self.next.start
                self.raw_argument()
                return [*figure, self.make("unit", found, start)]
            case r"\eqref" | r"\ref":
                self.raw_argument()
                return [self.make("text", "(ref)", token.start)]
            case r"\begin":
                return [self.environment(token)]
        return None

    def stacked(self, token: Token) -> list[Atom]:
        note, base = self.argument(), self.argument()
        base = (word,) if base and (word := as_one_word(base)) else base
        if len(base) != 1:
            return [self.make("mark", token.text, token.start)]
        whole = replace(base[0], start=token.start, end=self.reached, stem=self.reached)
        if whole.text == "=" and re.search(r"def|triangle|Delta", spell(note)):
            return [replace(whole, text=":=")]
        if whole.text == "=" and spell(note) in ("!", "?", r"\text{set}", "+", "c"):
            return [replace(whole, sup=note)]  # a demand or a question, not a claim
        if whole.kind == "relation" or whole.text in v.CONNECTIVES:
            return [whole]
        return [
            replace(whole, sub=note) if token.text == r"\underset" else replace(whole, sup=note)
        ]

    def name(self) -> Atom:
        token = self.take()
        if not token.text.isascii():
            while len(self.next.text) == 1 and self.next.text.isalpha():
                if self.next.text.isascii() or self.next.start != self.reached:
                    break
                self.take()
            return self.make("word", self.text[token.start : self.reached], token.start)
        run = found[0] if (found := _LETTERS.match(self.text, token.start)) else ""
        word = run if self.is_complex_part(run) else _opening_word(run)
        if len(word) < 2 + bool(self.scripts):
            letter = self.make("letter", token.text, token.start)
            if not self.scripts and _NUMBERED.match(self.text, token.start):
                digit = self.make("number", self.take().text, token.end)
                return replace(letter, sub=(digit,), end=digit.end)
            return letter
        self.skip_to(token.start + len(word))
        return self.make("word", word, token.start)

    def is_complex_part(self, run: str) -> bool:
        """`Re(z)`, as against `Re^{it}`."""
        return run in v.COMPLEX_PARTS and self.tokens[self.place + 1].text in v.BRACKETS

    def prose(self, token: Token) -> list[Atom]:
        raw = self.raw_argument().replace(r"\#", "#").replace("#", "＃")  # `#` marks an argument
        words = " ".join(re.sub(r"\\[ ,;!]|~|\\q?quad|\\(rm|it|bf)\b", " ", raw).split())
        if len(words) == 1 and words.isascii() and words.isalpha():
            font = r"\mathbf" if token.text == r"\textbf" else r"\mathrm"
            return [self.make("letter", f"{font}{{{words}}}", token.start)]
        if THOUSANDS.fullmatch(words) or (words.isascii() and words.isdigit()):
            return [self.make("number", words, token.start)]
        if not words or words in (",", "."):
            return [self.make("mark", words, token.start)] if words else []
        is_word = re.fullmatch(r"[^\W\d][\w\-]*\.?", words)
        return [self.make("word" if is_word else "text", words.rstrip("."), token.start)]

    def in_font(self, font: str, row: Row, start: int) -> list[Atom]:
        if font == r"\mathrm":
            return self.upright(row, start)
        is_mean_power = font in (r"\bar", r"\overline") and any(atom.sup for atom in row)
        if len(row) == 1 and row[0].kind in ("letter", "number") and not is_mean_power:
            stem = row[0].stem if row[0].scripted else self.reached
            text = _dress(font, row[0].text)
            whole = replace(row[0], kind="letter", text=text, start=start, stem=stem)
            return [replace(whole, end=self.reached)]
        if font in v.BOLD_FONTS and font != r"\vec":
            dressed = [
                replace(a, text=_dress(font, a.text)) if a.kind == "letter" else a for a in row
            ]
            return self.unwrapped(tuple(dressed), start)
        return [self.make("word", f"{font}{{{spell(row)}}}", start)]

    def upright(self, row: Row, start: int) -> list[Atom]:
        plain = all(atom.is_name and "\\" not in atom.text and atom.text.isalnum() for atom in row)
        if not row or not plain or any(atom.scripted for atom in row[:-1]):
            return self.unwrapped(row, start)
        word = "".join(atom.text for atom in row)
        if len(row) == 2 and row[0].text == "d" and word not in v.BARE_WORDS and len(word) == 2:
            return list(row)  # \mathrm{dx}
        kind: Kind = "word" if len(word) > 1 else "letter"
        text = word if len(word) > 1 else rf"\mathrm{{{word}}}"
        end = self.reached
        return [replace(row[-1], kind=kind, text=text, start=start, end=end, stem=end)]

    def group(self, row: Row, start: int) -> list[Atom]:
        if any(atom.kind == "relation" or atom.text in (r"\\", "&") for atom in row):
            return list(row)
        return self.unwrapped(row, start)

    def unwrapped(self, row: Row, start: int) -> list[Atom]:
        if len(row) == 1:
            stem = row[0].stem if row[0].scripted else self.reached
            if row[0].sup is None or self.next.text not in ("_", "'"):
                return [replace(row[0], start=start, end=self.reached, stem=stem)]
        return [self.make("brace", "", start, row)] if row else []

    def bracket(self, opener: Token, closers: list[str]) -> list[Atom]:
        self.brackets += 1
        inside = self.row(closers)
        self.brackets -= 1
        closer = self.next.text
        if closer == "|" and r"\|" in closers:
            self.take()
            closer = r"\|"
        if closer in closers or (opener.text in ("(", "[") and closer in (")", "]")):
            self.take()
            if len(inside) == 1 and inside[0].text in ("array", "matrix", "smallmatrix"):
                shape = {"|": "vmatrix", "(": "pmatrix", "[": "pmatrix"}.get(opener.text, "Bmatrix")
                return [self.make("environment", shape, opener.start, *inside[0].parts)]
            return [self.make("bracket", f"{opener.text} {closer}", opener.start, inside)]
        if opener.text == r"\{" and inside and inside[0].kind == "environment":
            return [replace(inside[0], text="cases", start=opener.start), *inside[1:]]
        return [Atom("mark", opener.text, opener.start, opener.end, opener.end), *inside]

    def up_to_bar(self, opener: Token) -> Atom | None:
        r"""`\left. f \right|`, which a subscript then evaluates."""
        depth = 1
        for token in self.tokens[self.place :]:
            depth += {"left": 1, "right": -1}.get(token.side, 0)
            if depth == 0 and token.text == "|":
                inside = self.row(["|"])
                self.take()
                return self.make("bracket", "null |", opener.start, inside)
            if depth == 0:
                break
        return None

    def bar(self) -> list[Atom]:
        doubled = self.doubled() and self.tokens[self.place + 1].start == self.next.end
        token = self.take()
        if doubled:
            token = Token(r"\|", token.start, self.take().end, token.side)
        evaluates = self.next.text in ("_", "^")
        if token.side == "left" or (token.side != "right" and not evaluates and self.bar_follows()):
            return self.bracket(token, [token.text, *[_SIZED] * (token.side == "left")])
        return [self.make("mark", token.text, token.start)]

    def bar_follows(self) -> bool:
        depth = 0
        for token in self.tokens[self.place :]:
            depth += (token.text in v.BRACKETS or token.text == "{") - (
                token.text in _CLOSERS or token.text == "}"
            )
            if depth < 0 or (depth == 0 and token.text in v.RELATIONS):
                return False
            if depth == 0 and token.text in _BARS:
                return True
        return False

    def environment(self, token: Token) -> Atom:
        name = self.raw_argument().strip().rstrip("*")
        if self.next.text == "[" and self.tokens[self.place + 1].text in ("t", "b", "c", "l", "r"):
            for _ in range(3 * (self.tokens[self.place + 2].text == "]")):
                self.take()
        if name in _TAKES_COLUMNS:
            self.raw_argument()
        body = self.row()
        if self.next.text == r"\end":
            self.take()
            self.raw_argument()
        return self.make("environment", name, token.start, body)


@lru_cache(maxsize=1024)
def _kind(text: str) -> Kind:
    kinds: list[tuple[frozenset[str], Kind]] = [
        (v.GREEK, "letter"),
        (v.OPERATORS, "operator"),
        (v.RELATIONS, "relation"),
        (v.BIG_OPERATORS, "big"),
    ]
    return next((kind for members, kind in kinds if text in members), "mark")


def _dress(font: str, letter: str) -> str:
    r"""The accent goes outside, so that `\mathbf{\hat{x}}` and `\hat{\mathbf{x}}` are one name."""
    accent, brace, rest = letter.partition("{")
    if font in v.FONTS and brace and accent in v.ACCENTS:
        return f"{accent}{{{_dress(font, rest[:-1])}}}"
    if font in v.BOLD_FONTS and accent in (*v.BOLD_FONTS, r"\mathrm") and brace:
        return letter if accent != r"\mathrm" else rf"\mathbf{{{rest}"
    return f"{font}{{{letter}}}"


def _goes_on_from(atoms: list[Atom], group: Atom) -> bool:
    """Braces round `+ 1 - 1` or `a +` mark a stretch of a sum, and make no factor of it."""
    if group.kind != "brace" or not (inside := group.parts[0]):
        return False
    return inside[-1].kind == "operator" or (inside[0].kind == "operator" and _ends_operand(atoms))


def _ends_operand(atoms: list[Atom]) -> bool:
    if not atoms:
        return False
    last = atoms[-1]
    return last.kind not in ("operator", "relation", "big") and last.text not in BY_SPELLING


@lru_cache(maxsize=1024)
def _opening_word(run: str) -> str:
    """The word that a run of letters begins with, or nothing if its first letter is a name."""
    if run in BY_SPELLING or run in v.BARE_WORDS:
        return run
    if any(word in run for word in v.BARE_FUNCTIONS):
        return next((word for word in v.BARE_FUNCTIONS if run.startswith(word)), "")
    return run if _looks_like_word(run) else ""


def _looks_like_word(run: str) -> bool:
    """`loss` and `ReLU` are words; `abcd` and `ABAB` are products, and so is `dudv`."""
    letters = run.lower()
    if (run.isupper() and len(set(run)) <= 2) or re.fullmatch(r".{0,2}(d.)+", run):
        return False
    return len(run) >= 4 and bool(set(letters) & set("aeiou")) and list(letters) != sorted(letters)
