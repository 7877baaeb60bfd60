"""The captioning baselines of Shigeto et al. (2020), from a release to its result tables. No Django."""
