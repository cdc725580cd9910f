"""Every edit worth trying on a function, each with a rank for how likely it is."""

import re

from forest_kata.checking.mending.code import Code, Edit
from forest_kata.checking.mending.expression_edits import expression_edits
from forest_kata.checking.mending.rewriting import rewritten
from forest_kata.checking.mending.statement_edits import statement_edits
from forest_kata.exercises.common.mending import Mending
from forest_kata.exercises.common.rewrites import ANYWHERE


def candidates(code: Code, mending: Mending) -> list[Edit]:
    subject = re.compile("|".join([*mending.subject, "random"] if mending.subject else []))
    found: dict[object, Edit] = {}
    for scope in code.scopes:
        general = [
            *rewritten(code, scope, ANYWHERE),
            *expression_edits(code, scope),
            *statement_edits(code, scope),
        ]
        for edits, elsewhere in ((rewritten(code, scope, mending.rewrites), 1), (general, 2.5)):
            for edit in edits:
                if _undoes_later_work(code, edit, mending):
                    continue
                rank = edit.rank + 2 * code.orphans(edit.splices)
                rank *= 1 if subject.search(code.lines[edit.line - 1]) else elsewhere
                if edit.splices not in found or rank < found[edit.splices].rank:
                    found[edit.splices] = edit._replace(rank=rank)
    return sorted(found.values(), key=lambda edit: edit.rank)


def _undoes_later_work(code: Code, edit: Edit, mending: Mending) -> bool:
    """Deleting it would pass this stage, and the author would then be charged for its absence."""
    if not mending.later_work or edit.bug == "wrong_variable":
        return False
    lost = code.words_lost(edit.splices)
    return sum(lost[word] for word in mending.later_work) > 0
