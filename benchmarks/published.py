"""Other people's fine-tuned models: their scores here, and tagging and answering speed beside transformers."""

import common
import transformers
from peers import Peers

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


def speed(args):
    """The peer goes only as far as the logits: it is spared decoding, which bertkit's time includes."""
    for task in args.tasks.split(","):
        name, data, kind, count = SETS[task]
        model = bertkit.load(name, quiet=True)
        examples = model.read_labelled(args.data / data, {}).examples
        inputs = [
            example.texts if task == "answer" else example.texts[0]
            for example in examples[:: len(examples) // count][:count]
        ]
        peers = Peers(name, kind=kind)
        peer = peers.at_its_best(peers.transformers(common.PEER_PRECISIONS[-1]), inputs[::2], (4, 16, 32))
        contenders = {"bertkit": lambda m=model, i=inputs: m.predict(i), "transformers": lambda p=peer, i=inputs: p(i)}
        common.report_rates(name, count, "texts", common.in_turns(contenders))


if __name__ == "__main__":
    args = common.arguments(__doc__, ["scores", "speed"], tasks="tag,answer")
    for part in args.parts:
        globals()[part](args)
