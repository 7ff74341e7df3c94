"""Answers TensorFlow Serving's gRPC and REST APIs, and picks up new versions as they appear.

usage: tpsynth serve [--models=MODELS] [--port=8500] [--rest_api_port=8501]
"""

import asyncio
from pathlib import Path

from absl import flags

from tpsynth import cli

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
flags.DEFINE_integer(
    "rest_api_port", 8501, "The HTTP port; 0 picks a free one.", 0, 65535, flag_values=FLAGS
)
flags.DEFINE_string(
    "tls_certificate", None, "A PEM certificate chain, for TLS on both ports.", flag_values=FLAGS
)
flags.DEFINE_string("tls_key", None, "The PEM private key of --tls_certificate.", flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "host")  # An empty host would mean every interface.
    tls = None
    if values.tls_certificate is not None or values.tls_key is not None:
        cli.required(values, "tls_certificate", "tls_key")
        tls = Path(values.tls_key), Path(values.tls_certificate)
    cli.start_tensorflow()
    from tpsynth.server.running import serve

    models = Path(values.models) if values.models else None
    asyncio.run(serve(models, values.host, values.port, values.rest_api_port, tls))


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
