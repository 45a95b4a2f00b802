"""Stage 2: the clock and the zone guard."""
