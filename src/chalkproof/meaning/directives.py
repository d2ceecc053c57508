"""The `chalk:` directives, read into changes of scope."""

import re
from dataclasses import replace
from difflib import get_close_matches

from chalkproof.document import KEYWORDS, WITH_ARGUMENT
from chalkproof.meaning.chain import joined
from chalkproof.meaning.heads import arguments_of, function_key, head_of, survey_name
from chalkproof.meaning.scope import Assumed, Declared, Defined, Path, Scope
from chalkproof.meaning.sets import declaration, number_set
from chalkproof.notation.atoms import Row, Unreadable, spell, split
from chalkproof.notation.chains import Statement, statements
from chalkproof.notation.parser import parse

_PLOT_WORD = re.compile(r"(?<!\S)(for|with)(?![A-Za-z])")
_PROPERTIES = {
    "symmetric": r"# = #^\top",
    "orthogonal": r"#^\top # = I, \quad # #^\top = I",
    "invertible": r"\det(#) \ne 0",
    "positive definite": r"# \succ 0",
    "symmetric positive definite": r"# \succ 0",
    "positive semidefinite": r"# \succeq 0",
}
_PROPERTY = "|".join(sorted(_PROPERTIES, key=len, reverse=True))
_IN_WORDS = re.compile(rf"(.+?)\s*(?:\\text\s*\{{)?\s*(?:\b(?:is|are)\s+)?({_PROPERTY})\s*\}}?")


def keyword_and_argument(words: str) -> tuple[str, str]:
    keyword, argument = [*words.split(maxsplit=1), "", ""][:2]
    if keyword not in KEYWORDS:
        nearest = get_close_matches(keyword.lower(), KEYWORDS, n=1, cutoff=0)[0]
        raise Unreadable(f"there is no directive `{keyword}`; did you mean `{nearest}`?")
    if bool(argument) != (keyword in WITH_ARGUMENT):
        raise Unreadable(f"`{keyword}` takes {'nothing' if argument else 'a formula'} after it")
    if keyword == "plot":
        argument = _PLOT_WORD.sub(r"\\text{\1}", argument.replace("$", " "))
    return keyword, argument.strip().strip("$")


def as_latex(argument: str) -> str:
    """`A is symmetric` as the equation that it stands for."""
    found = _IN_WORDS.fullmatch(argument)
    if not found:
        return argument
    names = found[1].split(",")
    return r", \quad ".join(_PROPERTIES[found[2]].replace("#", name.strip()) for name in names)


def assume(scope: Scope, argument: str) -> Scope:
    found = statements(parse(as_latex(argument)))
    if not found or not all(statement.signs for statement in found):
        raise Unreadable(
            f"`assume` takes a relation, or a matrix and one of: {', '.join(_PROPERTIES)}"
        )
    if any(statement.link not in ("", "if") or statement.doubts for statement in found):
        raise Unreadable("`assume` takes plain relations; give each a directive of its own")
    for statement in found:
        scope = declare(scope, statement, firm=True)
        if not is_only_declaration(statement):
            row = joined(statement.sides, statement.signs)
            text = argument if len(found) == 1 else spell(row)
            scope = replace(scope, assumptions=(*scope.assumptions, Assumed(row, text)))
    return scope


def define(scope: Scope, argument: str) -> Scope:
    found = statements(parse(argument))
    if len(found) == 1 and [sign.text for sign in found[0].signs] in (["="], [":="]):
        left, body = found[0].sides
        if body and (head := head_of(left, body, scope.survey)):
            entry = Defined(head, body, "directive")
            return replace(scope, definitions={**scope.definitions, head.key: entry})
    raise Unreadable("`define` takes a name or a function of names, `=` and a formula")


def set_log_base(scope: Scope, argument: str) -> Scope:
    return replace(scope, log_base=parse(argument))


CHANGES = {"assume": assume, "define": define, "log-base": set_log_base}


def is_only_declaration(statement: Statement) -> bool:
    if [sign.text for sign in statement.signs] != [r"\in"] or not declaration(statement.sides[1]):
        return False
    known = number_set(statement.sides[1][0])
    return known is not None and known.sign is None


def declare(scope: Scope, statement: Statement, firm: bool, section: Path = ()) -> Scope:
    r"""Takes the shapes and domains from `x, y \in S`."""
    if statement.signs[-1].text != r"\in" or not (found := declaration(statement.sides[-1])):
        return scope
    sizes, domain = found
    declarations = dict(scope.declarations)
    text = spell(joined(statement.sides, statement.signs))
    for item in split(statement.sides[0], ","):
        key = _key(scope, item)
        if not key or (key in declarations and declarations[key].firm and not firm):
            continue
        is_entry = item[0].sub is not None or len(item) > 1
        if sizes or not is_entry or domain != "real":
            declarations[key] = Declared(sizes, domain, firm, text, section)
    return replace(scope, declarations=declarations)


def _key(scope: Scope, item: Row) -> str | None:
    if not item or not item[0].is_name or (name := survey_name(item[0], scope.survey)).power:
        return None
    if len(item) == 2 and item[1].text == "( )" and not item[1].scripted:
        return function_key(name, arguments_of(item[1].parts[0]), ())[0]
    return None if len(item) > 1 else name.literal if name.is_numbered else name.template
