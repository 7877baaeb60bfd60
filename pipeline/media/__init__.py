"""Video files: finding them, and making them playable. Releases bundle `folder`, so import nothing here."""
