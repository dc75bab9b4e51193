from . import title


def apply(text: str) -> str:
    return title.apply(text).replace(" ", "")
