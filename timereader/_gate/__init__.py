"""The last stage: the gate between a model's arguments and a tool."""
