from paddlelogview.notes.drafting import draft_note
from support import load, write_logs

TRACEBACK = """\
Traceback (most recent call last):
  File "/app/train.py", line 12, in step
    loss = net(x)
  File "/env/site-packages/paddle/nn/layer/layers.py", line 1500, in __call__
    return self.forward(*inputs)
  File "/app/net.py", line 7, in forward
    check(x)
ValueError: the batch has no boxes at all
"""


def test_one_folded_frame_is_too_common_to_write_a_note_on(tmp_path):
    snapshot = load(write_logs(tmp_path, {"workerlog.0": TRACEBACK}))
    selected = {("workerlog.0", 4): TRACEBACK.splitlines()[3]}
    rules = draft_note(snapshot.diagnosis, snapshot.excerpts, selected, "en", str).text.partition(
        "[examples]"
    )[0]
    assert "the batch has no boxes" in rules
    assert "layers.py" not in rules
