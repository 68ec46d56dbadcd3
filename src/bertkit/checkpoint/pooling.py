"""How a sentence-transformers checkpoint wants its states turned into one vector."""

from dataclasses import dataclass
from pathlib import Path

from bertkit.checkpoint.manifest import optional_json
from bertkit.errors import InputError

_OLD_MODES = {"cls": "pooling_mode_cls_token", "mean": "pooling_mode_mean_tokens", "max": "pooling_mode_max_tokens"}


@dataclass(frozen=True)
class OwnPooling:
    mode: str
    normalize: bool
    max_length: int | None
    lowercase: bool


def read_pooling(folder: Path) -> OwnPooling | None:
    modules = {module["type"].rpartition(".")[2]: module["path"] for module in optional_json(folder / "modules.json")}
    if "Pooling" not in modules:
        return None
    pooling = optional_json(folder / modules["Pooling"] / "config.json")
    modes = [mode for mode, key in _OLD_MODES.items() if pooling.get(key) or pooling.get("pooling_mode") == mode]
    if len(modes) != 1 or modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(f"{folder} has layers or a pooling that bertkit lacks. Choose one with --pooling.")
    settings = optional_json(folder / "sentence_bert_config.json")
    max_length = settings.get("max_seq_length") or optional_json(folder / "tokenizer_config.json").get(
        "model_max_length"
    )
    return OwnPooling(modes[0], "Normalize" in modules, max_length, settings.get("do_lower_case", False))
