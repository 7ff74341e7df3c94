"""What `tpsynth.load` returns: a model that also does whole jobs."""

import os
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from tpsynth import storage
from tpsynth.body import estimator
from tpsynth.errors import UsageError
from tpsynth.jobs import editing
from tpsynth.jobs.datasets import DataSet
from tpsynth.jobs.face_sets import FaceSet
from tpsynth.jobs.person_sets import VIEWS, PersonSet
from tpsynth.runtime import library
from tpsynth_client.calls import Photo


class Model(library.Model):
    def edit(
        self, photo: Photo, text: str, pose_estimator: str | os.PathLike[str] = estimator.DEFAULT
    ) -> Image.Image:
        """The photo at its own size, with its person's garments in the colours that are named."""
        return editing.edit(self, photo, text, os.fspath(pose_estimator)).image

    def write_dataset(
        self,
        out: str | os.PathLike[str],
        *,
        count: int | None = None,
        balance: Sequence[str] = (),
        identities: int | None = None,
        views: int | None = None,
        prompts: Sequence[str] = (),
        seed: int = 0,
        shard: str = "1/1",
    ) -> None:
        """Draws a labelled data set into a folder, as `tpsynth dataset` does, or finishes one.

        Faces take `count` and `balance`, and people `identities` and `views`.
        """
        if "://" in os.fspath(out):
            raise UsageError(f"--out must be a local folder, not {out}")
        texts, balanced = (
            [each] if isinstance(each, str) else [*each] for each in (prompts, balance)
        )
        settings: dict[str, dict[str, object]] = {
            "face": {"count": count, "balance": balanced or None},
            "person": {"identities": identities, "views": views},
        }
        del settings[self.name]
        ((other, unwanted),) = settings.items()
        if given := [name for name, value in unwanted.items() if value is not None]:
            raise UsageError(f"--{given[0]} needs a {other} model, and this is a {self.name} model")
        data: DataSet
        if self.name == "face":
            data = FaceSet(self, count, balanced, texts, seed)
            recipe = {"count": data.size, "balance": balanced}
        else:
            data = PersonSet(self, identities, VIEWS if views is None else views, texts, seed)
            recipe = {"identities": data.size, "views": data.views}
        listed = storage.digest(*map(os.fsencode, texts)) if texts else None
        data.write(Path(out), recipe | {"prompts": listed}, shard)
