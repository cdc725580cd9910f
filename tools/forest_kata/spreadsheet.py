"""What all CSV files share, the instructor's and the lab's: reading one, and writing a cell."""

import csv
import re
from pathlib import Path

from forest_kata.errors import KataError
from forest_kata.text import decode

MAX_MEGABYTES = 50
HEADER_WITHIN = 30  # rows, to leave room for titles and remarks
# What a lost letter becomes, or a word in a code page other than Windows-1252.
_GARBLED = re.compile("\ufffd|[\xa1-\xff]{5}")
csv.field_size_limit(MAX_MEGABYTES * 10**6)  # a cell can hold a student's whole essay


def read_csv_text(path: Path) -> str:
    if not path.is_file():
        raise KataError(f"There is no file named {path}")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise KataError(f"{path} is over {MAX_MEGABYTES} MB. Save fewer rows or columns.")
    text = decode(data := path.read_bytes())
    if "\0" in text or ((odd := _GARBLED.search(text)) and odd[0].encode() not in data):
        raise KataError(f'{path} is not text that the kit can read. Save it as "CSV UTF-8".')
    return text


def as_cell(text: str) -> str:
    """So that no spreadsheet runs it as a formula, even one that splits at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-]\s*\S)", r"\1'", text)
