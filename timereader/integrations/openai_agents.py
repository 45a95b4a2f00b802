"""The gate for OpenAI Agents; see docs/frameworks.md."""

from timereader._gate.agents import missing_extra

try:
    from timereader._gate.for_openai_agents import TimeGate
except ImportError as error:
    raise missing_extra("openai-agents") from error

__all__ = ["TimeGate"]
