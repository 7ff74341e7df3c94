import json
from pathlib import Path

import pytest

# In 16 bits, rounding turns a new generator's gradient far. One that is lost is 1 away.
MOST_GAPS = {"float32": 1e-3, "bfloat16": 1, "float16": 1}


@pytest.mark.parametrize(
    ("name", "family", "stages", "usual"),
    [
        pytest.param("face", "paper", ["decoder", "face"], [], marks=pytest.mark.thorough),
        ("person", "paper", ["pose", "person"], ["float32", "bfloat16"]),
        ("face", "traits", ["text_head", "decoder", "face"], ["float32"]),
        pytest.param(
            "person", "traits", ["judge", "finder", "person"], [], marks=pytest.mark.thorough
        ),
    ],
)
def test_a_step_on_two_devices_is_the_step_on_one(
    request, python, data, name, family, stages, usual
):
    precisions = list(MOST_GAPS) if request.config.getoption("--thorough") else usual
    # Logical devices can be made only before TensorFlow starts, hence the new process.
    result = python(Path(__file__).with_name("replicas.py"), name, family, data[name], *precisions)
    assert result.returncode == 0, result.stderr[-3000:]
    gaps = json.loads(result.stdout)
    for precision in precisions:
        assert list(gaps[precision]) == stages
        for each in gaps[precision].values():
            assert each["gap"] < MOST_GAPS[precision] and 0.9 < each["size"] < 1.1, str(gaps)
