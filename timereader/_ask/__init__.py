"""Stage 5: one question, and the answer to it."""
