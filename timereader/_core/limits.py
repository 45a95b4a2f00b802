"""The stated limits. Past each there is a refusal or a question, never a silent cut."""

MAX_TEXT = 100_000
MAX_MENTIONS = 200
MAX_PARTS = 200
MAX_PHRASE_TOKENS = 64
MAX_CANDIDATES = 64
MAX_SAVED_STATE = 4_000_000


def check_text(text: object, name: str = "text") -> None:
    if not isinstance(text, str):
        raise ValueError(f"{name} must be a str, not {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise ValueError(f"{name} has {len(text):,} characters; the limit is {MAX_TEXT:,}")
