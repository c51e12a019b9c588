"""`paddlelogview diagnose`"""

import json

import click

from ..options import Options
from ..run import Run
from .opening import opens_run


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@opens_run()
def command(paths: tuple[str, ...], options: Options, as_json: bool) -> int:
    """Say which rank failed first, and why. Exits 0 if none did, and 1 otherwise."""
    with Run(paths, options, verdict_only=True) as run:
        verdict = run.load().verdict
    click.echo(json.dumps(verdict.to_json(), indent=2) if as_json else verdict.headline)
    return int(verdict.outcome != "ok")
