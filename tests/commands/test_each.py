import csv
import json
import os
import shlex
import subprocess
import sys
from contextlib import closing
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

import paddlelogview
from job_logs import ECC, SWEEP, crash, failed, finished, start, steps, write_old_jobs
from paddlelogview.commands import diagnose, report
from support import COMMAND, append, write_logs

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs sh and ssh")


@pytest.fixture
def sweep(tmp_path):
    return write_old_jobs(tmp_path / "sweep", SWEEP)


def each(*arguments, command=diagnose.command):
    done = CliRunner().invoke(
        command, ["--each", *map(str, arguments)], standalone_mode=False, catch_exceptions=False
    )
    return done.return_value, done.stdout


def test_the_table_puts_the_failed_first_and_says_what_they_share(sweep):
    status, text = each(sweep)
    header, *rows = text.partition("\n\n")[0].splitlines()
    assert status == 1
    assert header.split() == ["Job", "State", "Step", "When", "Cause", "Host", "Next"]
    assert [row.split()[1] for row in rows] == ["failed"] * 4 + ["finished"] * 2
    assert next(row for row in rows if row.startswith("late")).split()[-2:] == ["gpu06", "drain"]
    assert "6 jobs: 4 failed, 2 finished" in text
    assert "gpu06 is blamed in 2 of the 2 jobs that used it" in text
    assert "2 jobs ran out of memory" in text
    assert each(sweep / "small", sweep / "medium")[0] == 0


def test_json_and_python_agree_and_keep_the_contract(sweep):
    document = json.loads(each(sweep, "--json")[1])
    assert document == json.loads(json.dumps(paddlelogview.diagnose_each(sweep).to_json()))
    late = next(job for job in document["jobs"] if job["name"] == "late")
    assert (late["paths"], late["first_failure"]["rank"]) == ([str(sweep / "late")], 1)
    assert "2 of the 2" in late["advice"]["text"]
    assert sorted(sorted(cause["jobs"]) for cause in document["causes"]) == [
        ["early", "late"],
        ["huge", "large"],
    ]
    both = ["early", "late"]
    assert document["hosts"][0] == {"host": "gpu06", "jobs": both, "blamed_in": both, "suspect": True}


def test_no_output_holds_a_secret_a_formula_or_markup(tmp_path):
    error = "ValueError: =1+1 <script>x</script> | \x1b]0;title\x07 api_key=madeup-3j8vv6cf-5nx6nrpv"
    folder = write_old_jobs(tmp_path / "sweep", {"=cmd()": failed(error), "@fine": finished()})
    outputs = [each(folder, *flags)[1] for flags in ([], ["--json"], ["--csv"])]
    rows = list(csv.DictReader(outputs[-1].splitlines()))
    assert [(row["name"], row["state"]) for row in rows] == [("'=cmd()", "failed"), ("'@fine", "finished")]
    for name in ("jobs.json", "jobs.md", "jobs.html"):
        each(folder, "-o", tmp_path / name, command=report.command)
        outputs.append((tmp_path / name).read_text("utf-8"))
    assert all("ValueError" in text and "madeup" not in text and "\x1b" not in text for text in outputs)
    tags = []
    page = HTMLParser()
    page.handle_starttag = lambda tag, _: tags.append(tag)
    page.feed(outputs[-1])
    assert (tags.count("tr"), tags.count("polyline"), tags.count("script")) == (3, 2, 0)
    assert "madeup" in each(folder, "--json", "--no-redact")[1]


def test_an_anonymous_report_names_no_host_and_still_groups_by_them(sweep, tmp_path):
    each(sweep, "-o", tmp_path / "jobs.html", "--anonymize", command=report.command)
    page = (tmp_path / "jobs.html").read_text("utf-8")
    assert "gpu0" not in page
    assert "is blamed in 2 of the 2 jobs" in page


@pytest.mark.parametrize("name", ["absent", "."])
def test_no_jobs_is_an_input_error(tmp_path, name):
    with pytest.raises(paddlelogview.InputError):
        paddlelogview.diagnose_each(tmp_path / name)


@posix_only
def test_following_tells_each_change_and_runs_the_command_once_a_job(tmp_path):
    folder = write_old_jobs(tmp_path / "sweep", {"exp1": failed(ECC), "exp2": finished()})
    write_logs(folder, {"exp3/console.log": start() + steps(1, 5)})
    alarms = tmp_path / "alarms"
    flags = ["--each", "--follow", "--json", "--on-failure", f"cat >> {shlex.quote(str(alarms))}"]
    with subprocess.Popen(
        [*COMMAND, "diagnose", folder, *flags], stdout=subprocess.PIPE, stderr=sys.stderr
    ) as process:
        try:
            first = {
                job["name"]: job["outcome"]
                for job in (json.loads(process.stdout.readline()) for _ in range(3))
            }
            append(folder / "exp3" / "console.log", crash("KeyError: 'label'"))
            *changes, last = map(json.loads, process.communicate(timeout=120)[0].splitlines())
        finally:
            process.kill()
    assert first == {"exp1": "failed", "exp2": "ok", "exp3": "ok"}
    assert [(job["name"], job["outcome"]) for job in changes] == [("exp3", "failed")]
    assert (process.returncode, len(last["jobs"])) == (1, 3)
    assert [json.loads(line)["name"] for line in alarms.read_text().splitlines()] == ["exp1", "exp3"]


@posix_only
def test_the_nodes_of_each_job_are_joined_across_ssh_hosts(hosts):
    error = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\nKeyError: 1\n'
    for rank in (0, 1):
        logs = {
            f"sweep/exp{job}/workerlog.0": f"rank {rank} of 2\n" + error * (job == rank == 1)
            for job in (1, 2)
        }
        write_logs(hosts.add(f"node0{rank}"), logs)
    jobs = paddlelogview.diagnose_each("node{00..01}:sweep").jobs
    assert [(job.name, job.verdict.outcome) for job in jobs] == [
        ("{node00,node01}/exp1", "failed"),
        ("{node00,node01}/exp2", "ok"),
    ]
    assert jobs[0].verdict.first_failure.host == "node01"


@posix_only
def test_a_cluster_finds_and_judges_the_same_jobs(sweep, tmp_path):
    pytest.importorskip("distributed")
    from dask_cluster import Cluster

    with closing(Cluster(tmp_path)) as cluster:
        cluster.add_workers(tmp_path)
        assert each(sweep, "--csv", "--cluster", cluster.address) == each(sweep, "--csv")
