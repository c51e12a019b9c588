"""Bring the answers of the view model's workers back through Textual's event loop."""

from collections.abc import Callable

from textual.message_pump import MessagePump

from ...viewmodel.background import TaskQueue


class TerminalLoop:
    """The `EventLoop` for the models of one screen."""

    def __init__(self, owner: MessagePump) -> None:
        self._owner = owner
        self._queues: list[TaskQueue] = []

    def queue(self) -> TaskQueue:
        self._queues.append(TaskQueue(self._owner.call_later))
        return self._queues[-1]

    def later(self, seconds: float, call: Callable[[], object]) -> None:
        if seconds > 0:
            self._owner.set_timer(seconds, call)
        else:
            self._owner.call_later(call)

    def cancel_all(self) -> None:
        for queue in self._queues:
            queue.cancel()
