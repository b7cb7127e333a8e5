"""What was filled into a form."""

import re
from xml.etree.ElementTree import Element

from situate.formats.tree import attribute, integer, is_on

_BOX = re.compile("([☐☑☒])")
_LONGEST_OPTION = 60  # characters


def box(ticked: bool) -> str:
    return " ☒ " if ticked else " ☐ "


def word_field(data: Element) -> str:
    """A legacy tick box or drop-down list keeps its value in `ffData`, and none in the text."""
    if (tick := data.find("checkBox")) is not None:
        return box(is_on(tick, "default" if tick.find("checked") is None else "checked"))
    entries = [entry.get("val", "") for entry in data.iterfind("ddList/listEntry")]
    chosen = integer(attribute(data, "ddList/result") or attribute(data, "ddList/default"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def with_choice_first(text: str) -> list[str]:
    """Parts "Meal: ☐ Fish ☒ Vegan" into "Meal: ☒ Vegan" and the rest, so that no empty box is quoted as the choice.

    A line stays whole unless it is plainly one question and its options.
    """
    if "☐" not in text or "\n" in text:
        return [text]
    lead, *rest = (part.strip() for part in _BOX.split(text))
    boxes, labels = rest[::2], rest[1::2]
    if not labels[-1] and (asked := re.fullmatch(r"(.*[:?：？])(.+)", lead)):  # each box follows its option
        lead, labels = asked[1], [asked[2].strip(), *labels[:-1]]
    plain = all(0 < len(label) <= _LONGEST_OPTION and not re.search(r"[:?：？]|\. ", label) for label in labels)
    if not plain or not lead.endswith(tuple(":?：？")) or set(boxes) == {"☐"}:
        return [text]
    options = [f"{mark} {label}" for mark, label in zip(boxes, labels, strict=True)]
    ticked, empty = ([option for option in options if (option[0] == "☐") == blank] for blank in (False, True))
    return [" ".join([lead, *ticked]), "Not ticked: " + " ".join(empty)]
