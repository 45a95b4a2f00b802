"""What a call asserts about time, one small claim at a time, and how each claim lies to a time that was said."""
