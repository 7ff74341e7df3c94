"""Serves the page in page/. It draws through the REST API; these routes are the rest it needs."""

import asyncio
import base64
import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from aiohttp import web
from PIL import Image
from tensorflow_serving.apis.model_pb2 import ModelSpec

from tpsynth import storage
from tpsynth.body.frames import NoPersonError
from tpsynth.errors import UsageError
from tpsynth.runtime import DESCRIPTION
from tpsynth.server import bodies
from tpsynth.server.framing import Framer
from tpsynth.server.rest_api import DEADLINE_SECONDS, deadline
from tpsynth.server.servables import Servable
from tpsynth.server.service import Service, input_specs
from tpsynth.server.status import Code, invalid
from tpsynth_client import calls, photo_files
from tpsynth_client.calls import MOST_PHOTO_BYTES

# From a model, a photo's file, a text and a suffix to the edited file and what was changed.
type Editor = Callable[[calls.Calls, bytes, str, str], tuple[bytes, str]]

_PAGE = Path(__file__).with_name("page")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:",
}
_LONGEST_SIDE = 2048  # The page shrinks a photo to half of this before it sends it.
_MOST_EDITED_PIXELS = 52 * 10**6


class _Batched(calls.Calls):
    """A served model for another thread, whose calls take their turn with everyone's."""

    def __init__(self, service: Service, servable: Servable) -> None:
        self._service, self._servable, self._loop = service, servable, asyncio.get_running_loop()

    def _predict(self, call: calls.Call[Any], inputs: calls.Arrays) -> calls.Arrays:
        outputs = self._service.predict(self._servable, call.signature, inputs)
        return asyncio.run_coroutine_threadsafe(outputs, self._loop).result(DEADLINE_SECONDS)


def routes(
    service: Service, framer: Framer, editor: Editor, port: int, tls: bool
) -> list[web.RouteDef]:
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

    # One photo at a time, even when a caller leaves, which frees a lock but stops no thread.
    editing = ThreadPoolExecutor(1)

    async def edit(request: web.Request) -> web.Response:
        """The body is a line of JSON and then the photo's file: an address might get logged."""
        with service.intake.request() as admit:
            async with deadline():
                body = await bodies.read(request, admit, MOST_PHOTO_BYTES + 2**16)
                line, _, photo = body.partition(b"\n")
                match bodies.parse_json(line):
                    case {"model": str(name), "text": str(text), "suffix": ".jpg" | ".png" as kind}:
                        servable = service.find(ModelSpec(name=name.encode(errors="replace")))
                    case _:
                        raise invalid("expected a model, a text and the suffix .jpg or .png")
                input_specs(servable, "edit_photo", Code.INVALID_ARGUMENT)
                arguments = editor, _Batched(service, servable), bytes(photo), text, kind
                del body, photo
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(editing, _edited, *arguments)

    return [
        web.get("/", file),
        web.get("/playground/server", server),
        web.post("/playground/reference", reference),
        web.post("/playground/edit", edit),
        web.get("/playground/{name}", file),
    ]


def _edited(
    editor: Editor, model: calls.Calls, photo: bytes, text: str, suffix: str
) -> web.Response:
    try:
        with calls.reading(photo) as (image, _):
            if image.width * image.height > _MOST_EDITED_PIXELS:
                most = _MOST_EDITED_PIXELS // 10**6
                raise calls.InputError(f"the photo has over {most} megapixels: use tpsynth edit")
        content, note = editor(model, photo, text, suffix)
    except (calls.InputError, NoPersonError) as error:
        raise invalid(str(error)) from None
    except UsageError:  # Its message holds an address that may be private.
        raise invalid("this server has no pose estimator to find the person with") from None
    return web.json_response({"b64": base64.b64encode(content).decode(), "note": note})


def _unsupported_traits(export: Path) -> list[str]:
    try:
        description = storage.read_description(export / DESCRIPTION, "export")
    except UsageError, OSError:  # A model is still served after its folder is removed.
        return []
    return description["assets"].get("unsupported_traits", [])
