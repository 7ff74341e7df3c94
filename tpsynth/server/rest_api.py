"""The service over HTTP, at TensorFlow Serving's paths."""

import asyncio
import contextlib
import io
import logging
import re
import ssl
from collections.abc import AsyncIterator, Collection, Sequence
from typing import Any

import numpy as np
import prometheus_client
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from google.protobuf import json_format
from PIL import Image
from tensorflow_serving.apis import get_model_metadata_pb2
from tensorflow_serving.apis.model_pb2 import ModelSpec

from tpsynth.errors import UsageError
from tpsynth.server import bodies, json_tensors
from tpsynth.server.intake import MOST_REQUEST_BYTES
from tpsynth.server.service import DEFAULT_SIGNATURE, Service, input_specs
from tpsynth.server.status import Code, StatusError, invalid

DEADLINE_SECONDS = 30  # HTTP has no way to send one. This is TensorFlow Serving's default.

_PNG = "image/png"
_PREFLIGHT_SECONDS = 600
_PATH = re.compile(
    r"/v1/models/(?P<name>[^/:]+)(?:/versions/(?P<version>[0-9]{1,18})|/labels/(?P<label>[^/:]+))?"
    r"(?P<action>:predict|/metadata|)",
    re.IGNORECASE,
)
# aiohttp quotes a malformed request in its log, prompt and photo included.
_SILENT = logging.Logger("tpsynth.rest", logging.CRITICAL + 1)
_HTTP_STATUS = {
    Code.INVALID_ARGUMENT: 400,
    Code.NOT_FOUND: 404,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
    Code.DEADLINE_EXCEEDED: 504,
}


async def start(
    service: Service,
    host: str,
    port: int,
    tls: ssl.SSLContext | None,
    other_routes: Sequence[web.RouteDef] = (),
    origins: Collection[str] = (),
) -> tuple[web.AppRunner, int]:
    """The running server, and its port. Pages at `origins` may call the models."""

    @web.middleware
    async def errors(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except StatusError as error:
            response = web.json_response({"error": str(error)}, status=_HTTP_STATUS[error.code])
            if request.content.exception():  # aiohttp will hang up, so the caller must be told.
                response.force_close()
            return response

    async def models(request: web.Request) -> web.Response:
        return await _answer(service, request)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(
            body=prometheus_client.generate_latest(service.registry), content_type="text/plain"
        )

    application = web.Application(middlewares=[_sharing_with(origins), errors])
    application.add_routes(
        [
            web.route("*", "/v1/{tail:.*}", models),
            web.get("/monitoring/prometheus/metrics", metrics),
            *other_routes,
        ]
    )
    runner = web.AppRunner(
        application,
        access_log=None,
        logger=_SILENT,
        handler_cancellation=True,
        shutdown_timeout=DEADLINE_SECONDS,
    )
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, ssl_context=tls).start()
    except OSError as error:
        await runner.cleanup()
        raise UsageError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    return runner, runner.addresses[0][1]


def _sharing_with(origins: Collection[str]) -> Middleware:
    """CORS for the models' paths alone. It goes around the errors, so that a page can read them."""

    @web.middleware
    async def share(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not origins or not request.path.startswith("/v1/"):
            return await handler(request)
        origin = request.headers.get("Origin", "")
        if origin in origins and request.method == "OPTIONS":
            allowed = {
                "Access-Control-Allow-Methods": "GET, POST",
                "Access-Control-Allow-Headers": "Content-Type, Content-Encoding",
                "Access-Control-Max-Age": str(_PREFLIGHT_SECONDS),
            }
            response: web.StreamResponse = web.Response(status=204, headers=allowed)
        else:
            response = await handler(request)
        if origin in origins:
            response.headers["Access-Control-Allow-Origin"] = origin
        response.headers.add("Vary", "Origin")  # Or a cache gives one page another's answer.
        return response

    return share


@contextlib.asynccontextmanager
async def deadline() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            yield
    except TimeoutError:
        reason = f"no answer within {DEADLINE_SECONDS} seconds"
        raise StatusError(Code.DEADLINE_EXCEEDED, reason) from None


async def _answer(service: Service, request: web.Request) -> web.Response:
    path = _PATH.fullmatch(request.path)
    action = path["action"].lower() if path else ""
    if not path or request.method != ("POST" if action == ":predict" else "GET"):
        raise invalid(f"Malformed request: {request.method} {request.path}")
    version = {"value": int(path["version"])} if path["version"] else None
    spec = ModelSpec(name=path["name"], version=version, version_label=path["label"])
    if action == ":predict":
        with service.measured(spec.name):
            async with deadline():
                return await _predict(service, spec, request)
    if action == "/metadata":
        response = service.metadata(spec, ["signature_def"])
        definitions = get_model_metadata_pb2.SignatureDefMap.FromString(
            response.metadata["signature_def"].value
        )
        return web.json_response(
            {
                "model_spec": _as_json(response.model_spec),
                "metadata": {"signature_def": _as_json(definitions)},
            }
        )
    return web.json_response(_as_json(service.status(spec)))


async def _predict(service: Service, spec: ModelSpec, request: web.Request) -> web.Response:
    with service.intake.request() as admit:
        body = bodies.parse_json(await bodies.read(request, admit, MOST_REQUEST_BYTES))
        if not isinstance(body, dict) or not isinstance(body.get("signature_name", ""), str):
            raise invalid("expected a JSON object, whose signature_name is a string")
        servable, signature = service.find(spec), body.get("signature_name") or DEFAULT_SIGNATURE
        specs = input_specs(servable, signature, Code.INVALID_ARGUMENT)
        inputs, by_rows = json_tensors.read_inputs(body, specs), "instances" in body
        del body  # A second copy of the photos.
        outputs = await service.predict(servable, signature, inputs)
        del inputs
    if request.headers.get("Accept") != _PNG:
        return web.json_response(text=await json_tensors.write_outputs(outputs, by_rows))
    if "image" not in outputs:
        raise invalid(f"{signature} draws no picture: leave out Accept: {_PNG}")
    buffer = io.BytesIO()
    Image.fromarray(np.concatenate(outputs["image"], axis=1)).save(buffer, "PNG", compress_level=1)
    return web.Response(body=buffer.getvalue(), content_type=_PNG)


def _as_json(message: Any) -> Any:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
