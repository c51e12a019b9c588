"""What `--cluster` costs the workers and the client, in CPU time. See docs/remote.md."""

import argparse
import pickle
import resource
import time

from distributed import Client, LocalCluster

from paddlelogview.config.options import Options
from paddlelogview.runs.loading import open_snapshot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", help="folders of logs; the first is also scanned once to warm up")
    runs = parser.parse_args().runs
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        print("| Run | Files | Workers | Client and scheduler | Excerpts | Client's peak | Verdict |")
        print("|---|---|---|---|---|---|---|")
        for number, run in enumerate([runs[0], *runs]):
            workers, own = sum(client.run(time.process_time).values()), time.process_time()
            with open_snapshot([run], Options(cluster=cluster.scheduler_address)) as snapshot:
                own = time.process_time() - own
                workers = sum(client.run(time.process_time).values()) - workers
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                sent = len(pickle.dumps(snapshot.excerpts)) / 1e6
            if number:
                print(
                    f"| {run} | {len(snapshot.excerpts)} | {workers:.1f} s | {own:.1f} s | {sent:.1f} MB "
                    f"| {peak:.0f} MB | {snapshot.verdict.headline} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
