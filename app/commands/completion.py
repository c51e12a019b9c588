"""Shell completion for bash, zsh and fish."""

from collections.abc import Mapping

import click
from click.shell_completion import CompletionItem, get_completion_class

from ..base.errors import InputError
from ..base.phrases import Phrase


def complete(
    instruction: str, variable: str, window: click.Command, subcommands: Mapping[str, click.Command]
) -> int:
    """Print a shell's script for `bash_source`, or answer that script's `bash_complete`."""
    shell, _, wanted = instruction.partition("_")
    completer_class = get_completion_class(shell)
    if completer_class is None or wanted not in ("source", "complete"):
        raise InputError(
            Phrase("Set {variable} to bash_source, zsh_source or fish_source", variable=variable)
        )
    settings = {"help_option_names": ["-h", "--help"]}
    completer = completer_class(window, settings, "paddlelogview", variable)
    if wanted == "source":
        click.echo(completer.source())
        return 0
    words, incomplete = completer.get_completion_args()
    if words and words[0] in subcommands:
        completer.cli = subcommands[words.pop(0)]
        items = completer.get_completions(words, incomplete)
    else:
        # A shell offers either words or files, so files come once no command begins that way.
        names = [name for name in subcommands if incomplete and not words and name.startswith(incomplete)]
        items = [CompletionItem(name, help=subcommands[name].get_short_help_str()) for name in names]
        items = items or completer.get_completions(words, incomplete)
    click.echo("\n".join(map(completer.format_completion, items)))
    return 0
