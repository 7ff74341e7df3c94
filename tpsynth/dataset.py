"""Draws a labelled data set: people in Market-1501's layout, or faces in CelebA's.

usage: tpsynth dataset --model=person --identities=1000 --views=8 --out=DIR
       tpsynth dataset --model=face --count=10000 --out=DIR
"""

from pathlib import Path

from absl import flags

import tpsynth
from tpsynth import cli, silence
from tpsynth.errors import UsageError
from tpsynth.jobs import prompts

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string(
    "out", None, "A new or empty folder, or one that the same command began.", flag_values=FLAGS
)
flags.DEFINE_integer("identities", None, "How many people.", 1, flag_values=FLAGS)
flags.DEFINE_integer("views", None, "Pictures of each person, if not 8.", 2, flag_values=FLAGS)
flags.DEFINE_integer("count", None, "How many faces.", 1, flag_values=FLAGS)
flags.DEFINE_list(
    "balance", None, "For faces: traits whose combinations come equally often.", flag_values=FLAGS
)
flags.DEFINE_string(
    "prompts", None, "A text file of prompts, for the faces or people to take in turn.", FLAGS
)
flags.DEFINE_integer("seed", 0, "It decides every picture and label.", flag_values=FLAGS)
flags.DEFINE_string("shard", "1/1", "I/N draws part I of N, counting from 1.", flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "out")
    if not values.identities and not values.count:
        raise UsageError("say how many: --identities for people, or --count for faces")
    texts = prompts.read(Path(values.prompts)) if values.prompts else []
    silence.start_tensorflow()
    tpsynth.load(values.model).write_dataset(
        values.out,
        prompts=texts,
        balance=values.balance or (),
        count=values.count,
        identities=values.identities,
        views=values.views,
        seed=values.seed,
        shard=values.shard,
    )
    print(f"Wrote {values.out}")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
