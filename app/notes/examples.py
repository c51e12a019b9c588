"""Run a note's examples: each is judged as a log of its own."""

from collections import Counter
from collections.abc import Iterator

from ..base.phrases import Phrase
from ..config.knowledge import Knowledge
from ..diagnosis.judge import Circumstances, Judge
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import parse_line
from .matching import Matcher
from .model import Note
from .reading import NoteError, line_of
from .sites import MatchSites


def _is_matched(note: Note, example: str, knowledge: Knowledge) -> bool:
    rows = enumerate(example.encode().split(b"\n"), 1)
    lines = tuple(parse_line(row + b"\n", number, knowledge.formats) for number, row in rows)
    excerpts = [Excerpt("example.log", lines, Counter(line.prefix.tag for line in lines))]
    diagnosis = Judge(knowledge).diagnose(excerpts, Circumstances())
    matcher = Matcher(MatchSites(diagnosis, excerpts, assume_failure=True))
    return any(matcher.find(rule, note.role) for rule in note.rules)


def check_examples(note: Note, text: str, knowledge: Knowledge) -> Iterator[NoteError]:
    """Give a fault for each example that does not hold. `text` is the note's file."""
    for key, examples, wanted in (("matches", note.matches, True), ("rejects", note.rejects, False)):
        for number, example in enumerate(examples, 1):
            if _is_matched(note, example, knowledge) != wanted:
                problem = (
                    Phrase("example {number} of `matches` does not match", number=number)
                    if wanted
                    else Phrase("example {number} of `rejects` matches", number=number)
                )
                yield NoteError(note.path, line_of(text, key), problem)
