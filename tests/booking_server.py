"""An MCP server on standard input and output that knows nothing of timereader."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("bookings")


@server.tool()
def reserve(start: str) -> str:
    """Reserves a table."""
    return f"reserved {start}"


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def openings(start: str, end: str) -> list[str]:
    """The free tables in a window."""
    return ["2026-06-11T20:15:00"]


if __name__ == "__main__":
    server.run()
