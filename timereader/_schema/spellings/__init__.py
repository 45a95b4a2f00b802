"""The ways in which tools spell time, a module each."""
