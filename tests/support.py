"""Ways for tests to write claims and documents as an author would."""

import chalkproof
from chalkproof.document import KEYWORDS
from chalkproof.meaning import directives
from chalkproof.meaning.reading import Reading
from chalkproof.meaning.scope import Scope
from chalkproof.meaning.steps import pose
from chalkproof.meaning.survey import Survey, lasting_survey, section_survey
from chalkproof.notation.chains import statements
from chalkproof.notation.parser import parse


def scope_of(latex, *lines):
    """The scope in which `latex` is read, after these directives."""
    parts = [directives.keyword_and_argument(line) for line in lines]
    rows = [parse(latex), *(parse(directives.as_latex(argument)) for _, argument in parts)]
    scope = Scope(section_survey(rows, "", lasting_survey(rows, Survey()), Survey()))
    for keyword, argument in parts:
        scope = directives.CHANGES[keyword](scope, argument)
    return scope


def claim(latex, *lines):
    """The closed claim of one relation, after these directives."""
    [statement] = statements(parse(latex))
    [sign] = statement.signs
    reading = Reading(statement.sides, scope_of(latex, *lines))
    return pose(reading, reading.sides[0], sign.text, reading.sides[1]).claim


def document(*parts):
    """Markdown. Each part is a directive, `!prose`, or else a display."""
    blocks = []
    for part in parts:
        if part.split()[0] in KEYWORDS:
            blocks.append(f"<!-- chalk: {part} -->")
        else:
            blocks.append(part[1:] if part.startswith("!") else f"$$\n{part}\n$$")
    return "\n\n".join(blocks) + "\n"


def report(*parts):
    return chalkproof.loads(document(*parts)).check()


def verdicts(*parts):
    return " ".join(step.verdict for step in report(*parts).steps)
