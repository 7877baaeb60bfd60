"""The whole installation in one file, which restores into either database and either storage."""
