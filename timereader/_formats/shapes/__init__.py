"""One module for each shape. Each has some of three functions, which return None for what is not theirs.

`record` takes an entry of a log, `messages` one message, and `block` one content block. The levels are recognised
apart, because real logs mix them: a Langfuse record may hold LangChain's messages, with Anthropic's blocks inside.
"""
