import logging
import os

import pytest
from hypothesis import HealthCheck, settings

_quiet = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("quick", max_examples=60, derandomize=True, stateful_step_count=12, **_quiet)
settings.register_profile("long", max_examples=5000, stateful_step_count=30, **_quiet)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def faults():
    """The faults that the library logged and went on from. A test that causes one on purpose takes it out."""
    logged = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = logged.append
    logging.getLogger("timereader").addHandler(handler)
    yield logged
    logging.getLogger("timereader").removeHandler(handler)
    if logged:
        raise AssertionError(logged[0].getMessage()) from logged[0].exc_info[1]
