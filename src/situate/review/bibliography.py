"""A bibliography's file, and the document that each of its records stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from situate import formats
from situate.errors import SituateError, UnreadableError
from situate.exchange.question_sets import text_of
from situate.formats.text import decode
from situate.paths import caseless, native, spelled
from situate.records import Entry, Skip
from situate.review.references import Reference, parse
from situate.review.rows import files_under
from situate.text.names import titled
from situate.text.terms import letters

SUFFIXES = (".ris", ".bib", ".bibtex", ".nbib")
_OPENINGS = {  # of a bibliography under a suffix that other files have too
    ".txt": re.compile(r"\s*(?:(?:%|[A-Z][\w ]+:).*\s+)*(?:TY\s+-\s|PMID- ?\d|@\w+\s*\{.*,\s*\w+\s*=)"),
    ".json": re.compile(r'(?s)\s*[\[{].*?"(?:issued|container-title|DOI|family)"\s*:'),
}
_ANY_PAPER = re.compile(r"\b(?:full|article|manuscript|preprint|accepted|submitted|published|version|volltext)\b")


def is_bibliography(file: Path) -> bool:
    with suppress(OSError, UnreadableError):
        if (opening := _OPENINGS.get(file.suffix.lower())) and file.is_file():
            with file.open("rb") as content:
                return bool(opening.match(decode(content.read(16_384))))
    return file.suffix.lower() in SUFFIXES and not file.is_dir()


def read(file: Path) -> list[Reference]:
    text = text_of(file)
    try:
        return parse(text)
    except SituateError as error:
        raise SituateError(f"{file}: {error}") from None


def on_disk(references: Sequence[Reference], folder: Path) -> list[list[str]]:
    """Each one's files: where it says, or else under the bibliography's folder, as when both were sent on."""

    def stated(reference: Reference) -> Iterator[str]:
        for path in reference.attachments:
            with suppress(OSError, ValueError):
                if not path.startswith("//") and (folder / path).is_file():  # a share would call its host
                    yield spelled(str(folder / path))

    found = [_readable(stated(reference)) for reference in references]
    if any(reference.attachments and not files for reference, files in zip(references, found, strict=True)):
        nearby = among(references, files_under(folder))
        return [files or others for files, others in zip(found, nearby, strict=True)]
    return found


def among(references: Sequence[Reference], files: Iterable[str]) -> list[list[str]]:
    """Of these files, those whose paths end as a record's does, in enough parts that no other record's does too."""
    ends: dict[tuple[str, ...], list[str]] = {}
    for file in files:
        for end in _ends(PurePath(native(file)).as_posix()):
            ends.setdefault(end, []).append(file)
    claims = Counter(end for own in references for end in {e for path in own.attachments for e in _ends(path)})

    def fitting(reference: Reference) -> Iterator[str]:
        for path in reference.attachments:
            yield from [ends[end][0] for end in _ends(path) if claims[end] == len(ends.get(end, ())) == 1][:1]

    return [_readable(fitting(reference)) for reference in references]


def work_of(
    reference: Reference, attached: Sequence[Entry], others: Sequence[Entry]
) -> tuple[Entry | None, list[Skip]]:
    """Of a record's files, the work itself; with none, the document that has its DOI or title. And what gets no row."""
    attached = [entry for entry in attached if _is_attached(reference, entry)]
    found = attached or _alike(reference, others)
    works = [entry for entry in found if not reference.is_supplement(_own_title(entry))]
    if not works or (not attached and len(works) > 1):
        return None, [Skip(reference.name, _lack(reference, found, works))]

    def doubts(entry: Entry) -> tuple[bool, ...]:
        name = PurePath(entry.path or "").name
        return entry.type != "pdf", reference.is_supplement(name), not _alike(reference, [entry])

    work = min(works, key=doubts)
    rest = [entry.doc for entry in found if entry is not work and entry.type != "html"]  # a snapshot says the same
    reason = f"it goes with {reference.name}, whose row is {PurePath(work.doc).name}: add it to give it its own"
    return work, [Skip(file, reason) for file in (*rest, *reference.supplements)]


def _is_attached(reference: Reference, entry: Entry) -> bool:
    """A file that has only its name in common with the record's, such as "Full Text.pdf", must show that it belongs."""
    *longer, name = _ends(PurePath(native(entry.path or "")).as_posix())
    stated = {_ends(re.sub(r"^(?:\.\.?/)+", "", path))[0] for path in reference.attachments}
    if any(end[-2:] in (*longer, name) for end in stated) or _alike(reference, [entry]):
        return True
    says_something = titled(_ANY_PAPER.sub("", PurePath(name[0]).stem), "")
    return bool(says_something) and not (entry.doi and "doi" in reference.about)


def _own_title(entry: Entry) -> str:
    """Its first words. A file's name, which stands in for a title, may only cite a journal's "Suppl 2"."""
    return "" if entry.title == PurePath(entry.doc).name else " ".join(entry.title.split()[:3])


def _alike(reference: Reference, entries: Sequence[Entry]) -> list[Entry]:
    """Those that have its DOI; or else its title, and no other DOI."""
    doi, title = reference.about.get("doi", "").casefold(), letters(reference.about.get("title", ""))
    by_doi = [entry for entry in entries if doi and doi == (entry.doi or "").casefold()]
    return by_doi or [entry for entry in entries if title and title == letters(entry.title) and not (doi and entry.doi)]


def _lack(reference: Reference, found: Sequence[Entry], works: Sequence[Entry]) -> str:
    """Why a record has no row."""
    if reference.fault:
        return reference.fault
    if works:
        return f"{works[0].doc} and {works[1].doc} both fit it: attach the right one, and export it again"
    if found or (reference.supplements and not reference.attachments):
        supplement = found[0].doc if found else reference.supplements[0]
        return f"it has only a supplement, {supplement}: attach the work itself, or add the supplement by its name"
    if not reference.attachments:
        return "it has no file: attach one, and export it again with its files"
    if not (paths := _readable(reference.attachments)):
        return f"its file {reference.attachments[0]} is of no type that is read: attach a PDF"
    return f"its file {paths[0]} was not found: export it with its files, or put them in the bibliography's folder"


def _readable(files: Iterable[str]) -> list[str]:
    """The paper before a snapshot of its web page."""
    readable = [file for file in dict.fromkeys(files) if formats.kind(Path(file))]
    return sorted(readable, key=lambda file: not file.lower().endswith(".pdf"))


def _ends(path: str) -> list[tuple[str, ...]]:
    parts = caseless(path).split("/")
    return [tuple(parts[-count:]) for count in range(min(len(parts), 3), 0, -1)]
