"""Dates as trackers, mail programs and spreadsheets spell them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from enum import StrEnum
from functools import partial

from dateutil import parser


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


class AmbiguousDate(ValueError):
    """Digits alone, such as 03/04/25, that make more than one date."""


# By their first letters, in English, German, French, Spanish, Portuguese, Italian and Dutch.
MONTH_NAMES = (
    "jan ene gen", "feb fév fev", "mar mär mrz mrt", "apr avr abr", "may mai mag mei", "jun juin giu",
    "jul juil lug", "aug aoû aou ago", "sep set", "oct okt out ott", "nov", "dec dez déc dic",
)  # fmt: skip


class Months(parser.parserinfo):
    MONTHS = [tuple(names.split()) for names in MONTH_NAMES]  # type: ignore[misc]  # stubs allow three

    def month(self, name: str) -> int | None:
        return super().month(name[:4]) or super().month(name[:3])


PARSER = parser.parser(Months())
ZONE_HOURS = {
    "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "SGT": 8,
    "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4,
    "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
DIGITS_DATE = re.compile(r"(?:^|(?<![\d:/.-])(?=\d\d?[/.-]))(\d\d?)([/. -]) ?(\d\d?)\2 ?\d\d")
# dateutil reads UTC+2 as POSIX does, with the opposite sign.
NAMED_OFFSET = re.compile(r"\(?(?:UTC|GMT)([+-][\d:]+)\)?")
# Go and JavaScript name the zone after its offset, and "Novosibirsk" would pass for a month.
ZONE_AFTER_OFFSET = re.compile(r"(?<= [+-]\d{4}) \D.*")
EPOCH = re.compile(r"(?P<seconds>\d{9,10})(?:\.\d+|(?P<milliseconds>\d{3}))?")
SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
UNLIKE_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 15))  # noqa: DTZ001
LONGEST = 80


def parse_moment(text: str, *, order: DateOrder | None = None, zone: tzinfo = UTC) -> datetime | None:
    """The moment in UTC, or None for no text. `zone` applies when the text names none."""
    if not (text := text.strip()[:LONGEST]):
        return None
    try:
        moment = _parse(text, order)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except AmbiguousDate:
        raise
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"“{text}” is not a date") from error


def order_of(text: str) -> DateOrder | None:
    """The order of a date in digits, if it has a day above 12."""
    digits = DIGITS_DATE.search(text)
    if not digits or max(int(digits[1]), int(digits[3])) <= 12:
        return None
    return DateOrder.DAY_FIRST if int(digits[1]) > 12 else DateOrder.MONTH_FIRST


def _parse(text: str, order: DateOrder | None) -> datetime:
    if epoch := EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if epoch["milliseconds"] else 1), UTC)
    if SPREADSHEET_DAYS.fullmatch(text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_spelled(text, order)


def _parse_spelled(text: str, order: DateOrder | None) -> datetime:
    if not (digits := DIGITS_DATE.search(text)):
        order = None
    elif not (order := order or order_of(text)):
        if int(digits[1]) != int(digits[3]) and digits[2] != ".":
            raise AmbiguousDate(f"“{text}” may have the day or the month first")
        order = DateOrder.DAY_FIRST
    parse = partial(
        PARSER.parse,
        ZONE_AFTER_OFFSET.sub("", NAMED_OFFSET.sub(r" \1", text)).replace("./", "/"),
        fuzzy=True,
        dayfirst=order is DateOrder.DAY_FIRST,
        yearfirst=order is DateOrder.YEAR_FIRST,
        tzinfos=_zone,
    )
    # dateutil fills in what is missing, and turns to another order where the given one makes no date.
    moment, again = (parse(default=default) for default in UNLIKE_DEFAULTS)
    month = digits and digits[1 if order is DateOrder.MONTH_FIRST else 3]
    if moment != again or moment.year < 1900 or (month and int(month) != moment.month):
        raise ValueError(text)
    return moment


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[name]))
    return None if offset is None else timezone(timedelta(seconds=offset))
