"""What of an English word carries its meaning."""

import re

# Japanese particles are here too, since a romanised title has them as words.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of in on at to from by for with and or as is are was be been it its that this into no ni wa wo ga
        o e de s oneself someone something etc esp eg ie usu untitled""",
    )
)
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ings|ed|es|ly|ful|ness|ous|ical|ic|al|ian|ion|ions|ers?|(?<![su])s)$")
_IRREGULAR = {
    "men": "man", "women": "woman", "children": "child", "geese": "goose", "leaves": "leaf", "wives": "wife",
    "mice": "mouse", "feet": "foot", "mt": "mountain", "mount": "mountain", "wolves": "wolf", "thieves": "thief",
    "lives": "life", "fishermen": "fisherman", "beautiful": "beauty",
}  # fmt: skip


def stem(word: str) -> str:
    """What a word shares with its inflections: view, views and viewing."""
    bare = _ENDING.sub("", _IRREGULAR.get(word, word))
    if len(bare) > 3 and (bare[-1] in "ey" or bare[-1] == bare[-2]):
        return bare[:-1]
    return bare
