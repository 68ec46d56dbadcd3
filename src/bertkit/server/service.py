"""The model's work, as functions that the batcher can merge requests for."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from bertkit.api.model import Model
from bertkit.errors import InputError
from bertkit.inference.embedder import Embedder
from bertkit.records import Prediction
from bertkit.server import limits
from bertkit.server.batcher import Batcher
from bertkit.tasks import Example, Scored

T = TypeVar("T")
Texts = Sequence[Sequence[str]]  # for each input, its one or more texts


class Service:
    def __init__(self, model: Model, batcher: Batcher) -> None:
        self.model, self.predictor, self.batcher = model, model.predictor, batcher

    def warm_up(self) -> None:
        """Pack the weights before the first request, not during it."""
        windows = self.predictor.tokenizer.windows([("Ready.",)], 8)
        if self.model.task:
            self.predictor.logits(windows)
        else:
            Embedder(self.predictor, pooling="mean").vectors(windows)

    async def predict(self, inputs: Texts) -> Sequence[Prediction]:
        return await self.batcher.run(self.predictions, self._examples(inputs))

    async def score(self, inputs: Texts) -> Sequence[Scored]:
        return await self.batcher.run(self.predictor.score, _without_blanks(self._examples(inputs)))

    async def embed(self, texts: Sequence[str]) -> Sequence[tuple[np.ndarray, int, bool]]:
        """Each text's vector, how many pieces were read, and whether more were left out."""
        limits.check_texts([(text,) for text in texts])
        return await self.batcher.run(self._embeddings, _without_blanks([Example((text,)) for text in texts]))

    async def call(self, inputs: Texts, work: Callable[[], T], most: int = limits.TEXTS) -> T:
        """Work that is not merged with other requests, but waits its turn and counts towards the queue."""
        limits.check_texts(inputs, most)
        weight = Example(tuple(text for texts in inputs for text in texts))
        return (await self.batcher.run(lambda _: [work()], [weight]))[0]

    def predictions(self, examples: list[Example]) -> list[Prediction]:
        return [prediction for _, prediction in self.predictor.predict(examples)]

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.predictor, normalize=False)

    @cached_property
    def can_fill(self) -> bool:
        try:
            return self.model.filler is not None
        except InputError:
            return False

    def _embeddings(self, examples: list[Example]) -> list[Any]:
        windows = self.embedder.windows(examples)
        vectors = self.embedder.vectors(windows)
        return [(vector, len(window), window.truncated) for vector, window in zip(vectors, windows, strict=True)]

    def _examples(self, inputs: Texts) -> list[Example]:
        if self.model.task is None:
            raise limits.Refusal(424, "This model is not trained for a task, so it has nothing to predict.")
        limits.check_texts(inputs)
        return list(self.model.task_inputs(inputs, None, {}))


def _without_blanks(examples: list[Example]) -> list[Example]:
    if any(example.is_blank for example in examples):
        raise limits.Refusal(400, "`inputs` cannot hold an empty text.")
    return examples
