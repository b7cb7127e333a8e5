"""Tiny random models of each family, saved as sentence-transformers and transformers save theirs."""

import json
import random

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

FAMILIES = ["bert", "xlm-roberta", "modernbert", "qwen3"]
FLAGS = {"first": "cls_token", "last": "lasttoken", "mean": "mean_tokens"}
WORDS = [f"w{number}" for number in range(60)]
PAD, POSITIONS, DEPTH = 0, 96, 4


def text(words, seed=0):
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def save_tokenizer(folder, single="[CLS] $A [SEP]"):
    vocabulary = {word: id for id, word in enumerate(["[PAD]", "[SEP]", "[CLS]", "[UNK]", *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(
        single, f"{single} $B:1 [SEP]:1", [("[CLS]", 2), ("[SEP]", 1)]
    )
    special = {"pad_token": "[PAD]", "sep_token": "[SEP]", "cls_token": "[CLS]", "unk_token": "[UNK]"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)


def configure(family, **more):
    own = {
        "modernbert": {"local_attention": 8, "global_attn_every_n_layers": 2, "cls_token_id": 2, "sep_token_id": 1},
        "qwen3": {"num_key_value_heads": 2, "head_dim": 8},
    }
    torch.manual_seed(0)
    return transformers.AutoConfig.for_model(
        family,
        vocab_size=64,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=DEPTH,
        num_attention_heads=4,
        max_position_embeddings=POSITIONS,
        initializer_range=0.2,  # so that attention is far from even
        pad_token_id=PAD,
        bos_token_id=2,
        eos_token_id=1,
        **own.get(family, {}) | more,
    )


def save_encoder(folder, family, pooling, prompts=None, include_prompt=True):
    transformers.AutoModel.from_config(configure(family)).save_pretrained(folder)
    save_tokenizer(folder, "$A [SEP]" if family == "qwen3" else "[CLS] $A [SEP]")
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    flags = {f"pooling_mode_{flag}": name == pooling for name, flag in FLAGS.items()}
    files = {
        "modules.json": [
            {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for at, (path, kind) in enumerate(modules)
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 32, "include_prompt": include_prompt} | flags,
        "config_sentence_transformers.json": {"prompts": prompts or {}},
    }
    (folder / "1_Pooling").mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return str(folder)
