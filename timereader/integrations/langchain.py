"""The gate for LangChain and LangGraph; see docs/frameworks.md."""

from timereader._gate.agents import missing_extra

try:
    from timereader._gate.for_langchain import TimeGate
except ImportError as error:
    raise missing_extra("langchain") from error

__all__ = ["TimeGate"]
