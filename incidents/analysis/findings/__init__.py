"""The problems that a document treats, and the passages that give their causes and remedies."""

from incidents.analysis.findings.model import FindingKind, FindingState, ProblemScope, Quote, Span
from incidents.analysis.findings.problems import split_problems
from incidents.analysis.findings.quotes import find_quotes

__all__ = ["FindingKind", "FindingState", "ProblemScope", "Quote", "Span", "find_quotes", "split_problems"]
