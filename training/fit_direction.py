"""Train the networks that tell which way a comparison points: `python -m training.fit_direction TRAIN DEV`.

Each is a set with `verdicts.jsonl`. The networks learn from TRAIN's evidence in both orders of the arms, and from
sentences that are made from `written/patterns.json`. They are scored on DEV's evidence.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as surprise
from torch.nn.utils.rnn import pad_sequence

from situate.models import direction
from situate.models.direction import Comparison, known_as, tokens
from training.made import DIFFERENT, PATTERNS, arms_of, comparison
from training.sets import lines

DOCUMENTS, MADE, EPOCHS, BATCH = 12, 1200, 13, 48  # a word is known if so many documents' evidence has it

Case = tuple[tuple[str, ...], str, int, str | None]  # the outcome and the arms, evidence, its sign, and its document


class Tagger(nn.Module):
    def __init__(self, vocabulary: list[str], marks: int, outputs: int) -> None:
        super().__init__()
        self.ids = {word: number for number, word in enumerate(vocabulary)}
        self.words = nn.Embedding(len(vocabulary), 16)
        self.gru = nn.GRU(16 + marks, 32, batch_first=True, bidirectional=True)
        self.out = nn.Linear(64, outputs)
        nn.init.normal_(self.words.weight, std=0.2)

    def forward(self, texts: Sequence[list[str]], marks: list[Tensor]) -> Tensor:
        """Padding is read too, so a batch has texts of nearly one length. One word in ten is made unknown."""
        ids = pad_sequence([torch.tensor([self.ids.get(known_as(word), 0) for word in own]) for own in texts], True)
        ids *= torch.rand(ids.shape) > 0.1
        return self.out(self.gru(torch.cat([self.words(ids), pad_sequence(marks, True)], -1))[0])


def evidence(folder: Path) -> Iterator[Case]:
    texts = {doc["_id"]: doc["text"] for doc in lines(folder / "corpus.jsonl")}
    for question in lines(folder / "verdicts.jsonl"):
        parts = arms_of(question["text"])
        for span in question["evidence"][:3]:
            if parts and 15 < len(text := texts[span["doc"]][span["start"] : span["end"]]) < 500:
                yield parts, text, (1, -1, 0)[question["choices"].index(question["label"])], span["doc"]


def made(cases: list[Case], rng: random.Random) -> Iterator[Case]:
    for _ in range(MADE):
        outcome, *arms = rng.choice(cases)[0]
        outcome = rng.choice(PATTERNS["outcomes"]) if rng.random() < 0.3 else outcome
        a, b = rng.sample(rng.choice(PATTERNS["arms"]) if rng.random() < 0.3 or len("".join(arms)) > 70 else arms, 2)
        yield (outcome, a, b), *comparison(outcome, a, b, rng.choice(cases)[0][0], rng), None


def asked(cases: list[Case], rng: random.Random) -> Iterator[tuple[list[str], Tensor]]:
    """A question's tokens, and the role of each."""
    short = [(rng.choice(PATTERNS["outcomes"]), *rng.sample(rng.choice(PATTERNS["arms"]), 2)) for _ in range(1500)]
    for parts in [*short, *(parts for parts, *_ in cases)]:
        slots, words, roles = dict(zip("oab", parts, strict=True)), list[str](), []
        pattern = rng.choice(PATTERNS["asked"] + PATTERNS["also asked"])
        pattern = pattern.rstrip("?") if rng.random() < 0.3 else pattern
        for at, piece in enumerate(pattern.replace("}", "{").split("{")):
            words += (own := tokens(slots[piece] if at % 2 else piece))
            roles += ["_oab".index(piece) if at % 2 else 0] * len(own)
        yield words, torch.tensor(roles)


def roles_loss(network: Tagger, batch: list[tuple]) -> Tensor:
    texts, roles = zip(*batch, strict=True)
    logits = network(texts, [torch.zeros(len(own), 0) for own in texts])
    return nn.functional.cross_entropy(logits.transpose(1, 2), pad_sequence(roles, True, -100))


def marked(cases: list[Case], rng: random.Random) -> Iterator[tuple]:
    for parts, text, sign, _ in [*cases, *made(cases, rng)]:
        own, words, way = Comparison(*map(tokens, parts)), tokens(text), rng.choice([1, 1, -1])
        both = [torch.from_numpy(direction.marks(order, words)) for order in (own, own.swapped)]
        yield words, *both[::way], sign * way


def sentence_loss(network: Tagger, batch: list[tuple]) -> Tensor:
    texts, marks, mirrored, ways = zip(*batch, strict=True)
    outputs, signs = network(texts * 2, [*marks, *mirrored]), torch.tensor(ways)
    padding = torch.arange(outputs.shape[1]) >= torch.tensor([len(own) for own in texts * 2])[:, None]
    heed = outputs[..., 0].masked_fill(padding, -torch.inf).softmax(1)
    own, mirror = (heed[..., None] * outputs[..., 1:]).sum(1).chunk(2)
    differs, higher = own[:, 0] + mirror[:, 0], own[:, 1] - direction.MIRROR * mirror[:, 1]
    return surprise(differs, signs.abs() * 0.94 + 0.03) + surprise(higher, 0.5 + 0.47 * signs, signs.abs().float())


def trained(network: Tagger, loss: Callable, draw: Callable[..., Iterable[tuple]], rng: random.Random) -> Tagger:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = 0.012 * (1 - epoch / EPOCHS)
        cases = sorted(draw(rng), key=lambda case: len(case[0]))
        for at in rng.sample(starts := range(0, len(cases), BATCH), len(starts)):
            optimiser.zero_grad()
            loss(network, cases[at : at + BATCH]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
    return network


def report(cases: list[Case]) -> None:
    for name, way in (("as asked", 1), ("with the arms swapped", -1)):
        differing, higher = [], []
        for (outcome, *arms), text, sign, _ in cases:
            question = PATTERNS["asked"][0].format(o=outcome, **dict(zip("ab", arms[::way], strict=True)))
            odds = direction.log_odds(direction.compared(question), text)
            differing.append((odds[0] > 0) == bool(sign))
            higher += [odds[1] * sign * way > 0] * bool(sign)
        print(f"{name}: whether {sum(differing)} of {len(differing)}, which way {sum(higher)} of {len(higher)}")


if __name__ == "__main__":
    train, dev = (list(evidence(Path(folder))) for folder in sys.argv[1:])
    rng, _ = random.Random(0), torch.manual_seed(0)
    counts = Counter(word for word, _ in {(known_as(word), doc) for _, text, _, doc in train for word in tokens(text)})
    patterns = [*PATTERNS["asked"], *PATTERNS["also asked"], *PATTERNS["same"], *DIFFERENT]
    written = {known_as(word) for pattern in patterns for word in tokens(re.sub(r"\{\w+\}", "", pattern))}
    vocabulary = ["", *sorted({word for word, count in counts.items() if count >= DOCUMENTS} | written)]
    networks = nn.ModuleDict()
    networks["roles"] = trained(Tagger(vocabulary, 0, 4), roles_loss, partial(asked, train), rng)
    for name in direction.READERS:
        networks[name] = trained(Tagger(vocabulary, 8, 3), sentence_loss, partial(marked, train), rng)
    save_file(networks.half().state_dict(), direction.WEIGHTS, {"vocabulary": json.dumps(vocabulary)})
    report(dev)
