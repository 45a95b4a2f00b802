"""A fault of ours must not end an agent's run, and must not go unseen either."""

import logging

# The code of a decision, and the name of its rule, after such a fault.
FAILED = "failed"


def log_fault(where: str) -> None:
    """Call it while handling the exception, so that the traceback is logged."""
    logging.getLogger("timereader").exception("timereader failed in %s, and let the run go on", where)
