import json
import re

import pytest

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.notes.examples import check_examples
from paddlelogview.notes.library import NoteLibrary, shipped_notes
from paddlelogview.notes.reading import parse_note
from support import ROOT, corpus_cases, load, needs_shared

each_note = pytest.mark.parametrize("note", shipped_notes(), ids=lambda note: note.id)


@pytest.fixture(scope="module")
def knowledge():
    return load_knowledge()


@each_note
def test_a_note_is_complete_and_its_examples_hold(note, knowledge):
    text = note.path.read_text("utf-8")
    loaded, note = note, parse_note(text, note.path)
    assert note._replace(shipped=True, matches=(), rejects=()) == loaded
    assert note.matches and note.rejects
    assert note.sources or note.basis == "likely"
    assert note.what_to_try("en").startswith("- ") and note.what_to_try("zh").startswith("- ")
    assert all(re.search("[\u4e00-\u9fff]", each) for each in (note.title("zh"), note.body("zh")))
    assert not re.search("[\u4e00-\u9fff]", note.title("en") + note.body("en"))
    assert set(note.outranks) <= {each.id for each in shipped_notes()}
    assert [str(fault) for fault in check_examples(note, text, knowledge)] == []


def test_no_marker_is_on_an_ordinary_step_line():
    line = (
        "epoch: [1/20], global_step: 30, lr: 0.001, loss: 1.2, 'loss': '1.2', ips: 9.7 samples/s, eta: 0:51"
    )
    assert [marker.text for marker in NoteLibrary().markers if marker.text in line] == []


def test_the_manual_counts_the_notes_and_its_example_works(tmp_path, knowledge):
    manual = (ROOT / "docs" / "notes.md").read_text("utf-8")
    assert f"ships {len(shipped_notes())}," in manual
    text = manual.split("```markdown\n")[1].split("```")[0]
    note = parse_note(text, tmp_path / "stale.md")
    assert note.matches and list(check_examples(note, text, knowledge)) == []


@needs_shared
@pytest.mark.parametrize("case", corpus_cases("[fp]*/*"), ids=lambda case: case.name)
def test_a_real_failure_gets_its_note_and_a_healthy_run_no_cause(case):
    truth = json.loads((case / "truth.json").read_text("utf-8"))
    notes = load(case / "logs", verdict_only=True).verdict.notes
    assert truth.get("known_issue") in (None, *(note.id for note in notes[:3]))
    assert truth["outcome"] != "ok" or all(note.role == "harmless" for note in notes)
