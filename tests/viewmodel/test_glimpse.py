from paddlelogview.viewmodel.glimpse import take_glimpse
from support import write_logs


def test_it_is_the_end_of_the_largest_log_as_plain_text(tmp_path):
    text = "损失 filler\n" * 9000 + "\x1b[31mstep 1\r\n 10%\r 20%\n"
    write_logs(tmp_path, {"log/workerlog.0": text, "console.log": "short\n", "weights.bin": "x" * 10**6})
    lines = take_glimpse([str(tmp_path)])
    assert (len(lines), lines[-3:]) == (100, ["损失 filler", "step 1", " 20%"])


def test_what_is_no_local_file_of_utf8_gives_none(tmp_path):
    write_logs(tmp_path, {"train.log": "损失\n".encode("gb18030")})
    assert [take_glimpse([path]) for path in (str(tmp_path), "node:/logs", str(tmp_path / "gone"))] == [
        []
    ] * 3
