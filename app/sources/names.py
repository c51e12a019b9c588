"""Whether a file is named as logs are. It imports nothing, so a view can ask before all else is loaded."""

import re

_LOG_NAME = re.compile(r"log(?:$|[\d._-])|\.(?:out|err)(?:$|\.)|^std(?:out|err)", re.IGNORECASE)


def is_named_like_log(name: str) -> bool:
    return name != "a.out" and _LOG_NAME.search(name) is not None
