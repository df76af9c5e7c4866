import os

from seenbefore import moved
from seenbefore.celery import app as celery_app

__all__ = ["celery_app", "moved"]

# Read when numpy is first imported. The matrices are tiny, and idle BLAS threads spin on a core each.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
