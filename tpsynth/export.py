"""Writes a model as a self-contained SavedModel: MODELS/face/1, and next time MODELS/face/2.

usage: tpsynth export --model=MODEL --out=MODELS [--name=NAME] [--onnx]
"""

from absl import flags

from tpsynth import cli, silence, storage
from tpsynth.runtime import catalogue

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string("out", None, "The folder that a server will read.", flag_values=FLAGS)
flags.DEFINE_string(
    "name",
    None,
    "The name to serve it under. By default its kind, such as face, or its run folder's name if "
    "another model has that one.",
    flag_values=FLAGS,
)
flags.DEFINE_bool("onnx", False, "Also write ONNX graphs, in assets.extra.", flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "out")
    out = storage.location(values.out)
    silence.start_tensorflow()
    print(f"Wrote {catalogue.export(values.model, out, values.onnx, values.name)}")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
