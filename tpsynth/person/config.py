"""The settings of both stages of Text Guided Person Image Synthesis."""

import dataclasses
from typing import ClassVar

from tpsynth.errors import UsageError
from tpsynth.pose.config import PoseConfig
from tpsynth.training.config import Config, setting


@dataclasses.dataclass(frozen=True)
class PersonConfig(PoseConfig):
    model: ClassVar[str] = "person"

    width: int = setting(32, "Channels of Stage II's finest encoder layers.", least=2, shapes=True)
    judge_steps: int = setting(
        2000, "Steps of the judge of traits, and of the completer.", least=1, family="traits"
    )
    attention_scales: int = setting(
        3,
        "m: the scales that attend to words, coarsest first. 0 is the mSIS baseline.",
        most=3,
        shapes=True,
    )
    styled: bool = setting(
        True, "Let noise, sentence and reference reach every layer of G2.", shapes=True
    )
    masked_weight: float = setting(12.0, "Gamma 1 of equation 9, on the pose-masked L1 loss.")
    similarity_weight: float = setting(0.2, "Gamma 2 of equation 9, on the multimodal loss.")
    similarity_sharpness: float = setting(
        5.0, "Factor on the cosines of equation 7; the paper has 1."
    )
    similarity_rows: int = setting(
        4, "Feature maps are pooled to this many rows for equation 6.", choices=(4, 8, 16, 32, 64)
    )
    colour_weight: float = setting(
        1.0, "Weight of reading garment colours from the sentence vector."
    )
    inferred_share: float = setting(
        0.75, "The share of rows whose noise is inferred from the target.", most=1
    )
    infers_person: bool = setting(
        False, "Infer noise from the whole target, in rows with no reference only."
    )
    structure_weight: float = setting(0.0, "Weight of the SSIM loss on rows with a reference.")
    divergence_weight: float = setting(1.2, "Weight that keeps inferred noise Gaussian.")
    background_weight: float = setting(
        6.0, "Weight of the L1 loss on whole images with inferred noise."
    )
    perceptual_weight: float = setting(4.0, "Weight of the L1 loss on ResNet-18 features.")
    feature_head_weight: float = setting(
        0.4, "Weight of the discriminator heads on ResNet-18 features."
    )
    reference_dropout: float = setting(0.3, "The share of rows with no reference.", most=1)
    reference_dye_share: float = setting(
        0.5, "How often a named garment is dyed in the reference.", most=1
    )
    target_dye_share: float = setting(
        0.3, "How often a named garment is dyed in target and caption.", most=1
    )
    dye_shading: float = setting(
        0.0, "Most grey levels by which a dyed pixel keeps its shading; 0 is no limit."
    )
    prompt_share: float = setting(
        0.0, "The share of captions retold as prompts of many forms.", most=1
    )
    colour_judge_weight: float = setting(
        0.0, "Weight of a classifier that reads the garments' colours in the result."
    )
    variety_weight: float = setting(
        0.0, "Weight that makes two seeds draw two people, with no reference or inferred noise."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.family != "traits" and not self.init:
            for name in ("sentence_encoder", "languages", "head_width"):
                if getattr(self, name) != getattr(Config, name):
                    raise UsageError(f"--{name} needs --family=traits or --only_text_head")
