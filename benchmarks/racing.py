"""Race classifiers, each in a process of its own, so that their threads and memory stay apart."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import common
import numpy as np
import torch
import transformers
from peers import Peers

import bertkit

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["racing", "bertkit.api.model", "transformers.models.bert.modeling_bert"])
_here = {}  # in a contender's process


def ours(folder, max_length=None):
    """A contender is a function that loads a classifier, and gives a function from texts to labels."""
    return partial(_load_ours, folder, max_length)


def peer(peers, runtime, texts=None, sizes=(), **options):
    """With the streams and batch size that are fastest on `texts`. Without `sizes`, set for one text at a time."""
    size, streams = 1, {}
    if sizes:
        seconds = {}
        for streams in [{}] if runtime == "transformers" else [{}, {"streams": torch.get_num_threads()}]:
            run = getattr(peers, runtime)(**options, **streams)
            seconds |= {own: (size, streams) for size, own in peers.seconds_by_size(run, texts, sizes).items()}
        size, streams = seconds[min(seconds)]
        print(f"({runtime} {options.get('precision', '')}: batches of {size}, {streams})")
    else:
        getattr(peers, runtime)(**options)  # converts the model here, where it counts in no one's memory
    return partial(_load_peer, peers.folder, peers.max_length, runtime, options | streams, size)


def race(title, contenders, rows, warm_up, *, alone=False, rounds=3):
    """Returns each contender's texts a second, and its labels.

    Each round has its own part of `rows`, as users' texts are always new: repeats would hide the compiling of shapes.
    """
    texts = [row["text"].replace("<br />", " ") for row in rows]
    parts = [part.tolist() for part in np.array_split(np.array(texts, dtype=object), rounds)]
    with ExitStack() as stack:
        lanes, labels = {}, {name: [] for name in contenders}
        for name, load in contenders.items():
            lanes[name] = stack.enter_context(ProcessPoolExecutor(1, _PROCESSES, _start, (load,)))
            lanes[name].submit(_run, warm_up, alone).result()

        def turn(name, coming):
            labels[name] += lanes[name].submit(_run, next(coming), alone).result()

        seconds = common.in_turns({name: partial(turn, name, iter(parts)) for name in contenders}, rounds)
        rates = {name: len(rows) / rounds / own for name, own in seconds.items()}
        print(f"{title}, on {len(rows)} texts")
        for name, lane in lanes.items():
            accuracy = np.mean(np.array(labels[name]) == [row["label"] for row in rows])
            print(
                f"  {name:<26} {rates[name]:7.1f} texts/s   bertkit is {rates['bertkit'] / rates[name]:.2f}x"
                f"   accuracy {accuracy:.4f}   {lane.submit(_gigabytes_added).result():.2f} GB",
                flush=True,
            )
    return rates, {name: np.array(own) for name, own in labels.items()}


def _load_ours(folder, max_length):
    model = bertkit.load(folder, max_length=max_length, quiet=True)
    return lambda texts: [result.label for result in model.predict(texts)]


def _load_peer(folder, max_length, runtime, options, size):
    peers, names = Peers(folder, max_length), transformers.AutoConfig.from_pretrained(folder).id2label
    run = getattr(peers, runtime)(**options)
    return lambda texts: [names[int(logits.argmax())] for logits in peers.predict(run, size, texts)]


def _start(load):
    _here["baseline"] = _peak_kilobytes()
    _here["classify"] = load()


def _run(texts, alone):
    return [label for call in ([[text] for text in texts] if alone else [texts]) for label in _here["classify"](call)]


def _gigabytes_added():
    """Above the shared imports, and with mapped files, since some runtimes map their weights and others copy them."""
    return (_peak_kilobytes() - _here["baseline"]) / 1e6


def _peak_kilobytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))[1])
