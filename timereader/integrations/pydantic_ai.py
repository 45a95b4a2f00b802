"""The gate for pydantic-ai; see docs/frameworks.md."""

from timereader.integrations._extras import missing_extra

try:
    from timereader.integrations._pydantic_ai import TimeGate
except ImportError as error:
    raise missing_extra("pydantic-ai") from error

__all__ = ["TimeGate"]
