from tests.baselines.fixtures import baselines, one_thread, tiny_networks  # noqa: F401
