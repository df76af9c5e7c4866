"""Putting documents into the knowledge base, and taking them out."""

from incidents.storage.intake import Outcome, reanalyse, store
from incidents.storage.removal import drop_restricted, remove_incidents, remove_source, withdraw
from incidents.storage.rows import load_documents
from incidents.storage.statistics import refresh_statistics
from incidents.storage.writer import problems_written

__all__ = [
    "Outcome",
    "drop_restricted",
    "load_documents",
    "problems_written",
    "reanalyse",
    "refresh_statistics",
    "remove_incidents",
    "remove_source",
    "store",
    "withdraw",
]
