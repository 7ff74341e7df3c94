"""`tpsynth serve` as a child process, for the demo and the benchmark."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def served(*flags: str) -> Iterator[str]:
    """Starts a server on a free loopback port, yields its address, and stops it."""
    command = [sys.executable, "-m", "tpsynth.serve", "--port=0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            announcement = server.stdout.readline() if server.stdout else ""
            if not announcement:
                raise ChildProcessError("the server did not start")
            yield announcement.split()[-1]
        finally:
            server.terminate()
