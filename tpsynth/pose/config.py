"""Stage I's settings."""

import dataclasses
from typing import ClassVar

from tpsynth.training.config import Config, setting


@dataclasses.dataclass(frozen=True)
class PoseConfig(Config):
    base_size: ClassVar[int] = 128

    pose_steps: int = setting(6000, "Steps of Stage I.", least=1)
    pose_batch_size: int = setting(64, "Poses in a step of Stage I.", least=2)
    pose_width: int = setting(
        256, "Width of G1 and D1; Stage I's LSTM has a quarter.", least=8, shapes=True
    )
    pose_output: str = setting(
        "joints",
        "What G1 draws and D1 judges. regression has no basic pose, noise or D1.",
        choices=("joints", "heat_maps", "regression"),
        shapes=True,
    )
    pose_truncation: float = setting(1.0, "A further factor on --truncation, for Stage I alone.")
    basic_poses: int = setting(8, "K, the number of basic poses.", least=4, shapes=True)
    heat_map_weight: float = setting(0.005, "Lambda 1 of equation 3.")
    turn_weight: float = setting(0.0, "Weight that keeps the shoulders turned as the text says.")
    orientation_weight: float = setting(2.0, "Lambda 2 of equation 3.")
