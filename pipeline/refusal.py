"""The one error that is meant for users."""


class Refusal(Exception):
    """Input or a request that we decline. The message names the cause and is shown without a traceback."""
