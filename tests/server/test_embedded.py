"""What `tpsynth serve` adds to the protocol: TLS, new versions and a clean stop."""

import asyncio
import http.client
import json
import re
import shutil
import socket
import ssl
import time
import urllib.request
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme
from tensorflow_serving.apis.model_pb2 import ModelSpec

import tpsynth
import tpsynth_client
from tpsynth.errors import UsageError
from tpsynth.runtime import catalogue
from tpsynth.server import grpc_api, rest_api
from tpsynth.server.process import served
from tpsynth.server.servables import Repository
from tpsynth.server.service import Service

# It loads ten times as fast as a shipped model.
SMALL = Path(__file__).parents[1] / "stored" / "version_3" / "person" / "export"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_one_servers_life(tmp_path, capfd):
    person = tpsynth.load(SMALL)
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "chain.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    models, trust = (
        tmp_path / "models",
        ssl.create_default_context(cafile=tmp_path / "authority.pem"),
    )
    catalogue.export(SMALL, models)
    flags = (
        f"--models={models}",
        f"--tls_certificate={tmp_path}/chain.pem",
        f"--tls_key={tmp_path}/key.pem",
    )
    with (
        served(*flags) as server,
        tpsynth_client.Client(server.address, tls=tmp_path / "authority.pem") as client,
        ThreadPoolExecutor(8) as pool,
    ):

        def page(path):
            with urllib.request.urlopen(server.url + path, context=trust) as reply:
                return reply.read().decode()

        def is_on_version_2():
            assert client.text_to_pose("a secret man, facing left").orientation == expected
            return (
                json.loads(page("/v1/models/person"))["model_version_status"][0]["version"] == "2"
            )

        def waiting_rows():
            return float(
                re.search(r"\ntpsynth_waiting_rows (.+)", page("/monitoring/prometheus/metrics"))[1]
            )

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) != 0

        assert server.address.startswith("127.0.0.1:")
        assert server.url.startswith("https://127.0.0.1:")
        expected = person.text_to_pose("a secret man, facing left").orientation
        catalogue.export(SMALL, models)
        wait_until(is_on_version_2)
        assert 'tpsynth_requests_total{model="person",status="OK"}' in page(
            "/monitoring/prometheus/metrics"
        )

        # A length counted in characters leaves stray bytes, which aiohttp would quote in its log.
        port = int(server.url.rpartition(":")[2])
        with trust.wrap_socket(
            socket.create_connection(("127.0.0.1", port)), server_hostname="127.0.0.1"
        ) as link:
            link.sendall(
                b"POST /v1/models/person:predict HTTP/1.1\r\nHost: a\r\n"
                b"Content-Length: 1\r\n\r\n{a secret man}\r\n\r\n"
            )
            assert b" 400 " in link.recv(100)

        calls = [
            pool.submit(client.text_to_pose_to_image, "a secret man", None, range(32))
            for _ in range(8)
        ]
        wait_until(lambda: waiting_rows() / 32 + sum(call.done() for call in calls) >= 7)
        body = b'{"signature_name": "text_to_pose", "instances": [{"text": "a man", "seed": 0}]}'
        upload = http.client.HTTPSConnection("127.0.0.1", port, context=trust)
        upload.request("POST", "/v1/models/person:predict", body[:9], {"Content-Length": len(body)})
        page("/v1/models/person")  # Once this is answered, the server has seen the upload begin.
        server.process.terminate()
        assert [len(call.result().image) for call in calls] == [32] * 8
        wait_until(is_closed)
        time.sleep(1)  # Long enough for a server that did not wait to stop reading.
        upload.send(body[9:])
        (pose,) = json.load(upload.getresponse())["predictions"]
        assert pose["orientation"] == person.text_to_pose("a man").orientation
        upload.close()
        assert server.process.wait(60) == 0
    assert capfd.readouterr().err.splitlines() == ["now serving person version 2"]


def test_a_broken_version_leaves_the_old_one_serving_until_it_is_mended(tmp_path, capsys):
    for _ in range(2):
        newest = catalogue.export(SMALL, tmp_path)
    whole = (newest / "saved_model.pb").read_bytes()
    (newest / "saved_model.pb").write_bytes(whole[:1000])
    service = Service(Repository(tmp_path))

    def states():
        service.repository.refresh()
        found = service.status(ModelSpec(name="person")).model_version_status
        return [(each.version, each.State.Name(each.state)) for each in found]

    assert states() == states() == [(2, "END"), (1, "AVAILABLE")]
    assert capsys.readouterr().err.count("cannot serve") == 1
    old_graph = weakref.ref(service.repository.servables["person"].model._session.graph)
    (newest / "saved_model.pb").write_bytes(whole)
    assert states() == [(2, "AVAILABLE")]
    assert old_graph() is None
    shutil.rmtree(tmp_path / "person")
    assert states() == [(2, "AVAILABLE")]
    capsys.readouterr()
    shutil.copytree(SMALL, newest, copy_function=shutil.copyfile)
    assert states() == [(2, "AVAILABLE")]
    assert capsys.readouterr().err == "now serving person version 2\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--shipped=face,cat", "--shipped must list some of face, "),
        ("--shipped=", "--shipped must list"),
        ("--shipped=face --models=models", "not both"),
        ("--pose_estimator=absent.tflite", "absent.tflite does not exist"),
    ],
)
def test_a_wrong_flag_is_refused_before_any_model_loads(command, flags, message):
    with pytest.raises(SystemExit, match=message):
        command("serve", *flags.split())


def test_only_the_shipped_models_that_are_asked_for_load(command, monkeypatch):
    async def serve(models, *_):
        loaded.append(list(Repository(models).servables))

    loaded = []
    monkeypatch.setattr("tpsynth.server.running.serve", serve)
    monkeypatch.setattr("tpsynth.server.servables.Servable", lambda version, export: export)
    monkeypatch.setattr(catalogue, "saved_model", lambda name: name)
    command("serve")
    command("serve", "--shipped=person")
    assert loaded == [["face", "person"], ["person"]]


def test_a_port_in_use_is_refused():
    async def start_twice():
        server, port = await grpc_api.start(Service(None), "127.0.0.1", 0, None)
        for api in (grpc_api, rest_api):
            with pytest.raises(UsageError, match=f"cannot listen on 127.0.0.1:{port}"):
                await api.start(Service(None), "127.0.0.1", port, None)
        await server.stop(0)

    asyncio.run(start_twice())
