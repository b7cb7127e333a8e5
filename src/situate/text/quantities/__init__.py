"""The one reader of numbers in text: in digits or in words, with their sign, scale, currency and unit.

>>> [(str(found.value), found.unit) for found in find("a fee of £1.2m, due in ninety (90) days", "en")]
[('1200000', 'GBP'), ('90', 'days')]
>>> parse("(1,250)", "en").value
Decimal('-1250')
>>> parse("1,250").other  # with no language, it can be read in two ways
Decimal('1.250')
"""

from situate.text.quantities.digits import has_decimal_comma
from situate.text.quantities.reading import Quantity, decimal_comma, find, parse, scale_in
from situate.text.quantities.units import unit_names

__all__ = ["Quantity", "decimal_comma", "find", "has_decimal_comma", "parse", "scale_in", "unit_names"]
