"""Which ways to write a unit mean the same."""

import re

from situate.text.quantities.vocabulary import meanings

_SAME = {word.casefold(): unit for word, unit in (meanings("currency_names") | meanings("same_units")).items()}


def unit_names(text: str) -> list[str]:
    """Each word and sign of a text, under one name for all that mean the same unit.

    >>> unit_names("Stunden/Woche") == unit_names("hrs weekly")
    True
    """
    words = re.findall(r"(?<![^\W\d_]['’])[^\W\d_]+|[%$€£¥‰°]", text.casefold())
    return [name for word in words if (name := _SAME.get(word, word).casefold())]
