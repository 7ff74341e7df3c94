"""Photos inside the graph. Pillow, which shares no code with it, says what each file shows."""

import io
import struct
from random import Random

import numpy as np
import pytest
import tensorflow as tf
from PIL import ExifTags, Image, ImageDraw

from tpsynth.graph import photo_headers
from tpsynth.graph.photos import decode_photos
from tpsynth.runtime import old_exports
from tpsynth_client import calls, photo_files


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def decoded(content, height, width):
    return (decode_photos(tf.constant([content]), height, width)[0].numpy() + 1) * 127.5


def assert_as_pillow_shows(content, tolerance=1):
    expected = photo_files.upright(photo_files.open_photo(content))
    found = decoded(content, expected.height, expected.width)
    np.testing.assert_allclose(found, expected, atol=tolerance)


def noise(size, mode="RGB", seed=0):
    bands = Random(seed).randbytes(size[0] * size[1] * len(mode))
    return Image.frombytes(mode, size, bands)


def tagged(orientation, endian="<"):
    exif = Image.Exif()
    exif.endian = endian
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Orientation] = "A phone", orientation
    return exif.tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "WEBP"])
@pytest.mark.parametrize(
    ("mode", "size"), [("RGB", (9, 5)), ("RGB", (1300, 2100)), ("L", (70, 70))]
)
def test_the_graph_decodes_each_format_at_any_size(kind, mode, size):
    image = Image.new("RGB", size, (200, 40, 90)).convert(mode)
    expected = np.tile(image.convert("RGB").getpixel((0, 0)), (128, 64, 1))
    np.testing.assert_allclose(decoded(encoded(image, kind), 128, 64), expected, atol=3)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "P"), ("BMP", "P"), ("PNG", "1"), ("BMP", "1"), ("BMP", "L"), ("JPEG", "CMYK")],
)
def test_the_graph_decodes_palettes_and_ink(kind, mode):
    assert_as_pillow_shows(encoded(noise((7, 5)).quantize().convert(mode), kind), 2)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_as_its_exif_says(kind):
    for orientation in range(10):  # 0 and 9 mean nothing.
        exif = tagged(orientation, "<>"[orientation % 2])
        assert_as_pillow_shows(encoded(noise((6, 10)), kind, exif=exif, lossless=True))


def test_the_orientation_is_found_wherever_it_is_and_nowhere_else():
    image, exif = noise((6, 10)), tagged(6)
    plain, turned = encoded(image, "JPEG"), encoded(image, "JPEG", exif=exif)
    comments = (b"\xff\xfe\xff\xff" + bytes(65533)) * 3
    png, with_chunk = encoded(image), encoded(image, exif=exif)
    chunk = with_chunk[with_chunk.index(b"eXIf") - 4 :][: len(exif) + 6]
    for content in [
        turned[:2] + comments + b"\xff" + turned[2:],
        plain + turned,  # As a phone appends a depth map.
        encoded(image, "JPEG", xmp=b'<a tiff:Orientation="8"/>'),
        encoded(image, "JPEG", xmp=b"<tiff:Orientation>3</tiff:Orientation>"),
        encoded(image, "JPEG", xmp=b'<a tiff:Orientation="8"/>', exif=tagged(1)),
        png[:-12] + chunk + png[-12:],
    ]:
        assert_as_pillow_shows(content)


def test_damaged_exif_never_fails_a_photo():
    chance, image = Random(0), Image.new("RGB", (4, 4), "white")
    for _ in range(100):
        exif = bytearray(tagged(6)[: chance.randint(7, 50)])
        exif[chance.randrange(6, len(exif))] = chance.choice([0, 1, 127, 255])
        assert decoded(encoded(image, "JPEG", exif=bytes(exif)), 4, 4).min() > 250


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("PNG", "RGBA", {}),
        ("PNG", "LA", {}),
        ("WEBP", "RGBA", {"lossless": True}),
        ("BMP", "RGBA", {}),
        ("PNG", "P", {"transparency": bytes(range(256))}),
        ("PNG", "RGB", {"transparency": noise((1, 1), "RGBA").getpixel((0, 0))[:3]}),
        ("PNG", "L", {"transparency": noise((9, 7), "RGBA").convert("L").getpixel((0, 0))}),
        ("PNG", "1", {"transparency": 0}),
    ],
)
def test_transparent_parts_become_white(kind, mode, options):
    image = noise((9, 7), "RGBA")
    image = image.convert("RGB").quantize() if mode == "P" else image.convert(mode)
    assert_as_pillow_shows(encoded(image, kind, **options))


def test_a_large_cut_out_is_what_it_is_on_white():
    image = noise((20, 30), "RGBA").resize((700, 900), Image.Resampling.NEAREST)
    expected = decoded(encoded(photo_files.upright(image)), 128, 64)
    np.testing.assert_allclose(decoded(encoded(image), 128, 64), expected, atol=1)


@pytest.mark.parametrize("target", [(128, 64), (64, 64)])
def test_a_circle_stays_round_and_in_the_middle_of_a_photo_of_any_shape(target):
    chance = Random(0)
    for _ in range(25):
        width, height = chance.randint(150, 900), chance.randint(150, 900)
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).circle((width / 2, height / 2), min(width, height / 2) / 3, 255)
        orientation, kind = chance.randint(1, 8), chance.choice(["JPEG", "PNG"])
        stored = image.transpose(Image.Transpose.TRANSPOSE) if orientation >= 5 else image
        light = decoded(encoded(stored, kind, exif=tagged(orientation)), *target)[..., 0]
        places = np.argwhere(light > 127)
        assert places[:, 0].std() == pytest.approx(places[:, 1].std(), rel=0.06)
        np.testing.assert_allclose(places.mean(axis=0) + 0.5, np.divide(target, 2), atol=1.1)


def test_a_narrow_crop_keeps_its_head_and_feet_and_a_wide_photo_its_middle():
    narrow, wide = noise((40, 128)), noise((200, 128))
    expected = np.pad(narrow, [(0, 0), (12, 12), (0, 0)], "edge")
    np.testing.assert_allclose(decoded(encoded(narrow), 128, 64), expected, atol=0.01)
    np.testing.assert_allclose(
        decoded(encoded(wide), 128, 64), np.array(wide)[:, 68:132], atol=0.01
    )


def test_rows_of_every_kind_share_a_batch():
    image = noise((8, 16))
    contents = [b"", encoded(image), encoded(image, "JPEG"), encoded(image, "BMP")]
    for rows in (contents[:1], contents[:3], contents):
        together = (decode_photos(tf.constant(rows), 16, 8).numpy() + 1) * 127.5
        np.testing.assert_array_equal(together, [decoded(each, 16, 8) for each in rows])
        assert not together[0].any()


def bmp(size, bits, compression, pixels, extra=b"", header=40):
    facts = struct.pack("<IiiHHI20x", header, *size, 1, bits, compression)
    if header == 12:
        facts = struct.pack("<IHHHH", header, *size, 1, bits)
    return b"BM" + struct.pack("<8xI", 14 + len(facts) + len(extra)) + facts + extra + pixels


@pytest.mark.parametrize(
    ("bits", "header", "masks"),
    [
        *((bits, header, ()) for bits in (1, 4, 8, 24) for header in (12, 40)),
        (16, 40, ()),
        (32, 40, ()),
        (16, 40, (0xF800, 0x7E0, 0x1F)),
        (32, 56, (0xFF000000, 0xFF0000, 0xFF00, 0)),
        (32, 124, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
    ],
)
def test_every_plain_kind_of_bmp(bits, header, masks):
    chance = Random(bits)
    for width in range(1, 10):
        height = chance.choice([3] if header == 12 else [3, -3])
        extra = struct.pack(f"<{len(masks)}I", *masks).ljust(header - 40, b"\0")
        extra += chance.randbytes((3 if header == 12 else 4) * 2**bits if bits <= 8 else 0)
        pixels = chance.randbytes((width * bits + 31) // 32 * 4 * 3 + chance.randint(0, 2))
        assert_as_pillow_shows(bmp((width, height), bits, 3 * bool(masks), pixels, extra, header))


@pytest.mark.parametrize(("bits", "compression"), [(8, 1), (4, 2)])
def test_run_lengths_in_a_bmp(bits, compression):
    chance = Random(0)
    for _ in range(30):
        width, height, stream, x, y = chance.randint(1, 20), chance.randint(1, 6), b"", 0, 0
        while y < height:
            count, kind = chance.randint(0, width - x), chance.choice(["run", "list", "move"])
            if count == 0:
                stream, x, y = stream + b"\0\0", 0, y + 1
                continue
            if kind == "list" and count >= 3:
                stream += bytes([0, count]) + chance.randbytes((count * bits + 15) // 16 * 2)
            elif kind == "move" and x + count < width:
                up = chance.randint(0, y < height - 1)
                stream, y = stream + bytes([0, 2, count, up]), y + up
            else:
                stream += bytes([count]) + chance.randbytes(1)
            x += count
        # Pillow takes the end of an empty line for no line, so the expected picture is drawn here.
        palette = np.frombuffer(chance.randbytes(4 * 2**bits), "uint8").reshape(-1, 4)
        content = bmp((width, height), bits, compression, stream + b"\0\1", palette.tobytes())
        expected = palette[painted(stream, width, height, bits)][::-1, :, 2::-1]
        np.testing.assert_allclose(decoded(content, height, width), expected, atol=0.01)


def painted(stream, width, height, bits):
    """Follows run-length commands one at a time."""
    indices, reader, x, y = np.zeros((height, width), int), io.BytesIO(stream), 0, 0
    while command := reader.read(2):
        count, code = command
        if count or code > 2:
            source = bytes([code]) * count or reader.read((code * bits + 15) // 16 * 2)
            values = list(source) if bits == 8 else [int(digit, 16) for digit in source.hex()]
            count = count or code
            indices[y, x : x + count] = values[:count]
            x += count
        elif code:
            x, y = np.add((x, y), list(reader.read(2)))
        else:
            x, y = 0, y + 1
    return indices


def test_a_damaged_bmp_is_read_or_refused_and_nothing_worse():
    chance, outcomes = Random(0), set()
    sources = [
        encoded(noise((5, 4)), "BMP"),
        bmp((5, 4), 4, 2, b"\5\1\0\0" * 4 + b"\0\1", bytes(64)),
    ]
    for _ in range(200):
        content = bytearray(chance.choice(sources))
        content[chance.choice([10, 14, 18, 22, 25, 28, 30, -3, -6])] = chance.choice(
            [0, 2, 16, 255]
        )
        try:
            outcomes.add(decoded(bytes(content[: chance.choice([20, -5, None])]), 4, 4).shape)
        except tf.errors.InvalidArgumentError as error:
            outcomes.add(calls.cause(error.message)[:9])
    assert outcomes == {(4, 4, 3), "the photo"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bmp((9, 9), 24, 0, bytes(99)), "corrupt or cut short"),
        (bmp((9, 9), 8, 1, b"\x09\1\0\0", bytes(1024)), "corrupt or cut short"),
        (bmp((9, 9), 24, 4, bytes(999)), "a BMP of an unknown kind"),
        (bmp((5000, 5000), 8, 1, b"\0\1", bytes(1024)), "run-length BMP of over 16 megapixels"),
        (encoded(Image.new("RGB", (8, 8)), "HEIF"), "the photo is HEIC"),
        (encoded(Image.new("RGB", (8, 8)), "GIF"), "not a JPEG, PNG, BMP or WebP"),
    ],
    ids=["short", "short runs", "JPEG inside", "large runs", "HEIC", "GIF"],
)
def test_the_graph_names_what_it_cannot_read(content, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        decoded(content, 4, 4)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {}),
        ("PNG", "RGB", {}),
        ("BMP", "RGB", {}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGB", {"lossless": True}),
        ("WEBP", "RGBA", {}),
    ],
)
def test_the_graph_counts_pixels_exactly_before_it_decodes(monkeypatch, kind, mode, options):
    content = tf.constant([encoded(Image.new(mode, (300, 259)), kind, **options)])
    monkeypatch.setattr(photo_headers, "MOST_PIXELS", 300 * 259)
    assert photo_headers.checked_sizes(content).numpy().tolist() == [[259, 300]]
    monkeypatch.setattr(photo_headers, "MOST_PIXELS", 300 * 259 - 1)
    with pytest.raises(tf.errors.InvalidArgumentError, match="megapixels"):
        photo_headers.checked_sizes(content)


def test_a_calls_pixels_are_counted_before_any_is_decoded():
    header = bmp((10900, 10900), 1, 0, b"")
    with pytest.raises(tf.errors.InvalidArgumentError, match="one call have over 4000 megapixels"):
        decode_photos(tf.constant([header] * 34), 4, 4)


@pytest.mark.parametrize(("count", "size"), [(256, (4096, 3072)), (32, (12000, 10000))])
def test_phone_photos_fill_a_call_and_the_largest_a_batch_of_servings(count, size):
    assert len(photo_headers.checked_sizes(tf.constant([bmp(size, 1, 0, b"")] * count))) == count


def sent(photo):
    """What the graph makes of the photo as the methods send it."""
    (content,) = calls.face_to_text(photo).inputs["image_bytes"]
    return decoded(bytes(content), 16, 16)


GREYS = np.arange(256).reshape(16, 16)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("PPM", (GREYS * 257).astype("uint16")),
        ("PNG", (GREYS * 257).astype("uint16")),
        ("TIFF", (GREYS * 257).astype("uint16")),
        ("TIFF", GREYS.astype("int32")),
        ("TIFF", (GREYS * 257).astype("int32")),
        ("TIFF", (GREYS * (2**31 // 255)).astype("int32")),
        ("TIFF", (GREYS / 255).astype("float32")),
        ("TIFF", (GREYS / 127.5 - 1).astype("float32")),
        ("TIFF", GREYS.astype("float32")),
        ("TIFF", (GREYS * 257).astype("float32")),
    ],
)
def test_deep_greys_keep_their_look(kind, values):
    content = encoded(Image.fromarray(values), kind)
    np.testing.assert_allclose(sent(content)[..., 0], GREYS, atol=1)
    np.testing.assert_allclose(
        photo_files.upright(photo_files.open_photo(content)).convert("L"), GREYS, atol=1
    )


def test_a_dark_deep_photo_stays_dark_and_a_short_range_is_stretched():
    assert sent(encoded(Image.fromarray(GREYS.astype("uint16")), "PPM")).max() <= 1.01
    ten_bits = b"P5 16 16 1023\n" + (GREYS * 4).astype(">u2").tobytes()
    np.testing.assert_allclose(sent(ten_bits)[..., 0], GREYS, atol=1.1)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_a_phones_heic_is_read_upright(kind):
    image = Image.fromarray(GREYS.astype("uint8")).convert("RGB")
    content = encoded(image.rotate(90), kind, exif=tagged(6), quality=100)
    np.testing.assert_allclose(sent(content), image, atol=4)


def test_the_methods_send_the_file_that_a_raw_caller_would():
    for content in (encoded(noise((8, 8)), "JPEG", exif=tagged(6)), encoded(noise((8, 8), "RGBA"))):
        assert calls.face_to_text(content).inputs["image_bytes"].tolist() == [content]


def test_an_earlier_export_is_given_photos_that_it_reads_right():
    image = noise((6, 10))
    plain = [b"", encoded(image, "JPEG")]
    others = [encoded(image, exif=tagged(6)), encoded(noise((6, 10), "LA")), encoded(image, "BMP")]
    inputs = {"image_bytes": np.array(plain + others, object)}
    found = old_exports.with_plain_photos(inputs)["image_bytes"].tolist()
    assert found[:2] == plain
    for before, after in zip(others, found[2:], strict=True):
        expected = photo_files.upright(photo_files.open_photo(before))
        np.testing.assert_array_equal(tf.io.decode_png(after), expected)
