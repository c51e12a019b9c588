import pytest

from paddlelogview import InputError
from paddlelogview.sources.ssh.addresses import destination, is_address, parse_addresses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("node:/data/log/", ["node:/data/log"]),
        ("me@node:~/log", ["me@node:log"]),
        ("node:", ["node:."]),
        ("node{08..10}:/l", ["node08:/l", "node09:/l", "node10:/l"]),
        ("node{9..10}:/l", ["node9:/l", "node10:/l"]),
        ("r{1,2}n{a,b}:l", ["r1na:l", "r1nb:l", "r2na:l", "r2nb:l"]),
        ("gpu[01-02,07],login:l", ["gpu01:l", "gpu02:l", "gpu07:l", "login:l"]),
        ("node:/a:b/{1..2}*", ["node:/a:b/{1..2}*"]),
        ("[::1]:/l", ["[::1]:/l"]),
        ("ssh://me@node{1..2}:2222/~/l", ["me@node1:2222:l", "me@node2:2222:l"]),
    ],
)
def test_hosts_are_spelled_out_and_paths_are_not(text, expected):
    assert is_address(text)
    assert list(map(str, parse_addresses(text))) == expected


@pytest.mark.parametrize(
    "text", ["logs", "-", "./a:b", "/data/12:30", r"C:\logs", "D:/logs", r"c:\logs", ":x"]
)
def test_local_paths_are_no_addresses(text):
    assert not is_address(text)


def test_an_existing_path_with_a_colon_is_local(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert is_address("run-12:30")
    (tmp_path / "run-12:30").mkdir()
    assert not is_address("run-12:30")
    assert not is_address("run-12:30/missing.log")


@pytest.mark.parametrize(
    "host", ["-oProxyCommand=x", "a b", "$(x)", "`x`", "a;b", "a'b", "a\nb", "-l@node", ",", "%h"]
)
def test_a_host_name_that_ssh_or_a_shell_could_take_for_more_is_refused(host):
    with pytest.raises(InputError, match="is no host name"):
        parse_addresses(f"{host}:/log")


@pytest.mark.parametrize("text", ["n[1-1025]:l", "n{1..999999999}:l", "n{1..99}{1..99}{1..99}:l"])
def test_too_many_hosts_are_refused(text):
    with pytest.raises(InputError, match="--cluster"):
        parse_addresses(text)


def test_the_most_hosts_are_taken():
    assert len(parse_addresses("n[1-1000,1001-1023],m[7]:l")) == 1024


def test_a_web_address_is_not_taken_for_a_host():
    with pytest.raises(InputError, match="is a URL"):
        parse_addresses("https://example.invalid/train.log")


def test_the_host_comes_after_all_options():
    assert destination("me@[::1]:2222") == ["-p", "2222", "--", "me@::1"]
    assert destination("node") == ["--", "node"]
