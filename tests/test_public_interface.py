"""What programs rely on. Names may be added here, never changed or removed."""

import json
import subprocess
import sys

import pytest

import paddlelogview
from support import RECORDED, run_command

LOGS = RECORDED / "paddle-segv" / "logs"
FIELDS = {
    "": "schema outcome headline confidence first_failure tied_ranks evidence ranks stacks notes explanation "
    "trouble attempt attempts finished warnings",
    "first_failure": "rank pid tid host time step kind summary file line",
    "evidence": "text file line",
    "ranks": "rank pids role host",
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


@pytest.mark.parametrize("names", [[], ["absent"], ["."]])
def test_nothing_to_read_is_an_input_error(tmp_path, names):
    with pytest.raises(paddlelogview.InputError):
        paddlelogview.diagnose(*(tmp_path / name for name in names))


def test_a_verdict_imports_nothing_heavy():
    script = "import sys, paddlelogview; paddlelogview.diagnose(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, LOGS], text=True).split()
    assert not {"PySide6", "pyqtgraph", "jinja2", "pygments", "markdown_it", "distributed"} & set(modules)
