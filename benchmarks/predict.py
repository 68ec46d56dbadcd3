"""Prediction and embedding beside transformers, OpenVINO and sentence-transformers, and the time to a first answer."""

import common
from peers import Peers

import bertkit
from bertkit.training.plan import Workload

PIPELINE = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])(sys.argv[2]))"
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def rates(args):
    folder = args.runs / args.run
    model = bertkit.load(folder, max_length=256, quiet=True)
    short, long = common.texts(args.data / "banking77/test.csv", 500), common.texts(args.data / "imdb/test.tsv.gz", 40)
    peers, hardware = Peers(folder, 256), model.predictor.hardware
    runs = {f"transformers {p}": peers.transformers(p) for p in common.PEER_PRECISIONS} | {"OpenVINO": peers.openvino()}
    for title, calls, sizes in (
        ("Long texts", [long], (1, 4)),
        ("Short texts", [short], (16, 64)),
        ("One short text at a time", [[text] for text in short[:60]], (1,)),
    ):
        trial = calls[0][: len(calls[0]) // 2 + 1]
        functions = {"bertkit": model.predict} | {n: peers.at_its_best(run, trial, sizes) for n, run in runs.items()}
        model.predict(calls[0][:4])
        seconds = common.in_turns({name: lambda f=f, calls=calls: list(map(f, calls)) for name, f in functions.items()})
        common.report_rates(title, sum(map(len, calls)), "texts", seconds)
        lengths = [min(len(tokens.ids), 256) for texts in calls for tokens in model.tokenize(texts)]
        work = Workload(model.checkpoint.config, hardware, lengths, len(lengths), len(model.labels), reads_first=True)
        common.report_share_of_peak(work.flops(0, 256, 0), seconds, hardware)


def start(args):
    folder, text = args.runs / args.run, "Where is my card?"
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
    args = common.arguments(__doc__, ["rates", "start", "embed"], run="banking77")
    for part in args.parts:
        globals()[part](args)
