"""What only a declared form gets: a missing time is filled, and one in words or without its offset is respelled."""
