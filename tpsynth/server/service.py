"""TensorFlow Serving's Predict, GetModelMetadata and GetModelStatus, for either protocol."""

import asyncio
import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence

import prometheus_client
import tensorflow as tf
from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2
from tensorflow_serving.apis.model_pb2 import ModelSpec

from tpsynth.graph.inputs import MOST_ROWS
from tpsynth.server.batching import Batcher
from tpsynth.server.intake import Intake
from tpsynth.server.servables import Repository, Servable
from tpsynth.server.status import Code, StatusError, invalid
from tpsynth_client.calls import Arrays

DEFAULT_SIGNATURE = "serving_default"

Specs = Mapping[str, tf.TensorSpec]


class Service:
    def __init__(self, repository: Repository) -> None:
        self.repository, self._in_progress = repository, 0
        self.registry = registry = prometheus_client.CollectorRegistry()
        prometheus_client.ProcessCollector(registry=registry)
        self._requests = prometheus_client.Counter(
            "tpsynth_requests", "Predict requests.", ["model", "status"], registry=registry
        )
        self._seconds = prometheus_client.Histogram(
            "tpsynth_request_seconds", "Time to answer Predict.", ["model"], registry=registry
        )
        rows = prometheus_client.Histogram(
            "tpsynth_batch_rows",
            "Rows in each batch.",
            buckets=[1, 2, 4, 8, 16, 32],
            registry=registry,
        )
        self.intake, self.batcher = Intake(), Batcher(rows.observe)
        waiting = prometheus_client.Gauge(
            "tpsynth_waiting_rows", "Rows in the queue.", registry=registry
        )
        waiting.set_function(self.batcher.waiting_rows)

    @contextlib.contextmanager
    def measured(self, name: str) -> Iterator[None]:
        """Counts and times one Predict. Callers' made-up names must not become labels."""
        model, started, code = (
            name if name in self.repository.servables else "",
            time.monotonic(),
            Code.INTERNAL,
        )
        self._in_progress += 1
        try:
            yield
            code = Code.OK
        except StatusError as error:
            code = error.code
            raise
        except asyncio.CancelledError:
            code = Code.CANCELLED
            raise
        finally:
            self._in_progress -= 1
            self._requests.labels(model, code.name).inc()
            self._seconds.labels(model).observe(time.monotonic() - started)

    async def finish(self) -> None:
        """Waits for every Predict that has begun, even one that is still being uploaded."""
        while self._in_progress:
            await asyncio.sleep(0.02)

    def find(self, spec: ModelSpec) -> Servable:
        if not spec.name:
            raise invalid("ModelSpec has no name specified.")
        if spec.version_label:
            raise invalid(f"Unrecognized servable version label: {spec.version_label}")
        servable, is_specific = self.repository.servables.get(spec.name), spec.HasField("version")
        if servable is None or (is_specific and spec.version.value != servable.version):
            asked = (
                f"Specific({spec.name}, {spec.version.value})"
                if is_specific
                else f"Latest({spec.name})"
            )
            raise StatusError(Code.NOT_FOUND, f"Servable not found for request: {asked}")
        return servable

    async def predict(self, servable: Servable, signature: str, inputs: Arrays) -> Arrays:
        # In a batch, uneven inputs could add up evenly and swap rows between callers.
        if len({len(rows) for rows in inputs.values()}) > 1:
            raise invalid("the inputs differ in their number of rows")
        return await self.batcher.submit(servable.model.run, signature, inputs)

    def metadata(
        self, spec: ModelSpec, fields: Sequence[str]
    ) -> get_model_metadata_pb2.GetModelMetadataResponse:
        if not fields:
            raise invalid("GetModelMetadataRequest must specify at least one metadata_field")
        if unknown := set(fields) - {"signature_def"}:
            raise invalid(f"Metadata field {min(unknown)} is not supported")
        servable = self.find(spec)
        response = get_model_metadata_pb2.GetModelMetadataResponse(
            model_spec={"name": spec.name, "version": {"value": servable.version}}
        )
        definitions = get_model_metadata_pb2.SignatureDefMap(
            signature_def=servable.model.definitions
        )
        response.metadata["signature_def"].Pack(definitions)
        return response

    def status(self, spec: ModelSpec) -> get_model_status_pb2.GetModelStatusResponse:
        states = {
            int(export.name): {
                "state": "END",
                "status": {"error_code": "UNKNOWN", "error_message": reason},
            }
            for export, (reason, _) in list(self.repository.failures.items())
            if export.parent.name == spec.name
        }
        if servable := self.repository.servables.get(spec.name):
            states[servable.version] = {"state": "AVAILABLE", "status": {}}
        missing = "any versions"
        if spec.HasField("version"):
            missing = f"version {spec.version.value}"
            states = {
                version: state for version, state in states.items() if version == spec.version.value
            }
        if not states:
            raise StatusError(Code.NOT_FOUND, f"Could not find {missing} of model {spec.name}")
        return get_model_status_pb2.GetModelStatusResponse(
            model_version_status=[
                {"version": version, **states[version]} for version in sorted(states, reverse=True)
            ]
        )


def input_specs(servable: Servable, signature: str, code: Code) -> Specs:
    """`code` is for an unknown signature: TensorFlow Serving's two protocols differ in it."""
    if signature not in servable.model.input_specs:
        raise StatusError(code, f'Serving signature key "{signature}" not found.')
    return servable.model.input_specs[signature]


def check_shape(name: str, shape: Sequence[int], spec: tf.TensorSpec) -> None:
    if not shape or list(shape[1:]) != spec.shape[1:].as_list():
        expected = ", ".join(map(str, ["B", *spec.shape[1:]]))
        raise invalid(f"{name} must have the shape [{expected}], not {list(shape)}")
    if not 1 <= shape[0] <= MOST_ROWS:
        raise invalid(f"a batch has 1 to {MOST_ROWS} rows")
