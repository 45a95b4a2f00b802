"""The zones that a call names, and the times that each is for."""

from collections import defaultdict
from datetime import UTC, tzinfo

from timereader._core import zones
from timereader._core.names import is_described, is_named, listed
from timereader._schema.fields import Field


def zone_of(text: str) -> tzinfo | None:
    """An IANA or Windows name, an offset, or letters that mean one zone."""
    meant = [name] if (name := zones.zone_named(text)) else zones.zones_meant("UTC" if text == "Z" else text[:40])
    return zones.load_zone(meant[0]) if len(meant) == 1 else None


class ZoneFields:
    def __init__(self) -> None:
        self._by_holder: dict[int, list[Field]] = defaultdict(list)
        self.unknown: list[str] = []

    def add(self, field: Field) -> bool:
        """Keeps the field if it names a zone. A `zone` may as well be a data centre's."""
        if not is_named("zone", field.words[-1:]) or not isinstance(field.value, str) or not field.text:
            return False
        if field.words[-1] == "zone" and zone_of(field.text) is None:
            return False
        self._by_holder[id(field.holder)].append(field)
        self.unknown += [field.path] * (zone_of(field.text) is None)
        return True

    def field_for(self, field: Field) -> Field | None:
        """The nearest zone beside or above a time. `end_timezone` is not for `start_time`."""
        holder = field.holder
        while holder:
            stems = {_stem(each): each for each in self._by_holder.get(id(holder), ())}
            if found := stems.get(field.stem) or stems.get(()):
                return found
            if len(stems) == 1 and not listed("purposes", "end").intersection(*stems):
                return next(iter(stems.values()))
            holder = holder.holder
        return None

    def zone_for(self, field: Field) -> tzinfo | None:
        if named := self.field_for(field):
            return zone_of(named.text)
        return UTC if "utc" in field.words or is_described("utc", field.description) else None


def _stem(field: Field) -> tuple[str, ...]:
    return tuple(word for word in field.stem if word not in listed("names", "zone"))
