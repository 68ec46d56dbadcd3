"""Whole training processes beside transformers' Trainer. Both hold out a tenth, validate each epoch, and save."""

import tempfile
from pathlib import Path

import common

PEER = Path(__file__).with_name("trainer_peer.py")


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
    peers = [("last", "fp32", "padded", 2), ("last", common.PEER_PRECISIONS[-1], "grouped", 2)]
    rows = common.sample(args.data / "imdb/train.tsv.gz", args.rows)
    race("IMDb, the last layer", rows, ["--layers", 1, "--max-length", 256], peers)


def search(args):
    with tempfile.TemporaryDirectory() as name:
        data = common.save(common.sample(args.data / "imdb/train.tsv.gz", args.rows), Path(name, "data.jsonl"))
        for command in ("train", "tune"):
            summary, seconds, _ = common.bertkit_command(command, data, "--out", Path(name, command), "--layers", 1)
            print(f"{command}: {seconds:.0f} s, validation accuracy {summary['metrics']['accuracy']:.4f}", flush=True)


if __name__ == "__main__":
    args = common.arguments(__doc__, ["last", "search"], rows=1000)
    for part in args.parts:
        globals()[part](args)
