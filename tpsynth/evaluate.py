"""Scores a model on prepared data's validation split, and writes JSON and an HTML report.

usage: tpsynth evaluate --model=MODEL --data=DATA [--out=DIR] [--scores=fd,vqa] [--count=N]
"""

import itertools
import pkgutil
from pathlib import Path

from absl import flags

from tpsynth import cli, silence, storage
from tpsynth.body import estimator
from tpsynth.errors import UsageError
from tpsynth.evaluation import COUNTS, GROUPS, Options, report
from tpsynth.metrics.vqa import Answerer
from tpsynth.runtime import catalogue

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string("data", None, "A folder that `tpsynth prepare` wrote.", flag_values=FLAGS)
flags.DEFINE_string(
    "out",
    None,
    "The report's folder; an earlier report in it is replaced. By default a new evaluation-N.",
    flag_values=FLAGS,
)
flags.DEFINE_integer("seed", 0, "Picks the prompts, references and noise.", flag_values=FLAGS)
flags.DEFINE_list(
    "scores",
    None,
    "The groups to run, by default all that suit the model. "
    + " ".join(f"For {name}: {', '.join(groups)}." for name, groups in GROUPS.items()),
    flag_values=FLAGS,
)
flags.DEFINE_list(
    "skip", None, "Groups to leave out. `inception` takes the longest.", flag_values=FLAGS
)
flags.DEFINE_integer(
    "count",
    None,
    f"Pictures for each score: by default {COUNTS['face']} faces or {COUNTS['person']} people. "
    "Compare distances only at equal counts.",
    2,
    10_000,
    flag_values=FLAGS,
)
flags.DEFINE_string(
    "pose_estimator", estimator.DEFAULT, f"For PCKh: {estimator.HELP}", flag_values=FLAGS
)
flags.DEFINE_string(
    "answerer",
    None,
    "MODULE:FUNCTION that answers the questions about colours, in place of the probe.",
    flag_values=FLAGS,
)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "data")
    folder = catalogue.locate(values.model)
    out = storage.location(values.out) if values.out else _unused_folder()
    report.check_folder(out)
    silence.start_tensorflow()
    from tpsynth.evaluation.running import evaluate

    groups, skipped = (
        tuple(name.lower() for name in names or () if name)
        for names in (values.scores, values.skip)
    )
    answerer = _import_answerer(values.answerer) if values.answerer else None
    options = Options(values.seed, values.count, groups, values.pose_estimator, answerer, skipped)
    result = evaluate(values.model, folder, storage.location(values.data), options)
    print(result.table())  # First, so that a full disk does not take the figures with it.
    out = out if values.out else _unused_folder()  # Another evaluation may have ended meanwhile.
    result.write(out)
    print(f"Wrote {out / report.PAGE} and {out / report.SCORES}")
    if not result.scores:
        raise UsageError("no score could be measured")


def _unused_folder() -> Path:
    folders = (Path(f"evaluation-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def _import_answerer(name: str) -> Answerer:
    try:
        answerer = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UsageError(f"cannot import --answerer={name}: {error}") from error
    if not callable(answerer):
        raise UsageError(f"--answerer={name} is not a function: write MODULE:FUNCTION")
    return answerer


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
