"""Stage 4: the policy removes candidates and records why."""
