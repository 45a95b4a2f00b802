import os

from hypothesis import HealthCheck, settings

_quiet = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("quick", max_examples=60, derandomize=True, stateful_step_count=12, **_quiet)
settings.register_profile("long", max_examples=5000, stateful_step_count=30, **_quiet)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
