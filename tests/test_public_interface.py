"""What programs rely on. Names may be added here, never changed or removed."""

import json
import subprocess
import sys
from dataclasses import is_dataclass
from types import SimpleNamespace
from typing import get_args, get_type_hints

import pytest

import paddlelogview
from support import RECORDED, run_command

LOGS = RECORDED / "paddle-segv" / "logs"
FIELDS = {
    "": "schema outcome headline confidence first_failure tied_ranks evidence ranks stacks notes explanation "
    "trouble attempt attempts finished warnings world_size missing_evidence collectives progress concerns "
    "advice history",
    "first_failure": "rank pid tid host time step kind summary file line device frame",
    "progress": "state step total_steps epoch seconds_per_step last_output checkpoint",
    "advice": "action text host device",
    "evidence": "text file line",
    "ranks": "rank pids role host ending device last_step last_output",
    "stacks": "ranks pids frames_total frames_shown",
    "notes": "id role title urls",
}


def test_json_fields():
    done = run_command("diagnose", RECORDED / "paddle-culprit-lingers" / "logs", "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["schema"]) == (1, 1)
    for name, fields in FIELDS.items():
        part = document.get(name, document)
        assert set(fields.split()) <= set(part[0] if isinstance(part, list) else part), name


def test_diagnose_from_python():
    verdict = paddlelogview.diagnose(LOGS)
    assert isinstance(verdict, paddlelogview.Verdict)
    assert (verdict.outcome, verdict.first_failure.rank, verdict.first_failure.kind) == (
        "failed",
        2,
        "signal",
    )
    assert json.loads(json.dumps(verdict.to_json()))["first_failure"]["rank"] == 2


def test_every_part_of_a_result_has_a_public_type():
    def types_in(hint):
        parts = get_type_hints(hint).values() if is_dataclass(hint) else get_args(hint)
        return {hint, *(found for part in parts for found in types_in(part))}

    parts = {each.__name__ for each in types_in(paddlelogview.EachVerdict) if is_dataclass(each)}
    assert parts | {"InputError", "diagnose", "diagnose_each"} == set(paddlelogview.__all__)


def test_a_verdict_shows_itself_in_a_notebook_with_secrets_masked(tmp_path):
    (tmp_path / "train.log").write_text(
        'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n'
        "ValueError: <b>refused</b> api_key=madeup-3j8vv6cf-5nx6nrpv\n"
    )
    verdict, printed = paddlelogview.diagnose(tmp_path), []
    verdict._repr_pretty_(SimpleNamespace(text=printed.append), False)
    assert "&lt;b&gt;refused" in verdict._repr_html_()
    assert "<b>refused" in printed[0]
    assert "madeup" not in verdict._repr_html_() + printed[0]


@pytest.mark.parametrize("names", [[], ["absent"], ["."]])
def test_nothing_to_read_is_an_input_error(tmp_path, names):
    with pytest.raises(paddlelogview.InputError):
        paddlelogview.diagnose(*(tmp_path / name for name in names))


def test_a_verdict_imports_nothing_heavy():
    script = "import sys, paddlelogview; paddlelogview.diagnose(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, LOGS], text=True).split()
    assert not {"PySide6", "pyqtgraph", "jinja2", "pygments", "markdown_it", "distributed"} & set(modules)
