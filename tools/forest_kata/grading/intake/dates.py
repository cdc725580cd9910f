"""Reads the time of an attempt, which Brightspace writes in the instructor's language."""

import re

# How each month begins in English, Dutch, German, French, Spanish, Portuguese, Italian and the
# Scandinavian languages.
_MONTHS = (
    "jan|jän|ene|gen",
    "feb|fév|fev",
    "mar|mär|maa|mrt|mrz",
    "apr|avr|abr",
    "may|mai|mei|mag|maj",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|déc|dez|dic|des",
)
_TIME = re.compile(r"(?<!\d)(\d{1,2})(?:\s?[:h._]\s?)?(\d\d)\D*$")
_MORNING = re.compile(r"(?<![a-z])a\.?\s?m\b|午前|上午|오전")
_AFTERNOON = re.compile(r"(?<![a-z])p\.?\s?m\b|午後|下午|오후")


def possible_times(text: str) -> list[tuple[int, ...]]:
    """Each (year, month, day, hour, minute) that the text may mean, earliest first."""
    text = text.lower()
    if re.fullmatch(r"\d{4}(-\d\d){5}", text):  # Blackboard's
        return [tuple(map(int, text.split("-")))]
    time = _TIME.search(text)
    if time is None or not (days := _possible_days(text[: time.start()])):
        return [(0,), (10_000,)]
    hour = int(time[1])
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    return sorted({(*day, hour, int(time[2])) for day in days})


def _possible_days(text: str) -> list[tuple[int, int, int]]:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if len(numbers) == 2:
        day, year = sorted(numbers)
        named = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b({month})", text)]
        return [(year, month, day) for month in named or range(1, 13)]
    if len(numbers) != 3:
        return []
    first, second, third = numbers
    if first > 31:
        return [(first, second, third)]
    return [(third, month, day) for month, day in ((first, second), (second, first)) if month <= 12]
