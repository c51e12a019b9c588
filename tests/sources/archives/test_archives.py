import bz2
import gzip
import io
import lzma
import os
import shutil
import tarfile
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from paddlelogview import InputError
from paddlelogview.base import limits
from paddlelogview.config.options import Options
from paddlelogview.runs.run import Run
from paddlelogview.sources import triage
from paddlelogview.sources.archives import files, unpacking
from paddlelogview.sources.archives.reading import zstd
from paddlelogview.sources.catalog import Catalog
from remote_support import FAILURE, steps, texts, wait_for
from support import load, run_command, write_logs

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
RUN = {"workerlog.0": steps(0, 50), "workerlog.1": steps(0, 40, seed=1) + FAILURE.encode()}


def tar_of(files, top=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            info = tarfile.TarInfo(top + name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


class Unseekable(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zip_of(files, method=zipfile.ZIP_DEFLATED, buffer_type=io.BytesIO):
    buffer = buffer_type()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def opened(folder, name, data):
    """The texts and the listing of an archive that is opened by its name."""
    with Run([str(write_logs(folder, {name: data}) / name)]) as run:
        snapshot = run.load()
        return texts(snapshot), snapshot.listing


def folder_texts(folder):
    with Run([str(folder)]) as run:
        return texts(run.load())


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_compressed_file_is_read_under_its_own_name(tmp_path, suffix):
    in_two_streams = COMPRESSORS[suffix](steps(0, 5)) + COMPRESSORS[suffix](steps(5, 9))
    found, listing = opened(tmp_path, f"workerlog.0.{suffix}", in_two_streams)
    assert found == {"workerlog.0": steps(0, 5) + steps(5, 9)}
    assert listing.closed and not listing.warnings


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("top", ["", "./", "logs/"])
def test_a_tar_has_the_names_of_its_folder(tmp_path, suffix, top):
    found, listing = opened(tmp_path, f"run.tar.{suffix}", COMPRESSORS[suffix](tar_of(RUN, top)))
    assert found == RUN
    assert not listing.warnings


def test_a_folder_that_names_a_rank_is_kept(tmp_path):
    assert list(opened(tmp_path, "run.tar", tar_of({"rank.3/stdout": b"hello\n"}))[0]) == ["rank.3/stdout"]


def test_the_content_tells_the_format(tmp_path):
    assert opened(tmp_path, "run.tar.gz", zip_of(RUN))[0] == RUN
    assert opened(tmp_path, "plain.log.gz", b"never compressed\n")[0] == {"plain.log": b"never compressed\n"}
    assert opened(tmp_path, "workerlog.0", gzip.compress(b"hello\n"))[0] == {"workerlog.0": b"hello\n"}


def test_a_zip_from_chinese_windows_keeps_its_names(tmp_path):
    name = "日志\\训练.log".encode("gb18030")
    data = zip_of({"x" * len(name): b"hello\n"}).replace(b"x" * len(name), name)
    assert opened(tmp_path, "run.zip", data)[0] == {"训练.log": b"hello\n"}


def test_a_rotated_set_is_one_log(tmp_path):
    parts = [steps(0, 5), steps(5, 9), steps(9, 12), steps(12, 20)]
    files = {
        "workerlog.0.3.xz": lzma.compress(parts[0]),
        "workerlog.0.2.gz": gzip.compress(parts[1]),
        "workerlog.0.1": parts[2],
        "workerlog.0": parts[3],
    }
    assert folder_texts(write_logs(tmp_path, files)) == {"workerlog.0": b"".join(parts)}
    assert opened(tmp_path, "all.tar", tar_of(files))[0] == {"workerlog.0": b"".join(parts)}


def test_the_archives_of_two_nodes_do_not_overwrite_each_other(tmp_path):
    write_logs(
        tmp_path, {f"node{n}.tgz": gzip.compress(tar_of({"log/workerlog.0": b"%d\n" % n})) for n in (1, 2)}
    )
    assert folder_texts(tmp_path) == {"node1/log/workerlog.0": b"1\n", "node2/log/workerlog.0": b"2\n"}


def test_an_archive_beside_what_it_was_made_from_doubles_nothing(tmp_path):
    write_logs(tmp_path / "logs", RUN)
    shutil.make_archive(tmp_path / "logs", "gztar", tmp_path, "logs")
    assert folder_texts(tmp_path) == {f"logs/{name}": data for name, data in RUN.items()}


LONG_RUN = {"workerlog.0": steps(0, 12_000), "workerlog.1": steps(0, 12_000, seed=1)}


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("run.tar", tar_of),
        ("run.tar.gz", lambda files: gzip.compress(tar_of(files))),
        ("run.tar.xz", lambda files: lzma.compress(tar_of(files), preset=0)),
        ("run.tar.bz2", lambda files: bz2.compress(tar_of(files), 1)),
        ("run.tar.zst", lambda files: zstd.compress(tar_of(files))),
        ("run.zip", zip_of),
        ("stored.zip", lambda files: zip_of(files, zipfile.ZIP_STORED)),
        ("streamed.zip", lambda files: zip_of(files, buffer_type=Unseekable)),
    ],
)
def test_a_cut_off_archive_yields_what_it_has(tmp_path, name, pack):
    whole = pack(LONG_RUN)
    found, listing = opened(tmp_path, name, whole[: len(whole) * 9 // 10])
    assert found["workerlog.0"] == LONG_RUN["workerlog.0"]
    assert len(found["workerlog.1"]) > len(LONG_RUN["workerlog.1"]) // 2
    assert LONG_RUN["workerlog.1"].startswith(found["workerlog.1"][:-1])
    assert listing.warnings == (f"{name} was not read to its end: it is cut off",)
    assert listing.gaps == (name,)


def test_a_tar_that_is_cut_between_members_says_so(tmp_path):
    found, listing = opened(tmp_path, "run.tar", tar_of({"a.log": b"a\n", "b.log": b"b\n"})[:1024])
    assert (found, listing.gaps) == ({"a.log": b"a\n"}, ("run.tar",))


@pytest.mark.parametrize("pack", [tar_of, zip_of, lambda files: gzip.compress(tar_of(files), mtime=0)])
def test_damage_anywhere_is_never_a_crash(tmp_path, pack):
    whole = pack({"a.log": steps(0, 3), "sub/b.log": steps(3, 6)})
    (tmp_path / "out").mkdir()
    problems = set()
    for at in range(0, min(len(whole), 2200), 7):
        for data in (whole[:at], whole[:at] + b"\xff\x7f" + whole[at + 2 :]):
            (tmp_path / "run.tgz").write_bytes(data)
            problems.add(
                unpacking.unpack(tmp_path / "run.tgz", tmp_path / "out", 0, threading.Event()).problem
            )
    assert "it is cut off" in problems


def test_an_archive_with_nothing_to_read_is_an_error_but_the_rest_of_a_folder_opens(tmp_path):
    write_logs(tmp_path, {"bad.log.gz": b"\x1f\x8b\x08\x00" + bytes(range(200)), "good.log": b"hello\n"})
    assert folder_texts(tmp_path)["good.log"] == b"hello\n"
    with pytest.raises(InputError, match=r"bad\.log\.gz was not read"):
        load(tmp_path / "bad.log.gz")


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_members_never_land_outside_the_scratch_folder(tmp_path, scratch_parent, pack):
    names = ["../../../up.log", f"{tmp_path}/absolute.log", "a/../../../b.log", "x" * 400 + ".log"]
    archive = write_logs(tmp_path, {"run.zip": pack(dict.fromkeys(names, b"hello\n"))}) / "run.zip"
    with closing(Catalog([str(archive)], Options())) as catalog:
        files = catalog.wait().files
        assert len(files) == len(names)
        assert all(catalog.is_copy(file.path.resolve()) for file in files)
        assert len(list(scratch_parent.iterdir())) == 1
    assert list(tmp_path.iterdir()) == [archive]


def test_links_are_not_made(tmp_path):
    write_logs(tmp_path, {"private/secret.log": b"secret\n"})
    with tarfile.open(tmp_path / "run.tar", "w") as tar:
        for name, kind, target in [
            ("out", tarfile.SYMTYPE, "private"),
            ("s.log", tarfile.LNKTYPE, "private/secret.log"),
        ]:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(tmp_path / target)
            tar.addfile(link)
        tar.addfile(tarfile.TarInfo("out/new.log"), io.BytesIO())
    assert [log.name for log in load(tmp_path / "run.tar").logs] == ["new.log"]
    assert os.listdir(tmp_path / "private") == ["secret.log"]  # noqa: PTH208


def test_unpacking_stops_at_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "UNPACKED_BYTES", 100_000)
    found, listing = opened(tmp_path, "bomb.log.gz", gzip.compress(b"123456789\n" * 1_000_000))
    assert len(found["bomb.log"]) == 100_000
    assert "unpacking stops at" in listing.warnings[0]
    assert listing.gaps


def test_unpacking_stops_at_too_many_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOG_FILES", 3)
    found, listing = opened(tmp_path, "run.zip", zip_of({f"{n}.log": b"x\n" for n in range(9)}))
    assert len(found) == 3
    assert "stopped after 3 files" in listing.warnings[0]


def test_nesting_has_a_limit(tmp_path):
    data = zip_of({"deepest.log": b"x\n"})
    for level in range(3):
        data = zip_of({f"inner{level}.zip": data, f"level{level}.log": b"x\n"})
    found, listing = opened(tmp_path, "run.zip", data)
    assert sorted(found) == ["level0.log", "level1.log", "level2.log"]
    assert [each.name for each in listing.skipped] == ["inner0.zip"]


def test_checkpoints_are_listed_as_skipped_but_not_unpacked(tmp_path, scratch_parent):
    blobs = {"model.pdparams": bytes(3_000_000), "weights": b"\x80\x04\x95" + bytes(3_000_000)}
    write_logs(tmp_path, {"run.zip": zip_of(RUN | blobs)})
    with closing(Catalog([str(tmp_path / "run.zip")], Options())) as catalog:
        assert {each.name for each in catalog.wait().skipped} == blobs.keys()
        assert sum(path.stat().st_size for path in scratch_parent.rglob("*")) < 200_000


def test_a_large_archive_is_unpacked_only_when_named(tmp_path, monkeypatch):
    monkeypatch.setattr(triage, "_STRAY_ARCHIVE_BYTES", 100)
    write_logs(tmp_path, {"imagenet.tar": tar_of(RUN), "train.log": b"hello\n"})
    assert list(folder_texts(tmp_path)) == ["train.log"]
    assert len(load(tmp_path / "imagenet.tar").logs) == 2


def test_an_archive_that_was_still_being_written_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_REST_SECONDS", 0)
    whole = gzip.compress(LONG_RUN["workerlog.0"])
    write_logs(tmp_path, {"train.log.gz": whole[:5000]})
    with closing(Catalog([str(tmp_path)], Options())) as catalog:
        assert catalog.wait().gaps
        write_logs(tmp_path, {"train.log.gz": whole})
        wait_for(lambda: not catalog.refresh(following=True).gaps)
        assert catalog.refresh().files[0].path.read_bytes() == LONG_RUN["workerlog.0"]


def test_plain_logs_need_neither_a_scratch_folder_nor_the_modules_for_the_rest(tmp_path):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run_command("diagnose", write_logs(tmp_path, RUN), env=environment, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "paddlelogview.sources.catalog" in imported
    assert not imported & {
        "tarfile",
        "distributed",
        "paddlelogview.sources.ssh.hosts",
        "paddlelogview.sources.pipe",
    }
    with closing(Catalog([str(tmp_path)], Options())) as catalog:
        assert catalog.wait() is catalog.refresh()
        assert not list(Path(os.environ["TMPDIR"]).iterdir())


def test_archives_nested_too_deep_name_the_limit(tmp_path):
    path = write_logs(tmp_path / "0", {"train.log": "step 1\n"})
    for level in range(1, 5):
        shutil.make_archive(tmp_path / str(level) / f"level{level}", "zip", path)
        path = tmp_path / str(level)
    assert len(load(tmp_path / "3" / "level3.zip").logs) == 1
    with pytest.raises(InputError, match=r"level1\.zip was not read: .* limit of 3 levels"):
        load(path / "level4.zip")
