"""Loading makes many objects and no garbage, so the collector would only slow it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            if not gc.get_freeze_count():
                # This makes the new objects old, without the pass over them that is now overdue.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
