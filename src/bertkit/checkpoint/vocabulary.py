"""Build a tokenizer from a checkpoint's files, as transformers would."""

from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import tokenizers
from tokenizers import decoders, models, normalizers, pre_tokenizers, processors

from bertkit.checkpoint.families import Family
from bertkit.checkpoint.manifest import optional_json
from bertkit.errors import InputError
from bertkit.text import SpecialPieces, Tokenizer

_JAPANESE_KINDS = {"word_tokenizer_type": ("mecab", "basic"), "subword_tokenizer_type": ("wordpiece", "character")}
_MECAB_DICTIONARIES = ("unidic_lite", "ipadic")
_SPECIAL_KEYS = {
    "first": "cls_token",
    "separator": "sep_token",
    "unknown": "unk_token",
    "mask": "mask_token",
    "padding": "pad_token",
}


def read_tokenizer(folder: Path, family: Family, has_segments: bool) -> Tokenizer:
    settings = optional_json(folder / "special_tokens_map.json") | optional_json(folder / "tokenizer_config.json")
    named = {ours: settings[theirs] for ours, theirs in _SPECIAL_KEYS.items() if settings.get(theirs)}
    special = replace(
        family.special, **{role: piece if isinstance(piece, str) else piece["content"] for role, piece in named.items()}
    )
    for kind, known in _JAPANESE_KINDS.items():
        if settings.get(kind, known[0]) not in known:
            raise InputError(f"{folder} splits text with '{settings[kind]}', which bertkit cannot do.")
    try:
        backend = _backend(folder, settings, special)
    except InputError:
        raise
    except Exception as error:  # the library raises nothing narrower
        raise InputError(f"The tokenizer files in {folder} are damaged ({error}).") from error
    if any(backend.token_to_id(piece) is None for piece in (special.first, special.separator, special.unknown)):
        raise InputError(f"The vocabulary in {folder} is damaged: it lacks its special pieces.")
    if settings.get("word_tokenizer_type") == "mecab":
        return _mecab_tokenizer(backend, settings, special)
    return Tokenizer(backend, special, family.separators_between, has_segments)


def _backend(folder: Path, settings: dict[str, Any], special: SpecialPieces) -> tokenizers.Tokenizer:
    if settings.get("word_tokenizer_type") == "mecab":
        return _with_added_pieces(_japanese_pieces(folder, settings, special), folder, special)
    if (folder / "tokenizer.json").is_file():
        backend = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        if isinstance(backend.normalizer, normalizers.BertNormalizer) and "do_lower_case" in settings:
            backend.normalizer.lowercase = settings["do_lower_case"]  # where they differ, the config wins
        return backend
    if (folder / "vocab.txt").is_file():
        backend = _word_pieces(folder, settings, special)
    elif (folder / "vocab.json").is_file():
        backend = _byte_pairs(folder, settings)
    else:
        raise InputError(f"{folder} has no tokenizer: neither tokenizer.json nor vocab.txt.")
    return _with_added_pieces(backend, folder, special)


def _with_added_pieces(backend: tokenizers.Tokenizer, folder: Path, special: SpecialPieces) -> tokenizers.Tokenizer:
    backend.add_special_tokens([piece for piece in astuple(special) if backend.token_to_id(piece) is not None])
    added = optional_json(folder / "added_tokens.json")
    backend.add_tokens(sorted(added, key=added.__getitem__))
    return backend


def _word_pieces(folder: Path, settings: dict[str, Any], special: SpecialPieces) -> tokenizers.Tokenizer:
    backend = tokenizers.Tokenizer(models.WordPiece.from_file(str(folder / "vocab.txt"), unk_token=special.unknown))
    backend.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
        strip_accents=settings.get("strip_accents"),
        lowercase=settings.get("do_lower_case", backend.token_to_id("A") is None),
    )
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.decoder = decoders.WordPiece()
    return backend


def _japanese_pieces(folder: Path, settings: dict[str, Any], special: SpecialPieces) -> tokenizers.Tokenizer:
    """For words that MeCab has already parted."""
    backend = _word_pieces(folder, settings, special)
    backend.normalizer = normalizers.Sequence([])
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    if settings.get("subword_tokenizer_type") == "character":
        backend.pre_tokenizer = pre_tokenizers.Split(tokenizers.Regex(r"\S"), "removed", invert=True)
    return backend


def _mecab_tokenizer(backend: tokenizers.Tokenizer, settings: dict[str, Any], special: SpecialPieces) -> Tokenizer:
    from bertkit.text.japanese import MecabTokenizer

    mecab = settings.get("mecab_kwargs") or {}
    dictionary = mecab.get("mecab_dic", "unidic_lite")
    if dictionary not in _MECAB_DICTIONARIES:  # the name is imported, and a checkpoint must not choose code
        raise InputError(f"The MeCab dictionary '{dictionary}' is not one of {', '.join(_MECAB_DICTIONARIES)}.")
    lowercase, normalize = settings.get("do_lower_case", False), mecab.get("normalize_text", True)
    return MecabTokenizer(backend, special, dictionary, lowercase, normalize)


def _byte_pairs(folder: Path, settings: dict[str, Any]) -> tokenizers.Tokenizer:
    backend = tokenizers.Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=settings.get("add_prefix_space", False))
    backend.post_processor = processors.ByteLevel(trim_offsets=True)
    backend.decoder = decoders.ByteLevel()
    return backend
