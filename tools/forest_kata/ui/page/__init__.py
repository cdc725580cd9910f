"""The lab as one HTML file that needs no network."""

import json
from html import escape
from pathlib import Path
from string import Template

from forest_kata.errors import KataError
from forest_kata.files import write_whole
from forest_kata.lab.survey import Survey
from forest_kata.ui.forest import describe
from forest_kata.ui.page.content import content
from forest_kata.wording import plural

_SIGNATURE = b'<meta name="generator" content="forest-kata lab">'


def check_destination(path: Path) -> None:
    """Only a page that the lab wrote earlier may be replaced."""
    if not path.parent.is_dir():
        raise KataError(f"There is no folder named {path.parent}")
    if path.exists() and not (path.is_file() and _is_our_page(path)):
        raise KataError(f"{path} exists, and is not a page from the lab. Choose another name.")


def write_page(path: Path, survey: Survey, author: str, start: int) -> None:
    from plotly.offline import get_plotlyjs

    page = Template(_asset("page.html")).substitute(
        name=escape(survey.data.name),
        author=escape(author),
        description=escape(describe(survey.data)),
        notes=_notes(survey.data.notes),
        # Without "<", no name in the data can end the script element that holds it.
        content=json.dumps(content(survey, start), separators=(",", ":")).replace("<", r"\u003c"),
        style=_asset("page.css"),
        plotly=get_plotlyjs(),
        script=_asset("regions.js") + _asset("page.js"),
    )
    check_destination(path)
    write_whole(path, page.encode(errors="replace"))


def _notes(notes: tuple[str, ...]) -> str:
    """Folded away, or they would push the sliders off a phone's screen."""
    if not notes:
        return ""
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    summary = f"{plural(len(notes), 'note')} on how the table was read"
    return f'<details id="notes"><summary>{summary}</summary><ul>{items}</ul></details>'


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(500)


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
