"""The captioning model: its pieces, network, training, search and checkpoints."""
