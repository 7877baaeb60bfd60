"""Values that a spreadsheet has put in place of an identifier, which cannot be recovered from them."""

import re

_ERROR = r"#(?:NAME\?|N/A|DIV/0!|[A-Z]{3,8}!|#{2,})|Err:5\d\d"
_SCIENTIFIC = r"-?\d(?:[.,]\d+)?[Ee][+-]\d\d+"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

ERROR_VALUE = re.compile(_ERROR)
_DAMAGED = re.compile(f"(?P<error>{_ERROR})|{_SCIENTIFIC}")
_DATE = re.compile(
    rf"(?:\d{{4}}年)?\d\d?月\d\d?日|\d{{4}}年\d\d?月|\d\d?-{_MONTH}(?:-\d\d)?|{_MONTH}-\d\d?"
    r"|(?:(?:19|20)\d\d/(?:0?[1-9]|1[0-2])/[0-3]?\d|[0-3]?\d/[0-3]?\d/(?:19|20)\d\d)"
    r"(?: \d\d?:\d\d(?::\d\d)?)?"
)
_ADVICE = "Restore the original in a column formatted as text"


def describe_excel_damage(value: str, include_dates: bool = False) -> str:
    """Return why `value` is no longer an identifier, or "". Dates are opt-in: one can be a real name."""
    if match := _DAMAGED.fullmatch(value):
        kind = "an Excel error" if match["error"] else "a number that Excel has rounded"
        return f"{value} is {kind}. {_ADVICE}"
    if include_dates and _DATE.fullmatch(value):
        return f"{value} is an id that Excel has made into a date. {_ADVICE}, or add the video's extension"
    return ""
