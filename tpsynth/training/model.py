"""What the runner and the exporter ask of a model."""

import abc
import dataclasses
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from tpsynth.data.record import Record
from tpsynth.training.task import Task

Assets = dict[str, Any]  # What is fitted to the data before training, as JSON.
Signature = Callable[..., dict[str, tf.Tensor]]


@dataclasses.dataclass(frozen=True)
class Stage:
    name: str
    steps: int
    create_task: Callable[[], Task]


class Model(abc.ABC):
    # Those that inference needs, built. Discriminators belong to their tasks.
    networks: dict[str, keras.Layer]

    def __init__(self, config: Any, assets: Assets) -> None:
        self.config, self.assets = config, assets

    @staticmethod
    @abc.abstractmethod
    def fit_assets(config: Any, records: list[Record]) -> Assets: ...

    @abc.abstractmethod
    def stages(self, records: list[Record]) -> list[Stage]: ...

    @abc.abstractmethod
    def signatures(self, resources: tf.Module) -> dict[str, Signature]:
        """Functions by name, the default first. Tables and encoders are attached to `resources`."""

    @abc.abstractmethod
    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        """The signatures' cores, for runtimes with no strings: from ids or vectors, and noise."""
