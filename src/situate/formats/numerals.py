"""The numbers of list items. A form has the name that Word gives it, or is given by its first number, as in HTML."""

from situate.text.roman import roman

_BY_FIRST = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщыэюя"
_ALPHABETS = {"lowerLetter": _LATIN, "upperLetter": _LATIN.upper()}
_ALPHABETS |= {"russianLower": _CYRILLIC, "russianUpper": _CYRILLIC.upper(), "chicago": "*†‡§"}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ganada": "가나다라마바사아자차카타파하",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "hebrew1": "אבגדהוזחטי",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
}
_UNITS = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_UNITS += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
_ORDINALS |= {"twelve": "twelfth"}


def numeral(number: int, form: str) -> str:
    """A form that is not known, or a number past its reach, gives digits."""
    form = _BY_FIRST.get(form, form)
    if form == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if (letters := _ALPHABETS.get(form)) and number < 800:
        return letters[(number - 1) % len(letters)] * ((number - 1) // len(letters) + 1)
    if number <= len(_SERIES.get(form, "")):
        return _SERIES[form][number - 1]
    if form.endswith("Roman"):
        return roman(number).upper() if form.startswith("upper") else roman(number)
    if form.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")) and number < 100:
        digits = ["", *"一二三四五六七八九"]
        return digits[number // 10] * (number > 19) + "十" * (number > 9) + digits[number % 10]
    if form in ("cardinalText", "ordinalText") and number < 100:
        return _words(number, form == "ordinalText").capitalize()
    if form == "ordinal":
        return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(0 if number % 100 in (11, 12, 13) else number % 10, "th")
    return str(number).zfill(2 if form == "decimalZero" else 0)


def _words(number: int, ordinal: bool) -> str:
    *first, last = filter(None, [_UNITS[number]] if number < 20 else [_TENS[number // 10], _UNITS[number % 10]])
    if ordinal:
        last = _ORDINALS.get(last) or (last[:-1] + "ieth" if last.endswith("y") else last + "th")
    return "-".join([*first, last])
