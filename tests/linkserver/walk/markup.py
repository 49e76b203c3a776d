"""Reads a page as a browser would, and notes whatever a user's text has become other than text."""

import re
from html.parser import HTMLParser

EVALUATED = re.compile(r"x-|@|:|hx-on|hx-vals|style$")  # by Alpine, by htmx or as CSS


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults, self.links, self.text, self.posts_to_itself = [], [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = {name: value or "" for name, value in attrs}
        is_inline_script = tag == "script" and "src" not in given and given.get("type") != "application/json"
        if "planted" in tag or is_inline_script or any(map(_is_code, given, given.values())):
            self.faults.append(self.get_starttag_text()[:200])
        self.links += [given[name] for name in ("href", "src", "hx-get") if name in given]
        if tag == "form" and given.get("id") not in ("changelist-form", "decision_form"):  # Django's, even when idle
            self.posts_to_itself |= given.get("method") == "post" and "action" not in given

    def handle_data(self, data):
        self.text += data


def _is_code(name, value):
    if "planted" in name or name.startswith("on"):
        return True
    return "planted" in value and bool(EVALUATED.match(name) or (name in ("href", "src") and value.startswith("javas")))
