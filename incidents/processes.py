"""Processes that analyse. They import this module without Django."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from threading import Thread
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class QuietPool(ProcessPoolExecutor):
    """A terminal sends Ctrl-C to every process. These never get it, and are ended by the one that does."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # A process is started here, and inherits the mask. A handler of its own would come too late.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def process_pool(size: int) -> ProcessPoolExecutor:
    """It starts its processes on first use, and they end with this one even if it is killed."""
    return QuietPool(size, multiprocessing.get_context("spawn"), _set_up_process)


def _set_up_process() -> None:
    gc.set_threshold(20_000)  # Analysis makes many small objects, and hardly a cycle.
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
