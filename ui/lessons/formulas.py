"""A lesson's words: plain text, with TeX between dollar signs."""

import html
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from hedgerow.ui.markdown import markdown_literal

# As in Pandoc, a formula has no space inside its signs nor a digit after: "$5 or $6" is text.
FORMULA = re.compile(r"(?<!\\)(?:\$\$([^$]*[^$\s][^$]*)\$\$|\$(?!\s)([^$]+)(?<![\s\\])\$(?!\d))")
MACRO = re.compile(r"\\(def|newcommand|renewcommand|newenvironment|DeclareMathOperator)\b")
COMMAND = re.compile(r"\\[A-Za-z]+")
# TeX's \href, \style and \class would make a formula more than text.
UNSAFE_ATTRIBUTES = {"href", "style", "class", "id"}
PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}


def as_html(text: str) -> str:
    """With formulas in MathML, which browsers draw themselves. Raises ValueError for a bad one."""
    return _written(text, html.escape, _mathml).replace("\n", "<br>")


def as_markdown(text: str) -> str:
    """For Streamlit, which has its own copy of KaTeX."""

    def formula(tex: str, large: bool) -> str:
        style = r"\displaystyle " if large else ""
        # The word joiners keep neighbouring formulas apart.
        return f"\u2060${style}{tex}$\u2060"

    return _written(text, markdown_literal, formula).replace("\n", "  \n")


def _written(text: str, plain: Callable[[str], str], formula: Callable[[str, bool], str]) -> str:
    text = "\n".join(line.strip() for line in text.splitlines() if line.strip())
    parts, end = [], 0
    for found in FORMULA.finditer(text):
        parts.append(plain(text[end : found.start()].replace(r"\$", "$")))
        parts.append(formula(" ".join((found[1] or found[2]).split()), bool(found[1])))
        end = found.end()
    return "".join([*parts, plain(text[end:].replace(r"\$", "$"))])


def _mathml(tex: str, large: bool) -> str:
    from latex2mathml.converter import convert_to_element  # Here, as it loads its symbols slowly.

    if macro := MACRO.search(tex):
        raise ValueError(f"the formula {tex} uses {macro[0]}. Write it out without macros.")
    bare = re.sub(r"\\.", "", tex)
    try:
        math = convert_to_element(tex)
    except Exception:  # Its errors have no base class of their own, and no message.
        math = None
    if math is None or bare.count("{") != bare.count("}") or any(map(_lacks_parts, math.iter())):
        raise ValueError(f"the formula {tex} is incomplete. Check its braces, ^ and _.")
    if unknown := COMMAND.search(" ".join(math.itertext())):
        raise ValueError(f"the formula {tex} has the unknown command {unknown[0]}.")
    math.attrib = {"displaystyle": "true"} if large else {}
    try:
        return _markup(math)
    except RecursionError:
        raise ValueError(f"the formula {tex[:40]}… is nested too deeply.") from None


def _lacks_parts(element: Element) -> bool:
    return len(element) < PARTS.get(element.tag, 0)


def _markup(element: Element) -> str:
    """The converter's own output leaves the contents of \\text unescaped."""
    attributes = "".join(
        f' {name}="{html.escape(value)}"'
        for name, value in element.items()
        if name not in UNSAFE_ATTRIBUTES
    )
    text = html.unescape(element.text or "")
    if element.tag == "mi" and len(text) > 1:  # TeX sets ln or exp apart; MathML does not.
        attributes += ' class="function"'
    inside = html.escape(text) + "".join(map(_markup, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
