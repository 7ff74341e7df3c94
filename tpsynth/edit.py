"""Recolours the clothes in a photo, and leaves the rest of it as it is.

usage: tpsynth edit --photo=me.jpg --text="A green top." --out=green.jpg
"""

from pathlib import Path

from absl import flags

import tpsynth
from tpsynth import cli, silence, storage
from tpsynth.body import estimator
from tpsynth.errors import UsageError

FLAGS = flags.FlagValues()
flags.DEFINE_string("photo", None, "A photo of one whole person.", flag_values=FLAGS)
flags.DEFINE_string("text", None, "The garments' new colours.", flag_values=FLAGS)
flags.DEFINE_string("out", None, "The JPEG, PNG or WebP file to write.", flag_values=FLAGS)
flags.DEFINE_string(
    "model", "person", "person, person-multilingual, a run folder or an export.", flag_values=FLAGS
)
flags.DEFINE_string("pose_estimator", estimator.DEFAULT, estimator.HELP, flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "photo", "text", "out")
    out, photo = Path(values.out), Path(values.photo)
    if out.exists() and photo.exists() and out.samefile(photo):
        raise UsageError(f"--out would overwrite the photo {photo}")
    silence.start_tensorflow()
    from tpsynth.jobs import editing

    if out.suffix.lower() not in editing.FORMATS or out.is_dir():
        raise UsageError(f"--out must name a {', '.join(editing.FORMATS)} file, not {out}")
    model = tpsynth.load(values.model)
    image, reading = editing.edit(model, photo, values.text, values.pose_estimator)
    storage.write_file(out, editing.encoded(image, out.suffix))
    print(editing.report(reading), f"Wrote {out}", sep="\n")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
