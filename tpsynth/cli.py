"""What every verb shares: flag parsing, a quiet TensorFlow and one-line errors."""

import os
import sys
from collections.abc import Callable, Sequence

from absl import flags

from tpsynth import flagfiles, silence
from tpsynth.errors import UsageError
from tpsynth_client.calls import InputError

MODEL_HELP = "face, person, either with -multilingual, a run folder or an exported version folder."


def run(
    main: Callable[[flags.FlagValues], None],
    values: flags.FlagValues,
    usage: str | None,
    arguments: Sequence[str] | None = None,
) -> None:
    """Parses the arguments and calls `main`. A mistake ends in one line and status 1."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if {"-h", "--help", "-help"} & set(arguments):
        listed = (_describe(values[name]) for name in values)
        print(f"{usage}\n" + "\n".join(listed))
        return
    try:
        expanded = flagfiles.expand(arguments)
        if extra := values(["tpsynth", *expanded])[1:]:
            raise UsageError(f"unexpected argument {extra[0]!r}: flags look like --name=value")
        if any("://" in argument for argument in expanded):
            silence.start_tensorflow()  # Opening a remote path would import it, noisily.
        _expand_home(values)
        main(values)
    except _expected_errors() as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    except KeyboardInterrupt as interruption:
        print(f"stopped: {str(interruption) or 'interrupted'}", file=sys.stderr)
        sys.exit(130)


def required(values: flags.FlagValues, *names: str) -> None:
    for name in names:
        if values[name].value in (None, ""):
            raise UsageError(f"--{name} is required: {values[name].help}")


def _expected_errors() -> tuple[type[Exception], ...]:
    """What a user can mend. TensorFlow has its own classes for a full disk or a forbidden file."""
    expected = UsageError, InputError, flags.Error, OSError
    if tf := sys.modules.get("tensorflow"):
        return (
            *expected,
            tf.errors.ResourceExhaustedError,
            tf.errors.PermissionDeniedError,
            tf.errors.UnauthenticatedError,
            tf.errors.UnimplementedError,  # A file system whose plugin is not installed.
        )
    return expected


def _describe(flag: flags.Flag) -> str:
    default = "" if flag.default is None else f" (default: {flag.default})"
    return f"  --{flag.name}\n      {flag.help}{default}"


def _expand_home(values: flags.FlagValues) -> None:
    """A shell leaves the ~ of --out=~/x.png alone, and never sees a flagfile's."""
    for name in set(values) - {"text"}:
        flag = values[name]
        if isinstance(flag.value, str):
            flag.value = os.path.expanduser(flag.value)
        elif isinstance(flag.value, list):
            flag.value = [
                os.path.expanduser(each) if isinstance(each, str) else each for each in flag.value
            ]
