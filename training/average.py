"""Average a stage's adapter with the one that it started from: `python -m training.average START END OUT`.

The two share most of their low-rank factors, so the mean of the factors is near the mean of the updates.
"""

import sys
from pathlib import Path

from situate.models import adapter
from situate.models.catalog import READER

if __name__ == "__main__":
    start, end = (adapter.read(Path(file), READER.name) for file in sys.argv[1:3])
    weights = {name: (start.weights[name] + weight) / 2 for name, weight in end.weights.items()}
    adapter.write(Path(sys.argv[3]), adapter.Adapter(weights, end.about | {"averaged with its start": True}))
