"""Stage 3: parts to every time that they allow."""
