"""Serves the page in page/. It draws through the REST API; these routes are the rest it needs."""

import asyncio
import base64
import io
from pathlib import Path

from aiohttp import web
from PIL import Image

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.runtime import DESCRIPTION
from tpsynth.server import bodies
from tpsynth.server.framing import Framer
from tpsynth.server.rest_api import deadline
from tpsynth.server.service import Service
from tpsynth_client import photo_files
from tpsynth_client.calls import MOST_PHOTO_BYTES

_PAGE = Path(__file__).with_name("page")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
}
_LONGEST_SIDE = 2048  # The page shrinks a photo to half of this before it sends it.


def routes(service: Service, framer: Framer, port: int, tls: bool) -> list[web.RouteDef]:
    """`port` and `tls` are gRPC's, for the page's lines of Python."""
    files = {path.name: path for path in _PAGE.iterdir() if path.suffix in _TYPES}

    async def file(request: web.Request) -> web.Response:
        if not (path := files.get(request.match_info.get("name", "index.html"))):
            raise web.HTTPNotFound
        return web.Response(
            text=path.read_text("utf-8"), content_type=_TYPES[path.suffix], headers=_HEADERS
        )

    async def server(_: web.Request) -> web.Response:
        models = {
            name: {
                "signatures": sorted(servable.model.input_specs),
                "unsupported_traits": _unsupported_traits(servable.model.folder),
            }
            for name, servable in service.repository.servables.items()
        }
        return web.json_response(
            {"models": models, "port": port, "tls": tls, "most_photo_bytes": MOST_PHOTO_BYTES}
        )

    # A small PNG can hold millions of pixels, so only one is open at a time.
    framing = asyncio.Lock()

    async def reference(request: web.Request) -> web.Response:
        with service.intake.request() as admit:
            async with deadline():
                content = await bodies.read(request, admit, 4 * _LONGEST_SIDE**2)
                async with framing:
                    return await frame(request, content)

    async def frame(request: web.Request, content: bytearray) -> web.Response:
        try:
            height, width = (int(request.query[side]) for side in ("height", "width"))
            photo = Image.open(io.BytesIO(content), formats=["PNG"])
            if not all(0 < side <= _LONGEST_SIDE for side in (height, width, *photo.size)):
                raise ValueError
            upright = photo_files.upright(photo)
        except KeyError, ValueError, OSError, SyntaxError, Image.DecompressionBombError:
            expected = f"expected a PNG, a height and a width of up to {_LONGEST_SIDE} pixels"
            return web.json_response({"error": expected}, status=400)
        framed, keypoints, reason = await framer.frame(upright, height, width)
        buffer = io.BytesIO()
        framed.save(buffer, "JPEG", quality=97, subsampling=0)  # Short enough for a command line.
        return web.json_response(
            {
                # Named for its content, so that a line of code cannot pick up an earlier download.
                "name": f"reference-{storage.digest(buffer.getvalue())[:8]}.jpg",
                "url": f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}",
                "keypoints": None if keypoints is None else keypoints.tolist(),
                "note": reason and f"Cut to its middle. {reason[0].upper()}{reason[1:]}.",
            }
        )

    return [
        web.get("/", file),
        web.get("/playground/server", server),
        web.post("/playground/reference", reference),
        web.get("/playground/{name}", file),
    ]


def _unsupported_traits(export: Path) -> list[str]:
    try:
        description = storage.read_description(export / DESCRIPTION, "export")
    except UsageError, OSError:  # A model is still served after its folder is removed.
        return []
    return description["assets"].get("unsupported_traits", [])
