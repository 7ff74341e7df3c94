"""Trains a model's last stage under JAX, on a machine that has a GPU and no TensorFlow.

usage: KERAS_BACKEND=jax python tools/train_jax.py --flagfile=configs/face.cfg \\
           --data=PACK --earlier=RUN --run=OUT

It drives the same tasks as `tpsynth train`, for --family=traits. --earlier is a run whose last
stage has begun, or an earlier OUT to go on from. OUT gets float16 weights.
"""

import collections
import dataclasses
import functools
import itertools
import multiprocessing
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import keras
import numpy as np
from absl import flags
from jax import numpy as jnp
from pack import unpack

from tpsynth import cli, train
from tpsynth.face.decoder import Decoder
from tpsynth.face.traits import networks as face
from tpsynth.face.traits.examples import Faces
from tpsynth.face.traits.tasks import FaceTask
from tpsynth.networks.layers import SpectralConvolution, layers_of
from tpsynth.person.masks import find_masks
from tpsynth.person.traits import networks as person
from tpsynth.person.traits.pairs import Pairs
from tpsynth.person.traits.tasks import PersonTask
from tpsynth.pose.examples import examples
from tpsynth.text.marks import END, UNKNOWN
from tpsynth.training import orthogonal, weights
from tpsynth.training.folder import WEIGHTS, Description
from tpsynth.training.labels import Labels

FLAGS = train.FLAGS
flags.DEFINE_string("earlier", None, "A model folder with the first stages.", flag_values=FLAGS)
flags.DEFINE_float("until", None, "Fit the steps to end at this Unix time.", flag_values=FLAGS)
flags.DEFINE_integer("workers", 4, "Processes that make batches.", flag_values=FLAGS)

CRITICS = "critics.safetensors"
_WORDS = 48  # One shape, so one compilation. Few captions are longer.
_RAMP_STEPS = 100
_PACE_STEPS = 50

type Named = dict[str, Any]
_forked: Named = {}  # What the workers inherit.


def make_task(config: Any, assets: Named, pack: Path, workers: int) -> tuple[Any, Named]:
    """The task, and the model's networks that it uses."""
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        records = unpack(pack, functools.partial(pool.imap, chunksize=64))
        if config.model == "person":
            records = [record for record in records if record.keypoints is not None]
            find_masks(records, config.scale, pool.imap)  # Into the cache.
    names = assets["traits"]
    nothing: Any = None  # `sample` tokenizes, and the data has its traits.
    labels = Labels(records, names, nothing, is_judge_trained=False)
    if config.model == "person":
        eye, networks = person.create(config, assets)
        pairs = Pairs(
            examples(records, config.scale), names, labels, config.scale, config.rare_boost
        )
        return PersonTask(config, networks, eye, nothing, pairs), networks
    eye, networks = face.create(config, assets)
    networks["decoder"] = Decoder(len(assets["vocabulary"]), config.width)
    faces = Faces(records, names, labels, config.rare_boost)
    return FaceTask(config, networks, eye, nothing, faces), networks


def sample(step: int) -> Named:
    """A batch of `data.batches`, with `text.words`' tokenizer spelt in Python."""
    task, numbers = _forked["task"], _forked["numbers"]
    pattern = r"(?:[^\W_]|['-])+|[.,]" if task.config.model == "face" else r"[^\W_]+"
    task.step = step
    batch = task.sample(np.random.default_rng([task.config.seed, step]))
    batch["words"] = np.zeros((task.batch_size, _WORDS), "int32")
    for row, text in zip(batch["words"], batch.pop("text"), strict=True):
        ids = [numbers.get(word, UNKNOWN) for word in re.findall(pattern, text.lower())]
        row[: len(ids) + 1] = [*ids[: _WORDS - 1], END]
    return batch


def make_batches(task: Any, vocabulary: list[str], workers: int, first: int) -> Iterator[Named]:
    _forked.update(task=task, numbers={word: number for number, word in enumerate(vocabulary)})
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        waiting: collections.deque[Any] = collections.deque()
        for step in itertools.count(first):
            waiting.append(pool.apply_async(sample, [step]))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().get()


def losses_of(task: Any, batch: Named) -> Named:
    return task.losses(
        {name: rows / 127.5 - 1 if rows.dtype == "uint8" else rows for name, rows in batch.items()}
    )


def orthogonalised_together(matrices: Named) -> Named:
    """Those of like size as one stack, which saves a GPU most launches. Zeros change no result."""
    groups: dict[int, Named] = collections.defaultdict(dict)
    results = {}
    for key, matrix in matrices.items():
        groups[(min(matrix.shape) - 1).bit_length()][key] = matrix
    for group in groups.values():
        short, long = np.max([sorted(each.shape) for each in group.values()], axis=0) + 7 & ~7
        tall = [each.T if np.less(*each.shape) else each for each in group.values()]
        padded = [jnp.pad(each, [(0, long - len(each)), (0, short - len(each.T))]) for each in tall]
        stack = jax.vmap(orthogonal.orthogonalised)(jnp.stack(padded))
        for index, (key, matrix) in enumerate(group.items()):
            result = stack[index, : max(matrix.shape), : min(matrix.shape)]
            results[key] = result.T if np.less(*matrix.shape) else result
    return results


def make_step(task: Any, variables: Named) -> Any:
    """`training.trainer`'s step: power iteration, both players' updates, and the moving average."""
    dtype = keras.config.dtype_policy().compute_dtype

    def scope(values: Named) -> keras.StatelessScope:
        return keras.StatelessScope([(variables[name], value) for name, value in values.items()])

    def step(state: tuple[Named, ...], batch: Named, count: Any, share: Any) -> tuple[Any, Named]:
        values, means, squares, averages = map(dict, state)
        with scope(values) as refreshed:
            critics = task.players["discriminator"].networks.values()
            for layer in layers_of(SpectralConvolution, critics):
                layer.refresh()
        start = {name: refreshed.get_current_value(each) for name, each in variables.items()}

        def all_losses(trainable: Named) -> Named:
            with scope(start | trainable):
                return losses_of(task, batch)

        losses, differentiate = jax.vjp(all_losses, {key: start[key] for key in means})
        values, rates = dict(start), {}
        for name, player in task.players.items():
            (gradients,) = differentiate({each: np.float32(each == name) for each in losses})
            settled = share * jax.lax.rsqrt(1 + count / (player.settling_steps or np.inf))
            for key in sorted(weights.named_variables(player.networks).keys() & means.keys()):
                gradient = gradients[key]
                if player.orthogonal_rate and orthogonal.is_matrix(key, gradient.shape):
                    means[key] = player.beta1 * means[key] + gradient
                    rates[key] = player.orthogonal_rate * settled
                    continue
                means[key] = player.beta1 * means[key] + (1 - player.beta1) * gradient
                squares[key] = player.beta2 * squares[key] + (1 - player.beta2) * gradient**2
                size = jnp.sqrt(squares[key] / (1 - player.beta2**count)) + 1e-8
                rate = player.learning_rate * settled / (1 - player.beta1**count)
                values[key] -= rate * means[key] / size
        momenta = {key: orthogonal.as_unit_matrix(means[key], dtype) for key in rates}
        for key, direction in orthogonalised_together(momenta).items():
            values[key] = orthogonal.moved(values[key], direction, rates[key])
        rate = jnp.maximum(10 / (count + 9), 1 / task.config.average_steps)
        averages = {key: value + rate * (values[key] - value) for key, value in averages.items()}
        return (values, means, squares, averages), losses

    return step


def compiled(step: Any, *arguments: Any) -> Any:
    """With the frozen networks' weights as arguments: as constants they take minutes to compile."""
    traced, shapes = jax.make_jaxpr(step, return_shape=True)(*arguments)
    constants = jax.device_put(traced.consts)

    @functools.partial(jax.jit, donate_argnums=1)
    def run(constants: list[Any], *arguments: Any) -> Any:
        results = jax.core.eval_jaxpr(traced.jaxpr, constants, *jax.tree.leaves(arguments))
        return jax.tree.unflatten(jax.tree.structure(shapes), results)

    return functools.partial(run.lower(constants, *arguments).compile(), constants)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "data", "earlier", "run")
    folder, run, started = Path(values.earlier), Path(values.run), time.time()
    earlier, kept = Description.read(folder), weights.read(folder / WEIGHTS)
    config = dataclasses.replace(train.read_config(values), image_size=earlier.config["image_size"])
    saved = weights.read(folder / CRITICS) if (folder / CRITICS).exists() else {}
    count = earlier.config["steps"] if saved else 0

    def report(message: str) -> None:
        print(f"{time.time() - started:.0f} s: {message}", flush=True)

    keras.config.set_dtype_policy("float32" if config.precision == "float32" else "mixed_bfloat16")
    keras.utils.set_random_seed(config.seed)
    with jax.default_device(jax.devices("cpu")[0]):  # A GPU compiles each initializer slowly.
        task, networks = make_task(config, earlier.assets, Path(values.data), values.workers)
        batches = make_batches(task, earlier.assets["vocabulary"], values.workers, count)
        batch = next(batches)
        report("read the data")
        for player in task.players.values():
            networks |= player.networks
        with keras.StatelessScope():
            jax.eval_shape(functools.partial(losses_of, task), batch)
    for layer in layers_of(keras.layers.RNN, networks.values()):
        layer.use_cudnn = False  # JAX's binding is experimental.
    variables = weights.named_variables(networks)
    first = {
        name: np.array((kept | saved).get(name, variable.value), "float32")
        for name, variable in variables.items()
    }
    trained = {name: weights.named_variables(each.networks) for name, each in task.players.items()}
    zeros = {
        name: np.zeros_like(first[name])
        for own in trained.values()
        for name, variable in own.items()
        if variable.trainable
    }
    averages = {name: first[name] for name in first if name.startswith("generator/")}
    state = jax.device_put((first, zeros, zeros, averages), may_alias=False)
    report(f"built {sum(each.size for each in averages.values())} generator weights")
    step = compiled(make_step(task, variables), state, batch, np.float32(1), np.float32(0))
    report("compiled")

    def save() -> None:
        rest = {name: state[0][name] for name in {*zeros, *trained["discriminator"]} - {*averages}}
        for name, arrays in ((CRITICS, rest), (WEIGHTS, kept | state[3])):
            arrays = jax.device_get(arrays)
            weights.save(run / name, {key: each.astype("float16") for key, each in arrays.items()})
        settings = earlier.config | dataclasses.asdict(config) | {"steps": count}
        dataclasses.replace(earlier, config=settings).write(run)

    steps, begun, saved_at = config.steps, count, time.time()
    marks: list[float] = []
    while count < steps:
        count += 1
        remaining = (steps + 1 - count) / max(config.decay_share * steps, 1)
        share = min((count - begun) / _RAMP_STEPS, remaining, 1)
        state, losses = step(state, next(batches), np.float32(count), np.float32(share))
        if count % _PACE_STEPS == 1:
            jax.block_until_ready(losses)
            marks = [*marks[-10:], time.time()]
            if values.until and len(marks) > 1:
                pace = _PACE_STEPS * (len(marks) - 1) / (marks[-1] - marks[0])
                steps = count + max(round(pace * (values.until - marks[-1])), 0)
        if time.time() - saved_at > values.checkpoint_seconds or count == steps:
            logged = " ".join(f"{name} {float(loss):.3f}" for name, loss in losses.items())
            report(f"step {count} of {steps}: {logged}")
            if not np.isfinite(losses["generator"]):
                raise FloatingPointError(f"the loss diverged before step {count}")
            save()
            saved_at = time.time()


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
