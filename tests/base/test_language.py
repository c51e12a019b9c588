import ast
import re
import tomllib
from functools import cache
from string import Formatter

import pytest

from paddlelogview import InputError
from paddlelogview.base.language import read_catalogue, say, set_language
from paddlelogview.base.phrases import Phrase
from paddlelogview.resources import RESOURCES
from support import ROOT


@cache
def templates():
    """Each literal that is given to `tr` or `Phrase`, and a file that has it."""
    found = {}
    for path in (path for folder in ("app", "parsers", "views") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "Phrase"), [ast.Constant(str(template)), *_]):
                    found[template] = path.relative_to(ROOT).as_posix()
    for path in (RESOURCES / "templates").glob("*.html"):
        found |= dict.fromkeys(re.findall(r'\btr\("(.*?)"[,)]', path.read_text("utf-8")), path.name)
    # A fold is labelled with the name of its frames' class, or as a cycle.
    noise = tomllib.loads((RESOURCES / "noise.toml").read_text("utf-8"))["noise"]
    return found | dict.fromkeys([*(each["name"] for each in noise), "repeated"], "resources/noise.toml")


def fields(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def test_every_template_has_a_translation():
    catalogue = read_catalogue()
    assert not [f"{path}: {text}" for text, path in templates().items() if text not in catalogue]


def test_every_translation_is_used():
    assert not read_catalogue().keys() - templates().keys()


def test_translations_keep_their_fields():
    assert not [source for source, zh in read_catalogue().items() if fields(source) != fields(zh)]


@pytest.mark.parametrize(("choice", "expected"), [("zh", "演示（另有 2 项）"), ("en", "Demo and 2 more")])
def test_phrases_are_translated_with_those_inside_them_but_log_text_is_not(choice, expected):
    set_language(choice)
    assert say(InputError(Phrase("{name} and {count} more", name=Phrase("Demo"), count=2))) == expected
    assert say("Demo") == "Demo"
    assert say(Phrase("{name} and {count} more", name="{x} %1", count=2)).startswith("{x} %1")
