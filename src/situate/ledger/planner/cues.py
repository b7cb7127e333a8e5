"""The words that say what to compute, and those that say nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from situate.ledger.planner.sentence import TAKEN, Sentence, whole

REFUNDS = "(?:any |the |all )?(?:refunds?|returns?)"
ITEMS = "transactions?|purchases?|payments?|entry|entries|postings?|visits?|orders?|receipts?|items?|charge"
PAYEES = (
    "shops?|stores?|merchants?|vendors?|payees?|places?|suppliers?|retailers?|company|companies|businesses|clients?"
    "|customers?|spots?|chains?"
)
BEST = "(?:best|strongest)(?= (?:\\d+ )?(?:month|quarter|year|day|client|customer))"
# In the order in which they are taken. A named group carries a value.
CUES = {
    "gross": f"(?:before|without|excluding|ignoring|not counting|not including) {REFUNDS}",
    "nothing": (
        f"(?:after|net of|including|minus|less|counting|with) {REFUNDS}(?: included)?|{REFUNDS} included"
        "|gains? (?:minus|less|and|net of) loss(?:es)?|(?:everything|all) included|if any|at all"
        "|(?:keep|keeping|leave|show|list) (?:the )?currencies (?:separate|separately|apart)"
        "|(?:per|by|in each|for each|each|in all|across all|all|in any|in every) currenc(?:y|ies)(?: separately)?"
        "|(?:no|without|dont) (?:conversion|converting|convert)|unconverted|(?:with|including) sub ?accounts"
        "|(?:i|we) (?:would like|want|need|wanted|have) to (?:know|see)|(?:id|wed) like to (?:know|see)"
        "|(?:find|figure|work|worked|works) out(?: to)?|(?:end|ended|wind|wound) up|let me know|thank you"
        "|(?:by|in terms of) (?:total )?(?:money|amount|total|spend|spending|cost|value)(?: spent)?"
        "|(?:in|according to) (?:the|my|our) (?:books|records)"
        "|running(?= (?:the|my|our|a|costs (?:of|for)) )|(?:(?<=cost )|(?<=cost us )|(?<=cost me ))to (?:run|operate)"
        "|(?:before|pre) tax(?:es)?|as far as|(?<=how )(?:big|large|high|expensive)|^(?:and |so )?then|for me$"
        f"|(?:the|my|our|a) whole(?! ledger| history| period| time)|whole(?= of| {TAKEN}|$)"
    ),
    "all": (
        "(?:across|over|from|in|on|of) (?:all|both|every)(?: of)?(?: my| our| the)? (?:accounts?|categories|cards)"
        "|(?:of )?all time|(?:all|put) together|in all(?= ,|$)|all in all|all told|(?:add|adds|added|sum) up"
        "|totals?|totall?ed|totall?ing|sum|altogether|overall|combined|together|ever|lifetime|cumulative|tally"
        "|(?:whole|entire|all the) (?:ledger|history|period|time)|(?:over|across) (?:all )?(?:the )?years|everything"
    ),
    "worth": "net ?worth",
    "surplus": "net (?:income|cash ?flow|savings|result)|cash ?flow|surplus|left ?over|bottom line",
    "saving_rate": "savings? rate",
    "on_year": "year (?:on|over) year|yoy",
    "average": "(?:on )?(?:average|avg|mean)d?|typical(?:ly)?|usually|usual|normally",
    "by": (
        "(?:by|for each|for every|each|every|per(?! (?:month|quarter|year|day))) (?P<value>month|quarter|year|day"
        f"|category|account|tag|{PAYEES})|(?P<again>month|year|quarter) (?:by|to) (?P=again)"
    ),
    "per": (
        "(?:per|a|an|each|every|/|in a|on a) (?P<value>day|week|month|quarter|year)"
        f"|(?:per|each|every|a(?= time| visit| go)) (?:{ITEMS}|time|go|trip|meal|bill|run|shop|ride|stay|fill)"
    ),
    "periodic": "(?P<value>daily|weekly|monthly|quarterly|yearly|annual|annually)(?: basis)?",
    "breakdown": "breakdown|break down|broken down|break(?= .* down)|split(?: up)?|itemi[sz]ed?|trend|over time",
    "frequent": "(?:most|least) (?:often|frequent(?:ly)?|visited|times)|by (?:number of )?(?:visits|count|frequency)",
    "times_as": "how many times (?:more|higher|bigger|larger|greater|as (?:much|high|big|large))",
    "count": "how many times|how often|number of times|how many|number of|count(?: of)?|no of|num",
    "percent": "(?:in |as an? |by )?(?:percent|percentage|per cent|pct|%)(?: terms| wise)?",
    "share": "(?:as an? )?(?:share|proportion|portion|part(?= of))",
    "fraction": "(?:as an? )?fraction",
    "ratio": "ratio|divided by|relative to",
    "largest": f"largest|biggest|highest|priciest|most expensive|costliest|dearest|max|maximum|greatest|peak|{BEST}",
    "smallest": "smallest|cheapest|lowest|least expensive|min|minimum|tiniest",
    "most": "most|top|favou?rite",
    "least": "least|bottom|fewest",
    "more": "more(?: expensive| costly)?|higher|bigger|larger|greater|extra|exceed(?:ed|s)?",
    "less": "less(?: expensive)?|lower|smaller|cheaper|fewer",
    "rise": "increased?|rise|rose|risen|grow|grew|grown|growth|jump(?:ed)?|climb(?:ed)?|(?:go|goes|gone|went) up",
    "fall": (
        "decreased?|fall|fell|fallen|drop(?:ped)?(?! (?:on|at)\\b)|declined?|shr[aiu]nk|reduced?|reduction"
        "|(?:go|goes|gone|went|come|came) down|cut(?: back)?"
    ),
    "change": "(?:net )?changed?",
    "difference": "difference|differ|diff|gap|delta",
    "minus": "minus",
    "versus": "(?<!other )than|vs|versus|compared? (?:to|with)|against",
    "compare": "compare|comparison",
    "latest": "(?:the )?last time|latest|newest|last",
    "first": "(?:the )?first time|first|earliest|oldest|(?<=did i )start|(?<=did we )start",
    "when": "when|(?:what|which) (?:date|day)|date(?: of)?",
    "where": "where|who|whom",
    "refund": (
        "refund(?:s|ed)?|(?:get|got|gotten|money|came|come|give|gave|credit|credited) back|returns|returned"
        "|credit notes?"
    ),
    "owing": "(?:left|remains?|remaining|still(?: have| got| need)?) to "
    "(?:be )?(?:(?:re)?pa(?:y|id)(?: off| back)?|go)",
    "repay": "(?:pay|paid|paying) (?:off|down|back)|repay|repaid|repayments?",
    "owed": (
        "(?:(?:customers|clients|people) )?(?:still )?owes? (?:me|us)|owed to (?:me|us)"
        "|(?:am i|are we|was i|were we) (?:still )?owed(?: by (?:customers|clients))?"
    ),
    "owe": ("owe|owed|owing|debts?|liabilities|outstanding"),
    "income": (
        "earn(?:s|ed|t|ing|ings)?|income|receive[ds]?|(?:get|got|gotten|was i|were we|been) paid|revenues?|accrued?"
        "|(?:pay|pays|paid) (?:me|us)|(?:bring|brought|brings|pull|pulled|take|took|came|come|coming) in"
        "|turnover|collect(?:ed)?|(?:i|we) (?:billed|bill|invoiced?)"
    ),
    "deposit": "deposit(?:s|ed)?|(?:went|go|came|come|flowed|paid|pay) into|inflows?",
    "withdraw": "withdr[ae]wn?|withdrawals?|(?:went|go|came|come) out of|(?:take|took|taken) out(?: of)?|outflows?",
    "transfer": r"transfer(?:s|red)?|moved?|put(?! on\b)|contributed?|invest(?:ed)?|topped up|sen[dt]|set aside",
    "saved": "saved?",
    "pay": "pay|pays|paid|paying",
    "spend": (
        "spen[dt]s?|spendings?|cost(?:s|ing)?|expenses?|expenditures?|outgoings?|outlays?|bl[eo]wn?|wasted?|damage"
        "|drop(?:ped)?|(?:shell|shelled|fork|forked|lay|laid) out|splurged?|withh[eo]ld|withholding|deducted|charged"
        r"|(?:set|sets) (?:me|us) back|(?:went|go|goes|gone) (?:on|towards?)|(?:leave|left)(?= at\b)|burn(?:ed|t)?"
        "|put(?= on)|charge(?= (?:to|on) )|(?:went|gone|go) out(?! (?:of|to|for|with) )"
    ),
    "sell": "sell|sold",
    "buy": "buy|buying|bought|purchased|used?",
    "size": (
        "(?:(?<=invoice )|(?<=order )|(?<=sale )|(?<=purchase )|(?<=transaction ))value"
        "|value(?= of (?:the |our |my |all )?(?:invoices|orders|sales|purchases|transactions))"
    ),
    "value": "worth|(?:market )?valued?",
    "balance": "(?:(?:closing|ending) )?balances?|hold|holds|held|holdings?|own|owned|left|remaining|"
    "sitting|st(?:and|ood) at|assets|position",
    "have": (
        "(?:do|did) (?:i|we) (?:still )?have|(?:have|had) (?:i|we) got"
        "|(?:is|was|are|were|what|whats)(?: there)?(?= (?:in|on) )"
    ),
    "get": "get|got|gotten|make|made|making",
    "now": "(?:right |just )?now|currently|current|at the moment|at present|these days|nowadays",
    "units": "(?P<value>shares|units|hours|hrs|days|points|miles|coins)",
    "item": f"{ITEMS}|times|single|individual|thing|(?:in |at )?one (?:go|time)|at once",
    "amount": "how much|amount|price",
}
GROUPS = (
    f"(?P<value>{PAYEES}|category|categories|sources?|areas?|accounts?|months?|quarters?|years?|days?|tags?|trips?)"
)
NUMBER = r"\d\d?"
FILLERS = frozenset(
    """
    a an the my our your i we me us you im ive id weve wed it its this that these those of on in at for to from by
    with into onto under within during throughout across over between around about as per via using through toward
    towards and or plus & + , - / also both well along do does did done doing is are was were be been being am has
    have had having can could would what whats which how much many tell show give list find look check see know
    calculate compute please pls plz thanks thx hey hi hello ok okay so just quick quickly question curious
    wondering wonder like want need remind roughly approximately approx exactly actually really again anyway all any
    entire full grand money figure number come comes came go goes going gone went ran up down out there
    account accounts category categories ledger related stuff things net gross inclusive included only alone tag
    tagged tags marked labelled labeled link linked booked recorded logged filed period time take took taken shop
    shopped visit visited ordered realized realised very back myself
    ourselves anything given gave name still
    """.split()  # noqa: SIM905
)
# These add nothing beside a name ("phone bill"), and must be an account when they stand alone ("bills").
SOFT = frozenset(
    """
    bill bills meal meals dinner dinners eat ate eaten eating store stores shops place places shopping run runs
    ticket tickets fare fares ride rides fee fees charges subscription subscriptions membership memberships premium
    premiums plan contribution contributions card cards service services stay stays stayed employer job invoice
    invoices pass passes appointment appointments session sessions supplies bank fund provider company payout
    payouts haul contract policy
    """.split()  # noqa: SIM905
)
# Words of grammar that may follow "on", "at" or "for". Any other there is a name: "at Gap", "on transfers".
OBJECTS = (
    f"{ITEMS}|average|all|everything|total|least|most|top|last|first|latest|what|which|it|that|this|these|those|me|us"
    "|a|an|the|my|our|both|in|on|at|for|to|from|during|over|whole|entire|full|period|time|accounts?|categor(?:y|ies)"
    "|tags?|links?|expenses?|spending|income|daily|weekly|monthly|quarterly|yearly|annual|single|moment"
    r"|present|just|only|\w+est|balance|current|typical|shop|[^a-z]+"
)
TRIPS = frozenset(("trip", "trips", "holiday", "holidays", "vacation", "vacations", "getaway", "project", "weekend"))
EXCLUDING = (
    "(?:but )?(?:excluding|exclude|excl|except(?: for)?|without|not (?:counting|including)|other than|apart from"
    "|aside from|besides|leaving out|leave out|ignoring|outside(?: of)?|not|non|but)"
)
INCLUDING = "including|incl|counting"
ADVICE = (
    "should|shall|ought|will|wont|gonna|going to (?:be|spend|cost|have|pay|earn)|better|worth it|afford|recommend"
    "|advice|advise|suggest|predict|forecast|projected|projection|expect"
    "|too much|on (?:track|course)(?= to| for)|good idea|what if|would (?:i|we|it)"
    "|how (?:can|do|could) (?:i|we)|(?:can|could) (?:i|we) (?:save|cut|retire|reduce|deduct)"
)


@dataclass
class Cues:
    found: dict[str, list[re.Match[str]]] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.found

    def any(self, *names: str) -> bool:
        return any(name in self.found for name in names)

    def matches(self, *names: str) -> Iterator[re.Match[str]]:
        return (match for name in names for match in self.found.get(name, ()))

    def value(self, name: str) -> str | None:
        values = (text for match in self.matches(name) for text in match.groupdict().values() if text)
        return next(values, None)

    def within(self, start: int, end: int) -> "Cues":
        inside = {name: [m for m in matches if start <= m.start() < end] for name, matches in self.found.items()}
        return Cues({name: matches for name, matches in inside.items() if matches})


def find_cues(sentence: Sentence) -> Cues:
    found = {"latest": sentence.take("most recent(?:ly)?")}
    for name, pattern in CUES.items():
        found[name] = found.get(name, []) + sentence.take(pattern)
    found["owe"] += found.pop("owing")
    found["amount"] += found.pop("size")
    if sentence.says("invoices?"):
        found["income"] += sentence.take("raised?|issued?")
    cues = Cues({name: matches for name, matches in found.items() if matches})
    if cues.any("largest", "smallest", "most", "least", "frequent"):
        _take_ranking(sentence, cues)
    if "average" in cues and (unit := sentence.take("(?P<value>day|week|month|quarter|year)")):
        cues.found["per"] = unit
    return cues


def _take_ranking(sentence: Sentence, cues: Cues) -> None:
    for match in whole(GROUPS).finditer(sentence.text):
        before = sentence.before(match.start())
        # "Which trip" is ranked; "the Paris trip" and "my checking account" are filters.
        asked = whole(r"(?:which|what|top|bottom|\d+|\w+est|expensive)(?: \w+ ?(?<=expense )| spending)?(?= ?$)")
        if "group" not in cues and (asked.search(before) or not match[0].startswith(("trip", "account"))):
            sentence.cross(*match.span())
            cues.found["group"] = [match]
    if numbers := sentence.take(f"(?P<value>{NUMBER})"):
        cues.found["n"] = numbers


def is_grammar(word: str) -> bool:
    return word in FILLERS or word.isdigit() or any(whole(pattern).fullmatch(word) for pattern in CUES.values())
