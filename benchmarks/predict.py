"""Prediction and embedding beside transformers and sentence-transformers, and the time to a first answer."""

import common
import torch
import transformers

import bertkit

PIPELINE = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])(sys.argv[2]))"
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def sorted_batches(folder, precision, batch_size):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=common.DTYPES[precision])
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    @torch.inference_mode()
    def predict(texts):
        ids = sorted(tokenizer(texts, truncation=True, max_length=256)["input_ids"], key=len)
        batches = (ids[start : start + batch_size] for start in range(0, len(ids), batch_size))
        return [model(**tokenizer.pad({"input_ids": b}, return_tensors="pt")).logits.softmax(-1) for b in batches]

    return predict


def rates(args):
    folder = args.runs / "banking77"
    model = bertkit.load(folder, max_length=256, quiet=True)
    short, long = common.texts(args.data / "banking77/test.csv", 500), common.texts(args.data / "imdb/test.tsv.gz", 40)
    for title, calls, batch_size in (
        ("Long texts", [long], 4),
        ("Short texts", [short], 32),
        ("One short text at a time", [[text] for text in short[:60]], 1),
    ):
        functions = {"bertkit": model.predict}
        functions |= {f"transformers {p}": sorted_batches(folder, p, batch_size) for p in common.PEER_PRECISIONS}
        for function in functions.values():
            function(calls[0][:4])
        seconds = common.in_turns({name: lambda f=f, calls=calls: list(map(f, calls)) for name, f in functions.items()})
        common.report_rates(title, sum(map(len, calls)), "texts", seconds)


def start(args):
    folder, text = args.runs / "banking77", "Where is my card?"
    commands = {
        "bertkit --help": ("-m", "bertkit", "--help"),
        "bertkit predict --text": ("-m", "bertkit", "predict", folder, "--text", text),
        "transformers pipeline": ("-c", PIPELINE, folder, text),
    }
    for name, seconds in common.in_turns({n: lambda c=c: common.process(*c) for n, c in commands.items()}).items():
        print(f"{name}: {seconds:.2f} s")


def embed(args):
    from sentence_transformers import SentenceTransformer

    model = bertkit.load(SENTENCE_MODEL, quiet=True)
    exact = bertkit.load(SENTENCE_MODEL, precision="fp32", quiet=True)
    peers = {p: SentenceTransformer(str(model.checkpoint.folder)).to(common.DTYPES[p]) for p in common.PEER_PRECISIONS}
    for title, path, count in (("Long texts", "imdb/test.tsv.gz", 150), ("Short texts", "banking77/test.csv", 2000)):
        texts = common.texts(args.data / path, count)
        cosine = (exact.embed(texts[:64]) * peers["fp32"].encode(texts[:64])).sum(1).min()
        contenders = {"bertkit": lambda texts=texts: model.embed(texts)}
        contenders |= {f"sentence-transformers {p}": lambda m=m, t=texts: m.encode(t) for p, m in peers.items()}
        common.report_rates(f"{title} (least cosine in fp32 {cosine:.6f})", count, "texts", common.in_turns(contenders))


if __name__ == "__main__":
    args = common.arguments(__doc__, ["rates", "start", "embed"])
    for part in args.parts:
        globals()[part](args)
