"""One thread runs the model. Whatever waits when it comes free goes into one batch, so an idle server adds no wait."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from bertkit.memory import release_freed_memory
from bertkit.progress import silenced
from bertkit.server import limits
from bertkit.tasks import Example

Function = Callable[[list[Example]], Sequence[Any]]  # one result for each example

_CHARACTERS_IN_A_BATCH = 16_000  # enough to fill the matrix units, and little to wait behind
_SECONDS_BETWEEN_RELEASES = 20.0


@dataclass(eq=False)
class _Request:
    function: Function
    examples: list[Example]
    characters: int
    future: asyncio.Future


class Batcher:
    def __init__(self, on_batch: Callable[[int], None] = lambda size: None) -> None:
        self.waiting: deque[_Request] = deque()
        self._characters = 0
        self._on_batch = on_batch
        self._worker: asyncio.Task | None = None
        self.thread = ThreadPoolExecutor(1, "model", initializer=silenced.set, initargs=(True,))

    async def run(self, function: Function, examples: list[Example]) -> Sequence[Any]:
        """Requests are merged when their functions are equal."""
        characters = sum(example.characters for example in examples)
        is_full = (
            len(self.waiting) >= limits.WAITING_REQUESTS or self._characters + characters > limits.WAITING_CHARACTERS
        )
        if self.waiting and is_full:
            raise limits.Refusal(429, "The server is overloaded. Try again shortly.")
        request = _Request(function, examples, characters, asyncio.get_running_loop().create_future())
        self.waiting.append(request)
        self._characters += characters
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await request.future

    async def _work(self) -> None:
        while self.waiting:
            await self._answer(self._take())
            self.thread.submit(release_freed_memory, _SECONDS_BETWEEN_RELEASES)
            await asyncio.sleep(0)  # let the answers leave, and what has arrived join the queue

    def _take(self) -> list[_Request]:
        batch: list[_Request] = []
        characters = 0
        for request in self.waiting:
            if request.function == self.waiting[0].function:
                if batch and characters + request.characters > _CHARACTERS_IN_A_BATCH:
                    break
                batch.append(request)
                characters += request.characters
        for request in batch:
            self.waiting.remove(request)
        self._characters -= characters
        return batch

    async def _answer(self, batch: list[_Request]) -> None:
        examples = [example for request in batch for example in request.examples]
        self._on_batch(len(examples))
        try:
            results = iter(await asyncio.get_running_loop().run_in_executor(self.thread, batch[0].function, examples))
        except Exception as error:
            if len(batch) > 1:  # one by one, so that only the request at fault fails
                for request in batch:
                    await self._answer([request])
            elif not batch[0].future.done():
                batch[0].future.set_exception(error)
            return
        for request in batch:
            own = [next(results) for _ in request.examples]
            if not request.future.done():
                request.future.set_result(own)
