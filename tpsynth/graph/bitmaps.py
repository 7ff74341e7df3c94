"""Decodes BMP inside the graph.

TensorFlow's own decoder takes only 8, 24 and 32 bits with not a byte to spare, and ignores
palettes, channel masks and run lengths.
"""

import tensorflow as tf

from tpsynth.graph import octets
from tpsynth.graph.inputs import require

MOST_RUN_LENGTH_PIXELS = 16_000_000
MOST_RUN_LENGTH_BYTES = 16 * 2**20

_FILE_HEADER_BYTES, _OLD_HEADER_BYTES, _ALPHA_HEADER_BYTES = 14, 12, 56
_PLAIN, _RUNS_OF_8, _RUNS_OF_4, _MASKS, _MASKS_WITH_ALPHA = 0, 1, 2, 3, 6
# The pairs of compression and bits that there are.
_KINDS = [
    *((_PLAIN, bits) for bits in (1, 2, 4, 8, 16, 24, 32)),
    (_RUNS_OF_8, 8),
    (_RUNS_OF_4, 4),
    *((_MASKS, bits) for bits in (16, 24, 32)),
    *((_MASKS_WITH_ALPHA, bits) for bits in (16, 32)),
]
_END, _MOVE = 1, 2  # What follows a count of 0. There, 0 ends a line.
_CORRUPT = "the photo is corrupt or cut short"


def size(head: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The height and width, from a file's first 32 bytes. The height is negative if top-down."""
    is_old, height = _is_old(head), octets.number(head, 22, 4)
    return (
        tf.where(is_old, octets.number(head, 20, 2), height - height // 2**31 * 2**32),
        tf.where(is_old, octets.number(head, 18, 2), octets.number(head, 18, 4)),
    )


def decode(content: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """uint8 [H, W, 3 or 4] with its rows as they are stored, and whether the lowest is first."""
    head = octets.read(content, 0, 70)
    is_old, (signed_height, width) = _is_old(head), size(head)
    height, start = tf.abs(signed_height), octets.number(head, 10, 4)
    bits = tf.where(is_old, octets.number(head, 24, 2), octets.number(head, 28, 2))
    compression = tf.where(is_old, tf.zeros_like(bits), octets.number(head, 30, 4))
    has_runs = (compression == _RUNS_OF_8) | (compression == _RUNS_OF_4)
    row_bytes = (width * bits + 31) // 32 * 4
    spare = octets.length(content) - start
    # Some writers do not pad the last row.
    needed = tf.where(
        has_runs, tf.ones_like(bits), (height - 1) * row_bytes + (width * bits + 7) // 8
    )
    is_known = tf.reduce_all(tf.stack([compression, bits]) == _KINDS, axis=1)
    is_modest = (height * width <= MOST_RUN_LENGTH_PIXELS) & (spare <= MOST_RUN_LENGTH_BYTES)
    checks = [
        require(tf.reduce_any(is_known), "the photo is a BMP of an unknown kind"),
        require((height * width > 0) & (spare >= needed), _CORRUPT),
        require(
            ~has_runs | is_modest,
            f"the photo is a run-length BMP of over {MOST_RUN_LENGTH_PIXELS // 10**6} megapixels "
            f"or {MOST_RUN_LENGTH_BYTES // 2**20} MiB",
        ),
    ]
    with tf.control_dependencies(checks):
        body = tf.strings.substr(content, start, spare)
    height, width, bits, row_bytes = (
        tf.cast(each, tf.int32) for each in (height, width, bits, row_bytes)
    )
    palette = _palette(content, head)

    def rows() -> tf.Tensor:
        flat = tf.io.decode_raw(body, tf.uint8, fixed_length=height * row_bytes)
        return tf.reshape(flat, [height, row_bytes])

    def with_runs() -> tf.Tensor:
        return tf.gather(palette, _expand_runs(body, height, width, bits))

    def with_palette() -> tf.Tensor:
        places = tf.range(8 // bits)
        colours_of_bytes = tf.gather(palette, _index(tf.range(256)[:, None], places, bits))
        colours = tf.gather(
            colours_of_bytes, tf.cast(rows()[:, : (width * bits + 7) // 8], tf.int32)
        )
        return tf.reshape(colours, [height, -1, 3])[:, :width]

    def with_channels() -> tf.Tensor:
        pixels = tf.reshape(rows()[:, : width * bits // 8], [height, width, -1])
        masks = _masks(head, compression, bits)
        return tf.cond(bits == 24, lambda: pixels[..., ::-1], lambda: _unmask(pixels, masks))

    image = tf.cond(has_runs, with_runs, lambda: tf.cond(bits <= 8, with_palette, with_channels))
    return image, signed_height > 0


def _is_old(head: tf.Tensor) -> tf.Tensor:
    return octets.number(head, 14, 4) == _OLD_HEADER_BYTES


def _palette(content: tf.Tensor, head: tf.Tensor) -> tf.Tensor:
    """uint8 [256, 3]."""
    table = octets.read(content, _FILE_HEADER_BYTES + octets.number(head, 14, 4), 1024)
    starts = tf.range(256)[:, None] * tf.where(_is_old(head), 3, 4)
    return tf.cast(tf.gather(table, starts + tf.constant([2, 1, 0])), tf.uint8)


def _index(byte: tf.Tensor, place: tf.Tensor, bits: tf.Tensor) -> tf.Tensor:
    """The palette index at this place in a byte, counting from its top."""
    shifted = tf.bitwise.right_shift(byte, 8 - bits * (place + 1))
    return tf.bitwise.bitwise_and(shifted, tf.bitwise.right_shift(255, 8 - bits))


def _masks(head: tf.Tensor, compression: tf.Tensor, bits: tf.Tensor) -> tf.Tensor:
    """int64 [3 or 4]: the bits of a pixel that hold red, green, blue and perhaps alpha."""
    stated = octets.number(tf.reshape(head[54:], [4, 4]), 0, 4)
    is_stated = (compression != _PLAIN) & tf.reduce_all(stated[:3] > 0)
    has_room = octets.number(head, 14, 4) >= _ALPHA_HEADER_BYTES
    has_alpha = is_stated & (has_room | (compression == _MASKS_WITH_ALPHA)) & (stated[3] > 0)
    usual = tf.constant([[0x7C00, 0x3E0, 0x1F, 0], [0xFF0000, 0xFF00, 0xFF, 0]], tf.int64)
    return tf.where(is_stated, stated, usual[bits // 32])[: 3 + tf.cast(has_alpha, tf.int32)]


def _unmask(pixels: tf.Tensor, masks: tf.Tensor) -> tf.Tensor:
    """uint8 [H, W, 2 or 4] to [H, W, len(masks)]."""
    padded = tf.pad(pixels, [[0, 0], [0, 0], [0, 4 - tf.shape(pixels)[2]]])
    values = tf.bitcast(tf.ensure_shape(padded, [None, None, 4]), tf.int32)[..., None]
    # Each channel's top eight bits, or as many as it has.
    reach = tf.bitwise.right_shift(masks[:, None], tf.range(32, dtype=tf.int64))
    shifts = tf.reduce_sum(tf.cast(reach > 255, tf.int64), axis=1)
    tops = tf.cast(tf.bitwise.right_shift(masks, shifts), tf.int32)
    levels = tf.bitwise.bitwise_and(tf.bitwise.right_shift(values, tf.cast(shifts, tf.int32)), tops)
    return tf.cast(levels * 255 // tops, tf.uint8)


def _expand_runs(
    body: tf.Tensor, height: tf.Tensor, width: tf.Tensor, bits: tf.Tensor
) -> tf.Tensor:
    """int32 [height, width]: palette indices. Pixels that the file skips have index 0."""
    word_count = tf.strings.length(body) // 2
    stream = tf.cast(tf.io.decode_raw(body, tf.uint8, fixed_length=2 * word_count + 4), tf.int32)
    starts = 2 * _commands(stream[: 2 * word_count], bits)
    count, code, across, up = (tf.gather(stream, starts + place) for place in range(4))
    is_run, is_move, is_line_end = count > 0, (count == 0) & (code == _MOVE), count + code == 0
    lengths = tf.where(is_run, count, tf.where(code > _MOVE, code, 0))

    line_ends = tf.cast(is_line_end, tf.int32)
    travelled = tf.cumsum(tf.where(is_move, across, lengths), exclusive=True)
    line_starts = tf.pad(tf.gather(travelled, tf.where(is_line_end)[:, 0]), [[1, 0]])
    x = travelled - tf.gather(line_starts, tf.cumsum(line_ends, exclusive=True))
    y = tf.cumsum(tf.where(is_move, up, line_ends), exclusive=True)
    is_whole = ((count == 0) & (code == _END)) | ((y >= height - 1) & (x + lengths >= width))
    with tf.control_dependencies([require(tf.reduce_any(is_whole), _CORRUPT)]):
        drawn = tf.where((lengths > 0) & (x < width) & (y < height))[:, 0]

    def of_strokes(values: tf.Tensor) -> tf.Tensor:
        """An empty stroke goes first, for the pixels before any other."""
        return tf.pad(tf.gather(values, drawn), [[1, 0]])

    firsts = of_strokes(y * width + x)
    begun = tf.raw_ops.DenseBincount(input=firsts[1:], size=height * width, weights=firsts[:0])
    stroke = tf.cumsum(begun)
    along = tf.range(height * width) - tf.gather(firsts, stroke)
    is_painted = along < tf.gather(of_strokes(tf.minimum(lengths, width - x)), stroke)
    # A run repeats one byte. Other strokes step through the bytes after their command.
    steps = tf.gather(of_strokes(tf.where(is_run, 0, bits)), stroke) * along // 8
    sources = tf.gather(of_strokes(starts + tf.where(is_run, 1, 2)), stroke) + steps
    byte = tf.gather(stream, tf.minimum(sources, 2 * word_count))
    indices = tf.where(is_painted, _index(byte, along % (8 // bits), bits), 0)
    return tf.reshape(indices, [height, width])


def _commands(stream: tf.Tensor, bits: tf.Tensor) -> tf.Tensor:
    """The two-byte words at which commands begin.

    Only a command tells where the next one is. Following them in turn would take the graph minutes,
    so this doubles the length of its jumps at each step.
    """
    count, code, end = stream[::2], stream[1::2], tf.size(stream) // 2
    operands = tf.where(code > _MOVE, (code * bits + 15) // 16, tf.cast(code == _MOVE, tf.int32))
    nexts = tf.range(end) + 1 + tf.where(count > 0, 0, tf.where(code == _END, end, operands))
    jumps = tf.concat([tf.minimum(nexts, end), [end]], axis=0)
    found, _ = tf.while_loop(
        lambda found, _: found[-1] < end,
        lambda found, jumps: [
            tf.concat([found, tf.gather(jumps, found)], axis=0),
            tf.gather(jumps, jumps),
        ],
        [tf.zeros([1], tf.int32), jumps],
        [tf.TensorShape([None])] * 2,
    )
    return found[: tf.reduce_sum(tf.cast(found < end, tf.int32))]
