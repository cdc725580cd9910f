"""Turns a download into submissions: whose files are whose.

`files` reads the download as a tree of `Item`s, and `layouts` divides that among students.
`submissions` makes each student's share a `Submission`.
"""

LAYOUTS = ("auto", "one", "plain", "canvas")
