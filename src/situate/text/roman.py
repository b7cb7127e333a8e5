"""Roman numerals, in lower case."""

_VALUES = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_VALUES |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def roman(number: int) -> str:
    text = ""
    for letters, value in _VALUES.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


ROMAN = {roman(number): number for number in range(1, 400)}  # past that, words would be numerals: "di", "mix"
