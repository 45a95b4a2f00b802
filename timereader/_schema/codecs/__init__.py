"""The ways in which tools spell time, a module each. A codec reads a field by its slot, and may write one."""
