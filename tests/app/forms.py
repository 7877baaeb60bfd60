"""Reading a rendered form as a browser would submit it."""

from django.test.html import parse_html


def read_form(page, field_name):
    """Return the values of the first form that has a field or button called `field_name`."""
    for form in _find_elements(parse_html(page), "form"):
        controls = list(_find_elements(form, "input", "textarea", "select", "button"))
        if any(dict(control.attributes).get("name") == field_name for control in controls):
            fields = [control for control in controls if control.name != "button"]
            return {dict(field.attributes)["name"]: _read_value(field) for field in fields}
    raise AssertionError(f"No form has the field {field_name}")


def _find_elements(parent, *tags):
    for child in parent.children:
        if not isinstance(child, str):
            if child.name in tags:
                yield child
            yield from _find_elements(child, *tags)


def _read_value(field):
    if field.name == "textarea":
        return "".join(field.children)
    if field.name == "select":
        options = [dict(option.attributes) for option in _find_elements(field, "option")]
        return next((option for option in options if "selected" in option), options[0])["value"]
    return dict(field.attributes).get("value") or ""
