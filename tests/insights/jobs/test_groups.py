import pytest

from paddlelogview import Failure, JobVerdict, RankState, Verdict
from paddlelogview.insights.jobs.causes import group_by_cause
from paddlelogview.insights.jobs.comparison import find_differences
from paddlelogview.insights.jobs.hosts import group_by_host


def job(name, hosts="", cause=None, kind="exception", trouble="hardware", rank=0):
    """If there is a cause, the first of the hosts is blamed."""
    hosts = hosts.split()
    failure = cause and Failure(kind=kind, summary=cause, rank=rank, host=next(iter(hosts), None))
    verdict = Verdict(
        outcome="failed" if cause else "ok",
        headline=f"Rank {rank} failed first: {cause}" if cause else "No failure seen",
        confidence="high",
        first_failure=failure,
        trouble=trouble if cause else None,
        ranks=tuple(RankState(rank=number, role="fine", host=host) for number, host in enumerate(hosts)),
    )
    return JobVerdict(name=name, paths=(name,), verdict=verdict)


def test_causes_are_grouped_without_their_ranks_numbers_and_paths():
    groups = group_by_cause(
        [
            job("key", cause="KeyError: 'label'"),
            job("a", cause="OSError: cannot read /data/a/part-1.bin at 12", rank=3),
            job("fine"),
            job("b", cause="OSError: cannot read /scratch/b.bin at 4096", rank=12),
            *(
                job(f"oom{n}", cause=words, kind="oom")
                for n, words in enumerate(["bad_alloc", "CUDA", "Killed"])
            ),
        ]
    )
    assert [(group.text, group.jobs) for group in groups] == [
        ("Out of memory", ("oom0", "oom1", "oom2")),
        ("OSError: cannot read <path> at #", ("a", "b")),
        ("KeyError: 'label'", ("key",)),
    ]


@pytest.mark.parametrize(
    ("jobs", "suspects"),
    [
        (
            [job("a", "bad g1", "ECC"), job("b", "bad g2", "SIGBUS", "signal", "code"), job("c", "bad g1")],
            ["bad"],
        ),
        ([job("a", "bad", "ECC"), job("b", "bad", "ECC"), job("c", "g1")], ["bad"]),
        ([job("a", "only", "ECC"), job("b", "only", "Xid"), job("c", "only")], []),
        ([job("a", "g1 head", "ECC"), job("b", "g2 head", "Xid"), job("c", "g3 head", "ECC")], []),
        ([job(name, "head g1", "KeyError", trouble="code") for name in "abc"], []),
        ([job(name, "head g1", "CUDA", "oom", "memory") for name in "abc"], []),
        ([job(host + name, f"{host} g1", "reset", trouble="network") for host in "xy" for name in "ab"], []),
        ([job("a", "bad g1", "ECC"), job("b", "g2")], []),
        ([job("a", "localhost", "ECC"), job("b", "localhost", "ECC"), job("c", "g1")], []),
    ],
)
def test_a_host_is_suspect_only_if_the_failures_single_it_out(jobs, suspects):
    assert [record.host for record in group_by_host(jobs) if record.suspect] == suspects


def test_the_settings_that_part_the_failed_from_the_healthy_come_first():
    columns = {
        "same": "x x x x",
        "output": "a b c d",
        "seed": "1 2 1 2",
        "lr": "3e-2 1e-2 1e-4 5e-5",
        "port": "5 1 4 2",
        "amp": "on on off off",
    }
    settings = [{name: values.split()[job] for name, values in columns.items()} for job in range(4)]
    settings[2]["best"] = settings[3]["best"] = "0.9"
    differences = find_differences(settings, [True, True, False, False])
    assert [each.name for each in differences if each.parts_them] == ["amp", "lr"]
    assert [each.name for each in differences] == ["amp", "lr", "seed", "output", "port", "best"]
