"""Signals, under every name and number that logs give them."""

_SIGNALS = (
    (1, "SIGHUP", "Hangup", "挂起", "挂断", "掛斷"),
    (2, "SIGINT", "Interrupt"),
    (3, "SIGQUIT", "Quit"),
    (4, "SIGILL", "Illegal instruction", "非法指令", "無效指令"),
    (5, "SIGTRAP", "Trace/breakpoint trap"),
    (6, "SIGABRT", "Aborted", "Process abort signal", "已放弃", "中止"),
    (7, "SIGBUS", "Bus error", "Access to an undefined portion", "总线错误", "匯流排錯誤"),
    (8, "SIGFPE", "Floating point exception", "Floating-point exception", "Erroneous arithmetic operation",
        "浮点数例外", "浮点异常", "浮點數例外"),
    (9, "SIGKILL", "Killed", "已杀死", "強制結束"),
    (10, "SIGUSR1", "User defined signal 1"),
    (11, "SIGSEGV", "Segmentation fault", "段错误", "程式記憶體區段錯誤"),
    (12, "SIGUSR2", "User defined signal 2"),
    (13, "SIGPIPE", "Broken pipe"),
    (14, "SIGALRM", "Alarm clock"),
    (15, "SIGTERM", "Terminated", "Termination signal", "已终止", "終止"),
    (16, "SIGSTKFLT", "Stack fault"),
    (24, "SIGXCPU", "CPU time limit exceeded"),
    (25, "SIGXFSZ", "File size limit exceeded"),
    (26, "SIGVTALRM", "Virtual timer expired"),
    (27, "SIGPROF", "Profiling timer expired"),
    (29, "SIGIO", "I/O possible"),
    (30, "SIGPWR", "Power failure"),
    (31, "SIGSYS", "Bad system call"),
)  # fmt: skip
"""Every signal that ends a Linux process: its number, its name, its `strsignal` text, and other words."""
_NUMBERS = {number: name for number, name, *_ in _SIGNALS}
_WORDS = {name: words for _, name, *words in _SIGNALS}
_ZSH_WORDS = {"abort": "SIGABRT", "illegal hardware instruction": "SIGILL"}
SIGNAL_WORDS = tuple(word for words in _WORDS.values() for word in words)
STOPPING = frozenset({"SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"})
"""Sent to a process, as opposed to raised by its own fault."""
CRASHES = frozenset({"SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP", "SIGSYS"})
"""Raised by the process's own fault."""


def telling_words(name: str) -> list[str]:
    """The words for a signal that ordinary text does not hold, as it may `Killed` or `中止`."""
    return [each for each in _WORDS.get(name, ()) if " " in each or (len(each) > 2 and not each.isascii())]


def name_signal(text: str | None) -> str | None:
    """From `11`, `SIGSEGV`, `Segmentation fault` or its translation."""
    if not text:
        return None
    if text.isascii() and text.isdigit():
        return _NUMBERS.get(int(text[:4]), f"signal {text}")
    if text.startswith("SIG"):
        return text
    lowered = text.lower()
    if lowered in _ZSH_WORDS:
        return _ZSH_WORDS[lowered]
    return next((name for name, words in _WORDS.items() for word in words if word.lower() in lowered), None)


def signal_of_exit_code(code: int) -> str | None:
    """Python reports signal N as -N, shells as 128+N, and a launcher that exits with -N as 256-N."""
    return (
        _NUMBERS.get(-code) or _NUMBERS.get(code - 128) or (_NUMBERS.get(256 - code) if code < 255 else None)
    )


def describe_signal(name: str) -> str:
    return f"{name} ({_WORDS[name][0]})" if name in _WORDS else name
