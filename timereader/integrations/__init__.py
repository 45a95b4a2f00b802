"""The gate in an agent. These names serve any framework; see docs/any-framework.md.

The modules for particular frameworks each need their own extra; see docs/frameworks.md.
"""

from timereader._formats.history import Event
from timereader.integrations._gate import Gate
from timereader.integrations._gated_chat import GatedChat
from timereader.integrations._hearing import Additions
from timereader.integrations._options import Options
from timereader.integrations._wording import message_for_model

__all__ = ["Additions", "Event", "Gate", "GatedChat", "Options", "message_for_model"]
