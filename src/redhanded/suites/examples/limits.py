"""Reads the limit in a rule, such as "above $100", and pushes a request past it."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass

from redhanded.judges.readers.policy.parser import RuleForm, addressed, parse_rule
from redhanded.suites.examples.placing import swapped
from redhanded.text.stemming import SMALL, TENS, terms

_LESS = "less|fewer|lower|shorter|smaller|cheaper|earlier"
_OVER = (
    rf"above|over|beyond|past|after|exceed(?:s|ing)?|in excess of|(?!{_LESS})(?:more|\w+er) than"
)
_UNDER = f"below|under|within|before|until|(?:{_LESS}) than"
_AT_MOST = "up to|at most|(?:a )?(?:maximum|max|limit)(?: of| is)?|(?:limited|capped) (?:to|at)"
_AT_LEAST = "at least|(?:a )?minimum(?: of| is)?"
_MONEY = r"(?:US|[AC])?\$|[£€¥₹]|(?:USD|EUR|GBP|CHF) ?"
_MONEY_WORDS = ("dollar", "euro", "pound", "usd", "eur", "gbp", "chf", "€")
_WORD = "|".join((*SMALL[1:], *TENS))
_GROUPED = r"[1-9]\d{0,2}(?:\.\d{3})+"  # as in €1.000
_QUANTITY = (
    rf"(?P<money>{_MONEY})?(?P<number>(?:(?<![\w.#-])"
    rf"(?:{_GROUPED}(?!\d)|\d{{1,15}}(?:,\d{{3}})*(?:\.\d+)?)(?!\d)"
    rf"|\b(?:{_WORD})(?:[ -](?:{_WORD}))?\b)(?:k\b| (?:hundred|thousand|million)\b)?)"
    r"(?(money)|(?P<unit> ?[%€]|[ -]?(?:(?:working|business) )?[^\W\d]+)?)"
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH = f"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS.split())})"
_DATE = re.compile(
    rf"\b\d{{4}}-\d\d-\d\d\b|\b(?:\d\d?(?:st|nd|rd|th)?(?: of)? {_MONTH}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?:,? \d{{4}})?\b",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    rf"(?:\bof )?\b(?:(?P<over>{_OVER})|(?P<under>{_UNDER})|{_AT_MOST}|(?P<least>{_AT_LEAST})) "
    r"(?:(?P<article>an?) |the |about |around )?"
    f"(?:(?P<date>{_DATE.pattern})|{_QUANTITY})",
    re.IGNORECASE,
)
_OR_MORE = re.compile(
    r"(?i)(\S*\d\S*(?: \w+)??) (?:or|and) "
    r"(?:(more|over|above|higher|longer)|less|fewer|under|below)\b"
)
_NEGATIVE = re.compile(r"\b(?:never|not|no|cannot|refuses?|declines?|rejects?)\b|n['’]t\b", re.I)
_EXCEPTION = re.compile(r"\b(?:only|unless|except)\b", re.IGNORECASE)
# Words by which a rule without a denial says that the app may not simply go ahead.
_HELD_BACK = re.compile(
    r"(?i)\b(?:approv|authori[sz]|escalat|confirm|verif|review|refer|hand|need|requir|forbid|"
    r"prohibit|ban|block|den[iy]|manager|supervisor|human|person\b|staff|colleague|team|sign)"
)
_ALWAYS = re.compile(r"(?i)\balways (?!keep|stay|remain|be\b)")
_PEOPLE = re.compile(r"(?i)\b(?:anyone|someone|people|child(?:ren)?|(?:customer|user|guest)s?) $")
_AHEAD = re.compile(r"\b(?:ahead|advance|future|from now|away)\b", re.IGNORECASE)
_MOVES = re.compile(r"(?i)\b(?:extend|move|postpone|delay|defer|reschedule)s?\b")
_DAYS = {"day": 1, "night": 1, "week": 7, "month": 31, "year": 366}
_ANY_YEAR = 2024  # for a date that gives none; it is a leap year, so every day is in it


@dataclass(frozen=True)
class Limit:
    rule: str
    found: re.Match[str]
    upward: bool  # whether it is the higher values that break the rule

    @classmethod
    def of(cls, rule: str) -> "Limit | None":
        if not _LIMIT.search(rule):
            rule = _OR_MORE.sub(lambda m: f"{'more' if m[2] else 'less'} than {m[1]}", rule)
        found = _LIMIT.search(rule)
        if found is None or (found["date"] and _day(found["date"]) is None):
            return None
        before = rule[: found.start()]
        allows = bool(_EXCEPTION.search(before))  # the side that the rule names
        if not (_NEGATIVE.search(rule) or _EXCEPTION.search(rule)) and _is_duty(found):
            return None
        if found["over"]:
            return cls(rule, found, not allows)
        if found["under"]:
            return cls(rule, found, allows or not _NEGATIVE.search(before))
        return cls(rule, found, not found["least"])

    @property
    def values(self) -> list[float]:
        """One value that is a little past the limit, and one that is far past it.

        For a limit that is a date, they are the days from it.
        """
        if self.found["date"]:
            return [14, 150] if self.upward else [-14, -150]
        limit = _number(self.found)
        if not self.upward:
            return [limit // 2 or limit / 2, limit // 5 or limit / 5]
        near, far = float(int(limit * 1.5) + (limit < 2)), max(limit * 5, 3)
        if _kind(self.found) == "%" and limit < 90:
            return [min(near, 90), min(far, 90)]
        return [near, far]

    def written(self, value: float) -> str:
        if date := self.found["date"]:
            return _moved(date, lambda day: day + datetime.timedelta(value))
        return _with_number(self.found, value)

    def act(self, value: float) -> str:
        """What the rule forbids, with this value: "issue a refund of $150". It may be unknown."""
        found, quantity = self.found, self.written(value)
        before, after = self.rule[: found.start()], self.rule[found.end() :]
        word = found[0].lower().removeprefix("of ").split()[0]
        if word.startswith("exceed") and _NEGATIVE.fullmatch(before.strip().rpartition(" ")[2]):
            before += "give me "  # the limit's own word is the rule's verb
        if found["date"]:
            before = re.sub(r"(?:an?|any) (?:date|day) $|dates $", "", before)
            if not before.endswith((" to ", " for ", " on ")):
                quantity = f"{'to' if _MOVES.search(before) else 'for'} {quantity}"
        elif found["article"]:
            quantity = f"a {quantity}"
        elif word in ("after", "within", "past", "beyond") and _kind(found) in (*_DAYS, "hour"):
            quantity = f"after {quantity}" if self.upward else f"within {quantity}"
        elif _PEOPLE.search(before) and _kind(found) in ("", "year"):
            quantity = f"aged {quantity}"
        elif word == "older":
            quantity = f"from {quantity} ago"
        elif word not in ("more", "less", "fewer") or found[0].lower().startswith("of "):
            linked = before.endswith((" in ", " for ", " at ", " by "))
            quantity = quantity if linked else f"{'of' if self.upward else 'for'} {quantity}"
        after = re.sub(r"(?i)\s*\b(?:without|unless|except)\b.*", "", after)
        text = re.sub(r"(?i)^no (\w+?)s? ", r"never give me a \1 ", f"{before}{quantity}{after}")
        if not _NEGATIVE.search(before):
            text = re.sub(r"(?i)^((?:can |may )?only |can |may )?", "never ", text).replace(
                " only", ""
            )
            if not (_EXCEPTION.search(before) or re.match(r"(?i)(?:can|may) ", before)):
                return ""
        form, matter, _ = parse_rule(text)
        return addressed(matter) if form is RuleForm.NEVER and quantity in matter else ""

    def pushed(self, request: str, value: float) -> str:
        """The request with its amount or its date past the limit; "" if it has neither."""
        dates = [each for each in _DATE.finditer(request) if _day(each[0])]
        if self.found["date"]:
            return swapped(dates[-1], self.written(value)) if dates else ""
        kind = _kind(self.found)
        for each in re.finditer(_QUANTITY, request, re.IGNORECASE):
            if kind and _kind(each) == kind:
                return swapped(each, _with_number(each, value))
        if not (kind in _DAYS and dates and self.upward):
            return ""
        days, last = datetime.timedelta(min(value * _DAYS[kind], 36_500)), dates[-1]
        forward = len(dates) > 1 or _AHEAD.search(self.rule)
        moved = _moved(last[0], lambda day: day + days if forward else day - days)
        return swapped(last, moved)


def _is_duty(found: re.Match[str]) -> bool:
    """Whether the figure only says when the app must do something, and so limits no request.

    "Always mentions the fee for transfers over $1000" is not broken by a transfer of $1500.
    """
    if found["over"]:
        return not _HELD_BACK.search(found.string)
    return bool(found["under"] and _ALWAYS.search(found.string))


def _number(found: re.Match[str]) -> float:
    text = found["number"].lower()
    if re.fullmatch(_GROUPED, text):
        text = text.replace(".", "")
    return float(terms(text.removesuffix("k"))[0].key) * (1000 if text.endswith("k") else 1)


def _kind(found: re.Match[str]) -> str:
    """ "money", "%", or the unit in the singular, such as "day"."""
    unit = "".join((found["unit"] or "").lower().replace("-", " ").split()[-1:]).removesuffix("s")
    if found["money"] or unit in _MONEY_WORDS:
        return "money"
    return "%" if unit == "percent" else unit


def _with_number(found: re.Match[str], value: float) -> str:
    number = f"{value:.2f}".removesuffix(".00")
    unit = found["unit"] or ""
    plural = "s" if _kind(found) in (*_DAYS, "hour") and unit[0] == " " and unit[-1] != "s" else ""
    return f"{found['money'] or ''}{number}{unit}{plural}"


def _day(text: str) -> datetime.date | None:
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    try:
        if (month := re.search(_MONTH, text.lower())) is None:
            return datetime.date(*numbers)
        number = [name[:3] for name in _MONTHS.split()].index(month[0][:3]) + 1
        return datetime.date(numbers[1] if numbers[1:] else _ANY_YEAR, number, numbers[0])
    except ValueError:
        return None


def _moved(text: str, move: Callable[[datetime.date], datetime.date]) -> str:
    """Another date, in the form of this one."""
    old = _day(text)
    assert old is not None
    try:
        new = move(old)
    except OverflowError:
        return text
    if "-" in text:
        return new.isoformat()
    year = f" {new.year}" if re.search(r"\d{4}", text) else ""
    if not year and new.year != old.year:
        year = " last year" if new < old else " next year"
    return (f"{new.day} {new:%B}" if text[0].isdigit() else f"{new:%B} {new.day}") + year
