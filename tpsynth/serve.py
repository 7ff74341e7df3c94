"""Answers TensorFlow Serving's gRPC Predict.

usage: tpsynth serve [--models=MODELS] [--port=8500]
"""

import signal
import threading
from pathlib import Path

from absl import flags

from tpsynth import cli

_GRACE_SECONDS = 30

FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "models",
    None,
    "A folder that `export` wrote; by default the shipped models.",
    flag_values=FLAGS,
)
flags.DEFINE_string("host", "127.0.0.1", "The address to listen on.", flag_values=FLAGS)
flags.DEFINE_integer(
    "port", 8500, "The gRPC port; 0 picks a free one.", 0, 65535, flag_values=FLAGS
)


def main(values: flags.FlagValues) -> None:
    cli.start_tensorflow()
    from tpsynth.server import prediction, servables

    found = (
        servables.load_folder(Path(values.models)) if values.models else servables.load_shipped()
    )
    server, address = prediction.start(found, values.host, values.port)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    names = ", ".join(f"{name} (version {each.version})" for name, each in found.items())
    print(f"Serving {names} over gRPC at {address}", flush=True)
    stopping.wait()
    server.stop(_GRACE_SECONDS).wait()


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
