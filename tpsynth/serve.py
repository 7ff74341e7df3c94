"""Serves a playground page and TensorFlow Serving's two APIs, and picks up new versions.

usage: tpsynth serve [--models=MODELS] [--port=8500] [--rest_api_port=8501]
"""

import asyncio
import functools
import re
from pathlib import Path

from absl import flags

from tpsynth import cli, silence
from tpsynth.body import estimator
from tpsynth.errors import UsageError
from tpsynth.runtime import models
from tpsynth_client.calls import Calls

_ORIGIN = re.compile(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}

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
    f"Finds the person in the playground's photos: {estimator.HELP} Empty for none.",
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
flags.DEFINE_list(
    "cors_origin",
    None,
    "The origins whose pages may call the REST API, such as https://example.com, with commas.",
    flag_values=FLAGS,
)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "host")  # An empty host would mean every interface.
    if values.models and values["shipped"].present:
        raise UsageError("give --models or --shipped, not both")
    if not values.shipped or not set(values.shipped) <= set(models.SHIPPED):
        raise UsageError(f"--shipped must list some of {', '.join(models.SHIPPED)}")
    origins = {_origin(each) for each in values.cors_origin or ()}
    tls = None
    if values.tls_certificate is not None or values.tls_key is not None:
        cli.required(values, "tls_certificate", "tls_key")
        tls = Path(values.tls_key), Path(values.tls_certificate)
    silence.start_tensorflow()
    from tpsynth.server.running import serve

    served = Path(values.models) if values.models else values.shipped
    ports = values.port, values.rest_api_port
    editor = functools.partial(edit, values.pose_estimator)
    asyncio.run(serve(served, values.pose_estimator, editor, values.host, *ports, tls, origins))


def edit(
    pose_estimator: str, model: Calls, photo: bytes, text: str, suffix: str
) -> tuple[bytes, str]:
    """The playground's `Editor`. The server is handed it, as it may not import the jobs."""
    from tpsynth.jobs import editing

    image, reading = editing.edit(model, photo, text, pose_estimator)
    return editing.encoded(image, suffix), editing.report(reading)


def _origin(given: str) -> str:
    """As a browser spells it in its Origin header."""
    if not (found := _ORIGIN.fullmatch(given.lower())) or int(found[3] or 0) > 65535:
        raise UsageError(
            "--cors_origin takes origins in ASCII, such as https://example.com or "
            f"http://localhost:3000, with no path or wildcard: not {given!r}"
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + (f":{port}" if port not in (None, _USUAL_PORTS[scheme]) else "")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
