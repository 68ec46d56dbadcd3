"""An optimized model beside the same model in other runtimes' int8, on the same test texts."""

import itertools

import common
import numpy as np
from peers import Peers

import bertkit

# The file to optimize on, the file to score, and how many texts make a few seconds' work.
SETS = {
    "banking77": ("banking77/train.csv", "banking77/test.csv", 500),
    "sst2": ("glue/SST-2/train.tsv.gz", "glue/SST-2/dev.tsv", 300),
    "imdb": ("imdb/train.tsv.gz", "imdb/test.tsv.gz", 50),
}
SMALL = "distilbert-base-uncased"  # it races too, once `accuracy.py --model distilbert/…` has trained it


def race(name, args):
    train, test, count = SETS[name]
    full, out = bertkit.load(args.runs / name, quiet=True), args.runs / f"{name}-fast"
    if not out.exists():
        bertkit.load(args.runs / name).optimize(common.sample(args.data / train)[: args.fit_rows], out)
    fast, rows = bertkit.load(out, quiet=True), common.sample(args.data / test)[: args.rows]
    print(fast.checkpoint.manifest.shortcuts, fast.summary.optimized)
    texts, seen = [row["text"].replace("<br />", " ") for row in rows], common.texts(args.data / train, count // 2)
    peers, names = Peers(args.runs / name), np.array(full.labels)
    functions = {
        "bertkit": lambda texts: [result.label for result in fast.predict(texts)],
        "bertkit, not optimized": lambda texts: [result.label for result in full.predict(texts)],
    }
    rivals = {"OpenVINO int8": (peers, peers.openvino(seen)), "ONNX Runtime int8": (peers, peers.onnx_runtime_int8())}
    if (folder := args.runs / f"{name}-{SMALL}").exists():
        small = Peers(folder)
        rivals["DistilBERT, OpenVINO int8"] = small, small.openvino(seen)
    for who, (own, run) in rivals.items():
        predict = own.at_its_best(run, seen)
        functions[who] = lambda texts, predict=predict: names[np.argmax(predict(texts), 1)]
    labels = {who: np.array(function(texts)) for who, function in functions.items()}
    print({who: f"{np.mean(own == [row['label'] for row in rows]):.4f}" for who, own in labels.items()})
    del functions["bertkit, not optimized"]
    for function, text in itertools.product(functions.values(), seen[:30]):
        function([text])  # each prepares its kernels for so few rows
    for title, calls, rounds in (("In bulk", [texts[:count]], 3), ("One at a time", [[t] for t in texts[:count]], 1)):
        contenders = {who: lambda f=f, calls=calls: list(map(f, calls)) for who, f in functions.items()}
        common.report_rates(title, count, "texts", common.in_turns(contenders, rounds))
    alone = [functions["bertkit"]([text])[0] for text in texts[:count]]
    print(f"The same label alone as in bulk: {np.mean(labels['bertkit'][:count] == alone):.1%}")


if __name__ == "__main__":
    args = common.arguments(__doc__, SETS, fit_rows=12_000, rows=3080)
    for part in args.parts:
        race(part, args)
