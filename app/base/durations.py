"""Put a length of time into words."""

from .phrases import Phrase

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400


def describe_duration(seconds: float) -> Phrase:
    minutes, hours = int(seconds // _MINUTE), int(seconds // _HOUR)
    if seconds < 2 * _MINUTE:
        return Phrase("{seconds} s", seconds=int(seconds))
    if seconds < _HOUR:
        return Phrase("{minutes} min", minutes=minutes)
    if seconds < 2 * _DAY:
        return Phrase("{hours} h {minutes} min", hours=hours, minutes=minutes % 60)
    return Phrase("{days} days", days=int(seconds // _DAY))
