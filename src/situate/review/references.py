"""The records of a bibliography: RIS, BibTeX, PubMed's format or CSL-JSON, as reference managers write them."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from situate.errors import SituateError

_RIS_FIELD = re.compile(r"^[^\S\n]*([A-Z][A-Z0-9])[^\S\n]{1,3}[-–—](?:[^\S\n]|$)", re.MULTILINE)
_PUBMED_FIELD = re.compile(r"^([A-Z]{2,4}) {0,2}- ", re.MULTILINE)
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")
_LOCAL = re.compile(r"(?:internal-pdf://|file:(?://(?:localhost)?)?)(.*)", re.IGNORECASE)
_DESCRIBED = re.compile(r"(?![A-Za-z]:[\\/]|file:/|internal-pdf:)(.*?)(?<!\\):(.+):[\w/+. -]*")  # title:path:type
_SOURCE = re.compile(r"(.*?:.+:[\w/+ -]+):(?:https?\\?://.*)?")  # JabRef adds where the file came from
_TEX_SIGN = re.compile(r"\{\\(?:[\W_]|[a-zA-Z]{1,2}) ?(?:\{\\?\w?\}|\\?\w)?\}")  # {\'{i}}, {\ss}, {\_}
_TEXT_SIGNS = {"less": "<", "greater": ">", "bar": "|"}
_MARKUP = re.compile(r"</?(?:i|b|em|strong|su[bp]|scp?|span)(?: [^<>]*)?>")
_SUPPLEMENT = re.compile(
    r"(?<![a-z])(?:supp(?:l|lement(?:s|al|ary)?)?|supporting|e?appendi(?:x|ces)|m?o?esm|mmc|protocol|erratum"
    r"|peer.review)(?![a-z])"
)

Link = tuple[str, str]  # a file's description, and its path or address


class Reference(NamedTuple):
    about: Mapping[str, Any]  # those of title, authors, year and doi that it gives
    attachments: tuple[str, ...] = ()  # as paths with forward slashes
    supplements: tuple[str, ...] = ()  # the files that it describes as not the work itself
    fault: str | None = None

    @property
    def name(self) -> str:
        first = next(iter(self.about.get("authors", ())), "")
        source = ", ".join(str(part) for part in (first, self.about.get("year")) if part)
        return f"{self.about.get('title') or self.about.get('doi') or 'untitled'}{f' ({source})' * bool(source)}"

    def is_supplement(self, name: str) -> bool:
        """By a file's name, title or description. A paper may itself be on supplements, or be a protocol."""
        return not set(_SUPPLEMENT.findall(name.lower())) <= set(
            _SUPPLEMENT.findall(self.about.get("title", "").lower())
        )


def parse(text: str) -> list[Reference]:
    text = re.sub("\r\n?", "\n", text.replace("\ufeff", ""))  # two exports that are joined have two marks
    for reader in _csl, _ris, _pubmed, _bibtex:
        if references := list(reader(text)):
            return references
    raise SituateError("it holds no record: export the references again, as RIS, BibTeX, PubMed or CSL-JSON")


class _Record(dict[str, list[str]]):
    def given(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self.get(tag, ())]


def _tagged(text: str, field: re.Pattern[str], opening: str) -> list[_Record]:
    records: list[_Record] = []
    _, *parts = field.split(text)
    for tag, value in zip(parts[::2], parts[1::2], strict=True):
        if tag == opening:
            records.append(_Record())
        elif records and value.strip():
            records[-1].setdefault(tag, []).append(value.strip())
    return records


def _ris(text: str) -> Iterator[Reference]:
    for record in _tagged(text, _RIS_FIELD, "TY"):
        given = record.given
        links = [("", line) for value in given("L1", "L2", "L4") for line in value.splitlines()] + _local(given("UR"))
        titles, authors = given("TI", "T1", "CT", "BT", "ST"), given("AU") or given("A1")
        yield _reference(titles, authors, given("PY", "Y1", "DA"), given("DO", "M3", "L3", "UR"), links)


def _pubmed(text: str) -> Iterator[Reference]:
    for record in _tagged(text, _PUBMED_FIELD, "PMID"):
        given = record.given
        titles = [title.removesuffix(".") for title in given("TI", "BTI")]
        dois = [value for value in given("LID", "AID") if value.endswith("[doi]")]
        yield _reference(titles, (given("FAU") or given("AU")) + given("CN"), given("DP"), dois)


def _csl(text: str) -> Iterator[Reference]:
    if not re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SituateError(f"it is damaged JSON ({error}): export the references again") from None
    items = parsed.get("items", [parsed]) if isinstance(parsed, dict) else parsed
    for number, item in enumerate(items if isinstance(items, list) else (), 1):
        try:
            titles = [item["title"]] if isinstance(item.get("title"), str) else item.get("title") or []
            dois = [str(item.get(name, "")) for name in ("DOI", "URL")]
            yield _reference(titles, [*map(_csl_name, item.get("author") or ())], [str(item.get("issued"))], dois)
        except (AttributeError, LookupError, TypeError):
            yield Reference({"title": f"record {number}"}, fault="it is no CSL record: export the references again")


def _csl_name(name: Mapping[str, str]) -> str:
    family = f"{name.get('non-dropping-particle', '')} {name.get('family', '')}"
    return name.get("literal") or f"{family}, {name.get('given', '')} {name.get('dropping-particle', '')}"


def _bibtex(text: str) -> Iterator[Reference]:
    import bibtexparser
    from bibtexparser import model
    from bibtexparser.middlewares.names import split_multiple_persons_names

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # we name each damaged record ourselves
    for block in bibtexparser.parse_string(text).blocks:
        if isinstance(block, model.ParsingFailedBlock):  # a key that is given twice harms nothing
            failed, block = block, block.ignore_error_block  # type: ignore[assignment]
            if block is None:
                line, opening = (failed.start_line or 0) + 1, (failed.raw or "").partition("\n")[0][:80]
                yield Reference({"title": opening}, fault=f"the record at line {line} is damaged: mend its braces")
        if isinstance(block, model.Entry):
            given = _Record({f.key.lower(): [value] for f in block.fields if (value := _unbraced(str(f.value)))}).given
            names = split_multiple_persons_names("".join(given("author")).replace("\xa0", " "))
            links = [link for value in given("file", "pdf", "local-url") for link in _links(value)] + _local(
                given("url")
            )
            dois = [re.sub(r"[\\{}]", "", _signs(value)) for value in given("doi", "url")]
            titles, authors = [*map(_plain, given("title")), block.key], [_plain(n) for n in names if n != "others"]
            yield _reference(titles, authors, given("year", "date"), dois, links)


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", _signs(latex)))  # EndNote escapes none


def _signs(latex: str) -> str:
    """Those that pylatexenc drops."""
    return re.sub(r"\\text(less|greater|bar)\b ?", lambda sign: _TEXT_SIGNS[sign[1]], latex)


def _unbraced(value: str) -> str:
    """The parser leaves the enclosing marks on a record whose key is given twice."""
    return value[1:-1] if re.fullmatch(r'\{[^{}]*\}|"[^"]*"', value) else value


def _local(addresses: Iterable[str]) -> list[Link]:
    return [("", line) for value in addresses for line in value.splitlines() if _LOCAL.match(line.strip())]


def _links(field: str) -> Iterator[Link]:
    """Paths are parted by semicolons, and may each stand between a title and a type."""
    field = _TEX_SIGN.sub(lambda sign: _plain(sign[0]) or sign[0][1:-1], field.replace(r"$\backslash$", "\\"))
    for part in map(str.strip, re.split(r"(?<!\\);", field)):
        described = _DESCRIBED.fullmatch(sourced[1] if (sourced := _SOURCE.fullmatch(part)) else part)
        description, path = described.groups() if described else ("", part)
        yield description, (path := re.sub(r"\\([\\:;{}$_&%#])", r"\1", path))
        if described and not description and re.match(r"\w[^:]*/", path):  # Mendeley leaves out the leading slash
            yield "", f"/{path}"


def _reference(
    titles: Sequence[str], authors: Sequence[str], dates: Sequence[str], dois: Sequence[str], links: Sequence[Link] = ()
) -> Reference:
    year, doi = re.search(r"(?<!\d)\d{4}", " ".join(dates)), _DOI.search(unquote(" ".join(dois)))
    about = {
        "title": " ".join(_MARKUP.sub("", titles[0]).split()) if titles else None,
        "authors": [" ".join(name.split()).strip(", ") for name in authors],
        "year": int(year[0]) if year else None,
        "doi": doi[0] if doi else None,
    }
    work = Reference({name: value for name, value in about.items() if value})
    paths = (
        path for description, link in links if not work.is_supplement(description) for path in _paths(link.strip())
    )
    supplements = (path for description, link in links if work.is_supplement(description) for path in _paths(link)[:1])
    return work._replace(attachments=tuple(dict.fromkeys(paths)), supplements=tuple(supplements))


def _paths(link: str) -> list[str]:
    """A link's spaces may be written %20, or a file may be called so. Nothing is fetched from the web."""
    if local := _LOCAL.match(link):
        link = re.sub(r"^/(?=[A-Za-z]:)", "", local[1])
    elif not link or re.match(r"\w\w+://", link):
        return []
    return [path.replace("\\", "/") for path in (link, unquote(link))]
