"""A server's life: listen, watch for new versions, and finish what was accepted."""

import asyncio
import contextlib
import signal
import ssl
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path

from tpsynth.errors import UsageError
from tpsynth.server import grpc_api, playground, rest_api
from tpsynth.server.framing import Framer
from tpsynth.server.servables import Repository
from tpsynth.server.service import Service

_POLL_SECONDS = 1
_GRACE_SECONDS = 60


async def serve(
    models: Path | Sequence[str],
    pose_estimator: str,
    editor: playground.Editor,
    host: str,
    port: int,
    rest_port: int,
    tls: tuple[Path, Path] | None,
    origins: Collection[str],
) -> None:
    """Serves until SIGTERM or Ctrl-C. `tls` is a key and a certificate chain, in PEM files."""
    warnings.filterwarnings("ignore", module="PIL")  # They are about callers' photos.
    context = _tls_context(*tls) if tls else None
    framer = Framer(pose_estimator)
    service, stopping = Service(Repository(models)), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    authority = f"[{host}]" if ":" in host else host
    worker = asyncio.create_task(service.batcher.work())
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(worker.cancel)
        secrets = (tls[0].read_bytes(), tls[1].read_bytes()) if tls else None
        server, port = await grpc_api.start(service, authority, port, secrets)
        stack.push_async_callback(server.stop, _GRACE_SECONDS)
        page = playground.routes(service, framer, editor, port, bool(tls))
        runner, rest_port = await rest_api.start(service, host, rest_port, context, page, origins)
        stack.push_async_callback(runner.cleanup)
        names = ", ".join(
            f"{name} (version {each.version})"
            for name, each in service.repository.servables.items()
        )
        print(f"Serving {names}\ngRPC: {authority}:{port}")
        url = f"{'https' if tls else 'http'}://{authority}:{rest_port}"
        print(f"REST: {url}\nOpen the playground at {url}/", flush=True)
        stack.callback(asyncio.create_task(_watch(service.repository)).cancel)
        await stopping.wait()
        # Both ports close at once. The stack then has nothing left to wait for.
        await asyncio.gather(server.stop(_GRACE_SECONDS), *(site.stop() for site in runner.sites))
        with contextlib.suppress(TimeoutError):  # A kept-alive caller could go on for ever.
            await asyncio.wait_for(service.finish(), rest_api.DEADLINE_SECONDS)


async def _watch(repository: Repository) -> None:
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        await asyncio.to_thread(repository.refresh)


def _tls_context(key: Path, certificate: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise UsageError(
            f"{certificate} and {key} are not a PEM certificate and its key: {error}"
        ) from None
    return context
