"""The gate for the tools of any MCP server; see docs/frameworks.md."""

from timereader.integrations._extras import missing_extra

try:
    from timereader.integrations._mcp_client import GatedClient
except ImportError as error:
    raise missing_extra("mcp") from error

__all__ = ["GatedClient"]
