"""LangSmith's runs."""

from timereader._formats.pieces import Fields, Record, inner, name_in
from timereader._formats.shapes.exchange import CHAT_KEYS, exchanged, spanned, wrapped


def record(fields: Fields) -> Record | None:
    if "run_type" not in fields:
        return None
    is_model = fields["run_type"] in ("llm", "chat_model")
    made = (exchanged if is_model else wrapped)(fields.get("inputs") or {}, fields.get("outputs"))
    made.tools = made.tools or inner(fields, "extra", "invocation_params").get("tools")
    # A run's own `session_id` names its project. The conversation is in its metadata.
    chat = name_in(inner(fields, "extra", "metadata"), *CHAT_KEYS)
    return spanned(made, fields.get("start_time"), chat, name_in(fields, "trace_id", "id"), not is_model)
