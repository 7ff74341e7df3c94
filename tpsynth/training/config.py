"""The settings that every model has. A config's fields are the flags of `train`."""

import dataclasses
import math
from typing import Any, ClassVar

from tpsynth.errors import UsageError
from tpsynth.text import BUILT_IN_ENCODERS, LANGUAGES, MINILM, hub_places

HEAD = "text_head"  # The network, and the stage, that reads prompts.
# A generator is told the same statements whatever these are.
HEAD_SETTINGS = ("sentence_encoder", "read_clauses", "languages", "head_width")

# With --init, these replace the defaults of the configs that have such a setting.
FINE_TUNING = {
    "steps": 1500,
    "decoder_steps": 200,
    "judge_steps": 200,
    "pose_steps": 600,
    "generator_learning_rate": 4e-4,
    "average_steps": 200,
}
# These suit one run's data and machine. All else is the recipe, which --init passes on.
NOT_INHERITED = frozenset(
    """init only_text_head seed max_records frontal_share image_size precision batch_size
    pose_batch_size batch_parts large_discriminator discriminator_learning_rate
    warm_up_steps""".split()
)


def setting(
    default: Any,
    meaning: str,
    *,
    least: float = 0,
    most: float = math.inf,
    choices: tuple[object, ...] = (),
    shapes: bool = False,
    family: str = "",
) -> Any:
    """A config field, with its help text and the values that it may take.

    `shapes` marks those that a model's weights depend on, and `family` those that only one reads.
    """
    metadata = {
        "family": family,
        "meaning": meaning,
        "least": least,
        "most": most,
        "choices": choices,
        "shapes": shapes,
    }
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class Config:
    model: ClassVar[str]
    base_size: ClassVar[int]  # The height of the smallest images that the model draws.

    init: str = setting("", "Fine-tune this model: face, person or a run folder.")
    steps: int = setting(10000, "Steps of the last stage. No earlier stage takes more.", least=1)
    batch_size: int = setting(24, "Images in a step, over all replicas.", least=2)
    batch_parts: int = setting(
        0, "A batch is drawn in parts, which workers share out; 0 is one for each worker."
    )
    seed: int = setting(0, "Seed of the first weights and of every batch.", most=2**32 - 1)
    max_records: int = setting(0, "Train on this many records only; 0 is all.")
    precision: str = setting(
        "auto",
        "auto is bfloat16 where the hardware has it. float16 is for GPUs that do not.",
        choices=("auto", "float32", "bfloat16", "float16"),
    )
    generator_learning_rate: float = setting(8e-4, "Adam's rate for generators.")
    discriminator_learning_rate: float = setting(8e-4, "Adam's rate for discriminators.")
    beta1: float = setting(0.0, "Adam's first decay, in adversarial stages.", most=0.999)
    beta2: float = setting(0.99, "Adam's second decay, in adversarial stages.", most=0.99999)
    decay_share: float = setting(0.3, "The share of a stage over which rates fall to zero.", most=1)
    warm_up_steps: int = setting(
        150, "Steps, half a stage at most, in which --init's networks wait for the new ones."
    )
    average_steps: int = setting(1000, "Memory of the weights' moving average.", least=1)
    truncation: float = setting(
        0.85, "Scale of the noise at inference: lower is safer, less varied."
    )
    family: str = setting(
        "paper",
        "paper has the papers' networks, and traits has those that draw from statements. "
        "The others are the papers' baselines.",
        choices=("paper", "traits", "text2facegan", "mattngan", "mpg2"),
        shapes=True,
    )
    sentence_encoder: str = setting(
        MINILM, f"{', '.join(BUILT_IN_ENCODERS)}, or a TF Hub handle or folder.", shapes=True
    )
    languages: str = setting(
        "en", f"Those of {','.join(LANGUAGES)} whose phrasebooks the text head learns.", shapes=True
    )
    clause_count: int = setting(100000, "Prompts or clauses that are written for it.", least=1)
    head_steps: int = setting(8000, "Steps in which it learns them.", least=1)
    head_width: int = setting(0, "The text head's own --width; 0 is the same.", shapes=True)
    only_text_head: bool = setting(
        False, "Train a new text head, and keep --init's other networks as they are."
    )
    orthogonal_rate: float = setting(
        0.0, "A step's size relative to its matrix, with Muon; 0 is Adam for all.", most=0.5
    )
    settling_steps: int = setting(
        0, "After this many steps, adversaries' rates fall as the steps' root grows; 0 is never."
    )
    rare_boost: float = setting(
        0.5, "How much more often rare traits are drawn; 0 is not at all.", most=1
    )
    fading_steps: int = setting(
        60000, "Steps over which ever fewer rows rebuild a real picture.", least=1, family="traits"
    )
    emphasis: float = setting(
        1.0, "Factor on stated traits at inference.", least=0.5, most=3, family="traits"
    )
    image_size: int = setting(
        0, "The images' height; 0 is the data's.", choices=(0, 64, 128, 256), shapes=True
    )
    deep_generator: bool = setting(False, "A generator with twice the layers.", shapes=True)
    large_discriminator: bool = setting(
        False, "Residual discriminators that see distorted images: for long runs on a GPU."
    )
    transformer_weight: float = setting(
        0.0, "Weight of the discriminator heads on a frozen vision transformer."
    )

    @property
    def scale(self) -> int:
        """How many times the base size the images are."""
        return self.image_size // self.base_size or 1

    def shaping_settings(self) -> dict[str, Any]:
        """What the weights depend on, but for the image size, which the data decides."""
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.metadata["shapes"] and field.name != "image_size"
        }

    def __post_init__(self) -> None:
        if 0 < self.image_size < self.base_size:
            raise UsageError(f"--image_size must be at least {self.base_size} for {self.model}")
        if not set(self.languages.split(",")) <= set(LANGUAGES):
            raise UsageError(f"--languages must be some of {','.join(LANGUAGES)}, joined by commas")
        if self.only_text_head and not self.init:
            raise UsageError("--only_text_head needs --init, the model that gets the new head")
        # A run must find its encoder again from any working folder.
        if self.sentence_encoder not in BUILT_IN_ENCODERS:
            places = ",".join(hub_places(self.sentence_encoder))
            object.__setattr__(self, "sentence_encoder", places)
        for field in dataclasses.fields(self):
            value, rule = getattr(self, field.name), field.metadata
            if rule["choices"] and value not in rule["choices"]:
                raise UsageError(
                    f"--{field.name} must be one of {', '.join(map(str, rule['choices']))}"
                )
            if rule["family"] not in ("", self.family) and value != field.default:
                raise UsageError(f"--{field.name} needs --family={rule['family']}")
            if isinstance(value, int | float) and not rule["least"] <= value <= rule["most"]:
                top = f" and at most {rule['most']}" if rule["most"] < math.inf else ""
                raise UsageError(f"--{field.name} must be at least {rule['least']}{top}")
