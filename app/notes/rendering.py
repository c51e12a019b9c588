"""A note's Markdown as HTML that is safe to show: notes come from other people's repositories."""

from functools import cache

from markdown_it import MarkdownIt

from .front_matter import is_web_address


class _NoteMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_web_address(url)


@cache
def _parser() -> MarkdownIt:
    return _NoteMarkdown("commonmark", {"html": False}).enable("table").disable("image")


def render_markdown(markdown: str, top_heading: int = 4) -> str:
    """Make HTML with no raw HTML, images or links but http(s). `##` and above become `<h{top_heading}>`."""
    parser = _parser()
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, top_heading + max(0, int(token.tag[1]) - 2))}"
    return str(parser.renderer.render(tokens, parser.options, {}))
