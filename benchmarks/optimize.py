"""An optimized model beside the same model in OpenVINO's int8, on the same test texts, tokenisation included."""

import common
import numpy as np
import torch
import transformers

import bertkit
from bertkit.inference.int8 import import_openvino
from bertkit.optimize.quantizing import import_nncf

SETS = {
    "banking77": ("banking77/train.csv", "banking77/test.csv", 32),
    "imdb": ("imdb/train.tsv.gz", "imdb/test.tsv.gz", 4),
}


def openvino_int8(folder, calibration, batch_size):
    openvino, nncf = import_openvino(), import_nncf()
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, return_dict=False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def batches(texts):
        ids = tokenizer(texts, truncation=True)["input_ids"]
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        for start in range(0, len(ids), batch_size):
            rows = order[start : start + batch_size]
            yield rows, dict(tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="np"))

    inputs = [batch for _, batch in batches(calibration)]
    graph = openvino.convert_model(
        model, example_input={name: torch.from_numpy(own) for name, own in inputs[0].items()}
    )
    graph = nncf.quantize(graph, nncf.Dataset(inputs), model_type=nncf.ModelType.TRANSFORMER, subset_size=len(inputs))
    request = openvino.Core().compile_model(graph, "CPU").create_infer_request()

    def predict(texts):
        labels = {}
        for rows, batch in batches(texts):
            labels.update(zip(rows, request.infer(batch)[0].argmax(1).tolist(), strict=True))
        return [model.config.id2label[labels[row]] for row in range(len(texts))]

    return predict


def race(name, args):
    train, test, batch_size = SETS[name]
    full, out = bertkit.load(args.runs / name, quiet=True), args.runs / f"{name}-fast"
    if not out.exists():
        bertkit.load(args.runs / name).optimize(common.sample(args.data / train, args.fit_rows), out)
    fast, rows = bertkit.load(out, quiet=True), common.sample(args.data / test, args.rows)
    print(fast.checkpoint.manifest.shortcuts, fast.summary.optimized)
    texts = [row["text"].replace("<br />", " ") for row in rows]
    functions = {
        "bertkit": lambda texts: [result.label for result in fast.predict(texts)],
        "OpenVINO int8": openvino_int8(args.runs / name, common.texts(args.data / train, 10 * batch_size), batch_size),
        "bertkit, not optimized": lambda texts: [result.label for result in full.predict(texts)],
    }
    labels = {who: np.array(function(texts)) for who, function in functions.items()}
    print({who: round(np.mean(own == [row["label"] for row in rows]), 4) for who, own in labels.items()})
    for title, calls in (("In bulk", [texts[:500]]), ("One at a time", [[text] for text in texts[:100]])):
        seconds = common.in_turns(
            {who: lambda f=f, calls=calls: list(map(f, calls)) for who, f in functions.items()}, 2
        )
        common.report_rates(title, sum(map(len, calls)), "texts", seconds)
    alone = [functions["bertkit"]([text])[0] for text in texts[:500]]
    print(f"The same label alone as in bulk: {np.mean(labels['bertkit'][:500] == alone):.1%}")


if __name__ == "__main__":
    args = common.arguments(__doc__, SETS, fit_rows=10_000, rows=3000)
    for part in args.parts:
        race(part, args)
