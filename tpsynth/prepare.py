"""Turns a data set into TFRecord shards.

usage: tpsynth prepare --source=DIR --out=DATA
"""

import signal

from absl import flags

from tpsynth import cli, silence, storage
from tpsynth.body import estimator
from tpsynth.data.layouts import READERS

FLAGS = flags.FlagValues()
flags.DEFINE_string("source", None, "The data set's folder.", flag_values=FLAGS)
flags.DEFINE_string("out", None, "A new folder for the shards.", flag_values=FLAGS)
flags.DEFINE_string(
    "extras", None, "A second folder, with traits.csv or masks/ for the images.", flag_values=FLAGS
)
flags.DEFINE_enum(
    "format", None, list(READERS), "The layout, if the files do not tell.", flag_values=FLAGS
)
flags.DEFINE_enum(
    "kind", None, ["face", "person"], "What a plain folder's photos show.", flag_values=FLAGS
)
flags.DEFINE_string(
    "image_size",
    None,
    "The height: 64, 128 or 256 for faces, and 128 or 256 for people. By default, the shipped "
    "model's.",
    flag_values=FLAGS,
)
flags.DEFINE_string(
    "pose_estimator",
    None,
    f"{estimator.HELP} It finds people and faces. Name one to also fill the gaps in a data set's "
    "own keypoints.",
    flag_values=FLAGS,
)
flags.DEFINE_bool(
    "folder_per_person", False, "Each sub-folder holds one person's photos.", flag_values=FLAGS
)
flags.DEFINE_bool(
    "follow_links", False, "Follow symbolic links that lead out of --source.", flag_values=FLAGS
)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "source", "out")
    silence.start_tensorflow()
    from tpsynth.data import preparation

    source, out = storage.location(values.source), storage.location(values.out)
    named = values.pose_estimator
    options = preparation.Options(
        values.format,
        values.kind,
        values.image_size,
        values.folder_per_person,
        values.follow_links,
        load_estimator=lambda: estimator.PoseEstimator(named or estimator.DEFAULT),
        is_estimator_named=bool(named),
        extras=storage.location(values.extras) if values.extras else None,
    )
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So the draft is removed.
    try:
        manifest, skipped = preparation.prepare(source, out, options, print)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    counts = ", ".join(f"{manifest.count(split)} {split}" for split in manifest.shards)
    print(f"Wrote {manifest.kind} images to {out}: {counts}.")
    for reason, names in skipped.items():
        print(f"Skipped {len(names)}, such as {names[0]!a}: {reason}.")
    if skipped:
        print(f"{out / preparation.SKIPPED} lists them all.")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
