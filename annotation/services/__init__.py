"""Every write to the database. Pages, the API, commands and jobs are thin callers of these."""
