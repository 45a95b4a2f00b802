"""The gate for OpenAI Agents; see docs/frameworks.md."""

from timereader.integrations._extras import missing_extra

try:
    from timereader.integrations._openai_agents import TimeGate
except ImportError as error:
    raise missing_extra("openai-agents") from error

__all__ = ["TimeGate"]
