"""The way out: slips in the times of an assistant's reply."""
