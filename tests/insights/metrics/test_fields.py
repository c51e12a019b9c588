import math
import tomllib

import pytest

from paddlelogview.insights.metrics.fields import EVALUATION_SUFFIX, vocabulary
from paddlelogview.insights.metrics.reader import MetricReader
from paddlelogview.resources import RESOURCES
from support import load, write_logs

EXAMPLES = tomllib.loads((RESOURCES / "metrics.toml").read_text("utf-8"))["example"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["suite"])
def test_example(example, tmp_path):
    snapshot = load(write_logs(tmp_path, {"out.log": example["line"] + "\n"}))
    record = example["line"].encode()
    layout = vocabulary().layout(record, snapshot.formats)
    suffix = EVALUATION_SUFFIX * layout.is_evaluation
    assert [record[slice(*field.name)].decode() + suffix for field in layout.fields] == list(
        example["values"]
    )
    kinds = []
    for name, value in example["values"].items():
        metric = MetricReader(name).update(snapshot)
        point = metric.series[0].point(0)
        expected = value, example.get("step", math.nan), example.get("epoch", math.nan)
        assert (point.value, point.step, point.epoch) == pytest.approx(expected, nan_ok=True)
        assert point.rank == example.get("rank", point.rank)
        kinds.append(metric.kind)
    assert kinds == example.get("kinds", kinds)
