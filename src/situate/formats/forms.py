"""What was filled into a form."""

from xml.etree.ElementTree import Element

from situate.formats.tree import attribute, integer, is_on


def box(ticked: bool) -> str:
    return " ☒ " if ticked else " ☐ "


def word_field(data: Element) -> str:
    """A legacy tick box or drop-down list keeps its value in `ffData`, and none in the text."""
    if (tick := data.find("checkBox")) is not None:
        return box(is_on(tick, "default" if tick.find("checked") is None else "checked"))
    entries = [entry.get("val", "") for entry in data.iterfind("ddList/listEntry")]
    chosen = integer(attribute(data, "ddList/result") or attribute(data, "ddList/default"), 0)
    return entries[chosen] if chosen < len(entries) else ""
