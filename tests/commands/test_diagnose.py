import json
import os
import shutil

import click
import pytest

from paddlelogview.commands import following
from paddlelogview.commands.diagnose import command
from paddlelogview.config.options import Options
from paddlelogview.runs import settling
from paddlelogview.runs.run import Run
from remote_support import FAILURE, next_line, started, steps, wait_for
from support import RECORDED, append, run_command, write_logs
from training_logs import training

FAILED, HEALTHY = RECORDED / "paddle-segv" / "logs", RECORDED / "paddle-ok-scary-text" / "logs"
VICTIM = FAILURE.replace(
    "KeyError: 'label'",
    "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [127.0.0.1]:4242",
)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs sh, and select on pipes")


def diagnose(*arguments, **settings):
    return run_command("diagnose", *arguments, text=True, **settings)


def test_exit_statuses_and_both_forms_of_output(tmp_path):
    text, as_json = diagnose(FAILED), diagnose(FAILED, "--json")
    verdict = json.loads(as_json.stdout)
    assert (text.returncode, as_json.returncode, verdict["schema"], verdict["outcome"]) == (1, 1, 1, "failed")
    assert text.stdout.startswith(verdict["headline"][:40]) and "\x1b" not in text.stdout
    assert diagnose(HEALTHY).returncode == 0
    empty = diagnose(tmp_path)
    assert (empty.returncode, empty.stdout) == (2, "")
    assert "no logs" in empty.stderr


def test_an_earlier_attempt_can_be_judged():
    logs = RECORDED / "paddle-rerun-failed-then-ok" / "logs"
    assert (diagnose(logs).returncode, diagnose(logs, "--attempt", 1).returncode) == (0, 1)


def test_secrets_are_masked_everywhere_unless_asked(tmp_path):
    secret = "hf_" + "Ab3dEf6h" * 4 + "Zz"
    write_logs(tmp_path, {"logs/train.log": FAILURE.replace("'label'", f"'bad token={secret}'")})
    done = diagnose(tmp_path / "logs", "--on-failure", "cat")
    assert "KeyError" in done.stdout and "KeyError" in done.stderr
    assert secret not in done.stdout + done.stderr + diagnose(tmp_path / "logs", "--json").stdout
    assert secret in diagnose(tmp_path / "logs", "--no-redact").stdout


def test_differences_are_added_on_request():
    assert "only_here" in json.loads(diagnose(FAILED, "--json", "--differences").stdout)["differences"]
    assert len(diagnose(FAILED, "--differences").stdout) > len(diagnose(FAILED).stdout)


def test_on_failure_gets_the_verdict_as_data_only(tmp_path):
    write_logs(tmp_path, {"logs/train.log": FAILURE.replace("'label'", "'\"$(touch made); `touch made`")})
    done = diagnose("logs", "--json", "--on-failure", 'cat > got; echo "said $#"; exit 7', cwd=tmp_path)
    assert json.loads((tmp_path / "got").read_text()) == json.loads(done.stdout)
    assert done.stderr == "said 0\npaddlelogview: the --on-failure command ended with status 7\n"
    assert done.returncode == 1
    assert not (tmp_path / "made").exists()


def test_on_failure_is_not_run_for_a_healthy_run(tmp_path):
    assert diagnose(HEALTHY, "--follow", "--on-failure", "touch ran", cwd=tmp_path).returncode == 0
    assert not (tmp_path / "ran").exists()


def test_follow_names_the_cause_though_a_victim_spoke_first(tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    with started(
        "diagnose", logs, "--follow", "--json", "--on-failure", "cat > got", cwd=tmp_path
    ) as process:
        assert json.loads(next_line(process.stdout))["outcome"] == "ok"
        write_logs(logs, {"workerlog.1": steps(0, 9), "workerlog.0": steps(0, 9) + VICTIM.encode()})
        while json.loads(next_line(process.stdout))["outcome"] == "ok":
            pass
        append(logs / "workerlog.1", FAILURE.encode())
        last = json.loads(process.stdout.read().splitlines()[-1])
        assert (process.wait(), last["first_failure"]["rank"]) == (1, 1)
    assert json.loads((tmp_path / "got").read_text()) == last


def test_follow_ends_with_its_pipe():
    with started("diagnose", "--follow", "-") as process:
        process.stdin.write(steps(0, 9))
        assert " running: " in next_line(process.stdout)
        process.stdin.write(FAILURE.encode())
        process.stdin.close()
        assert " failed: " in next_line(process.stdout)
        assert (b"KeyError" in process.stdout.read(), process.wait()) == (True, 1)


def test_follow_shows_a_dropped_link_and_its_return(hosts):
    log = write_logs(hosts.add("node"), {"train.log": steps(0, 9)}) / "train.log"
    with started("diagnose", "--follow", "node:") as process:
        assert " running: " in next_line(process.stdout)
        hosts.relays["node"].down = True
        assert "warning: The link to node dropped" in next_line(process.stdout)
        hosts.relays["node"].down = False
        append(log, FAILURE.encode())
        wait_for(lambda: " failed: " in next_line(process.stdout))


@pytest.mark.parametrize(
    "arguments",
    [
        ("diagnose",),
        ("diagnose", "--follow"),
        ("cat",),
        ("metrics", "--csv"),
        ("report", "-o", "out.html"),
        (),
    ],
)
def test_the_commands_run_where_qt_cannot_load(tmp_path, arguments):
    broken = "raise ImportError('libEGL.so.1: cannot open shared object file')\n"
    write_logs(tmp_path, {f"{name}/__init__.py": broken for name in ("PySide6", "shiboken6", "pyqtgraph")})
    archive = shutil.make_archive(tmp_path / "run", "gztar", FAILED)
    done = run_command(
        *arguments, archive, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, text=True
    )
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr
    assert done.returncode in (0, 1) if arguments else "window cannot start" in done.stderr
    assert done.stdout or (tmp_path / "out.html").stat().st_size


def test_follow_tells_each_stage_and_ends_when_the_run_stalls(tmp_path, monkeypatch):
    monkeypatch.setattr(settling, "_SURE_SECONDS", 0.1)
    write_logs(tmp_path, {f"workerlog.{rank}": training(20, data_time=0.01 + rank * 0.3) for rank in (0, 1)})
    news = [b"Saving checkpoint to out/a.pt\n", b"Saved checkpoint to out/a.pt\n"]
    verdicts, lines = [None], []

    def on_change(snapshot):
        lines.extend(following.describe_changes(verdicts[-1], snapshot.verdict))
        verdicts.append(snapshot.verdict)
        if news:
            append(tmp_path / "workerlog.0", news.pop(0))

    with Run([str(tmp_path)], Options(stall_after=2)) as run:
        assert following.follow_changes(run, on_change).verdict.outcome == "hung"
    stages = [
        "running: ",
        "Running: step 20",
        "concern: Rank 1: ",
        "Saving a checkpoint: ",
        "Running: ",
        "hung: ",
    ]
    told = iter(lines)
    assert all(any(line.startswith(stage) for line in told) for stage in stages), lines


@pytest.mark.parametrize("text", ["0", "soon", "-5", "nan"])
def test_a_stall_limit_must_be_a_time(text):
    with pytest.raises(click.BadParameter, match="is not a time"):
        command.main([str(HEALTHY), "--stall-after", text], standalone_mode=False)


def test_a_good_run_is_compared(tmp_path, capsys):
    for name, rate, news in (("good", 0.1, "cache is warm"), ("bad", 0.9, "falling back to slow path")):
        settings = f"Namespace(lr={rate}, seed=7, api_key='{name}Ab3dEf6hAb3dEf6h')\n"
        write_logs(tmp_path, {f"{name}/train.log": f"{settings}{news}\n{training(9)}"})
    arguments = [str(tmp_path / "bad"), "--compare", str(tmp_path / "good")]
    assert command.main(arguments, standalone_mode=False) == 0
    text = capsys.readouterr().out
    assert "lr: 0.1 → 0.9" in text and "train.log:2  falling back" in text and "Ab3dEf6h" not in text
    command.main([*arguments, "--json"], standalone_mode=False)
    found = json.loads(capsys.readouterr().out)["comparison"]
    assert [each["name"] for each in found["changes"]] == ["lr", "api_key"]
    assert "cache is warm" in [each["text"] for each in found["missing"]]
