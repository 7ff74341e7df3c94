"""Turns a data set into TFRecord shards.

usage: tpsynth prepare --source=DIR --out=DATA
"""

from pathlib import Path

from absl import flags

from tpsynth import cli

FLAGS = flags.FlagValues()
flags.DEFINE_string("source", None, "The data set's folder.", flag_values=FLAGS)
flags.DEFINE_string("out", None, "A new folder for the shards.", flag_values=FLAGS)
flags.DEFINE_enum(
    "format", None, ["celeba", "pedes"], "The layout, if the files do not tell.", flag_values=FLAGS
)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "source", "out")
    cli.start_tensorflow()
    from tpsynth.data import preparation

    out = Path(values.out)
    manifest, skipped = preparation.prepare(Path(values.source), out, values.format)
    counts = ", ".join(f"{manifest.count(split)} {split}" for split in manifest.shards)
    print(f"Wrote {manifest.kind} images to {out}: {counts}.")
    for reason, names in skipped.items():
        print(f"Skipped {len(names)}, listed in {out / preparation.SKIPPED}: {reason}.")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
