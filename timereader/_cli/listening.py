"""What `serve` and `mcp --http` share: who may connect, and running the server."""

import ipaddress
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

TOKEN_VARIABLE = "TIMEREADER_TOKEN"
LOOPBACK, DEFAULT_PORT = "127.0.0.1", 8000
_SHORTEST_TOKEN = 16


def token_for(host: str) -> str | None:
    """The bearer token, which comes from the environment so that no process list shows it."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token and (len(token) < _SHORTEST_TOKEN or not token.isascii()):
        raise click.UsageError(f"{TOKEN_VARIABLE} must have at least {_SHORTEST_TOKEN} characters, all of them ASCII")
    if not (token or _is_loopback(host)):
        raise click.UsageError(
            f"others may reach {host!r}, so set {TOKEN_VARIABLE} to a secret, which clients send as a bearer token"
        )
    return token or None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@contextmanager
def needing_extra(extra: str, server: str, *packages: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in packages:
            raise
        raise click.ClickException(
            f"{server} needs the {extra} extra: run pip install '.[{extra}]' in timereader's folder"
        ) from None


def listen(app: Any, host: str, port: int, path: str) -> None:
    import uvicorn

    from timereader._service.logs import log_without_chat_text

    log_without_chat_text()
    click.echo(f"Starting on http://{f'[{host}]' if ':' in host else host}:{port}{path}", err=True)
    uvicorn.run(app, host=host, port=port, log_config=None, access_log=False, server_header=False)
