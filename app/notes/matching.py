"""Where in a run a rule holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..base.phrases import Phrase
from ..base.verdict import NoteRole
from ..parsers.events.enforce import SIGNAL_INFO
from ..parsers.events.signals import telling_words
from ..parsers.stacks.model import Frame
from .model import Product, Reason, Rule
from .patterns import TextIndex, find_frames, frame_fits, frame_names, text_fits
from .process_output import PrintedLine, ProcessOutput
from .sites import Bearing, MatchSite, MatchSites
from .versions import PRODUCTS, StatedVersion, find_versions, in_range


class RuleHit(NamedTuple):
    site: MatchSite
    said: tuple[tuple[str, str, int], ...] = ()
    """Each text pattern that was found, with its file and line."""
    frames: tuple[Frame, ...] = ()
    context: PrintedLine | None = None

    @property
    def is_in_summary(self) -> bool:
        """Its message is in the error itself, not only in one that was being handled or a line near by."""
        summary = self.site.summary
        return bool(summary and self.said and text_fits(self.said[0][0], summary))


class Matcher:
    """Finds where rules hold. Equal lines and stacks are matched once, however many ranks printed them."""

    def __init__(self, sites: MatchSites) -> None:
        self.sites = sites
        verdict = sites.verdict
        self._kind = verdict.first_failure.kind if verdict.first_failure else None
        self._outcomes = {verdict.outcome, *(["hung"] if self._kind == "hang" else [])}
        self._sites_by_text: dict[str, list[int]] = defaultdict(list)
        self._stacks: dict[tuple[tuple[str, str], ...], list[tuple[MatchSite, Sequence[Frame]]]] = {}
        for place, site in enumerate(sites.all):
            for _, text in site.texts:
                self._sites_by_text[text].append(place)
            for stack in site.stacks:
                frames = stack.frames
                key = tuple([(frame.symbol, frame.location) for frame in frames])
                self._stacks.setdefault(key, []).append((site, frames))
        self._texts = TextIndex(self._sites_by_text)
        self._frame_words = {key: " ".join(" ".join(frame) for frame in set(key)) for key in self._stacks}
        self._output = ProcessOutput(sites)

    def find(self, rule: Rule, role: NoteRole) -> list[RuleHit]:
        if not self._suits_verdict(rule, role):
            return []
        last = {"cause": Bearing.UNATTRIBUTED, "victim": Bearing.CONSEQUENCE, "harmless": Bearing.OUTLIVED}
        # A rule that names the outcome explains the whole run, even from a rank that was only stopped.
        limit = max(last[role], Bearing.CONSEQUENCE) if rule.outcome else last[role]
        candidates = (hit for hit in self._candidates(rule, limit) if hit.site.bearing <= limit)
        hits = [hit for candidate in candidates if (hit := self._complete(rule, candidate))]
        if not hits or (rule.at_start and self.sites.has_trained):
            return []
        return hits if all(self._allows(*wanted) for wanted in rule.versions.items()) else []

    def explain(self, rule: Rule, hit: RuleHit) -> Iterator[Reason]:
        site = hit.site
        for pattern, file, line in hit.said:
            yield Reason(Phrase("Message: {text}", text=pattern.strip("^$")), file or None, line or None)
        for frame in hit.frames:
            yield Reason(Phrase("Frame: {symbol}", symbol=frame.symbol), site.file, min(frame.lines or [0]))
        if rule.signal:
            yield Reason(Phrase("Signal: {name}", name=self._signal(rule, site)), site.file, site.line)
        if rule.kind and not hit.said and not hit.frames:
            said = Phrase("The verdict: {headline}", headline=self.sites.verdict.headline)
            yield Reason(said, site.file or None, site.line or None)
        if hit.context:
            yield Reason(
                Phrase("Same process: {text}", text=hit.context.pattern), hit.context.file, hit.context.number
            )
        if rule.missing:
            yield Reason(Phrase("No line with: {text}", text=" | ".join(rule.missing)))
        if rule.at_end:
            yield Reason(Phrase("The log ends there"))
        if rule.at_start:
            yield Reason(Phrase("No training step was logged"))
        if rule.sent_by_rank:
            yield Reason(Phrase("The signal came from a rank, not from the launcher"))
        for product, wanted in rule.versions.items():
            for version in self._stated(product):
                if in_range(version.text, wanted):
                    said = Phrase(
                        "Version: {product} {number}", product=PRODUCTS[product], number=version.text
                    )
                    yield Reason(said, version.file, version.line)

    def _suits_verdict(self, rule: Rule, role: NoteRole) -> bool:
        if self.sites.failure_is_assumed:
            return True
        if role != "harmless" and "ok" in self._outcomes:
            return False
        if rule.kind and self._kind not in rule.kind:
            return False
        if rule.outcome:
            return not self._outcomes.isdisjoint(rule.outcome)
        # What breaks while a job is being stopped did not stop it.
        return role != "cause" or "interrupted" not in self._outcomes

    def _candidates(self, rule: Rule, limit: Bearing) -> Iterator[RuleHit]:
        sites = self.sites.all
        if rule.frames:
            needles = [[name.needle for name in frame_names(source)] for source in rule.frames]
            for key, equals in self._stacks.items():
                if all(any(needle in self._frame_words[key] for needle in each) for each in needles):
                    places = find_frames(rule.frames, equals[0][1], rule.adjacent)
                    for site, frames in equals if places else ():
                        yield RuleHit(site, frames=tuple(frames[place] for place in places))
        elif rule.message:
            found = self._texts.find(rule.message)
            places = tuple({place for text in found for place in self._sites_by_text[text]})
            yield from (RuleHit(sites[place]) for place in sorted(places))
            if limit == Bearing.OUTLIVED:
                for file, line, pattern in self._output.find(rule.message):
                    if line.message not in found:
                        site = self.sites.line_site(file, line, Bearing.OUTLIVED)
                        yield RuleHit(site, ((pattern, file, line.number),))
        elif self.sites.first:
            yield RuleHit(self.sites.first)

    def _complete(self, rule: Rule, hit: RuleHit) -> RuleHit | None:
        site = hit.site
        if (rule.at_end and not site.at_end) or (rule.signal and not self._signal(rule, site)):
            return None
        # Before a bare exit code, the last words are all the error that there is.
        if rule.fatal and site.summary is None and self._kind not in ("exit", None):
            return None
        if rule.unless and self._said(rule.unless, site):
            return None
        frames = (frame for stack in site.stacks for frame in stack.frames)
        if rule.unless_frames and any(frame_fits(" | ".join(rule.unless_frames), each) for each in frames):
            return None
        if rule.sent_by_rank is not None and self._sent_by_rank(site) != rule.sent_by_rank:
            return None
        for patterns in (() if hit.said else rule.message, rule.also):
            if patterns:
                if not (said := self._said(patterns, site)):
                    return None
                hit = hit._replace(said=(*hit.said, said))
        context = self._output.nearest(rule.context, site) if rule.context else None
        if rule.context and context is None:
            return None
        if rule.missing and self._output.has_line(rule.missing, site, context, rule.context):
            return None
        return hit._replace(context=context)

    def _said(self, patterns: tuple[str, ...], site: MatchSite) -> tuple[str, str, int] | None:
        index = self._texts if site.texts[0][1] in self._sites_by_text else self._output.texts
        found = index.find(patterns)
        return next(((found[text], site.file, line) for line, text in site.texts if text in found), None)

    def _signal(self, rule: Rule, site: MatchSite) -> str | None:
        for name in rule.signal:
            if name == site.signal or self._said((name, *telling_words(name)), site):
                return name
        return None

    def _sent_by_rank(self, site: MatchSite) -> bool:
        found = next(filter(None, (SIGNAL_INFO.search(text) for _, text in site.texts)), None)
        if found is None or found[3] in (None, found[2]):
            return False
        return (site.file, found[3]) in self._output.rank_threads

    @cached_property
    def _versions(self) -> dict[str, list[StatedVersion]]:
        return find_versions(self.sites.excerpts)

    def _stated(self, product: Product) -> list[StatedVersion]:
        return self._versions.get(PRODUCTS[product], [])

    def _allows(self, product: Product, wanted: str) -> bool:
        """Is a stated version in the range? Most logs state none, and that rules nothing out."""
        stated = self._stated(product)
        return not stated or any(in_range(version.text, wanted) for version in stated)
