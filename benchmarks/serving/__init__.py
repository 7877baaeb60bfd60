"""The served product at the paper's size, over HTTP on loopback. Every load stops by itself."""
