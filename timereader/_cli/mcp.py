"""The `timereader mcp` command. The SDK is imported only when it runs."""

import os
import secrets
from typing import Any

import click

from timereader._cli.options import locale_option, policy_option, reader_option, zone_option

_KEY_VARIABLE = "TIMEREADER_MCP_KEY"
_KEY_BYTES = 32
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# A stdio client owns the process, so no key is secret from it, and some start a new one for each call.
_STDIO_TOKEN_KEY = b"timereader over stdio"


@click.command("mcp")
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp instead of stdio.")
@click.option("--host", help="With --http, the address to listen on. Default: 127.0.0.1.")
@click.option("--port", type=click.IntRange(1, 65535), help="With --http, the port. Default: 8000.")
@zone_option
@locale_option
@policy_option
@reader_option
def serve(http: bool, host: str | None, port: int | None, **defaults: Any) -> None:
    """Run an MCP server with the tools read_time, answer_time and current_time.

    The zone, locale and policy are for calls that name none.
    """
    if not http and (host or port):
        raise click.UsageError("--host and --port need --http")
    given_key = os.fsencode(os.environ.get(_KEY_VARIABLE, ""))
    if 0 < len(given_key) < _KEY_BYTES:
        raise click.UsageError(f"{_KEY_VARIABLE} must have at least {_KEY_BYTES} bytes")
    try:
        from timereader._mcp.server import Defaults, build_server
    except ImportError as error:
        if (error.name or "").partition(".")[0] != "mcp":
            raise
        raise click.ClickException(
            "the MCP server needs the mcp extra: run pip install '.[mcp]' in timereader's folder"
        ) from None
    key = given_key or secrets.token_bytes(_KEY_BYTES)
    server = build_server(Defaults(**defaults), key if http or given_key else _STDIO_TOKEN_KEY, key)
    if not http:
        server.run("stdio")
        return
    host, port = host or _LOOPBACK[0], port or 8000
    if host not in _LOOPBACK:
        click.echo(f"Warning: the server has no authentication, and {host} may be reachable by others.", err=True)
    click.echo(f"Starting on http://{f'[{host}]' if ':' in host else host}:{port}/mcp", err=True)
    server.run("streamable-http", host=host, port=port)
