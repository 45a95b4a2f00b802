"""The gate for pydantic-ai; see docs/frameworks.md."""

from timereader._gate.agents import missing_extra

try:
    from timereader._gate.for_pydantic_ai import TimeGate
except ImportError as error:
    raise missing_extra("pydantic-ai") from error

__all__ = ["TimeGate"]
