"""Wiki links in an answer, as a note shows them: `[[Places/Harbour|the cabin]]` says "the cabin"."""

import re
from dataclasses import replace

from situate.records import Answer

# Not `x[[1]]`, `[[1, 2], [3]]` or `[[ -f x ]]`. In a table the bar is escaped.
_LINK = re.compile(r"(?<![\w\]])!?\[\[(?P<inside>(?=\S)(?![\d, ]+\])(?:[^\[\]|\n]+\|)?(?P<label>[^\[\]|\n]+))\]\]")


def unlinked(answer: Answer) -> Answer:
    """A short answer may have lost a link's brackets on one side or both, so the links are those of its quotes."""
    labels = {link["inside"]: link["label"] for hit in answer.hits for link in _LINK.finditer(hit.text)}
    if not labels or answer.answer is None or answer.kind == "computed":
        return answer
    labels |= {f"{label}]]": label for label in labels.values()}
    insides = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    links = re.compile(rf"(?:!?\[\[)?({insides})(?:\]\])?")

    def plain(text: str) -> str:
        return links.sub(lambda link: labels[link[1]], text)

    claims = tuple(replace(claim, text=plain(claim.text)) for claim in answer.claims)
    return replace(answer, answer=plain(answer.answer), claims=claims)
