"""What was said, across turns: by the person, the assistant and tools."""
