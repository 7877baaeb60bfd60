"""The baselines against plain versions of themselves, at the paper's size, and how well they learn."""

from baselines.commands.networks import prepare_for_torch

prepare_for_torch()  # as the commands do
