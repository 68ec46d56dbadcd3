"""Time every job as a command, a Python call and a route, on a small and a large input.

The model is the tiny BERT, so that all the work around it shows. The rows are MNLI's premises and labels.
"""

import contextlib
import json
import tempfile
import time
import urllib.request
from functools import partial
from pathlib import Path

import common
from serve import server

import bertkit
from bertkit.data import open_table
from bertkit.server import limits

TRAINING = {"model": common.TINY, "out": "trained", "overwrite": True}
# What comes before the data, the options, and the fewest rows that the job takes.
JOBS = {
    "predict": (["model"], {"out": "results.csv"}, 1),
    "evaluate": (["model"], {}, 200),
    "explain": (["model"], {}, 1),
    "words": (["model", "the"], {}, 20),
    "embed": (["model"], {"out": "vectors.npy"}, 1),
    "fill": ([common.TINY], {}, 1),
    "tokenize": (["model"], {}, 1),
    "compare": (["model", "model"], {}, 200),
    "audit": ([], {"model": common.TINY, "out": "audit.csv"}, 200),
    "suggest": ([], {"model": "model", "out": "next.csv", "count": 50}, 200),
    "train": ([], TRAINING | {"epochs": 1}, 200),
    "tune": ([], TRAINING | {"layers": 1, "epochs": 1, "trials": 3}, 200),
    "pretrain": ([], TRAINING | {"steps": 10}, 200),
}
ROUTES = {
    "predict": ("/api/predict", limits.TEXTS),
    "explain": ("/api/explain", limits.TEXTS_TO_EXPLAIN),
    "words": ("/api/words", limits.TEXTS),
    "embed": ("/embed", limits.TEXTS),
    "fill": ("/api/fill", limits.TEXTS),
}


def as_command(job, rows, urls):
    before, options, _ = JOBS[job]
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
    return partial(common.process, "-m", "bertkit", job, *before, rows, *flags, "--json", "--quiet")


def as_call(job, rows, urls):
    """A model is loaded, and the libraries imported, before the clock starts."""
    before, options, _ = JOBS[job]
    if job in bertkit.__all__:
        return partial(getattr(bertkit, job), *before, rows, **options, quiet=True)
    return partial(getattr(bertkit.load(before[0], quiet=True), job), *before[1:], rows, **options)


def as_request(job, rows, urls):
    """With as many of the rows as one request may hold."""
    if job not in ROUTES:
        return None
    (path, most), before = ROUTES[job], JOBS[job][0]
    texts = [row.cells["text"] for row in open_table(rows)][:most]
    body = {"inputs" if job == "embed" else "texts": texts} | dict(zip(["word"], before[1:], strict=False))
    request = urllib.request.Request(urls[before[0]] + path, json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    return lambda: urllib.request.urlopen(request).read()


def seconds(function):
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


def time_job(job, rows, interfaces, urls):
    if job in ("fill", "suggest"):
        rows = [{"text": row["text"] + " [MASK]" * (job == "fill")} for row in rows]
    files = [common.save(rows[:count], Path(f"{count}.csv")) for count in (JOBS[job][2], len(rows))]
    cells = []
    for interface in interfaces:
        small, large = (interface(job, file, urls) for file in files)
        if small and interface is not as_command:
            small()
        cells.append(f"{seconds(small):.3f} / {seconds(large):.3f}" if small else "")
    print(f"| `{job}` | {JOBS[job][2]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    interfaces = {"command": as_command, "python": as_call, "http": as_request}
    args = common.arguments(__doc__, interfaces, rows=2000, jobs=",".join(JOBS))
    table = open_table(args.data.resolve() / "glue/MNLI/train.part.tsv.gz")
    rows = [{"text": row.cells["sentence1"], "label": row.cells["gold_label"]} for row in table][: args.rows]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.ExitStack() as servers:
        bertkit.train(rows[:500], "model", model=common.TINY, epochs=1, quiet=True)
        urls = {
            name: servers.enter_context(server("-m", "bertkit", "serve", name, "--quiet", "--port"))[0]
            for name in ("model", common.TINY)
            if "http" in args.parts
        }
        for job in args.jobs.split(","):
            time_job(job, rows, [interfaces[part] for part in args.parts], urls)
