"""transformers' Trainer as a whole process. Arguments: `DATA.jsonl OUT last|all fp32|bf16 padded|grouped EPOCHS LR`."""

import json
import sys
from pathlib import Path

import transformers

data, out, layers, precision, batching, epochs, lr = sys.argv[1:]
name = "google-bert/bert-base-uncased"
rows = [json.loads(line) for line in Path(data).read_text(encoding="utf-8").split("\n") if line]
labels = sorted({row["label"] for row in rows})
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModelForSequenceClassification.from_pretrained(
    name, id2label=dict(enumerate(labels)), attention_probs_dropout_prob=0
)
if layers == "last":
    model.bert.embeddings.requires_grad_(False)
    model.bert.encoder.layer[:-1].requires_grad_(False)
padding = "max_length" if batching == "padded" else False
examples = [
    {
        **tokenizer(
            row["text"].replace("<br />", " "), row.get("pair"), truncation=True, max_length=256, padding=padding
        ),
        "label": labels.index(row["label"]),
    }
    for row in rows
]
options = transformers.TrainingArguments(
    out,
    num_train_epochs=int(epochs),
    learning_rate=float(lr),
    warmup_steps=0.1,
    weight_decay=0.01,
    per_device_train_batch_size=32,
    per_device_eval_batch_size=8 if layers == "last" else 32,
    eval_strategy="epoch",
    save_strategy="no",
    optim="adamw_torch_fused",
    train_sampling_strategy="group_by_length" if batching == "grouped" else "random",
    bf16=precision == "bf16",
    use_cpu=True,
    disable_tqdm=True,
)
held_out = len(examples) // 10
trainer = transformers.Trainer(
    model, options, train_dataset=examples[held_out:], eval_dataset=examples[:held_out], processing_class=tokenizer
)
trainer.train()
trainer.save_model()
