"""The error that means "your input is wrong", as opposed to "we crashed"."""


def gettext_noop(message: str) -> str:
    """Mark a message for the server's translation catalogue."""
    return message


class InputError(Exception):
    """One sentence for the user. The template and its values stay apart so that the server can translate it."""

    def __init__(self, template: str, **values: str | int) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values
