"""Times inference, start-up, prepare, the input pipeline and each training stage.

usage: tpsynth benchmark [--json] [--only=inference,training] [--source=DIR]
"""

import json
from pathlib import Path

from absl import flags

from tpsynth import cli
from tpsynth.benchmarking import sections, timing
from tpsynth.errors import UsageError

FLAGS = flags.FlagValues()
flags.DEFINE_bool("json", False, "Print JSON instead of a table.", flag_values=FLAGS)
flags.DEFINE_list("only", ",".join(sections.NAMES), "The sections to run.", flag_values=FLAGS)
flags.DEFINE_multi_string(
    "source",
    None,
    "A data set to prepare and train on; may be repeated. By default, drawn ones.",
    flag_values=FLAGS,
)
flags.DEFINE_float(
    "seconds",
    0.3,
    "Time for each inference case; clients get 10 and training 20 times this.",
    0,
    flag_values=FLAGS,
)


def main(values: flags.FlagValues) -> None:
    if unknown := set(values.only) - set(sections.NAMES):
        raise UsageError(f"--only has {min(unknown)!r}: choose from {', '.join(sections.NAMES)}")
    rows = sections.run(
        values.only, [Path(source) for source in values.source or []], values.seconds
    )
    print(
        json.dumps([row._asdict() for row in rows], indent=1) if values.json else timing.table(rows)
    )


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
