"""Fit the model that tells what form of answer a question wants: `python -m training.fit_forms DATA`.

The labels are model-written, or come from a set that holds one form only. A fifth is held out for the figure that is
printed; the weights are then fitted on all.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_array
from scipy.special import log_softmax

from situate.models import roles
from situate.search.forms import FORMS, WEIGHTS, features
from training.fitting import minimised
from training.sets import WRITTEN, lines

RENAMED = {"yes": "yesno", "no": "yesno", "why": "explain", "how": "explain"}
DECAY = 0.03


def labelled(data: Path) -> Iterator[tuple[list[str], str]]:
    """Groups of wordings of one question, with their form."""
    for question in (own for text in lines(WRITTEN / "reworded.jsonl") for own in text["questions"]):
        yield [question["text"], *question["wordings"]], RENAMED.get(question["form"], question["form"])
    for form, texts in json.loads((WRITTEN / "forms.json").read_bytes()).items():
        yield from (([text], form) for text in texts)
    rng = random.Random(0)
    for name, count, form in (("yesno", 250, "yesno"), ("nq", 300, "fact"), ("trials", 20, "compare")):
        yield from (([q["text"]], form) for q in rng.sample(lines(data / name / "train/queries.jsonl"), count))
    for question in rng.sample(lines(data / "stories/train/queries.jsonl"), 500):  # by the length of its answer
        if not 3 < (words := len(question["answers"][0].split())) < 9:
            yield [question["text"]], "fact" if words <= 3 else "explain"


def fitted(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    shares = np.bincount(y)[y] ** -0.5
    x, shares, gold = csr_array(x), shares / shares.mean(), np.eye(len(FORMS))[y]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(x @ flat.reshape(-1, len(FORMS)), 1)
        gradient = x.T @ ((np.exp(logs) - gold) * shares[:, None])
        return -(shares @ (logs * gold).sum(1)) + DECAY * flat @ flat, gradient.ravel() + 2 * DECAY * flat

    return minimised(loss, np.zeros(x.shape[1] * len(FORMS)), jac=True).reshape(-1, len(FORMS))


rows = [
    (n % 5, text, FORMS.index(form)) for n, (texts, form) in enumerate(labelled(Path(sys.argv[1]))) for text in texts
]
encoder = roles.encoder(adapter="none")
x, y = np.array([features(text, encoder) for _, text, _ in rows]), np.array([form for _, _, form in rows])
held = np.array([fold == 0 for fold, _, _ in rows])
guessed = (x[held] @ fitted(x[~held], y[~held])).argmax(1)
print(f"{(guessed == y[held]).mean():.3f} right, of {held.sum()} held out")
for number, form in enumerate(FORMS):
    print(f"{form:>8} taken for", np.bincount(guessed[y[held] == number], minlength=len(FORMS)))
save_file({"weights": fitted(x, y).astype(np.float16)}, WEIGHTS)
