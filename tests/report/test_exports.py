import json
import os
import re
import shutil
import subprocess
import tracemalloc
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from paddlelogview.annotations.model import Annotations
from paddlelogview.base.errors import InputError
from paddlelogview.base.language import set_language
from paddlelogview.base.verdict import Evidence
from paddlelogview.redaction.redactor import redact_verdict
from paddlelogview.report.export import render_json, write_report
from paddlelogview.report.gathering import draft_report
from paddlelogview.report.html import render_html
from paddlelogview.report.markdown import render_markdown
from paddlelogview.report.model import LogLine, Passage
from paddlelogview.report.notebook import notebook_html, notebook_text
from paddlelogview.report.passages import Quoter, Spot
from paddlelogview.report.text import render_text
from report_samples import annotate, annotations_of, report_of, steps, traceback, whole_answer, write_run
from support import RECORDED, corpus_cases, load, needs_shared, run_command, write_logs

RENDERERS = (render_html, render_markdown, render_json)
SECRET = "q7Zr-4kLp9-wX2mT8vB"
HOSTILE = (
    "<script>alert(1)</script> </details> Tensor<float> ``` `x` a|b *c* __init__ [d](e) &lt; @octo #3 $f$"
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [value for name, value in self.attributes if name == attribute]


def as_github_shows(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


@pytest.fixture
def hostile(tmp_path):
    run = write_run(tmp_path, f"{HOSTILE} \x1b[31mred\x1b[0m\x01")
    annotate(run, "summary", f"1. summary {HOSTILE}\n- next\n===")
    annotate(run, "comment", f"comment {HOSTILE}", "workerlog.1", 27, 28)
    return report_of(run)


def test_html_has_every_part_and_its_links_lead_somewhere():
    report = report_of(RECORDED / "paddle-nan-spreads" / "logs")
    html = render_html(report)
    page = Page(html)
    parts = ["What to try", "Evidence", "Ranks", "Timeline", "Loss", "Known issues", "Stacks"]
    parts += ["The log around the evidence", "Versions and devices"]
    assert [each for each in re.findall(r"<h2>([\w ]*\w)", html) if each in parts] == parts
    assert f"<b>{report.name}</b>" in html and report.name == "paddle-nan-spreads/logs"
    assert report.verdict.first_failure.summary.splitlines()[0] in page.text
    assert "3.3.1" in page.text
    inner = {link[1:] for link in page.values("href") if link.startswith("#")}
    assert inner
    assert inner <= set(page.values("id"))
    assert not page.values("src") + page.values("style")


def test_folded_frames_can_be_expanded_in_html_and_are_counted_in_markdown():
    report = report_of(RECORDED / "paddle-hang-pyspy" / "logs")
    fold = next(each for each in report.full_stacks[0].segments if each.folded_as)
    folds = re.findall(r'(?s)<details class="fold">.*?</details>', render_html(report))
    assert fold.frames[0].partition("  ")[0] in Page(folds[0]).text
    assert f": {fold.folded_as}\n" in render_markdown(report)


def test_log_text_stays_text_in_html(hostile):
    page = Page(render_html(hostile))
    assert not {"script", "float"} & set(page.tags)
    assert f"ValueError: {HOSTILE} red\\x01" in page.text
    assert f"comment {HOSTILE}" in page.text


def test_log_text_stays_text_in_markdown(hostile):
    html = as_github_shows(render_markdown(hostile))
    page = Page(html)
    assert not {"script", "float", "em", "table", "ol", "h1"} & set(page.tags)
    assert html.count("<details>") == html.count("</details>")
    for text in (f"ValueError: {HOSTILE} red", f"1. summary {HOSTILE}\n- next\n===", f"comment {HOSTILE}"):
        assert text in page.text
    assert not re.search(r"@octo|#3", re.sub(r"(?s)<code.*?</code>", "", html))


def test_json_holds_the_verdict_as_diagnose_prints_it_and_no_nan():
    logs = RECORDED / "paddle-nan-spreads" / "logs"
    document = json.loads(render_json(report_of(logs)), parse_constant=pytest.fail)
    assert json.loads(json.dumps(load(logs).verdict.to_json())).items() <= document.items()
    assert None in document["loss"]["curves"][0]["values"]
    assert all(document[key] for key in ("passages", "incidents", "full_stacks", "environment", "timeline"))


def test_a_passage_of_a_shared_file_has_only_its_own_ranks_lines(tmp_path):
    noise = "[1,0]<stdout>:all is well\n"
    lines = (steps(0, 20) + traceback("bad")).splitlines(keepends=True)
    report = report_of(
        write_logs(tmp_path, {"job.log": "".join(f"[1,1]<stdout>:{each}{noise}" for each in lines)})
    )
    passage = report.passages[0]
    assert passage.rank == 1
    assert all(line.text.startswith("[1,1]") and not line.after_gap for line in passage.lines)
    assert passage.lines[-1].marked


@pytest.mark.parametrize("render", RENDERERS)
def test_annotations_and_the_users_cause_are_in_every_format(tmp_path, render):
    run = write_run(tmp_path)
    annotate(run, "cause", "the reader", "workerlog.2", 9)
    annotate(run, "comment", "was here", "workerlog.0", 20)
    annotate(run, "summary", "in short")
    (run / "workerlog.0").unlink()
    page = render(report_of(run))
    for text in (
        "Rank 2 is the real cause (marked by the user)",
        "the reader",
        "was here",
        "in short",
        "step: 17,",
    ):
        assert text in page
    assert "no longer in the logs" in page or '"gone": true' in page


@pytest.mark.parametrize("render", RENDERERS)
def test_secrets_are_masked_before_anything_is_clipped(tmp_path, render):
    run = write_run(tmp_path, f"denied {SECRET} " * 2000, opening=f"HF_\x1b[1mTOKEN\x1b[0m={SECRET}\n")
    annotate(run, "comment", f"I used {SECRET}", "workerlog.1", 27)
    page = render(report_of(run))
    assert SECRET[:6] not in page
    assert SECRET[-6:] not in page
    assert SECRET in render(report_of(run, secrets=False))


@pytest.mark.parametrize("render", RENDERERS)
def test_the_whole_answer_is_shown_masked_and_stays_text(tmp_path, render):
    snapshot = load(write_run(tmp_path, opening=f"HF_TOKEN={SECRET}\n"))
    verdict = whole_answer(f" {SECRET} <script>|@a")
    snapshot = replace(snapshot, diagnosis=replace(snapshot.diagnosis, verdict=verdict))
    page = render(draft_report(snapshot, Annotations()).masked(identities=True)[0])
    assert SECRET not in page and "gpu06" not in page
    if render is not render_json:
        shown = Page(page if render is render_html else as_github_shows(page))
        assert "script" not in shown.tags
        for text in ("Drain [host-1]", "out/ckpt-1500", "Rank 2 is slow", "No log of rank 3", "all_reduce"):
            assert f"{text} [redacted] <script>|@a" in shown.text
        assert "nvidia-smi -q" in shown.text and "Preempted" in shown.text and ":85 in step" in shown.text


def test_reports_are_in_the_language_in_use_but_json_stays_english(tmp_path):
    report = report_of(write_run(tmp_path, f"refused --token {SECRET}"))
    set_language("zh")
    for page in (Page(render_html(report)).text, render_markdown(report)):
        assert "处理建议" in page and "已遮盖密钥" in page
        assert "failed first" not in page and "Evidence" not in page and SECRET not in page
    assert not re.search("[\u4e00-\u9fff]", render_json(report))


def test_an_annotation_shows_its_author_unless_names_are_masked(tmp_path):
    snapshot = load(write_run(tmp_path))
    annotate(tmp_path, "comment", "odd", "workerlog.0", 4)
    [written] = annotations_of(tmp_path).items
    signed = Annotations(items=(replace(written, author="Lin Wei", written="2026-03-01T10:04:00"),))
    for identities, byline in ((False, "Lin Wei, 2026-03-01 10:04"), (True, "[user-2], 2026-03-01 10:04")):
        report = draft_report(snapshot, signed).masked(identities=identities)[0]
        assert byline in render_html(report) and byline in Page(as_github_shows(render_markdown(report))).text


def test_a_notebook_shows_the_answer_with_secrets_masked():
    verdict = whole_answer(f" --token {SECRET} <img src=x>")
    page = Page(notebook_html(verdict))
    assert "img" not in page.tags and "table" in page.tags
    for text in (page.text, notebook_text(verdict)):
        assert "Drain gpu06 --token [redacted] <img src=x>" in text and SECRET not in text


def test_only_the_ends_of_an_enormous_line_are_read(tmp_path):
    bar = " 12%|###   | 12/100 [00:01<00:07]\r" * 300_000
    write_logs(tmp_path, {"train.log": f"first{bar}last\n{traceback('bad')}"})
    quoter = Quoter(load(tmp_path))
    tracemalloc.start()
    [passage] = quoter.quote([Spot("train.log", 1, 1, [1], before=0, after=0)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert passage.lines[0].text.startswith("first") and passage.lines[0].text.endswith("last")
    assert peak < len(bar) / 10


def test_a_setting_is_masked_by_its_name(tmp_path):
    run = write_run(tmp_path, opening="Namespace(lr=0.1, max_tokens=512, db_password='abc', seed=3)\n")
    settings = {each.name: each.value for each in report_of(run).environment}
    assert (settings["max_tokens"], settings["db_password"].strip("'")) == ("512", "[redacted]")


@needs_shared
def test_no_secret_of_the_corpus_reaches_an_export():
    cases = {case: json.loads((case / "truth.json").read_text()).get("secrets") for case in corpus_cases()}
    assert any(cases.values())
    for case in filter(cases.get, cases):
        snapshot = load(case / "logs")
        report = draft_report(snapshot, Annotations()).masked()[0]
        verdict = redact_verdict(snapshot.verdict, snapshot.excerpts)
        pages = [
            *(render(report) for render in RENDERERS),
            render_text(verdict),
            json.dumps(verdict.to_json()),
        ]
        assert not [secret for secret in cases[case] for page in pages if secret in page], case


def test_a_huge_report_is_cut_to_size_and_says_so(hostile):
    text = "<`😀&" * 600
    lines = tuple(LogLine(line=number, text=text, marked=number == 150) for number in range(300))
    huge = replace(
        hostile,
        verdict=replace(hostile.verdict, evidence=(Evidence(text=text),) * 300),
        passages=(Passage(file="log", rank=0, lines=lines),) * 50,
        annotations=hostile.annotations * 300,
        user_summary=text * 100,
    )
    html, markdown = render_html(huge), render_markdown(huge)
    assert len(html.encode()) < 2_000_000
    assert len(markdown) < 65_536
    for page in (html, as_github_shows(markdown)):
        assert "Left out for length" in Page(page).text
        assert page.count("<details") == page.count("</details>")


def test_a_thousand_ranks_share_lanes_but_the_suspect_has_its_own(tmp_path):
    ranks = [f"[1,{rank}]<stdout>:" for rank in range(1024)]
    text = "".join(tag + line for line in steps(0, 4).splitlines(keepends=True) for tag in ranks)
    text += "".join(ranks[700] + line for line in traceback("bad").splitlines(keepends=True))
    report = report_of(write_logs(tmp_path, {"job.log": text}))
    assert "700" in [lane.name for lane in report.timeline.lanes]
    assert len(report.timeline.lanes) < 30
    assert 700 in [curve.rank for curve in report.loss.curves]


@pytest.mark.parametrize("values", [["1"] * 5, ["nan"] * 5, ["1e-9", "1", "1e308"], ["-1e308", "0", "1e308"]])
def test_any_loss_can_be_plotted(tmp_path, values):
    write_logs(
        tmp_path, {"train.log": "".join(f"step: {n}, loss: {each}\n" for n, each in enumerate(values))}
    )
    paths = Page(render_html(report_of(tmp_path))).values("d")
    assert paths
    assert not re.search("nan|inf", " ".join(paths))


def test_a_snapshot_from_a_cluster_is_quoted_from_its_excerpts(tmp_path):
    snapshot = replace(load(write_run(tmp_path)), logs=())
    report = draft_report(snapshot, Annotations()).masked()[0]
    assert (report.timeline, report.loss) == (None, None)
    assert report.passages[0].lines[-1].text == "ValueError: bad shape"
    assert all("scanned on a cluster" in render(report) for render in RENDERERS)


def test_a_report_never_replaces_a_rotated_part_of_a_log(tmp_path):
    run = write_logs(tmp_path / "run", {"train.log.1": "old\n", "train.log": "new\n"})
    os.link(run / "train.log.1", tmp_path / "r.md")
    with pytest.raises(InputError, match="own files"):
        write_report(report_of(run), tmp_path / "r.md", load(run).listing)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    run, target = write_run(tmp_path / "run"), write_logs(tmp_path / "out", {"r.html": "old"}) / "r.html"
    report, listing = report_of(run), load(run).listing
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(InputError, match="cannot be written"):
        write_report(report, target, listing)
    assert [each.read_text() for each in target.parent.iterdir()] == ["old"]


def test_the_command_masks_by_default_and_includes_annotations(tmp_path):
    run = write_run(tmp_path / "run", f"--token {SECRET}")
    annotate(run, "comment", "my remark", "workerlog.0", 4)
    for name, flags, expected in (
        ("a.HTML", (), (False, True)),
        ("b.md", ("--no-redact",), (True, True)),
        ("c.json", ("--anonymize",), (False, False)),
    ):
        assert run_command("report", run, "-o", tmp_path / name, *flags).returncode == 0
        page = (tmp_path / name).read_text("utf-8")
        assert (SECRET in page, "alice" in page) == expected
        assert "my remark" in page
    assert len(list(run.iterdir())) == 3


def test_the_command_refuses_an_unknown_format_and_the_runs_own_files(tmp_path):
    log = write_logs(tmp_path, {"pasted.md": traceback("bad")}) / "pasted.md"
    for target, reason in ((tmp_path / "r.pdf", b".html, .md or .json"), (log, b"own files")):
        done = run_command("report", log, "-o", target)
        assert done.returncode == 2
        assert reason in done.stderr
    assert log.read_text() == traceback("bad")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_a_browser_shows_the_page_and_its_policy_blocks_nothing_of_ours(hostile, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    page = folder / "report.html"
    page.write_text(render_html(hostile), "utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    flags += " disable-component-update enable-logging=stderr dump-dom"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={folder / 'profile'}"]
    done = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=180, check=True)
    shown = Page(done.stdout.decode())
    assert hostile.verdict.headline in shown.text
    assert "svg" in shown.tags
    assert "script" not in shown.tags
    assert b":CONSOLE" not in done.stderr
