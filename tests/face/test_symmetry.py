import numpy as np
import pytest

from tpsynth.data import images, shards
from tpsynth.data.sampling import weighted_rows
from tpsynth.face.config import FaceConfig
from tpsynth.face.examples import Faces
from tpsynth.face.symmetry import symmetry


@pytest.mark.parametrize("size", [64, 128])
def test_symmetry_falls_when_a_face_is_off_centre_and_not_with_its_light(size):
    half = np.random.default_rng(0).uniform(0, 255, (size, size // 2, 3))
    face, side_light = np.hstack([half, half[:, ::-1]]), np.linspace(0, 90, size)[:, None]
    assert symmetry(face) == pytest.approx(1)
    assert symmetry(face / 5 + side_light) == pytest.approx(1)
    assert abs(symmetry(np.roll(face, 3, axis=1))) < 0.2
    assert symmetry(0 * face) == 0


def test_only_the_most_symmetric_share_is_drawn(data):
    records = shards.read_records(data["face"], "train")
    scores = np.array([symmetry(images.decode(record)) for record in records])
    weights = Faces(FaceConfig(frontal_share=0.5), records).cumulative_weights
    drawn = set(weighted_rows(weights, 2000, np.random.default_rng(0)).tolist())
    assert drawn == set(np.flatnonzero(scores >= np.median(scores)).tolist())
    assert len(drawn) < 0.6 * len(records)
