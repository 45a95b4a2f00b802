"""The MCP server. It needs the `mcp` extra, and only the `timereader mcp` command imports it."""
