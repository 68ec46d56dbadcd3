"""How far real checkpoints' states and logits are from transformers', and how often bf16 changes a label."""

import common
import torch
import transformers

import bertkit
from bertkit.inference.batching import pack

MODELS = [
    common.BASE,
    "google-bert/bert-large-uncased",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
]


@torch.no_grad()
def states(args):
    short = common.texts(args.data / "banking77/test.csv", 4)
    inputs = [(short[0],), (short[1], short[2]), ("Ünïcode  東京, and  spaces ",), (" ".join(short * 3),)]
    for name in MODELS:
        model = bertkit.load(name, precision="fp32")
        folder, predictor = model.checkpoint.folder, model.predictor
        kind = transformers.AutoModelForSequenceClassification if model.task else transformers.AutoModel
        reference, tokenizer = kind.from_pretrained(folder), transformers.AutoTokenizer.from_pretrained(folder)
        windows = predictor.tokenizer.windows(inputs, 512)
        ids, segments, layout = pack(windows, torch.device("cpu"))
        together = predictor.encoder(ids, segments, layout).split(layout.lengths)
        logits = predictor.logits(windows) if model.task else [None] * len(windows)
        state_errors, logit_errors, same_ids = [], [], True
        for texts, window, ours, our_logits in zip(inputs, windows, together, logits, strict=True):
            encoded = tokenizer(*texts, return_tensors="pt", return_token_type_ids=model.checkpoint.config.segments > 1)
            if encoded["input_ids"][0].tolist() != window.ids.tolist():
                same_ids = False
                print(f"  other ids for {texts}")
                continue
            theirs = reference(**encoded, output_hidden_states=True)
            state_errors.append(((ours - theirs.hidden_states[-1][0]).norm() / ours.norm()).item())
            if model.task:
                logit_errors.append(abs(our_logits - theirs.logits[0].numpy()).max())
        logit_error = f", logits {max(logit_errors):.1e}" if logit_errors else ""
        print(f"{name}: same ids {same_ids}, states {max(state_errors):.1e}{logit_error}", flush=True)


def bf16(args):
    texts = common.texts(args.data / "imdb/test.tsv.gz", args.rows)
    labels = [[r.label for r in bertkit.load(args.runs / "imdb", precision=p).predict(texts)] for p in common.DTYPES]
    print(f"bf16 and fp32 agree on {sum(a == b for a, b in zip(*labels, strict=True))} of {len(texts)} reviews")


if __name__ == "__main__":
    args = common.arguments(__doc__, ["states", "bf16"], rows=2000)
    for part in args.parts:
        globals()[part](args)
