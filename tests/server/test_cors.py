"""`serve --cors_origin`. test_playground.py has a browser's view of it."""

import asyncio
import types

import aiohttp
import pytest

from tpsynth.server import rest_api
from tpsynth.server.service import Service

NAMED, PREDICT = "https://example.com", "/v1/models/face:predict"


def ask(origins, method, path, origin):
    """The status and CORS headers of a reply, from a server with no models."""

    async def call():
        service = Service(types.SimpleNamespace(servables={}))
        runner, port = await rest_api.start(service, "127.0.0.1", 0, None, origins=origins)
        url, headers = f"http://127.0.0.1:{port}{path}", {"Origin": origin} if origin else {}
        try:
            async with aiohttp.request(method, url, headers=headers, json={}) as reply:
                return reply.status, {
                    name.removeprefix("Access-Control-"): value
                    for name, value in reply.headers.items()
                    if name.startswith(("Access-Control-", "Vary"))
                }
        finally:
            await runner.cleanup()

    return asyncio.run(call())


def test_a_named_origin_passes_its_preflight_and_can_read_errors():
    shared = {"Allow-Origin": NAMED, "Vary": "Origin"}
    status, headers = ask([NAMED], "OPTIONS", PREDICT, NAMED)
    assert (status, headers["Allow-Methods"]) == (204, "GET, POST")
    assert shared.items() <= headers.items()
    assert ask([NAMED], "POST", PREDICT, NAMED) == (404, shared)


@pytest.mark.parametrize(
    "origin", ["http://example.com", f"{NAMED}:444", f"{NAMED}.test", "null", None]
)
def test_any_other_origin_is_allowed_nothing(origin):
    assert ask([NAMED], "OPTIONS", PREDICT, origin) == (400, {"Vary": "Origin"})
    assert ask([NAMED], "POST", PREDICT, origin) == (404, {"Vary": "Origin"})


def test_nothing_is_shared_by_default_and_metrics_never_are():
    assert ask([], "OPTIONS", PREDICT, NAMED) == (400, {})
    assert ask([NAMED], "GET", "/monitoring/prometheus/metrics", NAMED) == (200, {})


def test_the_flag_spells_origins_as_browsers_do(command, monkeypatch):
    async def serve(*arguments):
        given.append(arguments[-1])

    given = []
    monkeypatch.setattr("tpsynth.server.running.serve", serve)
    command("serve")
    command("serve", "--cors_origin=HTTPS://Example.com:443/,http://[::1]:3000")
    assert given == [set(), {NAMED, "http://[::1]:3000"}]


@pytest.mark.parametrize(
    "origin",
    ["*", "null", "example.com", "https://*.example.com", f"{NAMED}/page", f"{NAMED}:99999"],
)
def test_the_flag_refuses_what_is_no_origin(command, origin):
    with pytest.raises(SystemExit, match="--cors_origin takes origins"):
        command("serve", f"--cors_origin={origin}")
