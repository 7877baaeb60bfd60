"""Japanese text: the template, normalising and tokenising."""
