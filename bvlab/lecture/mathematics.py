"""LaTeX, as MathML."""

import html
import re
from collections.abc import Mapping
from itertools import accumulate
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from math_core import LatexError, LatexToMathML

_LONGEST, _DEEPEST = 5000, 50
#: Commands that slides use, and that math-core leaves to its callers.
_USUAL = {"mbox": r"\text{#1}", "mathds": r"\mathbb{#1}", "mathbbm": r"\mathbb{#1}"}
_NEW_COMMAND = re.compile(r"\\(?:re)?newcommand\*?\s*\{?(\\[a-zA-Z]+)\}?")
_NEW_OPERATOR = re.compile(r"\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*\{([^{}]*)\}")
_LABEL = re.compile(r"\\label\{[^{}]*\}|\\no(?:number|tag)\b")
_NUMBERED = re.compile(r"\\begin\{(align|equation|gather|mult)[a-z]*(?<!ed)\}")
#: MathML can also carry links and styles, which a lecture has no need of.
_LAYOUT = {
    *("accent", "close", "columnalign", "columnspacing", "depth", "display", "displaystyle"),
    *("fence", "form", "height", "largeop", "linethickness", "lspace", "mathcolor", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "notation", "open", "rspace", "scriptlevel"),
    *("stretchy", "width"),
}


class Typesetter:
    """One lecture's formulas, in their order: a macro that one defines holds in the later ones."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        """Raises ValueError for a macro that cannot be used."""
        try:
            self._converter = LatexToMathML(
                macros=_USUAL | {name.removeprefix("\\"): text for name, text in macros.items()},
                global_group=True,
                fancy_error=False,
                allow_unreliable_rendering=True,
            )
        except LatexError as error:
            raise ValueError(_reason(error)) from None

    def mathml(self, latex: str, display: bool) -> str:
        """Empty if it only defines macros. Raises ValueError with the reason if it is wrong."""
        # The converter recurses, and would crash the process.
        depths = accumulate((letter == "{") - (letter == "}") for letter in latex)
        if len(latex) > _LONGEST or max(depths, default=0) > _DEEPEST:
            raise ValueError(f"A formula may have {_LONGEST:,} characters, {_DEEPEST} braces deep.")
        # Lecturers define \R and \N, which math-core has already and would refuse to define.
        latex = _NEW_OPERATOR.sub(r"\\newcommand{\2}{\\operatorname\1{\3}}", latex)
        latex = _NEW_COMMAND.sub(r"\\providecommand{\1}{}\\renewcommand{\1}", latex)
        # A label means something only in a numbered environment.
        known = latex if _NUMBERED.search(latex) else _LABEL.sub("", latex)
        try:
            found = self._converter.convert_with_global_state(known, displaystyle=display)
        except LatexError as error:
            if not (found := _loosely(latex, display)):
                raise ValueError(_reason(error)) from None
        return "" if re.fullmatch("<math[^>]*></math>", found) else found


def _reason(error: LatexError) -> str:
    return re.sub(r"^(macro\d+:)?\d+: ", "", str(error))


def _loosely(latex: str, display: bool) -> str:
    """By latex2mathml, which knows \\tag, \\substack and `split`. Empty if it garbles it."""
    try:
        root = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # The converter's errors have no common class.
        return ""
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {name: text for name, text in element.items() if name in _LAYOUT}
        if element.tag == "mi" and (element.text or "").startswith(("\\", "&")):
            return ""
    return "" if "eqnarray" in latex else tostring(root, encoding="unicode")
