"""Whole training processes beside transformers' Trainer. Both hold out a tenth, validate each epoch, and save."""

import tempfile
from pathlib import Path

import common

PEER = Path(__file__).with_name("trainer_peer.py")
# The file to train on, the file to score, and the peer's learning rate.
TO_SCORE = {
    "banking77": ("banking77/train.csv", "banking77/test.csv", 1e-4),
    "mrpc": ("glue/MRPC/train.tsv", "glue/MRPC/dev.tsv", 5e-5),
}


def race(title, rows, ours, peers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = common.save(rows, folder / "data.jsonl")
        _, seconds, peak = common.bertkit_command("train", data, "--out", folder / "ours", "--quiet", *ours)
        print(f"{title}, {len(rows)} rows\n  bertkit: {seconds:.0f} s, {peak:.1f} GB", flush=True)
        for options in peers:
            _, theirs, peak = common.process(PEER, data, folder / "theirs", *options)
            print(f"  Trainer {options}: {theirs:.0f} s, {peak:.1f} GB; bertkit is {theirs / seconds:.2f}x", flush=True)


def last(args):
    """The textbook recipe runs 2 epochs; bertkit runs as many as it chooses."""
    peers = [("last", "fp32", "padded", 2, 5e-5), ("last", common.PEER_PRECISIONS[-1], "grouped", 2, 5e-5)]
    rows = common.sample(args.data / "imdb/train.tsv.gz", args.rows)
    race("IMDb, the last layer", rows, ["--layers", 1, "--max-length", 256], peers)


def score(args):
    """Trainer trains all layers for 3 epochs. Then bertkit is given half of that time, and no other option."""
    args.runs.mkdir(exist_ok=True)
    for name in args.sets.split(","):
        train, test, lr = TO_SCORE[name]
        out = {who: args.runs / f"{name}-{who}" for who in ("trainer", "half-time")}
        data, test = (
            common.save(common.sample(args.data / path), args.runs / f"{name}-{side}.jsonl")
            for side, path in (("train", train), ("test", test))
        )
        _, theirs, peak = common.process(
            PEER, data, out["trainer"], "all", common.PEER_PRECISIONS[-1], "grouped", 3, lr
        )
        scores = common.bertkit_command("evaluate", out["trainer"], test)[0]["metrics"]
        print(f"{name}\n  Trainer: {theirs:.0f} s, {peak:.1f} GB, {scores}", flush=True)
        options = ["--out", out["half-time"], "--overwrite", "--time-budget", f"{theirs // 2:.0f}s"]
        summary, seconds, peak = common.bertkit_command("train", data, *options)
        scores = common.bertkit_command("evaluate", out["half-time"], test)[0]["metrics"]
        print(f"  bertkit: {seconds:.0f} s ({theirs / seconds:.2f}x), {peak:.1f} GB, {scores}", flush=True)
        print(f"  {summary['plan']}", flush=True)


def search(args):
    with tempfile.TemporaryDirectory() as name:
        data = common.save(common.sample(args.data / "imdb/train.tsv.gz", args.rows), Path(name, "data.jsonl"))
        for command in ("train", "tune"):
            summary, seconds, _ = common.bertkit_command(command, data, "--out", Path(name, command), "--layers", 1)
            print(f"{command}: {seconds:.0f} s, validation accuracy {summary['metrics']['accuracy']:.4f}", flush=True)


if __name__ == "__main__":
    args = common.arguments(__doc__, ["last", "score", "search"], rows=1000, sets=",".join(TO_SCORE))
    for part in args.parts:
        globals()[part](args)
