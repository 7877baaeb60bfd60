"""Speed against the plain versions: `python -m benchmarks.baselines [STAGE]…`."""

import sys

from baselines.device import choose_device
from benchmarks.baselines import features, model, scoring

STAGES = {
    "metrics": scoring.metrics,
    "command": scoring.whole_command,
    "features": features.paper_features,
    "training": model.training,
    "beam": model.beam,
}

if __name__ == "__main__":
    print(choose_device("cpu"))
    for name in sys.argv[1:] or STAGES:
        for comparison in STAGES[name]():
            print(comparison, flush=True)
