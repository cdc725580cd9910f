"""The docs' commands run, their links lead somewhere, and their recipe for a stage works."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from forest_kata.course.paths import KIT
from forest_kata.course.stubs import solution_text
from variants import CORE_FILES, write_kata

PAGES = {path.name: path for path in [KIT / "README.md", *(KIT / "docs").glob("*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def typed_lines(page):
    lines = "".join(blocks(page, "console")).splitlines()
    return [shlex.split(line[2:], comments=True) for line in lines if line.startswith("$ ")]


def run(words, kata, folder):
    """The same command without nox, which would install everything again."""
    match words:
        case ["nox", "-s", "lab", "--", *rest]:
            return kata("lab", *rest, "--trees=2", cwd=folder)
        case (
            ["nox", "-s", name, "--", *rest]
            | ["nox", "-s", name, *rest]
            | ["forest-kata", name, *rest]
        ):
            return kata(name, *rest, cwd=folder)
        case ["pytest" | "python" as program, *rest]:
            command = [sys.executable, *(["-m", "pytest"] if program == "pytest" else []), *rest]
            return subprocess.run(command, cwd=folder, input=b"", capture_output=True)
    raise AssertionError(f"no way to run {words}")


@pytest.mark.parametrize("page", [page for page in PAGES if typed_lines(page)])
def test_the_commands_run(page, kata, workspace):
    (workspace / "class").mkdir()
    for name in ("first", "second"):
        text = "".join(map(solution_text, CORE_FILES))
        (workspace / "class" / f"{name}.py").write_text(f"{text}# {name}\n", encoding="utf-8")
    shutil.make_archive(workspace / "submissions", "zip", workspace / "class")
    folder = workspace
    for words in typed_lines(page):
        if words[0] == "cd":
            folder /= words[1]
            continue
        write_kata(folder)
        done = run(words, kata, folder)
        assert done.returncode == 0, (words, done.stdout[-500:], done.stderr[-500:])


@pytest.mark.parametrize("page", PAGES)
def test_links_and_sessions_exist(page):
    text = PAGES[page].read_text("utf-8")
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / (name or page)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
    sessions = re.findall(
        r'^def (\w+)|^    "(\w+)":', (KIT / "noxfile.py").read_text(), re.MULTILINE
    )
    assert set(re.findall(r"nox -s ([a-z]+)", text)) <= set(map("".join, sessions))


def test_adding_a_stage_as_the_architecture_page_says(tmp_path):
    for folder in ("kata", "tools", "tests"):
        shutil.copytree(KIT / folder, tmp_path / folder)
    solution, tests = blocks("architecture.md", "python")
    (tmp_path / "kata/solutions/leaves.py").write_text(solution)
    (tmp_path / "tests/stages/test_13_leaves.py").write_text(tests)
    with (tmp_path / "tools/forest_kata/course/course.toml").open("a") as course:
        course.write("\n" + blocks("architecture.md", "toml")[0])

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "tools")}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout

    check = "tools/checker.py", "check", "--stage", "leaves"
    python("tools/dev/stubs.py", "--write")
    assert b"Write count_leaves." in python(*check)
    assert b"leaves: passed" in python(*check, "--solutions")
    (tmp_path / "kata/leaves.py").write_text(solution.replace(" + ", " * "))
    assert b"A stump has two leaves." in python(*check)
