"""Race classifiers, each in a process of its own, so that their threads and memory stay apart."""

import multiprocessing
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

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
    """With the streams and batch size that are fastest on `texts`. Without them, set for one text at a time."""
    getattr(peers, runtime)(**options)  # converts the model
    seconds = {}
    for streams in [{}, *([] if runtime == "transformers" else [{"streams": torch.get_num_threads()}])] * bool(texts):
        run = getattr(peers, runtime)(**options, **streams)
        seconds |= {own: (size, streams) for size, own in peers.seconds_by_size(run, texts, sizes).items()}
    size, streams = seconds[min(seconds)] if seconds else (1, {})
    print(f"({runtime} {options.get('precision', '')}: batches of {size}, {streams})")
    return partial(_load_peer, peers.folder, peers.max_length, runtime, options | streams, size)


def race(title, contenders, rows, count, *, alone=False, rounds=3):
    """Score all `rows`, and time the first `count`. Returns each contender's median seconds, and its labels."""
    texts = [row["text"].replace("<br />", " ") for row in rows]
    scored, timed = ([[text] for text in own] if alone else [own] for own in (texts, texts[:count]))
    with ExitStack() as stack:
        lanes, labels, seconds = {}, {}, {name: [] for name in contenders}
        for name, load in contenders.items():
            lanes[name] = stack.enter_context(ProcessPoolExecutor(1, _PROCESSES, _start, (load,)))
            labels[name] = lanes[name].submit(_run, scored).result()[1]  # which also warms it up
        for name in list(contenders) * rounds:
            seconds[name].append(lanes[name].submit(_run, timed).result()[0])
        medians = {name: statistics.median(own) for name, own in seconds.items()}
        print(f"{title}: timed on {count}, scored on {len(rows)}")
        for name, lane in lanes.items():
            accuracy = np.mean(labels[name] == [row["label"] for row in rows])
            rate, ratio = count / medians[name], medians[name] / medians["bertkit"]
            print(
                f"  {name:<26} {rate:7.1f} texts/s   bertkit is {ratio:.2f}x"
                f"   accuracy {accuracy:.4f}   {lane.submit(_gigabytes_added).result():.2f} GB",
                flush=True,
            )
    return medians, labels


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


def _run(calls):
    started = time.perf_counter()
    labels = [label for texts in calls for label in _here["classify"](texts)]
    return time.perf_counter() - started, np.array(labels)


def _gigabytes_added():
    """Above the shared imports, and with mapped files, since some runtimes map their weights and others copy them."""
    return (_peak_kilobytes() - _here["baseline"]) / 1e6


def _peak_kilobytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))[1])
