"""Tell a text's language from its commonest words and its script."""

import re
from collections import Counter
from collections.abc import Mapping

UNKNOWN = "und"
_COMMON = {
    "en": """a an the of to in on at by for from with as and or but if then is are was were be been it its this that
        these those there their they he she his her him we you i not no do does did has have had will would what which
        who whom whose when where why how""",
    "de": """der die das den dem des ein eine einen einem einer eines und oder ist sind war waren wird wurde wurden hat
        hatte haben nicht mit von vom zu zum zur im in an am auf für aus bei nach als auch sich es er sie wer was wie wo
        wann warum welche welcher welches welchem welchen viele""",
    "es": """el la los las un una unos de del a al en y o que qué es son fue fueron era se su sus por para con no lo
        como cómo quién quiénes cuál cuáles cuándo dónde cuántos cuántas cuánto más está ha""",
    "fr": """le la les l un une des de du d à au aux en et ou que qu qui est sont était a ont se sa son ses ce cette
        dans par pour avec ne pas sur il elle quel quelle quels quelles quand où comment pourquoi combien""",
    "it": """il lo la i gli le un una di del della dei delle a al alla in nel nella e o che è sono era si suo sua per
        con non da come chi quale quali quando dove perché quanti cosa ha""",
    "pt": """o a os as um uma de do da dos das em no na nos nas e ou que é são foi se seu sua por para com não ao como
        quem qual quais quando onde quantos""",
    "nl": """de het een van in op aan en of is zijn was werd niet met voor door dat die te er hij zij ook als bij naar
        wie wat waar wanneer waarom hoe hoeveel welke heeft""",
    "sv": "och att det som en ett på är av för med till den har de inte om var vem vad när hur varför vilken i från",
    "da": "og at det som en et på er af for med til den har de ikke om var hvem hvad hvornår hvordan hvorfor i fra",
    "fi": "ja on ei se että oli hän ovat mutta tai kun myös kuka mikä mitä milloin missä miksi kuinka joka",
    "pl": "i w z na się nie do że jest to o od po jak przez dla co kto kiedy gdzie dlaczego ile czy był",
    "tr": "ve bir bu da de ile için olarak en çok daha ne kim nerede nasıl neden hangi kaç nedir",
    "id": "yang dan di ini itu dengan untuk dari pada adalah tidak dalam ke apa siapa kapan berapa bagaimana",
}
COMMON = {language: frozenset(words.split()) for language, words in _COMMON.items()}
_SCRIPTS = {
    "ja": r"[\u3040-\u30ff]",
    "zh": r"[\u3400-\u9fff]",
    "ko": r"[\uac00-\ud7af]",
    "ru": r"[\u0400-\u04ff]",
    "ar": r"[\u0600-\u06ff]",
    "he": r"[\u0590-\u05ff]",
    "el": r"[\u0370-\u03ff]",
    "hi": r"[\u0900-\u097f]",
    "th": r"[\u0e00-\u0e7f]",
}
READ = {"en": ("Yes", "No"), "de": ("Ja", "Nein"), "es": ("Sí", "No"), "fr": ("Oui", "Non")}  # by the reader
_SYLLABIC = ("ja", "zh", "ko")


def detect(text: str, likely: str = "en", known: Mapping[str, frozenset[str]] = COMMON) -> str:
    """An ISO 639-1 code, or UNKNOWN where too few words are `known`: in keywords, say, or a table of figures."""
    if len(text) > 6000:  # a book's first pages may be a licence in another language
        text = " ".join(text[at : at + 1000] for at in range(0, len(text), len(text) // 6 + 1))
    words = re.findall(r"[^\W\d_]+", text.lower())
    if not text.isascii():
        for language, script in _SCRIPTS.items():
            # A name's native spelling must not claim the text. Where a character is a syllable, fewer say more.
            if len(re.findall(script, text)) > (0.15 if language in _SYLLABIC else 0.35) * sum(map(len, words)):
                return language
    counts = Counter(words)
    votes = {language: sum(map(counts.__getitem__, common.intersection(counts))) for language, common in known.items()}
    best = max(votes, key=lambda language: (votes[language], language == likely))
    return best if votes[best] > 0.08 * len(words) else UNKNOWN


def asked_in(question: str, around: str) -> str:
    """The language of a question. Where its words do not tell, it is that of the text."""
    return around if (language := detect(question, around)) == UNKNOWN else language


def said_yes(answer: str) -> bool | None:
    """Whether it opens with a yes, or with a no."""
    word = answer.partition(".")[0].strip().capitalize()
    return next((word == yes for yes, no in READ.values() if word in (yes, no)), None)


def may_be_english(text: str, around: str = UNKNOWN) -> bool:
    """Whether the English-only models can read a text. Where it does not tell, the language `around` it decides."""
    letters = [character for character in text if character.isalpha()]
    language, plain = detect(text), sum(map(str.isascii, letters))
    if language in _SCRIPTS and around == "en" and plain > 0.7 * len(letters):  # it may only give a native spelling
        language = detect(text.encode("ascii", "ignore").decode())
    if language != UNKNOWN:
        return language == "en"
    return around in ("en", UNKNOWN) and plain >= 0.97 * len(letters)


def languages_of(question: str, text: str, language: str) -> tuple[str, str]:
    """`language` is that of the text's document, which settles what a short text leaves open."""
    asked = asked_in(question, language)
    if may_be_english(question, language):
        asked = "en"
    elif question.isascii() and len(COMMON.get(asked, frozenset()) & {*question.lower().split()}) < 2:
        asked = language  # one word, as in "de minimis", may be any language's
    if (language == "en" and text.isascii()) or may_be_english(text, language):
        return asked, "en"
    return asked, UNKNOWN if language == "en" else language
