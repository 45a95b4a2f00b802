"""Short fingerprints, by which a thing is known again without being kept."""

from hashlib import sha256


def digest(*things: object) -> str:
    return sha256(ascii(things).encode()).hexdigest()[:12]
