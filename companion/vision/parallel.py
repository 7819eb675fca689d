"""Work on many pictures at once. OpenCV lets other threads run, so this uses every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from companion.workers import stop_if_told

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 4  # more would mostly wait for each other's Python


def in_parallel(
    work: Callable[[_Item], _Result], items: Sequence[_Item], progress: Callable[[int, int], None] | None
) -> list[_Result]:
    """In the items' order. `progress` is called on this thread, and an error drops the work that has not begun."""
    pool, results = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)), []
    try:
        for result in pool.map(work, items):
            stop_if_told()
            results.append(result)
            if progress:
                progress(len(results), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
