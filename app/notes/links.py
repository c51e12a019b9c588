"""Where on the web to read more about a failure. This makes addresses; only a click opens one."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from ..diagnosis.model import Diagnosis
from ..parsers.lines.excerpt import Excerpt
from .signature import distinctive_frames, message_pieces, printed_summary, short_name
from .sites import in_attempt
from .versions import find_versions

_SOURCE_LOCATION = re.compile(
    r"(?<![\w-])(paddle/(?:phi|fluid|common|pir|cinn|utils)/[\w/-]+(?:\.\w+){0,2}\.(?:cc|cu|cuh|h|cpp|kps)):(\d+)"
)
_MOST_LINKS, _LONGEST_QUERY = 3, 200


class IssueSearch(NamedTuple):
    query: str
    url: str


class SourceLink(NamedTuple):
    location: str
    url: str
    version: str | None
    """None if the logs do not tell. The link is then to `develop`, where the line may have moved."""


def issue_search(diagnosis: Diagnosis) -> IssueSearch | None:
    """Make a search for the first failure's native frames and message. Python frames may be private."""
    if (incident := diagnosis.first_incident) is None:
        return None
    native = [frame for stack in incident.stacks if stack.language == "native" for frame in stack.frames]
    terms = [short_name(frame) for frame in distinctive_frames(incident) if frame in native][:2]
    terms = [*terms, *message_pieces(printed_summary(incident))] or [incident.signal or ""]
    query = ""
    for term in filter(None, terms):
        if len(query) + len(term) < _LONGEST_QUERY:
            query += '"{}" '.format(term.replace('"', " "))
    if not query:
        return None
    if re.search(r"\b(?:paddle|phi)(?:::|[/\\])|in paddle,|ppocr|ppdet", incident.text):
        query += "org:PaddlePaddle"
    query = query.strip()
    return IssueSearch(query, "https://github.com/search?" + urlencode({"q": query, "type": "issues"}))


def _paddle_revision(diagnosis: Diagnosis, excerpts: Sequence[Excerpt]) -> tuple[str, str | None]:
    """Give Git's name for the Paddle that ran, and the one to show."""
    versions = find_versions(in_attempt(excerpt, diagnosis) for excerpt in excerpts)
    if len(commits := versions.get("Paddle commit", [])) == 1:
        return commits[0].text, commits[0].text[:7]
    # A suffix such as .post112 names a build of the same source.
    releases = {re.sub(r"[-.]?post\d*$", "", each.text) for each in versions.get("Paddle", [])}
    if len(releases) == 1 and (found := re.fullmatch(r"([\d.]*\d)(?:[-.]?(rc\d+))?", releases.pop())):
        release = "-".join(filter(None, found.groups()))
        return f"v{release}", release
    return "develop", None


def source_links(diagnosis: Diagnosis, excerpts: Sequence[Excerpt]) -> tuple[SourceLink, ...]:
    """The places in Paddle's C++ that the first failure names."""
    failure, incident = diagnosis.verdict.first_failure, diagnosis.first_incident
    text = f"{failure.summary if failure else ''}\n{incident.text if incident else ''}".replace("\\", "/")
    places = list(dict.fromkeys(_SOURCE_LOCATION.findall(text)))[:_MOST_LINKS]
    if not places:
        return ()
    revision, version = _paddle_revision(diagnosis, excerpts)
    address = f"https://github.com/PaddlePaddle/Paddle/blob/{quote(revision)}"
    return tuple(
        SourceLink(f"{path}:{line}", f"{address}/{quote(path)}#L{line}", version) for path, line in places
    )
