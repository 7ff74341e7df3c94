"""Serves a playground page and TensorFlow Serving's two APIs, and picks up new versions.

usage: tpsynth serve [--models=MODELS] [--port=8500] [--rest_api_port=8501]
"""

import asyncio
from pathlib import Path

from absl import flags

from tpsynth import cli, silence
from tpsynth.body import estimator
from tpsynth.errors import UsageError
from tpsynth.runtime import models

FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "models",
    None,
    "A folder that `export` wrote; by default the shipped models.",
    flag_values=FLAGS,
)
flags.DEFINE_list(
    "shipped",
    "face,person",
    f"With no --models, the ones to serve, out of {', '.join(models.SHIPPED)}.",
    flag_values=FLAGS,
)
flags.DEFINE_string(
    "pose_estimator",
    estimator.DEFAULT,
    f"Frames the playground's photos: {estimator.HELP} Empty for none.",
    flag_values=FLAGS,
)
flags.DEFINE_string("host", "127.0.0.1", "The address to listen on.", flag_values=FLAGS)
flags.DEFINE_integer(
    "port", 8500, "The gRPC port; 0 picks a free one.", 0, 65535, flag_values=FLAGS
)
flags.DEFINE_integer(
    "rest_api_port", 8501, "The HTTP port; 0 picks a free one.", 0, 65535, flag_values=FLAGS
)
flags.DEFINE_string(
    "tls_certificate", None, "A PEM certificate chain, for TLS on both ports.", flag_values=FLAGS
)
flags.DEFINE_string("tls_key", None, "The PEM private key of --tls_certificate.", flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "host")  # An empty host would mean every interface.
    if values.models and values["shipped"].present:
        raise UsageError("give --models or --shipped, not both")
    if not values.shipped or not set(values.shipped) <= set(models.SHIPPED):
        raise UsageError(f"--shipped must list some of {', '.join(models.SHIPPED)}")
    tls = None
    if values.tls_certificate is not None or values.tls_key is not None:
        cli.required(values, "tls_certificate", "tls_key")
        tls = Path(values.tls_key), Path(values.tls_certificate)
    silence.start_tensorflow()
    from tpsynth.server.running import serve

    served = Path(values.models) if values.models else values.shipped
    ports = values.port, values.rest_api_port
    asyncio.run(serve(served, values.pose_estimator, values.host, *ports, tls))


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
