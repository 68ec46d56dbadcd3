"""A process for each contender, so that their threads and memory stay apart."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["peers", "bertkit.api.model", "transformers.models.bert.modeling_bert"])
_here = {}  # in a contender's process


class Lane(ProcessPoolExecutor):
    """Calls the function that `load` gives."""

    def __init__(self, load):
        super().__init__(1, _PROCESSES, _start, (load,))

    def __call__(self, *arguments):
        return self.submit(_call, *arguments).result()

    def gigabytes(self):
        """The peak above the shared imports. Mapped files count, since some map their weights and others copy them."""
        return self.submit(_kilobytes_added).result() / 1e6


@contextmanager
def opened(loaders):
    with ExitStack() as stack:
        yield {name: stack.enter_context(Lane(load)) for name, load in loaders.items()}


def _start(load):
    _here["baseline"] = _peak_kilobytes()
    _here["function"] = load()


def _call(*arguments):
    return _here["function"](*arguments)


def _kilobytes_added():
    return _peak_kilobytes() - _here["baseline"]


def _peak_kilobytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))[1])
