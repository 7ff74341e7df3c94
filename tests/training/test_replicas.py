import json
from pathlib import Path


def test_a_step_on_two_devices_is_the_step_on_one(python, data):
    # Logical devices can be made only before TensorFlow starts, hence the new process.
    result = python(Path(__file__).with_name("replicas.py"), data["face"], data["person"])
    assert result.returncode == 0, result.stderr[-3000:]
    gaps = json.loads(result.stdout)
    assert list(gaps) == ["decoder", "face", "pose", "person"]
    assert max(gaps.values()) < 1e-3, gaps
