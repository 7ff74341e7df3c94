"""Cuts the playground's photos to their person, or to their middle when it cannot find one."""

import asyncio

import numpy as np
from PIL import Image

from tpsynth.body import estimator, frames
from tpsynth.errors import UsageError

_PATIENCE_SECONDS = 5  # For the estimator's download, which then goes on for the next photo.


class Framer:
    def __init__(self, place: str) -> None:
        """`place` is the pose estimator's, or empty. Only a photo starts a download."""
        self._place = place
        self._loading: asyncio.Task[estimator.PoseEstimator] | None = None
        is_file = place not in ("", estimator.DEFAULT) and "://" not in place
        self._estimator = estimator.PoseEstimator(place) if is_file else None

    async def frame(
        self, photo: Image.Image, height: int, width: int
    ) -> tuple[Image.Image, np.ndarray | None, str]:
        """The picture, and either its person's keypoints or why there are none."""
        try:
            found = await self._load()
            return *await asyncio.to_thread(found.crop, photo, height, width), ""
        except (UsageError, OSError) as error:
            return frames.middle(photo, height, width).cut(photo, height, width), None, str(error)

    async def _load(self) -> estimator.PoseEstimator:
        if not self._place:
            raise UsageError("this server has no pose estimator")
        if not self._estimator:
            if not self._loading or (self._loading.done() and self._loading.exception()):
                self._loading = asyncio.create_task(
                    asyncio.to_thread(estimator.PoseEstimator, self._place)
                )
            await asyncio.wait([self._loading], timeout=_PATIENCE_SECONDS)
            if not self._loading.done():
                raise UsageError("the pose estimator is still downloading")
            if self._loading.exception():  # Its message holds an address that may be private.
                raise UsageError("the pose estimator could not be downloaded")
            self._estimator = self._loading.result()
        return self._estimator
