name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.15"]
        include:
          - {os: ubuntu-latest, python: "3.13"}  # Colab's
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install nox
      - run: nox
      # The time limit names a test that hangs, which the job's own would not.
      - run: nox -s tests -- --timeout=900
      # Once a system, and after failed tests too.
      - run: nox -s lint
        if: ${{ !cancelled() && matrix.python == '3.15' }}
