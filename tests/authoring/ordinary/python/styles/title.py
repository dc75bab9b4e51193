import string


def apply(text: str) -> str:
    return string.capwords(text)
