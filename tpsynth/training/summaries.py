"""TensorBoard scalars and sample sheets."""

import io
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image

from tpsynth import storage


class Summaries:
    def __init__(self, run: Path, stage: str) -> None:
        self.samples, self.stage = run / "samples", stage
        self.writer = tf.summary.create_file_writer(str(run / "logs" / stage))

    def scalars(self, step: int, values: dict[str, float]) -> None:
        with self.writer.as_default():
            for name, value in values.items():
                tf.summary.scalar(f"{self.stage}/{name}", value, step)

    def sheet(self, step: int, rows: list[tf.Tensor]) -> None:
        if rows:
            grid = np.vstack([np.hstack(row.numpy()) for row in rows])
            pixels = np.clip((grid + 1) * 127.5 + 0.5, 0, 255).astype("uint8")
            buffer = io.BytesIO()
            Image.fromarray(pixels).save(buffer, "PNG")
            storage.write_file(self.samples / f"{self.stage}-{step:07d}.png", buffer.getvalue())
            with self.writer.as_default():
                tf.summary.image(f"{self.stage}/samples", pixels[None], step)
        self.writer.flush()
