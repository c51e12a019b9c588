"""Small runs for the tests of metrics, timelines and comparisons."""

from support import write_logs


def stamp(second):
    return f"2025-03-14 09:{int(second) // 60:02}:{int(second) % 60:02},{round(second % 1 * 1000):03}"


def said(second, message, level="INFO"):
    return f"{stamp(second)} - {level} - {message}\n"


def step_line(step, loss=None, cost=0.5, second=None):
    loss = f"{10 / step:.4f}" if loss is None else loss
    message = (
        f"global_step: {step}, loss: {loss}, lr: 0.01, batch_cost: {cost}, ips: {32 / cost:.2f} samples/s"
    )
    return said(step if second is None else second, message)


def steps(first, last, **settings):
    return "".join(step_line(step, **settings) for step in range(first, last + 1))


def write_ranks(folder, texts):
    return write_logs(folder, {f"workerlog.{rank}": text for rank, text in enumerate(texts)})


def text_of(snapshot, line_id):
    return snapshot.read([line_id])[0].decode()
