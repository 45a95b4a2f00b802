"""The zones that a call names, and the times that each is for."""

from collections import defaultdict
from datetime import UTC, tzinfo

from timereader._core import zones
from timereader._core.names import listed
from timereader._schema.fields import Field, general, properties_of
from timereader._schema.inferred import defaults_to_utc


def zone_of(text: str) -> tzinfo | None:
    """An IANA or Windows name, an offset, or letters that mean one zone."""
    meant = [name] if (name := zones.zone_named(text)) else zones.zones_meant("UTC" if text == "Z" else text[:40])
    return zones.load_zone(meant[0]) if len(meant) == 1 else None


class ZoneFields:
    def __init__(self) -> None:
        self._by_holder: dict[int, list[Field]] = defaultdict(list)
        self._by_path: dict[str, Field] = {}
        self._defaults_to_utc: dict[int, bool] = {}
        self.unknown: list[str] = []

    def add(self, field: Field) -> bool:
        """Keeps the field if it names a zone. A `zone` may as well be a data centre's."""
        if field.slot.holds != "zone" or not isinstance(field.value, str) or not field.text:
            return False
        is_known = zone_of(field.text) is not None
        if field.words[-1:] == ("zone",) and len(field.words) == 1 and not (is_known or field.slot.form):
            return False
        self._by_holder[id(field.holder)].append(field)
        self._by_path[general(field.path)] = field
        if not is_known:
            self.unknown.append(field.path)
        return True

    def field_for(self, field: Field) -> Field | None:
        """The one declared for a time, else the nearest beside or above it. `end_timezone` is not for `start_time`."""
        if declared := getattr(field.slot.form, "zone_argument", None):
            return self._by_path.get(declared)
        holder = field.holder
        while holder:
            stems = {_stem(zone): zone for zone in self._by_holder.get(id(holder), ())}
            if found := stems.get(field.slot.stem) or stems.get(()):
                return found
            if len(stems) == 1 and not listed("purposes", "end").intersection(*stems):
                return next(iter(stems.values()))
            holder = holder.holder
        return None

    def zones_for(self, field: Field) -> tuple[tzinfo | None, ...]:
        """The zones that a time with no offset may be in. None is the person's."""
        if named := self.field_for(field):
            return (zone_of(named.text),)
        if field.slot.bare_zone == "open":
            return None, UTC
        return (UTC,) if field.slot.bare_zone == "utc" or self._is_utc_by_default(field.holder) else (None,)

    def _is_utc_by_default(self, holder: Field | None) -> bool:
        if holder is None:
            return False
        if id(holder) not in self._defaults_to_utc:
            is_own = any(defaults_to_utc(str(name), schema) for name, schema in properties_of(holder.schema).items())
            self._defaults_to_utc[id(holder)] = is_own or self._is_utc_by_default(holder.holder)
        return self._defaults_to_utc[id(holder)]


def _stem(field: Field) -> tuple[str, ...]:
    return tuple(word for word in field.slot.stem if word not in listed("names", "zone"))
