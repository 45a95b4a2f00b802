"""What a message of the person's does to the times before it: it turns them down, withdraws or corrects them."""

from collections.abc import Iterator

from timereader._ledger.acts import Act, Decline, Replace
from timereader._ledger.entries import Entry, Facet, Ledger

# After more turns than this, "never mind" is about something else.
_WITHDRAWN_TURNS = 1


def correction_acts(ledger: Ledger, said: list[Entry], is_correction: bool, is_withdrawal: bool) -> Iterator[Act]:
    """`said` are the message's own entries, which are not in the ledger yet."""
    standing = [entry for entry in ledger.entries if not entry.has_ended]
    wanted = [entry for entry in said if not entry.has_ended and entry.purpose not in ("aside", "birth", "old")]
    ruled_out = [entry for entry in said if entry.has_ended]
    latest = max((entry.vouched or 0 for entry in standing if not entry.is_used), default=-1)
    for old in standing:
        if denials := [entry for entry in ruled_out if entry.agrees_with(old) and not old.leaves_the_day_open]:
            facets = tuple(facet for entry in denials for facet in entry.facets)
            yield Replace(old, facets) if old.is_the_persons else Decline(old)
        elif old.is_used or not old.is_the_persons:
            continue
        elif is_withdrawal and not wanted and old.vouched == latest and latest >= ledger.turn - _WITHDRAWN_TURNS:
            yield Decline(old)
        elif is_correction and old.purpose not in ("aside", "birth"):
            facets = tuple(facet for facet in old.live_facets if _is_corrected(old, facet, wanted, standing))
            if facets:
                yield Replace(old, facets)


def _is_corrected(old: Entry, facet: Facet, wanted: list[Entry], standing: list[Entry]) -> bool:
    """A correction replaces the one time that it can be about. Where there are several, the call will show."""
    news = [
        entry
        for entry in wanted
        if facet in entry.own_facets and entry.purpose in (old.purpose, None, "new")
        if entry.values and entry.clarity != "unread" and not entry.quote.isdigit()
        if facet != "clock" or not _takes_in(entry, old)
    ]
    own = old.edges(facet)
    if not news or any(own & entry.edges(facet) for entry in news) or _is_a_period(old, facet):
        return False
    if old.purpose is not None and news[0].purpose == old.purpose:
        return True
    rivals = (entry for entry in standing if entry.is_the_persons and facet in entry.live_facets and not entry.is_used)
    return all(own & rival.edges(facet) for rival in rivals)


def _takes_in(new: Entry, old: Entry) -> bool:
    """ "Later today" corrects the day of "9:30 on Sunday", and leaves its hour alone."""
    return new.wording.is_loose and "day" in new.facets and not old.wording.is_loose


def _is_a_period(entry: Entry, facet: Facet) -> bool:
    """A correction may be of one end of it, or a time inside it."""
    if facet == "clock":
        return entry.form in ("range", "counted") or entry.wording.is_loose
    return facet == "day" and not all(shape.is_one_day for shape in entry.shapes)
