"""Which expressions can be the left side of a definition, and the keys of definitions."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from chalkproof.meaning.names import Name, is_bold, letters_in, name_of, plain, stem_of
from chalkproof.meaning.scope import Head
from chalkproof.meaning.survey import Survey, bold_key
from chalkproof.notation.atoms import Atom, Row, atoms_in, rows_in, spell, with_next
from chalkproof.notation.printer import fill
from chalkproof.terms.functions import BY_SPELLING

_SEPARATORS = {",": ",", ";": ";", "|": "|", r"\mid": "|", r"\|": r"\|"}
_PROBABILITIES = frozenset({"p", "P", "q", "Q", r"\text{Pr}", r"\text{Prob}"})
_MOMENTS = frozenset({"E", "V"} | {rf"\text{{{w}}}" for w in ("Var", "var", "Cov", "cov")})


@dataclass(frozen=True)
class Arguments:
    pattern: str  # such as `#|#,#`
    rows: tuple[Row, ...]


def arguments_of(inside: Row) -> Arguments:
    pattern, rows = "#", [list[Atom]()]
    for atom in inside:
        if atom.kind == "relation" or (atom.kind == "mark" and atom.text in _SEPARATORS):
            pattern += _SEPARATORS.get(atom.text, f" {atom.text} ") + "#"
            rows.append([])
        else:
            rows[-1].append(atom)
    return Arguments(pattern, tuple(map(tuple, rows)))


def with_variances_fixed(arguments: Arguments) -> Arguments:
    """In `ℓ(μ, σ²) := …`, the σ² is a part of the name."""
    fixed = [
        len(row) == 1 and row[0].text == r"\sigma" and spell(row[0].sup or ()) == "2"
        for row in arguments.rows
    ]
    texts = [spell(row) if kept else "#" for row, kept in zip(arguments.rows, fixed, strict=False)]
    rows = tuple(row for row, kept in zip(arguments.rows, fixed, strict=True) if not kept)
    return Arguments(fill(arguments.pattern, texts), rows) if any(fixed) else arguments


def is_probability(stem: str, arguments: Arguments) -> bool:
    return bool(arguments.pattern.strip("#,;")) or plain(stem) in _MOMENTS or stem.endswith("{P}")


def function_key(name: Name, arguments: Arguments, known: Container[str]) -> tuple[str, bool]:
    """The key of a call, and whether the name's indices are arguments too.

    Authors write p for every density, so one that is defined for `x` says nothing of `p(y|x)`.
    """
    label = ""
    if plain(name.stem) in _PROBABILITIES and "|" in arguments.pattern:
        letters = [",".join(sorted(letters_in(row))) for row in arguments.rows]
        label = f"\\vphantom{{{';'.join(letters)}}}"
    literal = f"{name.literal}{label}({arguments.pattern})"
    if literal in known:
        return literal, False
    return f"{name.template}{label}({arguments.pattern})", bool(name.indices)


def survey_name(atom: Atom, survey: Survey) -> Name:
    if atom.kind == "letter" and is_bold(atom.text):
        atom = replace(atom, text=survey.bold.get(bold_key(atom.text), atom.text))
    return name_of(atom, survey.is_index)


def stated_key(row: Row) -> str | None:
    """The key of `E[X²]` or `P(X = 1)`, which a document may say the value of but not define."""
    if len(row) != 2 or not row[0].is_name or row[1].text not in ("( )", "[ ]") or row[0].sup:
        return None
    stem = plain(stem_of(row[0]))
    moment = stem in _MOMENTS and (
        stem != row[0].text or row[1].text == "[ ]" or not spell(row[1].parts[0]).islower()
    )
    if not moment and stem != r"\text{KL}":
        return None
    text = f"{spell((row[0],))}[{spell(row[1].parts[0])}]"
    return text.replace("#", "").replace("(", r"\lparen ")


def head_of(row: Row, body: Row, survey: Survey) -> Head | None:
    """`None` unless the row is a name, an indexed name or a function of names."""
    if (key := stated_key(row)) and not row[1].scripted:
        return Head(key)
    if not 1 <= len(row) <= 2 or not row[0].is_name or row[0].text in BY_SPELLING:
        return None
    name = survey_name(row[0], survey)
    if name.power or plain(name.stem).isdigit() or any(len(i) > 1 for i in name.indices):
        return None
    letters = [spell(index) for index in name.indices]
    mentioned = {atom.text for atom in atoms_in(body) if atom.sub is None or atom.kind == "big"}
    general = all(i[0].kind == "letter" for i in name.indices) and len(set(letters)) == len(letters)
    last = any(letter.isupper() for letter in set(letters) - mentioned)  # as in `w^{(T)} = w`
    if not general or last or not mentioned & set(letters):
        if name.indices and not name.is_numbered and not general:
            return None
        name = Name(name.literal)
    if len(row) == 1:
        return Head(name.template, name.indices)
    bracket = row[1]
    if bracket.text != "( )" or bracket.sup or bracket.primes or row[0].primes:
        return None
    arguments = with_variances_fixed(arguments_of(bracket.parts[0]))
    names = [
        survey_name(a[0], survey) if len(a) == 1 and a[0].is_name else None for a in arguments.rows
    ]
    if any(n is None or n.power or (n.indices and not n.is_numbered) for n in names):
        return None
    if len({n.literal for n in names if n}) < len(names):
        return None
    entry = name_of(bracket, lambda _: True).lower
    key = function_key(name, arguments, ())[0]
    return Head(key, name.indices, arguments.rows, entry)


def keys_in(row: Row, survey: Survey) -> Iterator[str]:
    """Every key under which something in the row might be defined."""
    for inner in rows_in(row):
        for atom, following in with_next(inner):
            if atom.is_name:
                name = survey_name(atom, survey)
                yield from (name.template, name.literal)
                if name.indices and not name.is_numbered:
                    yield stem_of(atom)
                if following and (key := stated_key((atom, following))):
                    yield key
                if following and following.text == "( )":
                    arguments = arguments_of(following.parts[0])
                    yield function_key(name, arguments, ())[0]
                    yield function_key(name, with_variances_fixed(arguments), ())[0]
                    yield function_key(Name(name.literal), arguments, ())[0]
