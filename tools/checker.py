"""Run the kit from a clone. It is the same program as the `forest-kata` command."""

from forest_kata.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
