"""A small data-parallel job. Once the file named by its argument exists, rank 1 reads a narrow batch."""

import sys
import time
from pathlib import Path

import paddle
import paddle.distributed as dist

dist.init_parallel_env()
model = paddle.DataParallel(paddle.nn.Linear(8, 1))
optimizer = paddle.optimizer.SGD(0.05, parameters=model.parameters())
for step in range(1, 3000):
    width = 6 if dist.get_rank() == 1 and Path(sys.argv[1]).exists() else 8
    loss = model(paddle.randn([16, width])).square().mean()
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    print(
        f"[{time.strftime('%Y/%m/%d %H:%M:%S')}] train INFO: step: {step}, loss: {float(loss):.5f}",
        flush=True,
    )
    time.sleep(0.1)
