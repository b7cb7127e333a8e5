"""Edits to the samples, most of which keep their markup well formed, and what must hold for any file.

`pick(n)` gives a number below n: from a seeded generator in the tests, and from the fuzzer in benchmarks/fuzz.py.
"""

import copy
import json
import re
import zipfile
from functools import cache
from xml.etree import ElementTree

from formats import more_samples, samples
from formats.samples import CODES, FORMULAS, workbook

from situate.errors import UnreadableError
from situate.formats.archive import DamagedPart
from situate.formats.registry import parser
from situate.formats.source import SourceFile
from situate.limits import Limits
from situate.text.passages import content as content_of
from situate.text.passages import split

SAMPLES = samples.SAMPLES | more_samples.SAMPLES
ODD = [
    "",
    " ",
    "0",
    "1",
    "-1",
    "2",
    "9",
    "999999999",
    "1e400",
    "nan",
    "²",
    "٣",
    "1.5",
    "true",
    "F0B3",
    "D800",
    "~~",
    "|",
    "☐",
    "☒",
]
ODD += [
    "\n",
    "\n\n",
    "\t",
    '"',
    "'",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ":",
    "%",
    "#",
    "\\",
    "_x0000_",
    "_xD800_",
    "潮",
    "א",
    "A1",
]
ODD += [
    "XFD1048576",
    "A1:XFD1048576",
    "%9",
    "*a",
    "&a ",
    "---\n",
    "<",
    "!",
    "$",
    "=",
    "^",
    "1900-01-01",
    "References",
    "x" * 600,
]

MARKUP = ("html", "jats", "xml")
TARGETS = (*SAMPLES, "formulas")


def mutant(target, pick):
    """The suffix and the content of a file: bytes, or the members of a ZIP container."""
    if target == "formulas":  # and number formats: the two small languages inside a workbook
        texts = [
            re.sub("[\0-\x1f]", "", edited_text(text, pick, target)) if pick(2) else text for text in FORMULAS + CODES
        ]
        return "xlsx", workbook(texts[:3], texts[3:])
    sample = SAMPLES[target]
    if target == "ipynb" and pick(8) < 7:  # most edits to its JSON would only break that
        strings = re.split(r'("(?:[^"\\\n]|\\.)*")(?=,?\n)', sample)
        at = 1 + 2 * pick(len(strings) // 2)
        strings[at] = json.dumps(edited_text(json.loads(strings[at]), pick, target))
        return target, "".join(strings).encode()
    if isinstance(sample, dict):
        name = sorted(sample, key=lambda name: -len(sample[name]))[pick(2) and pick(len(sample))]
        return target, sample | {name: edited(sample[name], pick, target, markup=not name.endswith("css"))}
    return target, edited(sample, pick, target, markup=target in MARKUP)


def edited(text, pick, target, markup):
    return (edited_tree if markup and pick(8) < 7 else edited_text)(text, pick, target).encode()


@cache
def words(target):
    sample = SAMPLES.get(target, " ".join(FORMULAS + CODES))
    return sorted(set(re.findall(r"[\w#.-]+", " ".join(sample.values()) if isinstance(sample, dict) else sample)))


def word(pick, target):
    choices = words(target) if pick(2) else ODD
    return choices[pick(len(choices))]


def edited_text(text, pick, target):
    for _ in range(1 + pick(6)):
        start, source = pick(len(text) + 1), pick(len(text) + 1)
        new = ["", word(pick, target), text[source : source + pick(40)], chr(pick(256))][pick(4)]
        text = text[:start] + new + text[start + pick(3) * pick(6) :]
    return text


def edited_tree(text, pick, target):
    root = ElementTree.fromstring(text)
    for _ in range(1 + pick(10)):
        elements = list(root.iter())
        element, other = elements[pick(len(elements))], elements[pick(len(elements))]
        names = [*element.attrib, *other.attrib] or ["id"]
        match pick(8):
            case 0:
                element.tag = other.tag
            case 1:
                element.text = word(pick, target)
            case 2:
                element.text = re.sub("[\0-\x08\x0b-\x1f]", "", edited_text(element.text or "", pick, target))
            case 3 | 4:
                element.set(names[pick(len(names))], word(pick, target))
            case 5:
                element.attrib.pop(names[0], None)
            case 6 if len(elements) < 2000:
                element.insert(pick(len(element) + 1), copy.deepcopy(other))
            case 7 if len(element):
                del element[pick(len(element))]
    return ElementTree.tostring(root, "unicode")


def check(folder, suffix, content):
    """A parser reads a file or refuses it for a reason. Any other error is a fault, though users are told "damaged"."""
    path = folder / f"mutant.{suffix}"
    if isinstance(content, dict):
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in content.items():
                archive.writestr(name, data)
    else:
        path.write_bytes(content)
    try:
        found = parser(path).read(SourceFile(path, Limits()))
        documents = list(found) if suffix == "jsonl" else [found]
    except (UnreadableError, DamagedPart, SyntaxError):
        return []
    for document in documents:
        size = len(document.text.encode())
        assert size < 1000 + 100 * path.stat().st_size and "\0" not in document.text
        json.dumps([document.title, document.authors, document.metadata], allow_nan=False, ensure_ascii=False).encode()
        starts = [section.start for section in document.sections]
        assert starts == sorted(starts) and all(0 <= start <= len(document.text) for start in starts)
        assert all(0 <= page.start <= page.end <= len(document.text) for page in document.pages)
        assert all(content_of(passage) for passage in split(document, "en"))
    return documents
