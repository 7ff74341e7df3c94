"""Draws faces and whole people from words.

usage: tpsynth VERB [--flag=value ...]

  generate   draw pictures from a text
  edit       recolour the clothes in a photo
  dataset    draw a labelled data set of people or faces
  prepare    turn a data set into TFRecord shards
  train      train a model, or resume its training
  evaluate   score a model on the validation split, and write a report
  export     write a model as a numbered SavedModel
  serve      answer TensorFlow Serving's gRPC and REST APIs
  benchmark  time inference, start-up, prepare and training

`tpsynth VERB --help` lists a verb's flags.
"""

import importlib
import sys

VERBS = (
    "generate",
    "edit",
    "dataset",
    "prepare",
    "train",
    "evaluate",
    "export",
    "serve",
    "benchmark",
)


def main() -> None:
    verb, *arguments = sys.argv[1:] or ["--help"]
    if verb in ("-h", "--help", "help"):
        print(__doc__)
    elif verb == "--version":
        print(importlib.import_module("tpsynth").__version__)
    elif verb in VERBS:
        from tpsynth import cli

        module = importlib.import_module(f"tpsynth.{verb}")
        cli.run(module.main, module.FLAGS, module.__doc__, arguments)
    else:
        sys.exit(f"error: unknown verb {verb!r}: choose one of {', '.join(VERBS)}")


if __name__ == "__main__":
    main()
