"""The `timereader serve` command. The web stack is imported only when it runs."""

from typing import Any

import click

from timereader._cli.listening import DEFAULT_PORT, LOOPBACK, listen, needing_extra, token_for
from timereader._cli.options import server_options
from timereader._service.cache import MOST_CHATS, Cache
from timereader._service.defaults import Defaults


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="Any but a loopback address needs a token.")
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@click.option(
    "--cache", type=click.IntRange(0), default=MOST_CHATS, show_default=True, help="How many chats to keep heard."
)
@server_options
def serve(host: str, port: int, cache: int, **defaults: Any) -> None:
    """Serve POST /v1/check, /v1/read and /v1/proofread over HTTP. /openapi.json describes them.

    The zone, locale and policy are for requests that name none. If TIMEREADER_TOKEN is set, clients must send it as a
    bearer token.
    """
    token = token_for(host)
    with needing_extra("serve", "the service", "anyio", "starlette", "uvicorn"):
        from timereader._service.app import build_app

        listen(build_app(Defaults(**defaults), Cache(cache), token), host, port, "/v1")
