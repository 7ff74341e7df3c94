"""The signatures as Python methods, for the client and for `tpsynth.load` alike."""

import abc
import asyncio
import contextlib
import difflib
import functools
import inspect
import numbers
import operator
import os
import re
from collections.abc import Callable, Collection, Coroutine, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Concatenate, NamedTuple

import numpy as np
from PIL import Image, ImageColor, UnidentifiedImageError

from tpsynth_client import photo_files

Texts = str | bytes | Sequence[str | bytes]
Seeds = int | Sequence[int]
Shares = float | Sequence[float]
Photo = str | os.PathLike[str] | bytes | np.ndarray | Image.Image
Photos = Photo | Sequence[Photo | None] | None
Stated = Mapping[str, float]
Traits = Stated | Sequence[Stated]
Colour = str | Sequence[float] | None
Colours = Colour | Sequence[Colour]
Arrays = dict[str, np.ndarray]

# Every export enforces these. They are checked here too, before a row can spoil a server's batch.
MOST_TEXT_BYTES = 2000
MOST_WORDS = 400  # More than prose has in that many bytes.
MOST_PHOTO_BYTES = 64 * 2**20
MOST_PIXELS = 120_000_000
# Room for 256 phone photos, and for any 32 that TensorFlow Serving joins from several callers.
MOST_CALL_PIXELS = 4_000_000_000
MOST_COORDINATE = 10_000

FRAMES, MOST_FRAMES = 9, 1000  # Of a sweep or an interpolation.

EMOJI = "[\u2190-\u2fff\U0001f000-\U0001faff]"
ONLY_EMOJI = "the text has emoji or symbols but no word: describe the picture in words"
TOO_MANY_PIXELS = f"the photos of one call have over {MOST_CALL_PIXELS // 10**6} megapixels"

# TensorFlow's DataType numbers, and the field of a TensorProto that lists each type's values.
TENSOR_TYPES = {
    1: ("<f4", "float_val"),
    4: ("u1", "int_val"),
    7: ("O", "string_val"),
    9: ("<i8", "int64_val"),
}

_TYPE_NUMBERS = {np.dtype(dtype): number for number, (dtype, _) in TENSOR_TYPES.items()}
_ROWS_PER_REQUEST = 32


class InputError(ValueError):
    """A text, photo, pose or seed that the model cannot take. The message names the cause."""


class WrongModelError(InputError):
    """A signature that the model does not have. No row is at fault."""


class _Encoded(bytes):
    """A photo's file, which knows its size."""

    pixels = 0


class Pose(NamedTuple):
    keypoints: np.ndarray  # float32 [18, 3] for each row: x, y and visible.
    orientation: Any  # "front", "back", "left" or "right" for each row.


class Person(NamedTuple):
    image: np.ndarray  # uint8 [128, 64, 3] for each row.
    keypoints: np.ndarray


class Edit(NamedTuple):
    image: np.ndarray  # uint8 [128, 64, 3] for each row.
    garments: np.ndarray  # float32 [128, 64, 2]: the upper one's soft mask, and the lower one's.


class Reading(NamedTuple):
    """What a model makes of a prompt."""

    traits: dict[str, float]  # All of the model's: -1 denied, 0 unsaid, 1 affirmed.
    said: str  # What is stated, in English: "woman, blond hair, no glasses".
    ignored: list[str]  # The words that have no effect.
    upper: tuple[float, ...] | None = None  # A person's garments: red, green and blue, if named.
    lower: tuple[float, ...] | None = None

    def __str__(self) -> str:
        ignored = f"; ignored: {' '.join(self.ignored)}" if self.ignored else ""
        return f"drew: {self.said or 'what the seed gives'}{ignored}"


class Call[Result]:
    """One method call: its arguments as requests of a fair size, and how to join the replies.

    Each argument is one value or a list. A single value serves every row of the lists. With no
    list among the arguments, the result is one row, without the batch dimension.
    """

    def __init__(
        self, model: str | None, signature: str, build: Callable[..., Result], **arguments: Any
    ) -> None:
        self.model, self.signature, self.build = model, signature, build
        arguments = {name: _plain(value) for name, value in arguments.items()}
        lists = {name: len(value) for name, value in arguments.items() if _is_list(name, value)}
        if len(set(lists.values())) > 1 or 0 in lists.values():
            sizes = ", ".join(f"{name} has {size}" for name, size in lists.items())
            raise InputError(f"lists must be equally long and not empty: {sizes}")
        self.is_single, self.count, self.inputs = not lists, max(lists.values(), default=1), {}
        for name, value in arguments.items():
            convert, dtype = _CONVERTERS[name]
            if name in lists:
                rows = [_in_row(row, convert, each) for row, each in enumerate(value)]
            else:
                rows = [convert(value)] * self.count
            self.inputs[name] = np.array(rows, dtype)
        photos = self.inputs.get("image_bytes", [_Encoded()])
        size = min(
            _ROWS_PER_REQUEST,
            MOST_PHOTO_BYTES // max(1, *map(len, photos)),
            MOST_CALL_PIXELS // max(1, *(photo.pixels for photo in photos)),
        )
        # The rows of each request that has no reply yet, the next one last.
        self._unanswered = [
            range(self.count)[start:][:size] for start in range(0, self.count, size)
        ]
        self._unanswered.reverse()

    def requests(self) -> Iterator[Arrays]:
        """Send each inside `finding_row`."""
        while self._unanswered:
            self._sent = rows = self._unanswered.pop()
            yield {name: each[rows.start : rows.stop] for name, each in self.inputs.items()}

    @contextlib.contextmanager
    def finding_row(self) -> Iterator[None]:
        """Has a refused request sent again in halves, until one row is left to name.

        A graph cannot name it: in TensorFlow Serving it sees several callers' rows together.
        """
        try:
            yield
        except InputError as error:
            rows, half = self._sent, len(self._sent) // 2
            if self.is_single or isinstance(error, WrongModelError):
                raise
            if not half:
                raise InputError(in_row(rows.start, error)) from None
            self._unanswered += rows[half:], rows[:half]

    def finish(self, replies: list[Arrays]) -> Result:
        outputs = {}
        for name in replies[0]:
            joined = np.concatenate([reply[name] for reply in replies])
            rows = _decoded(joined) if joined.dtype == object else joined
            outputs[name] = rows[0] if self.is_single else rows
        return self.build(**outputs)


def text_to_face(text: Texts, seed: Seeds = 0) -> Call[np.ndarray]:
    """Faces, uint8 [size, size, 3] each."""
    return Call("face", "text_to_face", lambda image: image, text=text, seed=seed)


def face_to_text(photo: Photos) -> Call[Any]:
    """A caption for each photo of a face."""
    return _with_photos(Call("face", "face_to_text", lambda text: text, image_bytes=photo))


def edit_photo(text: Texts, photo: Photos) -> Call[Edit]:
    """Each photo at 128x64, with its garments in the colours that the text names."""
    return _with_photos(Call("person", "edit_photo", Edit, text=text, image_bytes=photo))


def _with_photos[Result](call: Call[Result]) -> Call[Result]:
    for row, content in enumerate(call.inputs["image_bytes"]):
        if not content:
            reason = "the photo is empty"
            raise InputError(reason if call.is_single else in_row(row, reason))
    return call


def text_to_pose(text: Texts, seed: Seeds = 0) -> Call[Pose]:
    """Poses, and the way that each faces."""
    return Call("person", "text_to_pose", Pose, text=text, seed=seed)


def pose_to_image(
    text: Texts, keypoints: np.ndarray, reference: Photos = None, seed: Seeds = 0
) -> Call[np.ndarray]:
    """People in the given poses, uint8 [128, 64, 3] each. With no reference they are invented."""
    arguments = {"text": text, "keypoints": keypoints, "image_bytes": reference, "seed": seed}
    return Call("person", "pose_to_image", lambda image: image, **arguments)


def text_to_pose_to_image(text: Texts, reference: Photos = None, seed: Seeds = 0) -> Call[Person]:
    """People posed and dressed as the text says. With no reference they are invented."""
    return Call(
        "person", "text_to_pose_to_image", Person, text=text, image_bytes=reference, seed=seed
    )


def read_text(text: Texts, model: str | None = None) -> Call[Any]:
    """A `Reading` of each text. A client must be told which model reads: "face" or "person"."""

    def build(said: Any, **outputs: Any) -> Any:
        if not isinstance(said, str):
            rows = (
                dict(zip(outputs, row, strict=True)) for row in zip(*outputs.values(), strict=True)
            )
            return [build(each, **row) for each, row in zip(said, rows, strict=True)]
        traits = dict(zip(outputs["names"], outputs["traits"].tolist(), strict=True))
        colours = (
            tuple(each[:3].tolist()) if each[3] else None for each in outputs.get("colours", ())
        )
        return Reading(traits, said, outputs["ignored"].split(), *colours)

    return Call(model, "read_text", build, text=text)


def traits_to_face(names: Sequence[str], traits: Traits, seed: Seeds) -> Call[np.ndarray]:
    stated = _statements(names, traits)
    return Call("face", "traits_to_face", lambda image: image, traits=stated, seed=seed)


def blend_faces(
    names: Sequence[str], traits: Traits, seed: Seeds, other_seed: Seeds, share: Shares
) -> Call[np.ndarray]:
    given = {"seed": seed, "other_seed": other_seed, "share": share}
    stated = _statements(names, traits)
    return Call("face", "blend_faces", lambda image: image, traits=stated, **given)


def weakened(readings: Any, seed: Seeds, strength: Shares) -> Call[np.ndarray]:
    """The faces of one `Reading` or a list, with what they state multiplied by `strength`."""
    is_single, strength = isinstance(readings, Reading), _plain(strength)
    rows = [list(each.traits.values()) for each in ([readings] if is_single else readings)]
    is_list = _is_list("strength", strength)
    factors = [[_share(each, "strength")] for each in (strength if is_list else [strength])]
    if is_list and not is_single and len(factors) != len(rows):
        raise InputError("lists must be equally long: text and strength are not")
    stated = np.reshape(factors, (-1, 1)) * rows
    stated = stated[0] if is_single and not is_list else stated
    return Call("face", "traits_to_face", lambda image: image, traits=stated, seed=seed)


def sweep(
    reading: Reading, trait: str, seed: int, frames: int, unsupported: Collection[str] = ()
) -> Call[np.ndarray]:
    if not isinstance(reading, Reading):
        raise InputError("a sweep takes one text")
    if trait in unsupported:
        raise InputError(f"the model cannot draw {trait}")
    lowest = 0 if f"-{trait}" in unsupported else -1
    rows = [reading.traits | {trait: _between(lowest, 1, share)} for share in _shares(frames)]
    return traits_to_face(list(reading.traits), rows, _seed(_plain(seed)))


def interpolation(
    readings: Sequence[Reading], seed: int, to_seed: int | None, frames: int
) -> Call[np.ndarray]:
    (first, last), shares = (each.traits for each in readings), _shares(frames)
    rows = [
        {name: _between(value, last[name], share) for name, value in first.items()}
        for share in shares
    ]
    seed = _seed(_plain(seed))
    if to_seed is None:
        return traits_to_face(list(first), rows, seed)
    return blend_faces(list(first), rows, seed, _seed(_plain(to_seed)), shares)


def _between(first: float, last: float, share: float) -> float:
    """Halfway from denied to affirmed is not unsaid, which would leave the trait to the seed."""
    return first + share * (last - first) or 1e-6 * (first * last < 0)


def traits_to_person(
    names: Sequence[str],
    traits: Traits,
    keypoints: np.ndarray,
    upper: Colours,
    lower: Colours,
    reference: Photos,
    seed: Seeds,
) -> Call[np.ndarray]:
    try:
        colours = np.stack(np.broadcast_arrays(_colours(upper), _colours(lower)), axis=-2)
    except InputError:
        raise
    except ValueError:
        raise InputError("lists must be equally long: upper and lower are not") from None
    given = {"colours": colours, "keypoints": keypoints, "image_bytes": reference, "seed": seed}
    stated = _statements(names, traits)
    return Call("person", "traits_to_person", lambda image: image, traits=stated, **given)


def _as_method(method: Any, plan: Callable[..., Any]) -> Any:
    """Gives the method the plan's name, help text and parameters."""
    owner = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__signature__ = inspect.Signature([owner, *inspect.signature(plan).parameters.values()])
    return functools.wraps(plan)(method)


def _blocking[**Arguments, Result](
    plan: Callable[Arguments, Call[Result]],
) -> Callable[Concatenate[Calls, Arguments], Result]:
    def method(self: Calls, /, *values: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self._run(plan(*values, **named))

    return _as_method(method, plan)


def _awaitable[**Arguments, Result](
    plan: Callable[Arguments, Call[Result]],
) -> Callable[Concatenate[AsyncCalls, Arguments], Coroutine[None, None, Result]]:
    async def method(
        self: AsyncCalls, /, *values: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        return await self._run(await asyncio.to_thread(plan, *values, **named))  # It reads photos.

    return _as_method(method, plan)


class Calls(abc.ABC):
    # Traits that the model cannot draw, or with a minus deny. A server does not tell its clients.
    unsupported_traits: Collection[str] = ()

    face_to_text = _blocking(face_to_text)
    text_to_pose = _blocking(text_to_pose)
    pose_to_image = _blocking(pose_to_image)
    text_to_pose_to_image = _blocking(text_to_pose_to_image)
    read_text = _blocking(read_text)
    edit_photo = _blocking(edit_photo)

    def text_to_face(self, text: Texts, seed: Seeds = 0, strength: Shares = 1) -> np.ndarray:
        """Faces, uint8 [size, size, 3] each. A `strength` below 1 weakens what is said."""
        if _is_full(strength):
            return self._run(text_to_face(text, seed))
        return self._run(weakened(self.read_text(text, "face"), seed, strength))

    def sweep(self, text: str, trait: str, seed: int = 0, frames: int = FRAMES) -> np.ndarray:
        """One face, `frames` times, as one trait goes from denied to affirmed."""
        reading = self.read_text(text, "face")
        return self._run(sweep(reading, trait, seed, frames, self.unsupported_traits))

    def interpolate(
        self,
        text: str,
        to_text: str | None = None,
        seed: int = 0,
        to_seed: int | None = None,
        frames: int = FRAMES,
    ) -> np.ndarray:
        """`frames` faces, from that of one text and seed to that of another text, seed or both."""
        readings = self.read_text([text, text if to_text is None else to_text], "face")
        return self._run(interpolation(readings, seed, to_seed, frames))

    def blend_faces(
        self, traits: Traits, seed: Seeds, other_seed: Seeds, share: Shares = 0.5
    ) -> np.ndarray:
        """Faces between those of two seeds: `share` runs from 0 at `seed` to 1 at the other."""
        names = list(self.read_text("a", "face").traits)
        return self._run(blend_faces(names, traits, seed, other_seed, share))

    def traits_to_face(self, traits: Traits, seed: Seeds = 0) -> np.ndarray:
        """Faces from statements by name, each from -1 to 1: {"Smiling": 0.5, "Eyeglasses": -1}."""
        names = list(self.read_text("a", "face").traits)
        return self._run(traits_to_face(names, traits, seed))

    def traits_to_person(
        self,
        traits: Traits,
        keypoints: np.ndarray,
        upper: Colours = None,
        lower: Colours = None,
        reference: Photos = None,
        seed: Seeds = 0,
    ) -> np.ndarray:
        """People from statements by name. A garment's colour is "#rrggbb" or (red, green, blue)."""
        names = list(self.read_text("a", "person").traits)
        return self._run(traits_to_person(names, traits, keypoints, upper, lower, reference, seed))

    def _run[Result](self, call: Call[Result]) -> Result:
        replies = []
        for inputs in call.requests():
            with call.finding_row():
                replies.append(self._predict(call, inputs))
        return call.finish(replies)

    @abc.abstractmethod
    def _predict(self, call: Call[Any], inputs: Arrays) -> Arrays: ...


class AsyncCalls(abc.ABC):
    face_to_text = _awaitable(face_to_text)
    text_to_pose = _awaitable(text_to_pose)
    pose_to_image = _awaitable(pose_to_image)
    text_to_pose_to_image = _awaitable(text_to_pose_to_image)
    read_text = _awaitable(read_text)
    edit_photo = _awaitable(edit_photo)

    async def text_to_face(self, text: Texts, seed: Seeds = 0, strength: Shares = 1) -> np.ndarray:
        """As `Client.text_to_face`."""
        if _is_full(strength):
            return await self._run(text_to_face(text, seed))
        return await self._run(weakened(await self.read_text(text, "face"), seed, strength))

    async def sweep(self, text: str, trait: str, seed: int = 0, frames: int = FRAMES) -> np.ndarray:
        """As `Client.sweep`."""
        return await self._run(sweep(await self.read_text(text, "face"), trait, seed, frames))

    async def interpolate(
        self,
        text: str,
        to_text: str | None = None,
        seed: int = 0,
        to_seed: int | None = None,
        frames: int = FRAMES,
    ) -> np.ndarray:
        """As `Client.interpolate`."""
        readings = await self.read_text([text, text if to_text is None else to_text], "face")
        return await self._run(interpolation(readings, seed, to_seed, frames))

    async def blend_faces(
        self, traits: Traits, seed: Seeds, other_seed: Seeds, share: Shares = 0.5
    ) -> np.ndarray:
        """As `Client.blend_faces`."""
        names = list((await self.read_text("a", "face")).traits)
        return await self._run(blend_faces(names, traits, seed, other_seed, share))

    async def traits_to_face(self, traits: Traits, seed: Seeds = 0) -> np.ndarray:
        """As `Client.traits_to_face`."""
        names = list((await self.read_text("a", "face")).traits)
        return await self._run(traits_to_face(names, traits, seed))

    async def traits_to_person(
        self,
        traits: Traits,
        keypoints: np.ndarray,
        upper: Colours = None,
        lower: Colours = None,
        reference: Photos = None,
        seed: Seeds = 0,
    ) -> np.ndarray:
        """As `Client.traits_to_person`."""
        names = list((await self.read_text("a", "person")).traits)
        given = traits, keypoints, upper, lower, reference, seed
        return await self._run(await asyncio.to_thread(traits_to_person, names, *given))

    async def _run[Result](self, call: Call[Result]) -> Result:
        replies = []
        for inputs in call.requests():
            with call.finding_row():
                replies.append(await self._predict(call, inputs))
        return call.finish(replies)

    @abc.abstractmethod
    async def _predict(self, call: Call[Any], inputs: Arrays) -> Arrays: ...


def write_tensor(tensor: Any, array: np.ndarray) -> None:
    """Fills a TensorProto, several times faster than tf.make_tensor_proto."""
    tensor.dtype = _TYPE_NUMBERS[array.dtype]
    for size in array.shape:
        tensor.tensor_shape.dim.add(size=size)
    if array.dtype == object:
        tensor.string_val.extend(array.ravel())
    else:
        tensor.tensor_content = array.tobytes()


@contextlib.contextmanager
def reading(photo: Photo) -> Iterator[tuple[Image.Image, bytes]]:
    """The image, and its encoding if it came with one. A failure to decode it is an InputError."""
    subject = name_of(photo)
    try:
        image, content = _open(photo)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if not image.width * image.height:
            raise InputError(f"{subject} has no pixels")
        yield image, content
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{subject} has over {MOST_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise InputError(f"cannot read {subject}: it is not an image of a known format") from None
    except (*photo_files.UNREADABLE, TypeError) as error:
        reason = getattr(error, "strerror", None) or str(error).strip()
        raise InputError(f"cannot read {subject}: {reason}") from None


def name_of(photo: Photo) -> str:
    return f"the photo {photo}" if isinstance(photo, str | os.PathLike) else "the photo"


def in_row(row: int, reason: object) -> str:
    """Rows count from 0, as the caller's lists do."""
    return f"row {row}: {reason}"


def cause(message: str) -> str:
    """The readable part of an error from inside a model's graph, whose checks put it in <<>>."""
    if stated := re.search(r"<<(.+?)>>", message):
        return stated[1]
    if re.search(r"Decode(Jpeg|Image|Bmp)|ExtractJpegShape|Substr", message):
        return "the photo is corrupt or cut short"
    return message


def _plain(value: Any) -> Any:
    """The value, with NumPy's arrays and Python's values for any library's tensors."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if hasattr(value, "numpy"):
        value = value.numpy()
    if hasattr(value, "__array__") and not isinstance(value, str | bytes):
        value = np.asarray(value)
        return value if value.ndim else value.item()
    return value


def _in_row(row: int, convert: Callable[[Any], Any], value: Any) -> Any:
    try:
        return convert(value)
    except InputError as error:
        raise InputError(in_row(row, error)) from None


def _decoded(texts: Any) -> Any:
    return texts.decode() if isinstance(texts, bytes) else [_decoded(each) for each in texts]


def _statements(names: Sequence[str], traits: Any) -> np.ndarray:
    """[traits], or [B, traits] for a list."""
    if isinstance(traits, list | tuple) and all(isinstance(each, Mapping) for each in traits):
        convert = functools.partial(_statements, names)
        rows = [_in_row(row, convert, each) for row, each in enumerate(traits)]
        return np.reshape(rows, (-1, len(names)))
    if not isinstance(traits, Mapping):
        raise InputError('traits must be a dict such as {"Smiling": 1}, or a list of them')
    traits = {name: _plain(value) for name, value in traits.items()}
    for name, value in traits.items():
        if name not in names:
            lower = {each.lower(): each for each in names}
            near = [lower[each] for each in difflib.get_close_matches(str(name).lower(), lower)]
            listed = f"did you mean {', '.join(near)}?" if near else f"it has {', '.join(names)}"
            raise InputError(f"the model has no trait {name!r}: {listed}")
        # False would be unsaid, which nobody means by it.
        if (
            isinstance(value, bool)
            or not isinstance(value, numbers.Real)
            or not -1 <= float(value) <= 1
        ):
            raise InputError(f"the trait {name} must be a number from -1 to 1, not {value!r}")
    return np.array([traits.get(name, 0) for name in names], "float32")


def _colours(colour: Any) -> np.ndarray:
    """Red, green, blue and whether it is named: [4], or [B, 4] for a list."""
    colour = _plain(colour)
    if colour is None:
        return np.zeros(4, "float32")
    if isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour):
        colour = ImageColor.getrgb(colour)
    if isinstance(colour, list | tuple | np.ndarray):
        if not any(isinstance(each, numbers.Real) for each in colour):
            return np.reshape(
                [_in_row(row, _colours, each) for row, each in enumerate(colour)], (-1, 4)
            )
        if len(colour) == 3 and all(
            isinstance(each, numbers.Real) and 0 <= float(each) <= 255 for each in colour
        ):
            return np.array([*colour, 1], "float32")
    raise InputError(f'a colour is "#rrggbb" or three numbers from 0 to 255, not {colour!r}')


def _is_list(name: str, value: Any) -> bool:
    if name in ("traits", "colours"):
        return bool(value.ndim == (2 if name == "traits" else 3))
    if name == "keypoints":
        return _keypoints_array(value).ndim == 3
    if isinstance(value, np.ndarray):
        return value.ndim == 1 or (name == "image_bytes" and value.ndim == 4)
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _text(text: Any) -> bytes:
    if not isinstance(text, str | bytes):
        raise InputError(f"a text must be a string, not {type(text).__name__}")
    try:
        text = text.decode() if isinstance(text, bytes) else text
        encoded = text.encode()
    except UnicodeError:
        raise InputError("the text is not UTF-8") from None
    if len(encoded) > MOST_TEXT_BYTES:
        raise InputError(f"the text is over {MOST_TEXT_BYTES} bytes long")
    words = len(re.findall(r"[^\W_]+", text.lower()))
    if words > MOST_WORDS:
        raise InputError(f"the text has over {MOST_WORDS} words")
    if not words and re.search(EMOJI, text):
        raise InputError(ONLY_EMOJI)
    if not words:
        raise InputError("the text is empty: describe the picture in words")
    return encoded


def _seed(seed: Any) -> int:
    if not isinstance(seed, int | np.integer) or not -(2**63) <= seed < 2**63:
        raise InputError(f"a seed must be a whole number that fits 64 bits, not {seed!r}")
    return operator.index(seed)


def _share(share: Any, name: str = "share") -> float:
    if not isinstance(share, numbers.Real) or not 0 <= float(share) <= 1:
        raise InputError(f"a {name} must be a number from 0 to 1, not {share!r}")
    return float(share)


def _is_full(strength: Any) -> bool:
    return isinstance(strength, numbers.Real) and strength == 1


def _shares(frames: Any) -> list[float]:
    if not isinstance(frames, int | np.integer) or not 2 <= frames <= MOST_FRAMES:
        raise InputError(f"frames must be a whole number from 2 to {MOST_FRAMES}, not {frames!r}")
    return np.linspace(0, 1, frames).tolist()


def _keypoints_array(keypoints: Any) -> np.ndarray:
    try:
        array = np.asarray(keypoints, "float32")
    except TypeError, ValueError:
        raise InputError("keypoints must be an array of numbers") from None
    if array.ndim not in (2, 3) or array.shape[-2:] != (18, 3):
        raise InputError(
            f"keypoints must have the shape [18, 3] or [B, 18, 3], not {list(array.shape)}"
        )
    return array


def _keypoints(keypoints: Any) -> np.ndarray:
    array = _keypoints_array(keypoints)
    if not (np.abs(array) <= MOST_COORDINATE).all():
        raise InputError("a keypoint is NaN, infinite or far outside the image")
    if not np.isin(array[..., 2], (0, 1)).all():
        raise InputError("a keypoint's third value, visible, must be 0 or 1")
    return array


def _photo(photo: Any) -> _Encoded:
    """The photo's own file if the graph reads it, so that it means what it does to a raw caller."""
    if photo is None or (isinstance(photo, bytes) and not photo):
        return _Encoded()
    with reading(photo) as (image, content):
        if not content or not photo_files.suits_graph(image):
            return _Encoded(photo_files.small_png(image))
        encoded = _Encoded(content)
        encoded.pixels = image.width * image.height
        return encoded


def _open(photo: Any) -> tuple[Image.Image, bytes]:
    """The image, and its encoding if it came with one."""
    photo = _plain(photo)
    if isinstance(photo, Image.Image):
        return photo, b""
    if isinstance(photo, np.ndarray):
        if photo.dtype != np.uint8:
            raise InputError(f"a photo's array must be uint8, not {photo.dtype}")
        return Image.fromarray(photo), b""
    if isinstance(photo, str | os.PathLike):
        with Path(photo).open("rb") as file:
            photo = file.read(MOST_PHOTO_BYTES + 1)
    if len(memoryview(photo)) > MOST_PHOTO_BYTES:
        raise InputError(f"the photo is over {MOST_PHOTO_BYTES // 2**20} MiB")
    return photo_files.open_photo(photo), bytes(photo)


_CONVERTERS: dict[str, tuple[Any, Any]] = {
    "text": (_text, object),
    "seed": (_seed, "int64"),
    "other_seed": (_seed, "int64"),
    "share": (_share, "float32"),
    "keypoints": (_keypoints, "float32"),
    "traits": (np.asarray, "float32"),
    "colours": (np.asarray, "float32"),
    "image_bytes": (_photo, object),
}
