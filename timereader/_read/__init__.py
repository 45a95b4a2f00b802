"""Stage 1: words to parts."""
