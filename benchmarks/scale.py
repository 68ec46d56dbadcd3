"""Time and peak memory of each command as its input grows tenfold, with the tiny BERT."""

import tempfile
from pathlib import Path

import common


def measure(title, *command):
    _, seconds, peak = common.process("-m", "bertkit", *command, "--quiet")
    print(f"{title}: {seconds:.0f} s, {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    args = common.arguments(__doc__, rows=250_000)
    sentences = common.sample(args.data / "glue/SST-2/train.tsv.gz")
    reviews = common.texts(args.data / "imdb/test.tsv.gz", 10_000)
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), Path(name, "model")
        for share in (10, 1):
            count = args.rows // share
            rows = [(row := sentences[n % len(sentences)]) | {"text": f"{row['text']} {n}"} for n in range(count)]
            data = common.save(rows, folder / "rows.csv")
            options = ["--model", common.TINY, "--epochs", 1, "--overwrite"]
            measure(f"train, {count:,} rows", "train", data, "--out", model, *options)
            measure(f"predict, {count:,} rows", "predict", model, data, "--out", folder / "out.csv")
            data = common.save([{"text": " ".join(reviews)[: 10_000_000 // share]}], folder / "long.jsonl")
            measure(f"predict, one text of {10 // share} MB", "predict", model, data)
            data = common.save([{"text": text} for text in reviews[: 1000 // share]], folder / "reviews.jsonl")
            measure(
                f"explain, {1000 // share:,} reviews", "explain", model, data, "--json", "--html", folder / "a.html"
            )
