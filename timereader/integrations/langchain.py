"""The gate for LangChain and LangGraph; see docs/frameworks.md."""

from timereader.integrations._extras import missing_extra

try:
    from timereader.integrations._langchain import TimeGate
except ImportError as error:
    raise missing_extra("langchain") from error

__all__ = ["TimeGate"]
