"""Other people's fine-tuned models: their scores here, and tagging and answering speed beside transformers."""

import common
import torch
import transformers

import bertkit

SETS = {
    "tag": ("dslim/bert-base-NER", "conll2003/eng.testb", transformers.AutoModelForTokenClassification, 400),
    "answer": (
        "distilbert/distilbert-base-cased-distilled-squad",
        "squad/dev-v1.1.json.gz",
        transformers.AutoModelForQuestionAnswering,
        80,
    ),
}


def scores(args):
    for task in args.tasks.split(","):
        name, data, _, _ = SETS[task]
        print(name, bertkit.load(name).evaluate(args.data / data), flush=True)


def sorted_batches(name, kind, batch_size):
    """Only as far as the logits: the peer is spared decoding, which bertkit's time includes."""
    model = kind.from_pretrained(name, dtype=common.DTYPES[common.PEER_PRECISIONS[-1]])
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    @torch.inference_mode()
    def run(inputs):
        ids = sorted(tokenizer(*map(list, zip(*inputs, strict=True)), truncation=True)["input_ids"], key=len)
        for start in range(0, len(ids), batch_size):
            model(**tokenizer.pad({"input_ids": ids[start : start + batch_size]}, return_tensors="pt"))

    return run


def speed(args):
    for task in args.tasks.split(","):
        name, data, kind, count = SETS[task]
        model = bertkit.load(name, quiet=True)
        examples = model.read_labelled(args.data / data, {}).examples
        inputs = [example.texts for example in examples[:: len(examples) // count][:count]]
        peer = sorted_batches(name, kind, 32 if task == "tag" else 4)
        contenders = {"bertkit": lambda m=model, i=inputs: m.predict(i), "transformers": lambda p=peer, i=inputs: p(i)}
        common.report_rates(name, count, "texts", common.in_turns(contenders))


if __name__ == "__main__":
    args = common.arguments(__doc__, ["scores", "speed"], tasks="tag,answer")
    for part in args.parts:
        globals()[part](args)
