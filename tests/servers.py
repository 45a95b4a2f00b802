"""Running one of our servers in its own process, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

TOKEN = "a token for these tests"


@contextmanager
def listening(*arguments, program=("-m", "timereader"), stderr=None, **environment):
    """Yields the server's URL."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *program, *arguments, "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"TIMEREADER_TOKEN": ""} | environment, stderr=stderr) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            assert process.poll() is None, "the server did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
