"""Resume tokens. The whole conversation travels in the token, so the server keeps nothing of any client."""

import hmac
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field
from functools import cache

from timereader._chat.conversation import Conversation
from timereader._core.limits import MAX_SAVED_STATE

_SIGNATURE_BYTES = 15
_REFUSAL = (
    "resume_token is not valid: it was changed or cut short, or another server issued it. "
    "Copy it exactly, or call read_time again."
)


@cache
def _typical_state() -> bytes:
    """A model has to copy the token. Compressing against a typical state makes it a third as long."""
    chat = Conversation()
    chat.read("tomorrow at 7 or 3/4", now="2030-01-01T00:00:00Z")
    chat.answer("London")
    return chat.dumps().encode()


@dataclass(frozen=True)
class Tokens:
    key: bytes = field(repr=False)

    def issue(self, chat: Conversation) -> str:
        packer = zlib.compressobj(9, zdict=_typical_state())
        body = urlsafe_b64encode(packer.compress(chat.dumps().encode()) + packer.flush()).rstrip(b"=")
        return (body + b"." + self._signature(body)).decode()

    def resume(self, token: str) -> Conversation:
        body, _, signature = "".join(token.split()).encode(errors="replace").rpartition(b".")
        if not hmac.compare_digest(signature, self._signature(body)):
            raise ValueError(_REFUSAL)
        try:
            saved = zlib.decompressobj(zdict=_typical_state()).decompress(
                urlsafe_b64decode(body + b"=="), MAX_SAVED_STATE
            )
        except (zlib.error, ValueError):
            raise ValueError(_REFUSAL) from None
        return Conversation.loads(saved)

    def _signature(self, body: bytes) -> bytes:
        return urlsafe_b64encode(hmac.digest(self.key, body, "sha256")[:_SIGNATURE_BYTES])
