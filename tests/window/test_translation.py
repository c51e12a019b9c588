import importlib.util
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator

from paddlelogview import InputError
from paddlelogview.phrases import Phrase
from paddlelogview.views import text
from support import ROOT

spec = importlib.util.spec_from_file_location("translate", ROOT / "scripts" / "translate.py")
translate = importlib.util.module_from_spec(spec)
spec.loader.exec_module(translate)


def fields(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def test_every_string_has_a_translation():
    missing = translate.find_templates().keys() - translate.read_catalogue().keys()
    assert not missing, "run scripts/translate.py, and translate these"


def test_translations_keep_their_fields():
    assert not [source for source, zh in translate.read_catalogue().items() if fields(source) != fields(zh)]


def test_the_compiled_catalogue_is_fresh(qapp):
    translator = QTranslator()
    assert translator.load(str(translate.CATALOGUE.with_suffix(".qm")))
    catalogue = translate.read_catalogue()
    assert {source: translator.translate(text.CONTEXT, source) for source in catalogue} == catalogue


@pytest.mark.parametrize(("choice", "expected"), [("zh", "演示（另有 2 项）"), ("en", "Demo and 2 more")])
def test_phrases_are_translated_with_those_inside_them_but_log_text_is_not(qapp, choice, expected):
    text.set_language(choice)
    assert text.say(InputError(Phrase("{name} and {count} more", name=Phrase("Demo"), count=2))) == expected
    assert text.say("Demo") == "Demo"
    assert text.say(Phrase("{name} and {count} more", name="{x} %1", count=2)).startswith("{x} %1")
