"""Trains a model. The same command again resumes it.

usage: tpsynth train --flagfile=configs/face.cfg --data=DATA --run=RUN
       tpsynth train --init=face --data=DATA --run=RUN
       tpsynth train --data=DATA --run=RUN  # Goes on with the run's own settings.
"""

import dataclasses
import sys
from pathlib import Path
from typing import Any

from absl import flags

from tpsynth import cli, silence, storage
from tpsynth.errors import UsageError
from tpsynth.runtime import catalogue, models
from tpsynth.training.config import FINE_TUNING, NOT_INHERITED, Config
from tpsynth.training.folder import DESCRIPTION, Description, saved_run

FLAGS = flags.FlagValues()
flags.DEFINE_enum(
    "model",
    None,
    list(models.CONFIGS),
    "Which model; a flagfile or --init sets it.",
    flag_values=FLAGS,
)
flags.DEFINE_string("data", None, "A folder that `prepare` wrote.", flag_values=FLAGS)
flags.DEFINE_string("run", None, "The folder for checkpoints, weights and logs.", flag_values=FLAGS)
flags.DEFINE_float("checkpoint_seconds", 120, "Time between checkpoints.", 0, flag_values=FLAGS)
flags.DEFINE_float(
    "worker_seconds",
    300,
    "Time that a worker may be absent or silent.",
    1,
    86400,
    flag_values=FLAGS,
)
flags.DEFINE_bool("dry_run", False, "Check the config and the data, and stop.", flag_values=FLAGS)


def _define_settings() -> list[str]:
    """One flag for each field of any config. Unset, it leaves that model's own default."""
    define = {
        bool: flags.DEFINE_bool,
        int: flags.DEFINE_integer,
        float: flags.DEFINE_float,
        str: flags.DEFINE_string,
    }
    owners: dict[str, dict[str, dataclasses.Field[object]]] = {}
    for model, config in models.CONFIGS.items():
        for field in dataclasses.fields(config):
            owners.setdefault(field.name, {})[model] = field
    for name, fields in owners.items():
        tuned = f"; with --init, {FINE_TUNING[name]}" if name in FINE_TUNING else ""
        meanings = {
            model: f"{field.metadata['meaning']} (default: {field.default!r}{tuned})"
            for model, field in fields.items()
        }
        distinct = set(meanings.values())
        is_common = len(distinct) == 1 and len(fields) == len(models.CONFIGS)
        meaning = (
            distinct.pop()
            if is_common
            else "\n      ".join(f"{model}: {text}" for model, text in meanings.items())
        )
        define[type(next(iter(fields.values())).default)](name, None, meaning, flag_values=FLAGS)  # type: ignore[operator]
    return list(owners)


_SETTINGS = _define_settings()


def read_config(
    values: flags.FlagValues,
    base: Description | None = None,
    stored: dict[str, Any] | None = None,
) -> Config:
    """The flags, over a run's own settings or the recipe that is fine-tuned, over the defaults."""
    if not base:
        cli.required(values, "model")
    elif values.model not in (None, base.model):
        raise UsageError(f"--init={values.init} is a {base.model} model, not {values.model}")
    config_class = models.CONFIGS[base.model if base else values.model]
    names = {field.name for field in dataclasses.fields(config_class)}
    given = {name: value for name in _SETTINGS if (value := getattr(values, name)) is not None}
    if foreign := given.keys() - names:
        raise UsageError(f"--{min(foreign)} is not a setting of the {config_class.model} model")
    if base:
        families = "", base.config.get("family")
        defaults = {
            field.name: FINE_TUNING[field.name]
            for field in dataclasses.fields(config_class)
            if field.name in FINE_TUNING and field.metadata["family"] in families
        }
        recipe = {name: value for name, value in base.config.items() if name not in NOT_INHERITED}
        given = recipe | defaults | given
    return config_class(**(stored or {}) | given)


def _base(init: str | None, run: Path) -> tuple[Description | None, Path | None]:
    """What --init names, and its folder. A run that has begun needs it no more."""
    if not init:
        return None, None
    if earlier := saved_run(run):
        return earlier, None
    folder = catalogue.locate(init)
    if not (folder / DESCRIPTION).exists():
        raise UsageError(f"--init needs a shipped model or a run folder, and {init} is an export")
    return Description.read(folder), folder


def main(values: flags.FlagValues) -> None:
    cli.required(values, "data", "run")
    data, run = storage.location(values.data), storage.location(values.run)
    if not values.model and not values.init and (earlier := saved_run(run)):
        values["model"].value, init = earlier.model, None
        config = read_config(values, stored=earlier.config)
    else:
        base, init = _base(values.init, run)
        config = read_config(values, base)
    silence.start_tensorflow()
    from tpsynth.training import devices, plan, runner

    model_class = models.model_class(config)
    if values.dry_run:
        count = len(plan.make_plan(model_class, config, data, run, init).records)
        print(devices.describe(config.precision), file=sys.stderr)
        print(f"Ready to train {config.model} on {count} images for {config.steps} steps.")
    else:
        runner.train(
            model_class, config, data, run, values.checkpoint_seconds, init, values.worker_seconds
        )
        name = f"./{run}" if str(run) in models.SHIPPED else run
        print(f"Trained {config.model}. Next: tpsynth generate --model={name} --text=... --out=...")


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
