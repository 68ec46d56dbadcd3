"""An optimized model beside the same model in other runtimes' int8, on the same test texts."""

import common
import numpy as np
import racing
from peers import Peers

import bertkit

# The file to optimize on, the file to score and the most of its rows, how many of the first file's texts
# make a few seconds' work, and the batch sizes for peers to try on those.
SETS = {
    "banking77": ("banking77/train.csv", "banking77/test.csv", 3080, 600, (8, 16, 32)),
    "sst2": ("glue/SST-2/train.tsv.gz", "glue/SST-2/dev.tsv", 872, 400, (4, 8, 16)),
    "imdb-default": ("imdb/train.tsv.gz", "imdb/test.tsv.gz", 450, 40, (1, 2)),
}
ALONE = 501
SMALL = "distilbert-base-uncased"  # it races too, once `accuracy.py --model distilbert/…` has trained it


def whole_sentences(path):
    """SST-2 trains on sentences and on their phrases, but is scored on sentences: keep each one's longest row."""
    kept, seen = [], set()
    for row in sorted(common.sample(path), key=lambda row: -len(row["text"])):
        words = row["text"].split()
        runs = set(zip(*(words[start:] for start in range(4)), strict=False))
        if len(words) >= 8 and len(runs & seen) < len(runs) / 2:
            kept.append(row)
        seen |= runs
    return kept


def race(name, args):
    train, test, scored, count, sizes = SETS[name]
    full, fast, data = args.runs / name, args.runs / f"{name}-fast", args.data / train
    if name == "sst2":
        data = common.save(whole_sentences(data), args.runs / "sst2-sentences.jsonl")
    if not fast.exists():
        _, seconds, peak = common.bertkit_command("optimize", full, data, "--out", fast)
        print(f"optimize took {seconds:.0f} s and {peak:.1f} GB")
    manifest = bertkit.load(fast, quiet=True).checkpoint.manifest
    print(manifest.shortcuts, manifest.summary["optimized"])
    rows, seen, peers = common.sample(args.data / test)[:scored], common.texts(data, count), Peers(full)

    def contenders(sizes=()):
        rivals = {
            "bertkit": racing.ours(fast),
            "OpenVINO int8": racing.peer(peers, "openvino", seen, sizes, calibration=seen),
            "ONNX Runtime int8": racing.peer(peers, "onnx_runtime_int8", seen, sizes),
        }
        if (small := args.runs / f"{name}-{SMALL}").exists():
            rivals["DistilBERT, OpenVINO int8"] = racing.peer(Peers(small), "openvino", seen, sizes, calibration=seen)
        return rivals

    plain = {"bertkit, not optimized": racing.ours(full)}
    _, together = racing.race("In bulk", contenders(sizes) | plain, rows, seen)
    if scored > ALONE:  # the short texts
        _, alone = racing.race("One at a time", contenders(), rows[:ALONE], seen[:200], alone=True)
        print(f"The same label alone as in bulk: {np.mean(together['bertkit'][:ALONE] == alone['bertkit']):.1%}")


if __name__ == "__main__":
    args = common.arguments(__doc__, SETS)
    for part in args.parts:
        race(part, args)
