"""The `timereader mcp` command. The SDK is imported only when it runs."""

import os
import secrets
from typing import Any

import click

from timereader._cli.listening import DEFAULT_PORT, LOOPBACK, listen, needing_extra, token_for
from timereader._cli.options import server_options
from timereader._service.defaults import Defaults

_KEY_VARIABLE = "TIMEREADER_MCP_KEY"
_KEY_BYTES = 32
# A stdio client owns the process, so no key is secret from it, and some start a new one for each call.
_STDIO_TOKEN_KEY = b"timereader over stdio"


@click.command()
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp instead of stdio.")
@click.option("--host", help="With --http, the address. Default: 127.0.0.1. Any but a loopback one needs a token.")
@click.option("--port", type=click.IntRange(1, 65535), help="With --http, the port. Default: 8000.")
@server_options
def mcp(http: bool, host: str | None, port: int | None, **defaults: Any) -> None:
    """Run an MCP server with the tools read_time, answer_time, current_time and proofread.

    The zone, locale and policy are for calls that name none. If TIMEREADER_TOKEN is set, HTTP clients must send it as
    a bearer token.
    """
    if not http and (host or port):
        raise click.UsageError("--host and --port need --http")
    host = LOOPBACK if host is None else host
    token = token_for(host) if http else None
    given_key = os.fsencode(os.environ.get(_KEY_VARIABLE, ""))
    if 0 < len(given_key) < _KEY_BYTES:
        raise click.UsageError(f"{_KEY_VARIABLE} must have at least {_KEY_BYTES} bytes")
    with needing_extra("mcp", "the MCP server", "mcp"):
        from timereader._mcp.server import build_server
        from timereader._service.bearer import with_token
    key = given_key or secrets.token_bytes(_KEY_BYTES)
    server = build_server(Defaults(**defaults), key if http or given_key else _STDIO_TOKEN_KEY, key)
    if http:
        listen(with_token(server.streamable_http_app(host=host), token), host, port or DEFAULT_PORT, "/mcp")
    else:
        server.run("stdio")
