"""A tiny model, its tokenizer and some chats, all made here, so that nothing is downloaded."""

import random

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

WORDS = [
    "river",
    "stone",
    "bright",
    "garden",
    "window",
    "travel",
    "quiet",
    "yellow",
    "market",
    "winter",
    "letter",
    "bridge",
]

TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}<|im_end|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    learner = trainers.BpeTrainer(
        vocab_size=400,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        special_tokens=["<|endoftext|>", "<|im_start|>", "<|im_end|>"],
        show_progress=False,
    )
    core.train_from_iterator([" ".join(WORDS), "user", "assistant"], learner)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        pad_token="<|endoftext|>",
        eos_token="<|im_end|>",
        chat_template=TEMPLATE,
    )


def model(words):
    transformers.set_seed(0)
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
    }
    ids = {
        "pad_token_id": words.pad_token_id,
        "eos_token_id": words.eos_token_id,
        "bos_token_id": None,
    }
    return transformers.Qwen2ForCausalLM(
        transformers.Qwen2Config(vocab_size=len(words), attention_dropout=0.1, **sizes, **ids)
    )


def turn(role, seed):
    draw = random.Random(f"{role} {seed}")
    return [{"role": role, "content": " ".join(draw.choices(WORDS, k=draw.randint(4, 12)))}]


def chat(seed):
    return turn("user", seed) + turn("assistant", seed)


def tokenized_chats(words, count=16):
    rows = []
    for seed in range(count):
        row = words.apply_chat_template(
            chat(seed), return_dict=True, return_assistant_tokens_mask=True
        )
        labels = [
            token if trained else -100
            for token, trained in zip(row["input_ids"], row["assistant_masks"], strict=True)
        ]
        rows.append({"input_ids": row["input_ids"], "labels": labels})
    return rows


def collator(words, trains_padding=False):
    pad = words.pad_token_id if trains_padding else -100
    return transformers.DataCollatorForSeq2Seq(words, label_pad_token_id=pad, pad_to_multiple_of=16)


def arguments(folder):
    return {
        "output_dir": str(folder),
        "max_steps": 3,
        "per_device_train_batch_size": 4,
        "learning_rate": 1e-3,
        "logging_steps": 1,
        "use_cpu": True,
        "bf16": False,
        "report_to": "none",
        "save_strategy": "no",
        "disable_tqdm": True,
    }


def outcome_of(trainer):
    """Trains, and returns the losses, the weights and the state of the random numbers."""
    trainer.train()
    losses = [line["loss"] for line in trainer.state.log_history if "loss" in line]
    return (
        losses,
        [weight.tolist() for weight in trainer.model.parameters()],
        torch.get_rng_state().tolist(),
    )
