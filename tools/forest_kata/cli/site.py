"""`site`: the notebook as a static site, which runs in a browser with nothing installed."""

from argparse import ArgumentParser, Namespace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from forest_kata.cli.options import whole_number
from forest_kata.grading.settings import find_settings
from forest_kata.publishing.site import build_site, is_site
from forest_kata.ui import commands
from forest_kata.ui.lines import say


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("folder", nargs="?", type=Path, default=Path("site"), metavar="DIR", help="default: site")
    add("--serve", action="store_true", help="serve it, after building it if it is not there")
    add("--host", default="127.0.0.1", help="0.0.0.0 lets the room in (default: this machine only)")
    add("--port", type=whole_number(0, 65535), default=8000, help="default: %(default)s")


def run(options: Namespace) -> int:

    if not (options.serve and is_site(options.folder)):
        say("Building the site. This downloads Python for the browser, and takes a minute.")
        build_site(options.folder, find_settings(Path.cwd()))
        say(f"Wrote {options.folder}. Publish that folder, or serve it from here:")
        say(commands.kit("site", str(options.folder), "--serve"))
    if options.serve:
        handler = partial(_Files, directory=options.folder)
        with ThreadingHTTPServer((options.host, options.port), handler) as server:
            host = "THIS-MACHINE'S-ADDRESS" if options.host == "0.0.0.0" else options.host
            say(f"Open http://{host}:{server.server_port}/ in a browser. Ctrl-C stops it.")
            server.serve_forever()
    return 0


class _Files(SimpleHTTPRequestHandler):
    # Browsers insist on these, and Windows's registry may say otherwise.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: object) -> None:
        pass
