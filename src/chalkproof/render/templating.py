"""Fill a template with a page. Whatever a template prints is escaped for its format."""

import base64
import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from chalkproof.errors import ChalkproofError
from chalkproof.project import project_around
from chalkproof.render import escape
from chalkproof.render.figures import key_for, suffix_for
from chalkproof.render.formula import mathml
from chalkproof.render.lines import LINE_WIDTH, is_link, width
from chalkproof.render.page import Chain, Figure, Math, chains_in, notes, plain
from chalkproof.render.typst_math import typst_math, typst_string
from chalkproof.render.words import translate

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package; a checkout, at its top.
_INSTALLED, _CHECKOUT = _PACKAGE / "templates", _PACKAGE.parents[1] / "templates"
_TEMPLATES = _INSTALLED if _INSTALLED.is_dir() else _CHECKOUT


@dataclass(frozen=True)
class _Syntax:
    text: Callable[[str], str]
    filters: Mapping[str, Callable[..., str]]  # each gives finished syntax


def _html_math(math: Math) -> str:
    style = ' displaystyle="true"' if math.display else ""
    # Chromium sets a combining arrow beside its letter.
    contents = mathml(math).replace(">\u20d7</mo>", ' class="arrow">→</mo>')
    # Nor does it take the font's larger primes for a superscript.
    contents = re.sub(r"(?=>[′″‴]</mo>)", ' class="prime"', contents)
    return f'<math{style} alttext="{html.escape(math.latex)}">{contents}</math>'


def _wide(pieces: Sequence[Math]) -> bool:
    return any(width(piece.latex) > LINE_WIDTH for piece in pieces)


def _stacked(chain: Chain) -> bool:
    """Whether its left sides need lines of their own."""
    left = max(sum(width(piece.latex) for piece in row.left) for row in chain.rows)
    right = max(sum(width(piece.latex) for piece in row.right) for row in chain.rows)
    return 2 * left > LINE_WIDTH and left + right > 0.8 * LINE_WIDTH


def _linked(pieces: Sequence[Math]) -> bool:
    """Whether a left side opens with an arrow. The arrows of a chain stand one below another."""
    return len(pieces) > 1 and is_link(pieces[0].latex)


def _data_address(figure: Figure) -> str:
    suffix = suffix_for(figure, "html")
    media = {"svg": "svg+xml", "jpg": "jpeg"}.get(suffix, suffix)
    return f"data:image/{media};base64,{base64.b64encode(figure.files[suffix]).decode()}"


def _font_address(name: str) -> str:
    content = (_TEMPLATES / "fonts" / Path(name).name).read_bytes()
    return f"data:font/woff2;base64,{base64.b64encode(content).decode()}"


def _prefixed(text: str, first: str, rest: str) -> str:
    head, *lines = str(text).strip("\n").split("\n")
    return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])


# Filters for every format. What they give is not yet escaped.
_COMMON_FILTERS: Mapping[str, Callable[..., object]] = {
    "plain": plain,
    "translate": translate,
    "notes": notes,
    "chains": chains_in,
    "wide": _wide,
    "stacked": _stacked,
    "linked": _linked,
    "crowded": escape.is_crowded,
}
_SYNTAXES = {
    "tex": _Syntax(
        escape.tex_text,
        {
            "math": escape.tex_math,
            "lines": escape.tex_side,
            "code": escape.tex_code,
            "url": escape.tex_url,
            "anchor": escape.anchor,
            "columns": escape.tex_columns,
            "file": lambda figure, stem: escape.tex_file(f"{stem}.{key_for(figure, 'tex')}"),
        },
    ),
    "typ": _Syntax(
        escape.typst_text,
        {
            "math": typst_math,
            "quoted": typst_string,
            "file": lambda figure: typst_string(key_for(figure, "typ")),
        },
    ),
    "html": _Syntax(
        html.escape, {"math": _html_math, "file": _data_address, "font": _font_address}
    ),
    "md": _Syntax(
        escape.markdown_text,
        {
            "math": escape.github_math,
            "lines": escape.github_side,
            "code": escape.markdown_code,
            "url": lambda url: url.replace("(", "%28").replace(")", "%29"),
            "fence": lambda text: escape.markdown_fence(text, 3),
            "cell": lambda text: str(text).replace("\\|", "|").replace("|", "\\|"),
            "label": lambda text: text.translate(str.maketrans("", "", "\\{}$`")),
            "prefixed": _prefixed,
            "file": lambda figure, stem: quote(f"{stem}.{key_for(figure, 'md')}"),
        },
    ),
}


class _Overrides(jinja2.FileSystemLoader):
    """Follows no link out of the folder's project."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._project = project_around(folder)

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, file, is_fresh = super().get_source(environment, template)
        if not self._project.holds(Path(file)):
            raise ChalkproofError(f"the template {file} leads outside the project")
        return source, file, is_fresh


def fill(name: str, syntax: str, overrides: Path | None, **values: object) -> str:
    """Fill `NAME.SYNTAX.j2`. A file in `overrides` takes the place of ours with its name."""
    if overrides and not overrides.is_dir():
        raise ChalkproofError(f"{overrides}: there is no such folder of templates")
    ours = jinja2.FileSystemLoader(_TEMPLATES)
    loader = jinja2.ChoiceLoader([_Overrides(overrides), ours]) if overrides else ours
    environment = _environment(_SYNTAXES[syntax], loader)
    file = f"{name}.{syntax}.j2"
    try:
        return environment.get_template(file).render(values)
    except jinja2.TemplateSyntaxError as error:
        raise ChalkproofError(f"{error.filename}:{error.lineno}: {error.message}") from None
    except Exception as error:  # a user's template can raise anything
        if isinstance(error, ChalkproofError) or not overrides:
            raise
        raise ChalkproofError(f"the template {file} cannot be filled: {error}") from None


def _environment(syntax: _Syntax, loader: jinja2.BaseLoader) -> jinja2.Environment:
    def escaped(value: object) -> Markup:
        return Markup(value if isinstance(value, Markup | int) else syntax.text(str(value)))

    def finished(function: Callable[..., str]) -> Callable[..., Markup]:
        return lambda *arguments: Markup(function(*arguments))

    # Jinja's own delimiters are everyday syntax in TeX.
    environment = SandboxedEnvironment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=escaped,
        loader=loader,
    )
    environment.filters |= {name: finished(function) for name, function in syntax.filters.items()}
    environment.filters |= _COMMON_FILTERS
    return environment
