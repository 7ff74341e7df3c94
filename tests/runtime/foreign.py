"""Calls exports as other programs do, without tpsynth: foreign.py FOLDER EXPORT...

Reads FOLDER/inputs.npz and writes every signature's outputs to FOLDER/outputs.npz.
"""

import ctypes
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_text  # noqa: F401


def load_in_cpp(export):
    """Through the loader that TensorFlow Serving uses."""
    library = ctypes.CDLL(str(Path(tf.__file__).with_name("libtensorflow_cc.so.2")))

    def call(name, *arguments, result=ctypes.c_void_p):
        function = getattr(library, name)
        function.restype = result
        value = function(*arguments)
        return ctypes.c_void_p(value) if result is ctypes.c_void_p else value

    status, tags = call("TF_NewStatus"), (ctypes.c_char_p * 1)(b"serve")
    options, graph = call("TF_NewSessionOptions"), call("TF_NewGraph")
    session = call(
        "TF_LoadSessionFromSavedModel", options, None, export.encode(), tags, 1, graph, None, status
    )
    assert session.value, call("TF_Message", status, result=ctypes.c_char_p)


folder, outputs = Path(sys.argv[1]), {}
inputs = dict(np.load(folder / "inputs.npz"))
inputs["image_bytes"] = np.array([(folder / "photo.png").read_bytes()] * 2, object)
for export in sys.argv[2:]:
    model = Path(export).parent.name
    load_in_cpp(export)
    for name, signature in tf.saved_model.load(export).signatures.items():
        results = signature(
            **{key: tf.constant(inputs[key]) for key in signature.structured_input_signature[1]}
        )
        outputs |= {f"eager {model} {name} {key}": value.numpy() for key, value in results.items()}
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        definitions = tf.compat.v1.saved_model.load(session, ["serve"], export).signature_def
        for name in set(definitions) - {"__saved_model_init_op"}:
            feeds = {tensor.name: inputs[key] for key, tensor in definitions[name].inputs.items()}
            results = session.run(
                {key: tensor.name for key, tensor in definitions[name].outputs.items()}, feeds
            )
            outputs |= {f"graph {model} {name} {key}": value for key, value in results.items()}
assert "tpsynth" not in sys.modules
np.savez(
    folder / "outputs.npz",
    **{
        key: value.astype("S") if value.dtype == object else value for key, value in outputs.items()
    },
)
