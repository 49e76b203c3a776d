"""Values that fill a cell without saying anything. Two records are no more alike for sharing one."""

import re

_PLACEHOLDER = re.compile(
    r"[\W_]*(untitled|no title|titled in \w+|n[./]? ?a|n\.? ?d|nan|null|none|nil|tbd|unknown( \w+)?|\w+ unknown"
    r"|unidentified( \w+)?|anonymous|anon|undated|not? (dated?|available|applicable|known|recorded|specified)"
    r"|missing|unspecified|無題|無款|なし|無し|\w{0,3}(不明|不詳|未詳)|(題名|タイトル|記載|該当)なし)?[\W_]*",
    re.IGNORECASE,
)


def says_nothing(value: str) -> bool:
    return len(value) < 40 and _PLACEHOLDER.fullmatch(value) is not None
