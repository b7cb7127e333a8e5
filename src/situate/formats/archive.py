"""The ZIP container of EPUB and Office files."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from situate.errors import UnreadableError
from situate.formats.builder import find_doi, find_year, year_written
from situate.formats.source import LOCKED, SourceFile
from situate.formats.tree import parse_xml, text_of

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # older Office formats, and encrypted new ones
_DEFAULT_TITLES = {"powerpoint presentation", "word document", "untitled"}
_DEFAULT_AUTHORS = {"python-docx", "openpyxl", "apache poi", "microsoft office user", "windows user", "user", "author"}
_DEFAULT_AUTHORS |= {"admin", "administrator", "unknown", "un-named"}


class DamagedPart(Exception):
    """One member is missing or corrupt. The others may still be read."""


class Link(NamedTuple):
    type: str
    part: str


class Archive:
    def __init__(self, members: zipfile.ZipFile, source: SourceFile) -> None:
        self._members = members
        self._source = source
        self._names = {name.replace("\\", "/").lower(): name for name in members.namelist()}
        self._unpacked = 0

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def read(self, part: str) -> bytes:
        if part not in self:
            raise DamagedPart(f"{part} is missing")
        member = self._members.getinfo(self._names[part.lower()])
        self._unpacked += member.file_size  # a small member may be linked from many places
        self._source.check_unpacked(self._unpacked)
        try:
            with self._members.open(member) as stream:
                return stream.read(member.file_size + 1)  # never inflates more than the size that was declared
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise DamagedPart(f"{part} cannot be unpacked") from error

    def xml(self, part: str) -> Element:
        try:
            return parse_xml(self.read(part), self._source)
        except SyntaxError as error:
            raise DamagedPart(f"{part} is malformed XML") from error

    def links(self, part: str = "") -> dict[str, Link]:
        """An Office part's relationships inside the file, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", name + ".rels")
        return {
            link.get("Id", ""): Link(link.get("Type", "").rpartition("/")[2], resolve(part, link.get("Target", "")))
            for link in (self.xml(listing) if listing in self else ())
            if link.get("TargetMode") != "External"
        }

    def main_part(self, root_tag: str) -> tuple[str, Element]:
        for part in linked(self.links(), "officeDocument"):
            if (root := self.xml(part)).tag == root_tag:
                return part, root
        raise DamagedPart(f"it holds no {root_tag}")

    def properties(self, title: str = "") -> dict[str, Any]:
        """An Office file's title, authors, year and DOI. `title` serves where the properties give none."""
        try:
            core = self.xml(next(iter(linked(self.links(), "core-properties")), "docProps/core.xml"))
        except DamagedPart:
            return {"title": title}
        given = text_of(core.find("title"))
        names = [name for creator in core.iterfind("creator") for name in text_of(creator).split(";")]
        return {
            "title": given if given and given.lower() not in _DEFAULT_TITLES else title,
            "authors": [name for name in names if name.strip().lower() not in _DEFAULT_AUTHORS],
            "year": year_written(*(find_year(text_of(core.find(name))) for name in ("created", "modified"))),
            "doi": find_doi(text_of(core.find("identifier"))),
        }


@contextmanager
def open_archive(source: SourceFile) -> Iterator[Archive]:
    with source.path.open("rb") as file:
        if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            if "EncryptedPackage".encode("utf-16-le") in file.read():
                raise UnreadableError(LOCKED)
            raise UnreadableError("it is in an Office 97-2003 format: save it again as DOCX, XLSX or PPTX")
        with zipfile.ZipFile(file) as members:
            if any(member.flag_bits & 1 for member in members.infolist()):
                raise UnreadableError(LOCKED)
            source.check_unpacked(sum(member.file_size for member in members.infolist()))
            yield Archive(members, source)


def linked(links: dict[str, Link], *types: str) -> list[str]:
    return [link.part for link in links.values() if link.type in types]


def resolve(base: str, target: str) -> str:
    """The member that a link in `base` names."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(base), unquote(target))).lstrip("/")
