"""Small random checkpoints of each family, written by transformers."""

import samples
import tokenizers
import torch
import transformers
from tokenizers import decoders, models, pre_tokenizers, processors, trainers

FAMILIES = ["bert", "distilbert", "roberta", "xlm-roberta"]
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def write_checkpoint(folder, family, auto_class, **config):
    folder.mkdir(parents=True, exist_ok=True)
    if "roberta" in family:
        vocabulary = _write_vocabulary(folder, family)
    else:
        tokenizer = transformers.AutoTokenizer.from_pretrained(samples.TINY)
        tokenizer.save_pretrained(folder)
        vocabulary = len(tokenizer)
    if family == "distilbert":
        shape = {"dim": 32, "n_layers": 2, "n_heads": 4, "hidden_dim": 64}
    else:
        shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    if "roberta" in family:
        shape |= {"type_vocab_size": 1, "max_position_embeddings": 130, "layer_norm_eps": 1e-5}
    torch.manual_seed(0)
    model = auto_class.from_config(transformers.AutoConfig.for_model(family, vocab_size=vocabulary, **shape, **config))
    for parameter in model.parameters():  # so that no bias is zero and no attention flat
        parameter.data += 0.15 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    return model.eval()


def _write_vocabulary(folder, family):
    if family == "roberta":
        tokenizer = tokenizers.Tokenizer(models.BPE())
        tokenizer.pre_tokenizer, tokenizer.decoder = (
            pre_tokenizers.ByteLevel(add_prefix_space=False),
            decoders.ByteLevel(),
        )
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=700, special_tokens=SPECIAL, initial_alphabet=alphabet, show_progress=False
        )
    else:
        tokenizer = tokenizers.Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        trainer = trainers.UnigramTrainer(
            vocab_size=500, special_tokens=SPECIAL, unk_token="<unk>", show_progress=False
        )
    tokenizer.train_from_iterator(samples.review_texts(), trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    tokenizer.save(str(folder / "tokenizer.json"))
    return tokenizer.get_vocab_size()


def reference_inputs(window):
    ids = torch.as_tensor(window.ids, dtype=torch.long)[None]
    if window.second_segment == len(window):
        return {"input_ids": ids}
    return {"input_ids": ids, "token_type_ids": (torch.arange(len(window)) >= window.second_segment).long()[None]}
