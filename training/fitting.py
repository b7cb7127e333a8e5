"""What the scripts that fit weights share."""

import json

import numpy as np
from scipy.optimize import minimize


def minimised(loss, start, **options):
    return minimize(loss, np.array(start, float), method="L-BFGS-B", options={"maxiter": 200}, **options).x


def logistic(x, y, weights, decay=1e-4):
    """The last column of x is the constant."""
    x, signs, weights = np.array(x, float), 2 * np.array(y, float) - 1, np.array(weights) / np.sum(weights)
    return minimised(
        lambda w: weights @ np.logaddexp(0, -signs * (x @ w)) + decay * w[:-1] @ w[:-1], np.zeros(x.shape[1])
    )


def update(file, **parts):
    rounded = {part: {name: round(float(w), 3) for name, w in weights.items()} for part, weights in parts.items()}
    print(json.dumps(rounded))
    lines = (f" {json.dumps(part)}: {json.dumps(w)}" for part, w in (json.loads(file.read_bytes()) | rounded).items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
