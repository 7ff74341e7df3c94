"""What can be checked of serving/ without TensorFlow Serving's binary."""

import json
import os
import re
import subprocess

import pytest
import yaml
from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    text_format,
    wrappers_pb2,
)
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow_serving.config import model_server_config_pb2

from tpsynth.runtime import warmup

# tensorflow-serving-api lacks these three messages. Names and types are those of Serving 2.20.0's
# session_bundle_config.proto and monitoring_config.proto.
MESSAGES = {
    "BatchingParameters": {
        "max_batch_size": ".google.protobuf.Int64Value",
        "batch_timeout_micros": ".google.protobuf.Int64Value",
        "max_enqueued_batches": ".google.protobuf.Int64Value",
        "num_batch_threads": ".google.protobuf.Int64Value",
        "enable_large_batch_splitting": ".google.protobuf.BoolValue",
        "max_execution_batch_size": ".google.protobuf.Int64Value",
    },
    "PrometheusConfig": {"enable": "TYPE_BOOL", "path": "TYPE_STRING"},
    "MonitoringConfig": {"prometheus_config": ".PrometheusConfig"},
}


def parse(path, name):
    pool, file = (
        descriptor_pool.DescriptorPool(),
        descriptor_pb2.FileDescriptorProto(name="serving"),
    )
    file.dependency.append(pool.AddSerializedFile(wrappers_pb2.DESCRIPTOR.serialized_pb).name)
    for message, fields in MESSAGES.items():
        added = file.message_type.add(name=message)
        for number, (field, kind) in enumerate(fields.items(), 1):
            added.field.add(
                name=field,
                number=number,
                label="LABEL_OPTIONAL",
                **{"type_name" if "." in kind else "type": kind},
            )
    return text_format.Parse(path.read_text(), message_factory.GetMessages([file], pool)[name]())


def test_configs_parse_and_agree_with_the_image_and_the_manifests(root):
    folder = root / "serving"
    assert parse(folder / "batching.config", "BatchingParameters").max_batch_size.value == 256
    metrics = parse(folder / "monitoring.config", "MonitoringConfig").prometheus_config.path

    entry = re.search(r"ENTRYPOINT (.*)", (folder / "Dockerfile").read_text().replace("\\\n", ""))[
        1
    ]
    shell, script, models, *arguments = json.loads(entry)
    assert (shell, script, models) == ("sh", "/etc/tpsynth/start.sh", "/models")
    flags = dict(flag.split("=") for flag in arguments)
    assert "--enable_serialization_as_tensor_content" not in flags  # It crashes Serving's REST.
    files = {
        value.removeprefix("/etc/tpsynth/")
        for name, value in flags.items()
        if name.endswith("_file")
    }
    assert files == {path.name for path in folder.glob("*.config")}
    copied = re.search("COPY (.*) /etc/tpsynth/", (folder / "Dockerfile").read_text())[1]
    assert set(copied.split()) == {*files, "start.sh"}
    ports = [int(flags["--port"]), int(flags["--rest_api_port"])]

    deployment, service, scaler = yaml.safe_load_all((folder / "kubernetes.yaml").read_text())
    pod = deployment["spec"]["template"]
    assert [port["containerPort"] for port in pod["spec"]["containers"][0]["ports"]] == ports
    assert pod["metadata"]["annotations"]["prometheus.io/path"] == metrics
    assert pod["spec"]["containers"][0]["readinessProbe"]["httpGet"]["path"] == metrics
    assert service["spec"]["selector"] == pod["metadata"]["labels"]
    assert scaler["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    for each in yaml.safe_load((folder / "compose.yaml").read_text())["services"].values():
        assert each["ports"] == [f"127.0.0.1:{port}:{port}" for port in ports]


def test_serving_is_started_with_the_models_that_are_there_and_no_other(root, tmp_path):
    server, models = tmp_path / "tensorflow_model_server", tmp_path / "my models"
    server.write_text('#!/bin/sh\necho "$2"\ncat "${1#--model_config_file=}"\n')
    server.chmod(0o755)

    def start():
        return subprocess.run(
            ["sh", root / "serving" / "start.sh", models, "--port=1"],
            env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)},
            capture_output=True,
            text=True,
        )

    def add(*folders):
        for folder in folders:
            (models / folder).mkdir(parents=True)
            (models / folder / "saved_model.pb").touch()

    (models / "empty" / "1").mkdir(parents=True)
    add("face/1.draft", "lost+found")
    assert ((result := start()).returncode, "has no NAME/VERSION" in result.stderr) == (1, True)
    add("person/1", "person/12", 'a "b"/3')
    flag, text = start().stdout.split("\n", 1)
    config = text_format.Parse(text, model_server_config_pb2.ModelServerConfig())
    assert flag == "--port=1"
    assert [
        (each.name, each.base_path, each.model_platform) for each in config.model_config_list.config
    ] == [(name, str(models / name), "tensorflow") for name in ('a "b"', "person")]


@pytest.mark.parametrize("model", ["face", "person"])
def test_every_op_is_one_that_serving_links_and_every_signature_is_warmed_up(root, exports, model):
    check_ops_and_warm_up(root, exports / model / "1")


def check_ops_and_warm_up(root, export):
    (graph,) = saved_model_pb2.SavedModel.FromString(
        (export / "saved_model.pb").read_bytes()
    ).meta_graphs
    nodes = [
        *graph.graph_def.node,
        *(node for each in graph.graph_def.library.function for node in each.node_def),
    ]
    lines = (root / "serving" / "linked_ops.txt").read_text().splitlines()
    linked = {op for line in lines if not line.startswith("#") for op in line.split()}
    assert {node.op for node in nodes} - linked == set()
    warmed = {request.model_spec.signature_name for request in warmup.read(export)}
    assert warmed == set(graph.signature_def) - {"__saved_model_init_op"}
