"""The largest, the latest and the top three: which things are put in order, and what is told of them."""

from typing import Any

from situate.ledger.planner.cues import PAYEES
from situate.ledger.planner.reading import Reading
from situate.ledger.planner.sentence import whole
from situate.ledger.refusal import Refusal

Options = dict[str, Any]  # fields of a Query

RANKING = ("largest", "smallest", "most", "least", "frequent")
PLACES = "restaurants?|supermarkets?|cafes?|airlines?|hotels?|bars?|pubs?|pharmacy|pharmacies|grocers?|stations?"
SINGLES = r"bills?|meals?|dinners?|runs?|tickets?|rides?|stays?|paychecks?|invoices?|(?:single|one) \w+"
PLURALS = "expenses|purchases|transactions|payments|categories|payees|shops|stores|merchants|restaurants|months"
VISITING = "(?:go|went|eat|ate|shop|shopped|visit|visited)(?: to| at)?(?: the)? (?:most|least)|favou?rite"
SHOPPING = r"(?:\w+est|expensive)(?: \w+){0,2} shop"  # "our biggest food shop" is one purchase
A_PLACE = r"which|where|who|what shop|(?:at|in|to) (?:my|our|the) (?:\w+est|most expensive)"
CALENDAR = ("day", "month", "quarter", "year")
USUAL_PLACES = 5  # of a ranking that gives no number


def group_of(word: str | None) -> str | None:
    if word is None:
        return None
    if whole(PAYEES).fullmatch(word):
        return "payee"
    names = {"categorie": "category", "source": "category", "area": "category", "trip": "tag"}
    return names.get(word.removesuffix("s"), word.removesuffix("s"))


def in_time(reading: Reading) -> Options:
    cues, says = reading.cues, reading.sentence.says
    if "when" not in cues and says(r"(?:last|latest|recent|first)(?: \w+)? (?:trip|holiday|vacation)(?! to )"):
        raise Refusal("unclear", "say which trip, by its name or its dates")
    measure = "latest" if "latest" in cues else "first"
    if "when" in cues or (says("(?:last|first) time") and not says("how much|what did")):
        return {"measure": measure}
    if "where" in cues:
        return {"measure": measure, "show": "payee"}
    # "Last visit to the dentist" asks when; "last phone bill" asks how much.
    dated = says("(?:last|latest|recent|first) (?:visit|trip)") and not cues.any("amount", "spend", "pay")
    return {"measure": measure, "show": None if dated else "amount"}


def in_size(reading: Reading) -> list[Options]:
    cues, says = reading.cues, reading.sentence.says
    if len(list(cues.matches("n"))) > 1 or int(cues.value("n") or 1) < 1:
        raise Refusal("unclear", "say how many places of the ranking are wanted, once")
    plural = says(rf"(?:top|\w+est|expensive)(?: \w+)? (?:{PLURALS})") and not says("(?:of|in|among) (?:my|our|the) .*")
    n, by = int(cues.value("n") or (USUAL_PLACES if plural else 1)), group_of(cues.value("group"))
    low = cues.any("smallest", "least") or says(r"least (?:often|frequent\w*|visited)")
    single = "item" in cues or says(SINGLES)
    if n == 1 and cues.value("group") == "shop" and says(SHOPPING) and not says(A_PLACE):
        if not (cues.any("when", "amount") or says(r"(?:\w+est|expensive) \w+ shop|shop at")):
            raise Refusal("unclear", 'a shop may be a place or a purchase: say "payee" or "purchase"')
        by, single = None, True
    if "when" in cues and by not in (None, *CALENDAR) and not (single and by == "payee"):
        raise Refusal("unclear", f"a {by} has no one date: ask for the {by}, or for the date of a transaction")
    if cues.any("largest", "smallest"):
        one = by is None or (single and by == "payee")
    else:  # "the most I ever paid"
        one = not by and "where" not in cues and (says("the (?:most|least) (?:i|we|ive|weve)") or "amount" in cues)
    if one and n == 1:
        named = by or "where" in cues or (says(f"which (?:{PLACES})") and not single)
        show = "date" if "when" in cues else "payee" if named else None
        return [{"measure": "smallest" if low else "largest", "show": show}]
    if single and by not in (None, "payee") and "frequent" not in cues and says("single|purchase|transaction"):
        raise Refusal("unclear", f"ask for the largest transaction or for the largest {by}, not both")
    counted = "frequent" in cues or says(f"(?:most|fewest) (?:{PLURALS}|visits)(?<!expenses)")
    counted |= says(VISITING) and not cues.any("spend", "amount") and not says("money")
    options = {
        "measure": "bottom" if low else "top",
        "n": n,
        "rank": "count" if counted else None,
        "show": "amount" if says("^how much") else None,
    }
    return [options | {"by": group} for group in ([by] if by else _unnamed_groups(reading, single, counted))]


def _unnamed_groups(reading: Reading, single: bool, counted: bool) -> list[str]:
    cues, says = reading.cues, reading.sentence.says
    if "when" in cues:
        return ["day"] if says("day|date") else ["month", "day"]
    if "where" in cues or counted or (says(PLACES) and not single):
        return ["payee"]
    if single:
        return ["transaction"]
    if says("(?:most|least)(?: money)? (?:on|for)|^on what"):
        return ["category"]
    return ["transaction"] if says("most expensive|priciest|cheapest") else ["category", "payee", "transaction"]
