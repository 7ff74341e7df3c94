"""The baselines as whole models. Stage I and the signatures are the paper family's."""

import copy

from tpsynth.person.baselines import attngan, pg2
from tpsynth.person.model import PersonModel
from tpsynth.person.pairs import Pairs
from tpsynth.person.task import PersonTask
from tpsynth.pose.examples import Example
from tpsynth.training.model import Stage


class ModifiedAttnGAN(PersonModel):
    generator_class = attngan.Generator

    def picture_stages(self, posed: list[Example]) -> list[Stage]:
        config, matcher = self.config, attngan.Matcher(self.config.width)
        parts = self.generator, matcher, self.tokenizer, Pairs(config, posed)
        return [
            Stage("matcher", config.steps, lambda: attngan.MatchingTask(*parts)),
            Stage("person", config.steps, lambda: attngan.StackTask(*parts)),
        ]


class ModifiedPG2(PersonModel):
    generator_class = pg2.Generator

    def picture_stages(self, posed: list[Example]) -> list[Stage]:
        # Nothing attends to words, so the editor has Stage II's losses without equation 8.
        config = copy.replace(self.config, attention_scales=0, similarity_weight=0)
        parts = config, self.generator, self.tokenizer, Pairs(config, posed)
        return [
            Stage(
                "mover", config.steps, lambda: pg2.MovingTask(config, self.generator.mover, posed)
            ),
            Stage("person", config.steps, lambda: PersonTask(*parts)),
        ]
