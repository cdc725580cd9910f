"""A report as the JSON that `check --json` prints."""

from dataclasses import asdict
from typing import Any

from forest_kata.judge.results import Problem, Report
from forest_kata.views.plain import short_path

FORMAT = 1


def report_json(report: Report) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "complete": report.complete,
        "seed": report.seed,
        "stages": [{"id": result.id, "status": result.status} for result in report.stages],
        "problem": problem_json(report.problem) if report.problem else None,
        "statistics": [asdict(forest) for forest in report.statistics] or None,
    }


def problem_json(problem: Problem) -> dict[str, Any]:
    diagnosis = problem.diagnosis
    return {
        "stage": problem.stage,
        "function": problem.function,
        "message": problem.message,
        "diagnosis": f"{diagnosis.says} {diagnosis.why}" if diagnosis else None,
        "mistake": diagnosis.id if diagnosis else None,
        "file": short_path(problem.file) if problem.file else None,
        "line": problem.line,
        "call": problem.call or None,
        "got": problem.evidence.got or None,
        "expected": problem.evidence.expected or None,
        "printed": problem.printed,
        "reproduce": problem.reproduce or None,
    }
