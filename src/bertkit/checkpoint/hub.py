"""Find a model's folder: on disk, in the Hugging Face cache, or by downloading it."""

import re
from pathlib import Path

from bertkit.errors import InputError
from bertkit.progress import is_quiet, note

CONFIG_FILES = ("config.json", "bert_config.json")
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
VOCABULARY_FILES = ("tokenizer.json", "vocab.txt", "vocab.json")
TOKENIZER_FILES = (
    *VOCABULARY_FILES,
    "merges.txt",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
)
_OTHER_FILES = (
    "bertkit.json",
    "exits.safetensors",
    "int8-*",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
)
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


def locate(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise InputError(f"{name} is a file. A model is a folder or a Hugging Face name.")
    if not _HUB_NAME.fullmatch(name):
        raise InputError(f"There is no model folder at {name}.")
    return _cached(name) or _download(name)


def first_present(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _cached(name: str) -> Path | None:
    """A whole copy in the cache is used as it is: asking the hub for news would hang without a network."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    reference = repository / "refs" / "main"
    if not reference.is_file():
        return None
    folder = repository / "snapshots" / reference.read_text().strip()
    is_whole = all(first_present(folder, names) for names in (CONFIG_FILES, WEIGHT_FILES, VOCABULARY_FILES))
    return folder if is_whole else None


def _download(name: str) -> Path:
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    if is_quiet():
        disable_progress_bars()
    try:
        # Weights come last, so a copy that has them is whole.
        folder = Path(snapshot_download(name, allow_patterns=[*CONFIG_FILES, *TOKENIZER_FILES, *_OTHER_FILES]))
        note(f"Downloading {name} (only this once).")
        for weights in WEIGHT_FILES:
            if not first_present(folder, WEIGHT_FILES):
                snapshot_download(name, allow_patterns=[weights])
    except errors.GatedRepoError as error:
        raise InputError(f"{name} is a gated model. Accept its terms on Hugging Face, and set HF_TOKEN.") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"'{name}' is neither a folder here nor a model on Hugging Face. Check the spelling."
        ) from error
    except Exception as error:  # the client lets its HTTP library's own errors through
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"'{name}' is not a folder here, and could not be downloaded from Hugging Face. "
            f"Check the spelling and the network. ({reason})"
        ) from error
    return folder
