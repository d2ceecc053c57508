"""MathML to Typst. Whatever is not known here is an error, so nothing is dropped in silence.

Every character is written as an escape and nothing is parted by spaces: no text of a formula can
be read as Typst syntax, and Typst spaces the symbols by their classes, as TeX does.
"""

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

from chalkproof.render.formula import cannot_typeset, mathml
from chalkproof.render.page import Math

_APPLY = "\u2061"  # follows the name of a function
_NO_FENCE = "\u2063"  # `\left.`
_NOTHING = "#box();"
_FENCES = set("()[]{}|‖⟨⟩⌊⌋⌈⌉/\\" + _NO_FENCE)
_LARGE = set("∑∏∐∫∬∭∮⋃⋂⨁⨂⨀⋁⋀")
_SCRIPTS = {
    "msub": ("b",),
    "msup": ("t",),
    "msubsup": ("b", "t"),
    "munder": ("b",),
    "mover": ("t",),
    "munderover": ("b", "t"),
}
_ACCENTS = {
    "ˆ": "\u0302",
    "\u0302": "\u0302",
    "˜": "\u0303",
    "~": "\u0303",
    "¯": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "˚": "\u030a",
    "ˇ": "\u030c",
    "´": "\u0301",
    "`": "\u0300",
    "\u20d7": "\u20d7",
    "→": "\u20d7",
    "←": "\u20d6",
}
_DECORATIONS = {
    ("mover", "\u0332"): "overline",
    ("munder", "\u0332"): "underline",
    ("mover", "⏞"): "overbrace",
    ("munder", "⏟"): "underbrace",
}
_TEXT_STYLES = {"b": "bold", "i": "italic", "code": "mono"}
_OPERATOR_GAP = "0.1667em"  # what math-core puts beside a function's name; Typst adds its own


class _UnknownError(Exception):
    pass


def typst_string(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda found: _escaped(found[0]), text) + '"'


def typst_math(math: Math) -> str:
    """A Typst equation, with its dollar signs."""
    root = fromstring(f"<mrow>{mathml(math).replace('&ApplyFunction;', _APPLY)}</mrow>")
    try:
        body = _sequence(root)
    except _UnknownError as error:
        raise cannot_typeset(math.place, f"the PDF has no form for {error}") from None
    return f"$display({body})$" if math.display else f"${body}$"


def _escaped(text: str) -> str:
    return "".join(f"\\u{{{ord(char):x}}}" for char in text)


def _sequence(parent: Element) -> str:
    children = list(parent)
    parts = []
    for child, following in zip(children, [*children[1:], None], strict=False):
        applied = following is not None and following.text == _APPLY
        parts.append(_element(child, operator=applied))
        if following is not None and child.tag == following.tag == "mfrac":
            parts.append(_gap("0.1em"))  # or the two bars would look like one
    return "".join(parts) or _NOTHING


def _element(node: Element, *, operator: bool = False) -> str:
    if node.tag in _SCRIPTS:
        return _scripts(node, operator)
    if operator:
        return f"op({_element(node)})"
    match node.tag, list(node):
        case "mi", []:
            return _identifier(node)
        case "mn", []:
            return _escaped(node.text or "")
        case "mo", []:
            return _operator(node)
        case "mtext", _:
            return _text(node)
        case "mspace", []:
            return _space(node)
        case "mrow", _:
            return _row(node)
        case "mpadded", _:
            return _padding(node, "left") + _sequence(node) + _padding(node, "right")
        case "mfrac", [top, bottom]:
            parts = _argument(top), _argument(bottom)
            if node.get("linethickness") == "0":
                return _styled(node, "vec(delim:#none,{},{})".format(*parts))
            return _styled(node, "frac({},{})".format(*parts))
        case "msqrt", _:
            return f"sqrt({_sequence(node)})"
        case "mroot", [radicand, degree]:
            return f"root({_argument(degree)},{_argument(radicand)})"
        case "mphantom", _:
            return f"#hide(${_sequence(node)}$);"
        case "menclose", _ if node.get("notation") == "box":
            return f"#box(stroke:0.4pt,inset:3pt,$display({_sequence(node)})$);"
        case "mtable", _:
            return _table(node)
    raise _UnknownError(f"<{node.tag}>")


def _argument(node: Element) -> str:
    return _element(node) or _NOTHING


def _identifier(node: Element) -> str:
    text = (node.text or "").replace("\ufe00", "")  # asks for the script style that is the default
    if len(text) > 1:
        return typst_string(text)
    if node.get("mathvariant") == "normal":
        return f'class("normal",upright({_escaped(text)}))'
    if text and not unicodedata.category(text).startswith("L"):
        return f'class("normal",{_escaped(text)})'
    return _escaped(text)


def _operator(node: Element) -> str:
    text = node.text or ""
    symbol = _escaped(text)
    if text in (_APPLY, _NO_FENCE):
        return ""
    if size := node.get("minsize"):
        symbol = f"lr({symbol},size:#{size})"
    elif node.get("stretchy") == "true" and text in _FENCES:
        return f"mid({symbol})"
    if side := {"prefix": "opening", "postfix": "closing"}.get(node.get("form", "")):
        return f'class("{side}",{symbol})'
    tight = node.get("rspace") == "0" and (text == "," or node.get("lspace") == "0")
    if tight and text not in _LARGE:
        return f'class("normal",{symbol})'
    return f"op({symbol})" if text == "…" else symbol


def _text(node: Element) -> str:
    parts = [typst_string(node.text)] if node.text else []
    for child in node:
        if child.tag not in _TEXT_STYLES:
            raise _UnknownError(f"<{child.tag}> in text")
        parts.append(f"{_TEXT_STYLES[child.tag]}({_text(child)})")
        if child.tail:
            parts.append(typst_string(child.tail))
    return "".join(parts) or _NOTHING


def _style(node: Element) -> dict[str, str]:
    return dict(re.findall(r"([\w-]+):\s*([^;]+)", node.get("style", "")))


def _gap(width: str | None) -> str:
    if width in (None, "0", _OPERATOR_GAP):
        return ""
    if not re.fullmatch(r"-?[\d.]+(em|pt|mm|cm|in)", width or ""):
        raise _UnknownError(f"a space of {width}")
    return f"#h({width});"


def _space(node: Element) -> str:
    return _gap(node.get("width") or _style(node).get("margin-left"))


def _padding(node: Element, side: str) -> str:
    return _gap(_style(node).get(f"padding-{side}"))


def _stretches(node: Element) -> bool:
    fixed = node.get("stretchy") == "false" or "minsize" in node.attrib
    return node.tag == "mo" and node.text in _FENCES and not fixed


def _row(node: Element) -> str:
    if len(node) >= 2 and _stretches(node[0]) and _stretches(node[-1]):
        first, last = (
            _NOTHING if end.text == _NO_FENCE else _escaped(end.text or "")
            for end in (node[0], node[-1])
        )
        inner = Element("mrow")
        inner.extend(node[1:-1])
        return f"lr({first}{_sequence(inner)}{last})"
    body = _styled(node, _sequence(node))
    if colour := _style(node).get("color"):
        return f"#text(fill:rgb({typst_string(colour)}),${body}$);"
    return body


def _styled(node: Element, body: str) -> str:
    if node.get("scriptlevel", "0") != "0":
        return f"script({body})"
    size = {"true": "display", "false": "inline"}.get(node.get("displaystyle", ""))
    return f"{size}({body})" if size else body


def _scripts(node: Element, operator: bool) -> str:
    base, *scripts = node
    body = _argument(base)
    if "true" in (node.get("accent"), node.get("accentunder")):
        sign = scripts[0].text or ""
        if decoration := _DECORATIONS.get((node.tag, sign)):
            return f"{decoration}({body})"
        if node.tag == "mover" and sign in _ACCENTS:
            return f"accent({body},{_escaped(_ACCENTS[sign])})"
        raise _UnknownError(f"the accent {sign}")
    beside = node.tag.startswith("ms")
    movable = base.text in _LARGE and base.get("movablelimits") != "false"
    if operator:
        body = f"op({body},limits:#{'false' if beside else 'true'})"
    elif beside:
        body = f"scripts({body})"
    elif not movable:
        body = f"limits({body})"
    places = zip(_SCRIPTS[node.tag], scripts, strict=True)
    return f"attach({body},{','.join(f'{at}:{_argument(script)}' for at, script in places)})"


def _table(node: Element) -> str:
    rows = [
        ",".join(_cell(cell, node, cell is row[-1]) for cell in row) or _NOTHING for row in node
    ]
    if not rows:
        return _NOTHING
    across = [n for n, row in enumerate(node) if len(row) and "border-top" in _style(row[0])]
    across += [
        n + 1 for n, row in enumerate(node) if len(row) and "border-bottom" in _style(row[0])
    ]
    down = [n for n, cell in enumerate(node[0]) if "border-left" in _style(cell)]
    down += [n + 1 for n, cell in enumerate(node[0]) if "border-right" in _style(cell)]
    lines = f"(hline:{tuple(across)},vline:{tuple(down)})"
    aligned = node.get("displaystyle") == "true"
    row_gap = 0.6 if aligned else 0.4 if node.get("scriptlevel", "0") == "0" else 0.1
    gaps = f"column-gap:#{0 if aligned else 1}em,row-gap:#{row_gap}em"
    return f"mat(delim:#none,augment:#{lines},{gaps},{';'.join(row + ' ' for row in rows)};)"


def _cell(cell: Element, table: Element, last: bool) -> str:
    style = _style(cell)
    body = _sequence(cell)
    if style.get("padding-left") == "0":  # the right half of an `aligned` pair
        body = _NOTHING + body + ("" if last else "#h(1em);")
    body = _styled(table, body)
    return {"left": f"&{body}", "right": f"{body}&"}.get(style.get("text-align", ""), body)
