"""Sources, collectors, destinations and subscriptions that a team keeps in a YAML file."""

from seenbefore.operations.declared.applying import apply_file
from seenbefore.operations.declared.reading import BadFile

__all__ = ["BadFile", "apply_file"]
