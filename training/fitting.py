"""What the scripts that fit weights share."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize


def minimised(loss: Callable[[np.ndarray], Any], start: ArrayLike, **options: Any) -> np.ndarray:
    return minimize(loss, np.array(start, float), method="L-BFGS-B", options={"maxiter": 200}, **options).x


def logistic(x: ArrayLike, y: ArrayLike, weights: ArrayLike, decay: float = 1e-4) -> np.ndarray:
    """The last column of x is the constant."""
    rows, signs, shares = np.array(x, float), 2 * np.array(y, float) - 1, np.array(weights) / np.array(weights).sum()
    return minimised(
        lambda w: shares @ np.logaddexp(0, -signs * (rows @ w)) + decay * w[:-1] @ w[:-1], np.zeros(rows.shape[1])
    )


def update(file: Path, **parts: Mapping[str, float]) -> None:
    rounded = {part: {name: round(float(w), 3) for name, w in weights.items()} for part, weights in parts.items()}
    print(json.dumps(rounded))
    lines = (f" {json.dumps(part)}: {json.dumps(w)}" for part, w in (json.loads(file.read_bytes()) | rounded).items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
