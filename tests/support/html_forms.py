"""Reads a page's forms, to submit what a browser would: hidden fields, defaults and the pressed button."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class HtmlForm:
    action: str
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)


class FormParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.form, self.open_element = [], None, None

    def handle_starttag(self, tag, attribute_pairs):
        attributes = dict(attribute_pairs)
        name, kind = attributes.get("name"), attributes.get("type")
        if tag == "form" and attributes.get("method") == "post":
            self.form = HtmlForm(attributes.get("action", ""))
            self.forms.append(self.form)
        elif self.form is None:
            return
        elif tag in ("button", "textarea", "select"):
            self.open_element = attributes | {"tag": tag, "text": ""}
        elif tag == "option" and ("selected" in attributes or "value" not in self.open_element):
            self.open_element["value"] = attributes["value"]
        elif tag == "input" and name and kind != "file":
            if kind not in ("checkbox", "radio"):
                self.form.values.setdefault(name, []).append(attributes.get("value", ""))
            elif "checked" in attributes:
                self.form.values.setdefault(name, []).append(attributes.get("value", "on"))

    def handle_data(self, text):
        if self.open_element:
            self.open_element["text"] += text

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif self.open_element and tag == self.open_element["tag"]:
            element, self.open_element = self.open_element, None
            if tag == "button":
                self.form.buttons.append(element)
            elif "name" in element:
                self.form.values[element["name"]] = [element.get("value", element["text"].removeprefix("\n"))]


def read_form(html, button_text):
    """Return the action and data of the first form that has a button starting with `button_text`."""
    parser = FormParser()
    parser.feed(html)
    for form in parser.forms:
        for button in form.buttons:
            if button["text"].strip().startswith(button_text) and "disabled" not in button:
                return form.action, form.values | (
                    {button["name"]: button["value"]} if "name" in button else {}
                )
    found = [button["text"] for form in parser.forms for button in form.buttons]
    raise AssertionError(f"No button starts with {button_text!r}; the page has {found}")
