"""Text, checks, statistics and media: everything that needs no Django and no database."""
