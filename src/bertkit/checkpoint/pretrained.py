"""Checkpoints with pre-training heads."""

from pathlib import Path
from typing import Any

from bertkit.checkpoint.families import BERT, Names
from bertkit.checkpoint.manifest import write_json
from bertkit.checkpoint.reading import Checkpoint
from bertkit.checkpoint.weights import under_their_names
from bertkit.checkpoint.writing import write_checkpoint
from bertkit.errors import InputError
from bertkit.network.config import EncoderConfig
from bertkit.network.pretraining_head import PretrainingHead, PretrainingNetwork


def load_pretraining_heads(checkpoint: Checkpoint, head: PretrainingHead) -> tuple[bool, bool]:
    """Load those that the checkpoint has. Returns whether it had the masked head, and the next-sentence one."""
    if checkpoint.stored_config.get("tie_word_embeddings") is False:
        raise InputError(f"{checkpoint.name} has an output matrix apart from its embeddings, which bertkit cannot use.")
    weights, family = checkpoint.weights, checkpoint.family
    masked, next_sentence = (
        bool(names and weights.has(names)) for names in (family.masked_head, family.next_sentence_head)
    )
    names: Names = {**(family.masked_head if masked else {}), **((next_sentence and family.next_sentence_head) or {})}
    weights.load_into(head, names)
    return masked, next_sentence


def write_pretrained(folder: Path, base: Checkpoint, network: PretrainingNetwork) -> None:
    family = base.family
    suffix = "ForPreTraining" if network.head.follows else "ForMaskedLM"
    tensors = under_their_names(network.encoder, family.encoder_names(base.config.layers))
    tensors |= under_their_names(network.head, {**family.masked_head, **(family.next_sentence_head or {})})
    write_checkpoint(folder, base, tensors, {"architectures": [family.class_prefix + suffix]}, base.config.max_length)


def write_blank_bert(folder: Path, config: EncoderConfig, pieces: list[str]) -> None:
    """A checkpoint that lacks only its weights."""
    settings: dict[str, Any] = {theirs: getattr(config, ours) for ours, theirs in BERT.settings.items()}
    write_json(folder / "config.json", {"model_type": "bert", "pad_token_id": 0, **settings})
    # Stripping accents would also turn ガ into カ.
    write_json(folder / "tokenizer_config.json", {"do_lower_case": True, "strip_accents": False})
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8", newline="\n")
