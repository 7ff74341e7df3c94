"""Trains the papers' systems and ours for equal times, scores them, and writes OUT/tables.md.

usage: python tools/tables.py --minutes=20 --data=FACES,PEOPLE [--out=runs/tables]

The same command again resumes it.
"""

import copy
import dataclasses
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from absl import flags

from tpsynth import cli, flagfiles, silence, storage, train
from tpsynth.data import shards
from tpsynth.errors import UsageError
from tpsynth.evaluation import COUNTS, Options, report
from tpsynth.runtime import catalogue, models
from tpsynth.training.config import Config
from tpsynth.training.folder import Description

FLAGS = flags.FlagValues()
flags.DEFINE_float("minutes", None, "Each system's training time.", 1e-3, flag_values=FLAGS)
flags.DEFINE_list("data", None, "Prepared data; each folder gets its tables.", flag_values=FLAGS)
flags.DEFINE_string("out", "runs/tables", "The folder for runs and tables.", flag_values=FLAGS)
flags.DEFINE_integer("count", None, "Pictures for each score.", 2, 10_000, flag_values=FLAGS)
flags.DEFINE_list("only", None, "Some of the rows, such as person_sau,shipped.", flag_values=FLAGS)
flags.DEFINE_string(
    "configs", str(Path(__file__).parents[1] / "configs"), "The flagfiles.", flag_values=FLAGS
)
flags.DEFINE_string("job", None, "The tool sets it, for each process it starts.", flag_values=FLAGS)

PATTERNS = "baselines/*.cfg", "ablations/*.cfg", "*_paper.cfg", "face.cfg", "person.cfg"
SHIPPED = "shipped"


@dataclasses.dataclass(frozen=True)
class Job:
    name: str
    data: Path
    config: Config
    folder: Path  # Named after all that decides the result, so that no stale one is taken up.
    count: int

    @property
    def run(self) -> Path:
        return models.SHIPPED[self.config.model] if self.name == SHIPPED else self.folder / "run"

    @property
    def scores(self) -> Path:
        return self.folder / f"report-{self.count}" / report.SCORES

    @property
    def is_done(self) -> bool:
        """A group that could not be measured, for want of a download, is tried again."""
        return self.scores.exists() and not storage.read_json(self.scores)["not_measured"]


def read_config(arguments: list[str]) -> Config:
    try:
        train.FLAGS(["train", *arguments])
        return train.read_config(train.FLAGS)
    finally:
        train.FLAGS.unparse_flags()


def jobs_on(data: Path, values: flags.FlagValues) -> Iterator[Job]:
    """The papers' systems stay at the papers' sizes. The traits family takes any."""
    manifest = shards.read_manifest(data)

    def job(name: str, config: Config, *causes: str) -> Job:
        key = storage.digest(*map(str.encode, (manifest.fingerprint, *causes)))
        folder = Path(values.out) / f"{name}-{key[:8]}"
        return Job(name, data, config, folder, values.count or COUNTS[manifest.kind])

    for pattern in PATTERNS:
        for path in sorted(Path(values.configs).glob(pattern)):
            arguments = flagfiles.expand([f"--flagfile={path}"])
            config = read_config(arguments)
            usual = manifest.height if config.family == "traits" else config.base_size
            if (config.model, config.image_size or usual) == (manifest.kind, manifest.height):
                yield job(path.stem, config, str(values.minutes), *arguments)
    folder = models.SHIPPED[manifest.kind]
    config = models.CONFIGS[manifest.kind](**Description.read(folder).config)
    if config.scale * config.base_size == manifest.height:
        yield job(SHIPPED, config, catalogue.fingerprint(folder))


def work(job: Job, minutes: float) -> None:
    from tpsynth.benchmarking import budget, tables
    from tpsynth.evaluation.running import evaluate

    if job.name != SHIPPED:
        budget.train_for(60 * minutes, job.config, job.data, job.run)
    options = Options(count=job.count, groups=tables.GROUPS[job.config.model])
    evaluate(job.name, job.run, job.data, options).write(job.scores.parent)


def start(job: Job) -> None:
    """In a process of its own: TensorFlow never gives memory back, and a run may fail."""
    command = [sys.executable, __file__, *sys.argv[1:], f"--job={job.folder.name}"]
    with subprocess.Popen(command) as process:
        try:
            process.wait()
        except KeyboardInterrupt:
            process.wait()  # It has had Ctrl-C too, and is saving.
            raise


def section(jobs: list[Job], minutes: float) -> str:
    from tpsynth.benchmarking import budget, tables

    rows = []
    for job in jobs:
        row = tables.Row(job.name, storage.read_json(job.scores) if job.scores.exists() else {})
        if row.report and job.name != SHIPPED:
            spent = budget.seconds_spent(job.run) / 60
            row = copy.replace(row, steps=row.report["config"]["steps"], minutes=spent)
        rows.append(row)
    data, manifest = jobs[0].data, shards.read_manifest(jobs[0].data)
    count = next((row.report["count"] for row in rows if row.report), 0)
    return (
        f"## {data.resolve().name}, {manifest.height}x{manifest.width}\n\n"
        f"Minutes of training for each flagfile: {minutes:g}. Pictures for each score: {count:,}. "
        f"Our ± is a standard error.\n\n{tables.markdown(manifest.kind, rows)}\n"
    )


def main(values: flags.FlagValues) -> None:
    cli.required(values, "minutes", "data")
    if not values.data:
        raise UsageError("--data needs a folder that `prepare` wrote")
    groups = [list(jobs_on(Path(data), values)) for data in values.data]
    names = dict.fromkeys(job.name for group in groups for job in group)
    if unknown := set(values.only or ()) - set(names):
        raise UsageError(
            f"--only has {min(unknown)}: for this data, choose from {', '.join(names)}"
        )
    groups = [[job for job in group if job.name in (values.only or names)] for group in groups]
    jobs = {job.folder.name: job for group in groups for job in group}
    if values.job:
        silence.start_tensorflow()
        work(jobs[values.job], values.minutes)
        return
    for number, job in enumerate(jobs.values(), 1):
        if not job.is_done:
            print(f"{number} of {len(jobs)}: {job.name} on {job.data}", file=sys.stderr)
            start(job)
    silence.start_tensorflow()  # Not before: it would take the GPU's memory from the jobs.
    page = "\n".join(section(group, values.minutes) for group in groups if group)
    storage.write_file(path := Path(values.out) / "tables.md", page.encode())
    print(f"{page}\nWrote {path}")
    if failed := [job.name for job in jobs.values() if not job.scores.exists()]:
        raise UsageError(f"these failed, and the same command tries again: {', '.join(failed)}")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
