import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.config.options import Options
from paddlelogview.index.joining import join_lines
from paddlelogview.index.line_ids import make_id
from support import load, write_logs

TEXTS = st.lists(st.text("ab \r", max_size=40).map("log {}".format), min_size=1, max_size=30).map("\n".join)


@given(st.lists(TEXTS, min_size=1, max_size=3), st.randoms(use_true_random=True))
def test_joining_gives_the_lines_that_reading_gives(tmp_path_factory, texts, random):
    files = {f"workerlog.{rank}": f"start\n{text}" for rank, text in enumerate(texts)}
    snapshot = load(write_logs(tmp_path_factory.mktemp("logs"), files), options=Options(repair_pastes=False))
    turns = [number for number, log in enumerate(snapshot.logs) for _ in range(len(log))]
    random.shuffle(turns)
    ids = np.array([make_id(number, turns[:at].count(number)) for at, number in enumerate(turns)])
    assert bytes(join_lines(snapshot.logs, ids)) == b"".join(line + b"\n" for line in snapshot.read(ids))
