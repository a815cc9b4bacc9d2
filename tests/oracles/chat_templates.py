"""Runs real chat templates through batchscope-cli, with sound masks and with planted faults.

    python tests/oracles/chat_templates.py build/bin/batchscope-cli TOKENIZER.json [TEMPLATE...]

It needs transformers and TRL, and takes TRL's training templates unless others are named. Each
template gets a stand-in tokenizer: the given one, with the template's markers added as tokens. The
mask comes from the template's own generation tags. One without tags is only trained as a whole.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trl
from tokenizers import AddedToken, Tokenizer
from transformers.utils.chat_template_utils import render_jinja_template

BOS, EOS, PAD = "<|bos|>", "<|eos|>", "<|pad|>"
MARKER = re.compile(
    r"<[|\uff5c][^<>\s]{1,40}>|<[a-z_]{1,20}\|>|\[/?[A-Z_]{3,20}\]|\[gMASK\]|<sop>|\[\|\w+\|\]|〈\|EOS\|〉"
    r"|</?(?:think|tool_call|tool_response|assistant|s|role|seed:\w+|SPECIAL_\d+)>"
    r"|<(?:start_of_turn|end_of_turn|end_of_utterance)>|\]~!?b[\[\]]|\[e~\["
)


def say(role, content, **more):
    return {"role": role, "content": content, **more}


def reason(thought):
    return {"reasoning_content": thought, "thinking": thought}


CALL = {
    "type": "function",
    "id": "abcdefghi",
    "function": {"name": "tide", "arguments": {"port": "Oban"}},
}
TOOL = {
    "type": "function",
    "function": {
        "name": "tide",
        "description": "Tells the next high tide.",
        "parameters": {
            "type": "object",
            "properties": {"port": {"type": "string", "description": "The harbour."}},
            "required": ["port"],
        },
    },
}
PLAIN = [
    say("user", "Who winds the station clock?"),
    say("assistant", "Nobody has wound it since spring."),
    say("user", "And who keeps the key to it?"),
    say("assistant", "The baker keeps it under a pot."),
]
CHATS = {
    "plain": [PLAIN, PLAIN[2:], [say("system", "Answer in plain words."), *PLAIN]],
    "thinking": [
        [PLAIN[0], say("assistant", "Nobody does.", **reason("It has stood still for months."))]
    ],
    "tools": [
        [
            say("user", "When is the next high tide?"),
            say("assistant", "I will look it up.", tool_calls=[CALL]),
            say("tool", "At noon, says the table.", name="tide", tool_call_id="abcdefghi"),
            say("assistant", "High tide is at noon."),
        ]
    ],
}


def render(template, chat):
    """Returns the text and the spans of its answers, or None if the template refuses the chat."""
    as_parts = [{**m, "content": [{"type": "text", "text": m["content"]}]} for m in chat]
    has_tags = re.search(r"{%-?\s*generation", template) is not None
    tools = [TOOL] if any(m["role"] == "tool" for m in chat) else None
    for messages in (chat, as_parts):
        try:
            texts, spans = render_jinja_template(
                [messages], chat_template=template, return_assistant_tokens_mask=has_tags,
                tools=tools, bos_token=BOS, eos_token=EOS,
            )  # fmt: skip
        except Exception:
            continue
        if all(m["content"] in texts[0] for m in chat if m["role"] in ("user", "tool")):
            return texts[0], spans[0] if has_tags else None
    return None


def stand_in(base, template, texts, folder):
    tokenizer = Tokenizer.from_file(base)
    markers = {BOS, EOS, PAD, *(marker for text in texts for marker in MARKER.findall(text))}
    tokenizer.add_special_tokens(
        [AddedToken(marker, normalized=False) for marker in sorted(markers)]
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    # A template that writes no BOS or EOS by name spells out the model's.
    spelled = [m for m in markers if re.search("begin.of.(text|sentence)|EOS\\|", m)]
    config = {
        "bos_token": (spelled or [BOS])[0],
        "eos_token": EOS,
        "pad_token": PAD,
        "chat_template": template,
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return tokenizer


def encode(tokenizer, text, spans):
    encoding = tokenizer.encode(text, add_special_tokens=False)
    overlaps = [
        any(b < last and first < e for b, e in spans or []) for first, last in encoding.offsets
    ]
    return {"ids": encoding.ids, "mask": overlaps, "offsets": encoding.offsets, "text": text}


def masked(row, mask):
    labels = [
        token if is_trained else -100 for token, is_trained in zip(row["ids"], mask, strict=True)
    ]
    return {"input_ids": row["ids"], "labels": labels}


def with_words(row, words, is_trained, count=None):
    """Returns the row's mask with the tokens of some words, or the first of them, set."""
    begin = row["text"].index(words)
    inside = [
        i
        for i, (first, last) in enumerate(row["offsets"])
        if last > begin and first < begin + len(words)
    ]
    return [is_trained if i in inside[:count] else old for i, old in enumerate(row["mask"])]


def without_stop(row, words):
    """Returns the row's mask with nothing trained between some words and the next question."""
    end = row["text"].index(words) + len(words)
    limit = row["text"].index(PLAIN[2]["content"])
    return [
        old and not end <= first < limit
        for (first, _), old in zip(row["offsets"], row["mask"], strict=True)
    ]


def planted_faults(row):
    answer, question, last = (message["content"] for message in PLAIN[1:])
    return {
        "chat.answer-untrained": [not is_trained for is_trained in row["mask"]],
        "chat.prompt-trained": with_words(row, question, True),
        "chat.mask-offset": with_words(row, last, False, 1),
        "chat.stop-untrained": without_stop(row, answer),
    }


def check(cli, folder, samples):
    """Returns the family that was found, and the alarms with their causes."""
    (folder / "batch.json").write_text(json.dumps(samples))
    command = [
        cli,
        "check",
        str(folder / "batch.json"),
        "--tokenizer",
        str(folder),
        "--task",
        "causal",
        "--json",
    ]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    alarms = [f for f in report["findings"] if f["severity"] != "info"]
    return report["packing"].get("chat", {}).get("family"), {
        (f["rule"], f.get("cause", "")) for f in alarms
    }


def try_template(cli, base, path, tally):
    template = path.read_text()
    rendered = {
        kind: [r for chat in chats if (r := render(template, chat))]
        for kind, chats in CHATS.items()
    }
    if not rendered["plain"]:
        tally["not rendered"] += 1
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tokenizer = stand_in(
            base, template, [text for kind in rendered.values() for text, _ in kind], folder
        )
        rows = [encode(tokenizer, *one) for kind in rendered.values() for one in kind]
        family, alarms = check(cli, folder, [masked(row, [True] * len(row["ids"])) for row in rows])
        missed = []
        if rendered["plain"][0][1] is not None:
            alarms |= check(cli, folder, [masked(row, row["mask"]) for row in rows])[1]
            for rule, mask in planted_faults(rows[0]).items():
                found = check(
                    cli, folder, [masked(rows[0], mask), masked(rows[1], rows[1]["mask"])]
                )[1]
                tally["faults planted"] += 1
                if {name for name, _ in found - alarms} == {rule}:
                    tally["faults found, under their rule alone"] += 1
                else:
                    missed.append(rule)
    tally["rendered"] += 1
    tally["recognised"] += family is not None
    tally["recognised and quiet"] += family is not None and not alarms
    if family is None or alarms or missed:
        print(f"{path.stem}: {family}, alarms {sorted(alarms)}, missed {missed}", flush=True)


def main():
    cli, base, *named = sys.argv[1:]
    of_trl = sorted((Path(trl.__file__).parent / "chat_templates").glob("*_training.jinja"))
    tally = Counter()
    for path in [Path(name) for name in named] or of_trl:
        try_template(cli, base, path, tally)
    for what, count in tally.items():
        print(f"{count:5} {what}")


if __name__ == "__main__":
    main()
