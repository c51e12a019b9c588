from paddlelogview.index import search
from paddlelogview.index.search import Searcher, SearchPattern


def test_plain_text_is_highlighted_however_busy_the_program_is(monkeypatch):
    monkeypatch.setattr(search, "_SECONDS_TO_HIGHLIGHT", 1e-6)
    assert len(Searcher(SearchPattern("a.b", ignore_case=True)).spans("A.B axb " * 5000)) == 5000


def test_highlighting_gives_up_on_an_expression_that_would_never_end():
    assert Searcher(SearchPattern("(a|aa)+$", is_regex=True)).spans("a" * 200 + "!") == []
