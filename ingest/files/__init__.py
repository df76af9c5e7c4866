"""Importing files: by command, by upload and through the API."""

from ingest.exports.refusals import Refusal, RefusalKind
from ingest.files.reader import read_documents

__all__ = ["Refusal", "RefusalKind", "read_documents"]
