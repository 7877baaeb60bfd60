"""The search over the paper's seven hyperparameters, which chooses by CIDEr on dev."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from baselines.device import Device
from baselines.model.checkpoint import Model, load_model, save_model
from baselines.model.settings import Settings
from baselines.model.training import Lesson, train
from pipeline.progress import Progress


@dataclass(frozen=True)
class Plan:
    first: Settings  # the first trial: the defaults, and what the user set
    fixed: Collection[str] = ()  # what the user set is not searched
    trials: int = 1


def best_model(lesson: Lesson, plan: Plan, device: Device, path: Path, progress: Progress) -> Model:
    """Run the trials that the checkpoint at `path` does not list yet. It always holds the best so far."""
    best = load_model(path, device) if path.exists() else None
    trials = best.trials if best else []
    state_file = path.with_suffix(".unfinished.safetensors")
    while len(trials) < plan.trials:
        settings = _propose(plan, trials) if trials else plan.first
        stage = f"Training {path.stem}" + (f", trial {len(trials) + 1}" if plan.trials > 1 else "")
        model = train(lesson, settings, device, state_file, partial(progress, stage))
        if best is None or model.kept["dev_cider"] > best.kept["dev_cider"]:
            best = model
        best.trials = trials = [*trials, {"settings": asdict(settings), "dev_cider": model.kept["dev_cider"]}]
        save_model(path, best)
        state_file.unlink(missing_ok=True)
    assert best is not None
    return best


def _propose(plan: Plan, trials: list[dict[str, Any]]) -> Settings:
    """The study is rebuilt from the finished trials, so resuming does not change what is proposed."""
    import optuna
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    ranges = {
        "hidden_size": CategoricalDistribution([128, 256, 512, 1024]),
        "layers": IntDistribution(1, 3),
        "learning_rate": FloatDistribution(2e-4, 5e-3, log=True),
        "weight_decay": FloatDistribution(1e-4, 0.3, log=True),
        "dropout": FloatDistribution(0, 0.5),
        "beam_width": IntDistribution(1, 10),
        "length_penalty": FloatDistribution(0, 1.5),
    }
    searched = {name: ranges[name] for name in ranges if name not in plan.fixed}
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=(plan.first.seed + len(trials)) % 2**32)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for trial in trials:
        tried = {name: trial["settings"][name] for name in searched}
        study.add_trial(optuna.create_trial(params=tried, distributions=searched, value=trial["dev_cider"]))
    return replace(plan.first, **study.ask(searched).params)
