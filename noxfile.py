"""Every command of the kit as a nox session. They share one `.venv`, which editors find."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nox

OLDEST_PYTHON = (3, 13)
if sys.version_info < OLDEST_PYTHON:
    sys.exit("This Python is too old for Forest Kata. Install 3.15, or run: uvx --python 3.15 nox")

import tomllib  # noqa: E402

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
EXE = ".exe" if os.name == "nt" else ""
PYTHON = PROGRAMS / f"python{EXE}"
COMMANDS = {
    "watch": "Start the kata: check your code on every save.",
    "check": "Check your code once, or grade a class.",
    "hint": "Show the next hint.",
    "solution": "Show the reference solution.",
    "reset": "Back your work up and start again.",
    "init": "Make another workspace.",
    "dojo": "Do the kata as a group.",
    "quiz": "Predict, then see it measured.",
    "lab": "Experiment with your forest.",
    "notebook": "Write the kata as a notebook.",
    "site": "Build that notebook as a site that needs no install.",
    "handout": "Make a folder for students, with no solutions.",
    "rubric": "Print the rules, points and costs.",
    "gradescope": "Build a Gradescope autograder.",
}

nox.options.sessions = ["watch"]
nox.options.default_venv_backend = "none"


def prepare(session: nox.Session, extra: str = "") -> None:
    """Install into .venv, unless it already holds what pyproject.toml asks for."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    stamp, wanted = VENV / f"forest-kata-{extra or 'core'}.stamp", ascii((ROOT, project))
    if PYTHON.exists() and stamp.is_file() and stamp.read_text() == wanted:
        return
    session.log("Installing into .venv. This happens once, and takes a minute or so.")
    version_test = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    if PYTHON.exists() and subprocess.call([PYTHON, "-c", version_test]):
        session.run(sys.executable, "-m", "virtualenv", "--clear", VENV, silent=True, log=False)
    elif not PYTHON.exists() or not shutil.which("pip", path=PROGRAMS):
        session.run(sys.executable, "-m", "virtualenv", VENV, silent=True, log=False)
    target = f".[{extra}]" if extra else "."
    # nox too, so that the commands that the kit prints still work once .venv is activated.
    session.run(PYTHON, "-m", "pip", "install", "nox", "-e", target, silent=True, log=False)
    session.run(PYTHON, "-m", "compileall", "-q", "tools", silent=True, log=False)
    stamp.write_text(wanted)
    (VENV / "forest-kata-core.stamp").write_text(wanted)


def run_command(session: nox.Session) -> None:
    real_data_or_page = re.search(r"--html|--data[ =](?!twins|sparse)", " ".join(session.posargs))
    heavy = session.name == "lab" and real_data_or_page
    prepare(session, session.name if heavy or session.name in ("notebook", "site") else "")
    # After `uvx nox` or `pipx run nox` there is no `nox` for the user to type.
    typed_nox = shutil.which("nox") and "UV" not in os.environ
    environment = os.environ | {"FOREST_KATA_UNDER_NOX": "1" if typed_nox else ""}
    command = [str(PROGRAMS / "forest-kata"), session.name, *session.posargs]
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the command's to answer
    # Not session.run, whose "Command failed" would bury the screen that says what to do next.
    if subprocess.call(command, cwd=session.invoked_from, env=environment):
        raise SystemExit(1)


for name, summary in COMMANDS.items():

    def command(session: nox.Session) -> None:
        run_command(session)

    command.__doc__ = summary
    nox.session(name=name)(command)


# The rest is for working on the kit, and is left out of a handout.


@nox.session
def tests(session: nox.Session) -> None:
    """Test the kit itself. Your work in kata/ plays no part."""
    prepare(session, "dev")
    options = "-n", "auto", "--dist", "loadfile", "-o", "testpaths=tests/kit"
    session.run(PYTHON, "-m", "pytest", *options, *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types, the direction of imports, and that kata/ holds the stubs."""
    prepare(session, "dev")
    session.run(PROGRAMS / f"ruff{EXE}", "check")
    session.run(PROGRAMS / f"ruff{EXE}", "format", "--check")
    session.run(PROGRAMS / f"mypy{EXE}")
    session.run(PROGRAMS / f"lint-imports{EXE}")
    session.run(PYTHON, "tools/dev/stubs.py")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure each speed target beside its baseline."""
    prepare(session, "dev")
    session.run(PYTHON, "-m", "tools.dev.bench", *session.posargs)


@nox.session
def mutate(session: nox.Session) -> None:
    """Check that the stages catch every mutant of the reference."""
    prepare(session, "dev")
    session.run(PYTHON, "tools/dev/mutate.py", *session.posargs)


@nox.session
def pictures(session: nox.Session) -> None:
    """Make the pictures in the docs from real output."""
    prepare(session, "dev")
    session.run(PYTHON, "-m", "tools.dev.pictures")
