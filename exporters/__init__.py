"""Records in, a release out. Nothing here needs Django."""
