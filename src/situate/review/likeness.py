"""Tell an edited text from another document, when only a sketch of the old one is left."""

import re
import zlib

from situate.review.records import Row

SKETCHED = 128  # phrases of a text are kept, as hashes
# The share of its phrases that an edited text has in common with the old one; more if it has another title.
EDITED, RETITLED = 0.3, 0.7


def sketch(text: str) -> str:
    """The smallest hashes of its phrases of three words: a fair sample, which a like text shares."""
    words = re.findall(r"\w+", text.casefold())
    hashes = {zlib.crc32(" ".join(words[max(last - 2, 0) : last + 1]).encode()) for last in range(len(words))}
    return " ".join(f"{hash:08x}" for hash in sorted(hashes)[:SKETCHED])


def is_edition(old: Row, new: Row) -> bool:
    """Whether two texts of one name may be one document. Where either cannot be read, nothing speaks against it."""
    if not new.digest or not (old.digest or old.sketch):
        return True
    if len({old.about["doi"], new.about["doi"]} - {None}) > 1:
        return False
    retitled = len({row.about["title"] for row in (old, new) if not row.doc.endswith(row.about["title"])}) > 1
    if not (old.sketch and new.sketch):  # format 1 had none
        return not retitled
    samples = [row.sketch.split() for row in (old, new)]
    last = min((sample[-1] for sample in samples if len(sample) == SKETCHED), default="g")
    shorter, longer = sorted(({hash for hash in sample if hash <= last} for sample in samples), key=len)
    return len(shorter & longer) >= max(RETITLED * len(longer) if retitled else EDITED * len(shorter), 1)
