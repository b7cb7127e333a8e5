"""What a page's styles do to its text: they hide it, strike it, raise it, number it or set it in a symbol font."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import tinycss2

from situate.formats.symbols import drawn, is_symbolic
from situate.formats.tree import Visit, text_of, walk
from situate.formats.web.markup import strike

_PROPERTY = re.compile(r"(display|visibility|text-decoration|vertical-align|font-family|list-style)(?:-line|-type)?")
_PANEL = re.compile("accordion|collaps|dropdown|expand|panel|pane\\b|spoiler|\\btab|toggle", re.IGNORECASE)
_CONTROLS = ("a", "button", "dt", "h2", "h3", "h4", "h5", "h6", "label")
_COMPOUND = re.compile(r"(?:[\w-]+|\*)?(?:[.#][\w-]+)*")
_NAME = re.compile(r"[.#]?[\w-]+")
_LIST_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i"}
_LIST_TYPES |= {"upper-roman": "I", "decimal": "1", "none": "none"}
_SHIFTS = {"super": "sup", "sub": "sub"}
_MOST_RULES = 200  # for one name, so that a page's time does not grow with its size times its styles'


class _Rule(NamedTuple):
    weight: tuple[int, ...]  # the specificity, then the order
    names: set[str]
    ancestors: Counter[str]
    declarations: dict[str, str]


class StyleSheet:
    """Knows selectors of tags, classes and ids, and of those of ancestors. Conditional rules are passed over."""

    def __init__(self, text: str) -> None:
        self.shown: set[str] = set()  # classes and ids that some rule displays, if only on a click or a wide screen
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        for order, (selectors, declarations, nested) in enumerate(_rules(text)):
            for selector in selectors.split(",") if declarations else ():
                compounds = selector.replace(">", " ").split() or ["*"]
                names = _NAME.findall(compounds[-1])
                if declarations.get("display", "none") != "none" or declarations.get("visibility") == "visible":
                    self.shown.update(name for name in names if name[0] in ".#")
                if names and not nested and all(map(_COMPOUND.fullmatch, compounds)):
                    ancestors = Counter(_NAME.findall(" ".join(compounds[:-1])))
                    weight = (selector.count("#"), selector.count("."), len(compounds), order)
                    self._rules[names[-1]].append(_Rule(weight, set(names), ancestors, declarations))

    def matching(self, names: set[str], ancestors: Counter[str]) -> Iterator[_Rule]:
        for name in names:
            for rule in self._rules.get(name, [])[-_MOST_RULES:]:
                if rule.names <= names and all(ancestors[above] >= count for above, count in rule.ancestors.items()):
                    yield rule


def apply_styles(root: Element, linked: Iterable[StyleSheet], tick: Callable[[], None]) -> None:
    """Rewrites the tree, so that its tags and text say what the styles did."""
    own = (style.text or "" for style in root.iter("style") if "print" not in style.get("media", ""))
    sheets = [*linked, StyleSheet("\n".join(own))]
    may_open = _openable(root)
    ancestors: Counter[str] = Counter()
    fonts = [""]

    def visit(element: Element) -> Visit:
        names = {element.tag, "#" + element.get("id", ""), *("." + name for name in element.get("class", "").split())}
        style = {"text-decoration": "line-through"} if element.tag in ("del", "s", "strike") else {}
        rules = (rule for sheet in sheets for rule in sheet.matching(names, ancestors))
        for rule in sorted(rules, key=lambda rule: rule.weight):
            style |= rule.declarations
        if style and (may_open(element, names) or any(names & sheet.shown for sheet in sheets)):  # as a closed panel
            style = {name: value for name, value in style.items() if name not in ("display", "visibility")}
        style |= _own_style(element.get("style", ""))
        if _is_hidden(element, style):
            element.tag, element.text, element[:] = "template", None, []
        elif element.tag != "head":
            _restyle(element, style)
            font = (style.get("font-family") or element.get("face") or fonts[-1]).partition(",")[0].strip("\"' ")
            fonts.append(font)
            ancestors.update(names)
            yield from element
            ancestors.subtract(names)
            if is_symbolic(fonts.pop()):
                element.text = drawn(element.text or "", font)
                for child in element:
                    child.tail = drawn(child.tail or "", font)
            if "line-through" in style.get("text-decoration", ""):
                element.set("struck", "")

    walk(root, visit, tick)
    strike(root, lambda element: "struck" in element.attrib)


def roles_of(element: Element) -> list[str]:
    return f"{element.get('role', '')} {element.get('epub:type', '')}".replace("doc-", "").split()


def _rules(text: str) -> Iterator[tuple[str, dict[str, str], bool]]:
    """Each rule's selectors and declarations, and whether it holds only under some condition."""
    waiting = [(rule, False) for rule in reversed(tinycss2.parse_stylesheet(text, True, True))]
    while waiting:
        rule, nested = waiting.pop()
        if rule.type == "qualified-rule":
            yield _flat(rule.prelude), _declared(rule.content), nested
        elif rule.type == "at-rule" and rule.content:
            always = rule.lower_at_keyword == "layer" or _flat(rule.prelude) in ("screen", "all")
            inner = tinycss2.parse_rule_list(rule.content, True, True)
            waiting += [(each, nested or not always) for each in reversed(inner)]


def _flat(tokens: list[Any]) -> str:
    """What stands in brackets is never needed, and may nest without end."""
    bracketed = ("function", "() block", "[] block", "{} block")
    return "".join("()" if token.type in bracketed else token.serialize() for token in tokens).strip()


def _declared(source: str | list[Any]) -> dict[str, str]:
    given = [each for each in tinycss2.parse_blocks_contents(source, True, True) if each.type == "declaration"]
    found = ((_PROPERTY.fullmatch(each.lower_name), each) for each in sorted(given, key=lambda each: each.important))
    return {name[1]: _flat(each.value).lower() for name, each in found if name}


@lru_cache(1024)
def _own_style(text: str) -> dict[str, str]:
    return _declared(text) if _PROPERTY.search(text.lower()) else {}


def _openable(root: Element) -> Callable[[Element, set[str]], bool]:
    """Whether a script may show an element with these names: it names it, or the element looks like a closed panel."""
    scripts = [script for script in root.iter("script") if "json" not in script.get("type", "")]
    if not scripts:
        return lambda element, names: False
    pointers = ("on", "aria-controls", "data-", "href")
    code = [script.text or "" for script in scripts]
    code += [
        value for each in root.iter() for name, value in each.items() if name.startswith(pointers) and "/" not in value
    ]
    named = set(re.findall(r"[\w-]+", " ".join(code)))
    listens = any("src" in script.attrib for script in scripts) or "click" in named
    controlled = {
        after
        for parent in root.iter()
        for before, after in pairwise(parent)
        if before.tag in _CONTROLS
        or before.find("button") is not None
        or {"onclick", "aria-expanded"} & {*before.attrib}
        if listens and after.tag not in ("p", "span")
    }
    return lambda element, names: (
        element in controlled or any(name[1:] in named or _PANEL.search(name) for name in names if name[0] in ".#")
    )


def _is_hidden(element: Element, style: dict[str, str]) -> bool:
    """A tab that is closed is still text, and a formula is often hidden behind a picture of itself."""
    if not style and not element.attrib:
        return False
    roles = roles_of(element)
    if "pagebreak" in roles:
        return len(text_of(element)) < 12
    hidden = element.get("hidden", "until-found") != "until-found" or style.get("display") == "none"
    kept = element.tag in ("html", "head", "body", "math") or {"tabpanel", "footnote", "endnote"} & set(roles)
    return (hidden or style.get("visibility") == "hidden") and not kept and element.find("math") is None


def _restyle(element: Element, style: dict[str, str]) -> None:
    if shift := _SHIFTS.get(style.get("vertical-align", "")):
        if element.tag in ("span", "font", "small", "i", "b", "em", "strong"):
            element.tag = shift
        elif element.tag == "a":
            element.set("role", "noteref")
    if element.tag == "ol":
        for word in style.get("list-style", "").split():
            element.set("type", _LIST_TYPES.get(word, element.get("type", "1")))
    if len(element) == 2 and element[0].find("math") is not None and element[1].get("aria-hidden") == "true":
        del element[1]  # KaTeX draws each formula a second time
