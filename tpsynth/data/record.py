"""The one record type, and its encoding as a tf.train.Example."""

import dataclasses

import numpy as np
import tensorflow as tf

SPLITS = ("train", "validation", "test")


@dataclasses.dataclass(frozen=True)
class Record:
    name: str
    split: str
    image: bytes = b""  # An RGB JPEG at the data set's size.
    person: str = ""
    captions: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()  # Those that hold: "Smiling", "upper_color=red".
    keypoints: np.ndarray | None = None  # float32 [18, 3]: x, y, visible.

    def serialize(self) -> bytes:
        example = tf.train.Example()
        features = example.features.feature
        features["name"].bytes_list.value.append(self.name.encode())
        features["image"].bytes_list.value.append(self.image)
        features["person"].bytes_list.value.append(self.person.encode())
        features["captions"].bytes_list.value.extend(text.encode() for text in self.captions)
        features["attributes"].bytes_list.value.extend(text.encode() for text in self.attributes)
        if self.keypoints is not None:
            features["keypoints"].float_list.value.extend(self.keypoints.ravel().tolist())
        return bytes(example.SerializeToString(deterministic=True))

    @classmethod
    def parse(cls, serialized: bytes, split: str) -> "Record":
        features = tf.train.Example.FromString(serialized).features.feature

        def texts(key: str) -> tuple[str, ...]:
            return tuple(value.decode() for value in features[key].bytes_list.value)

        keypoints = np.array(features["keypoints"].float_list.value, "float32").reshape(-1, 3)
        return cls(
            name=texts("name")[0],
            split=split,
            image=features["image"].bytes_list.value[0],
            person=texts("person")[0],
            captions=texts("captions"),
            attributes=texts("attributes"),
            keypoints=keypoints if len(keypoints) else None,
        )
