"""How much work each row of a request is, judged before any of it is done."""

import asyncio
import io

import numpy as np
from PIL import Image

from tpsynth.server.status import invalid
from tpsynth_client import photo_files
from tpsynth_client.calls import MOST_CALL_PIXELS, MOST_PIXELS, TOO_MANY_PIXELS, Arrays

BATCH_ROWS = 32

# What fills a batch: rows, bytes of text, bytes of photos, pixels. At their worst, each is a second
# or two of one core.
_BATCH = np.array([BATCH_ROWS, 4096, 16 * 2**20, 50_000_000])
_HEADER_BYTES = 2**18  # Pillow is slow to look through more.


async def shares(inputs: Arrays) -> np.ndarray:
    """[rows, 4]: how much of a batch each row takes, in each way that a batch can be full."""
    amounts = np.zeros((len(next(iter(inputs.values()))), len(_BATCH)))
    amounts[:, 0] = 1
    if "text" in inputs:
        amounts[:, 1] = list(map(len, inputs["text"]))
    counted = 0
    for row, photo in enumerate(inputs.get("image_bytes", ())):
        if not photo:
            continue
        pixels = _pixels(photo)
        amounts[row, 2:] = len(photo), pixels or MOST_PIXELS
        counted += pixels
        if counted > MOST_CALL_PIXELS:  # The graph will see only a slice, so it cannot tell.
            raise invalid(TOO_MANY_PIXELS)
        if row:
            await asyncio.sleep(0)
    return amounts / _BATCH


def _pixels(photo: bytes) -> int:
    """0 if the file's start does not tell, or tells of more than the graph will take."""
    try:
        image = Image.open(io.BytesIO(photo[:_HEADER_BYTES]), formats=photo_files.GRAPH_FORMATS)
    except photo_files.UNREADABLE:
        return 0
    pixels = image.width * image.height
    return pixels if pixels <= MOST_PIXELS else 0
