"""Signals, under every name and number that logs give them."""

_NUMBERS = {
    1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE",
    9: "SIGKILL", 11: "SIGSEGV", 13: "SIGPIPE", 15: "SIGTERM",
}  # fmt: skip
_WORDS = {
    "SIGSEGV": ("Segmentation fault", "段错误", "程式記憶體區段錯誤"),
    "SIGKILL": ("Killed", "已杀死", "強制結束", "Out Of Memory"),
    "SIGABRT": ("Aborted", "Process abort signal", "已放弃", "中止"),
    "SIGTERM": ("Terminated", "Termination signal", "已终止", "終止"),
    "SIGBUS": ("Bus error", "Access to an undefined portion", "总线错误", "匯流排錯誤"),
    "SIGILL": ("Illegal instruction", "非法指令", "無效指令"),
    "SIGFPE": ("Floating point exception", "Floating-point exception", "Erroneous arithmetic operation",
               "浮点数例外", "浮点异常", "浮點數例外"),
    "SIGHUP": ("Hangup", "挂起", "挂断", "掛斷"),
    "SIGINT": ("Interrupt",),
}  # fmt: skip
_ZSH_WORDS = {"abort": "SIGABRT", "illegal hardware instruction": "SIGILL"}
SIGNAL_WORDS = tuple(word for words in _WORDS.values() for word in words)
STOPPING = frozenset({"SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"})
"""Sent to a process, as opposed to raised by its own fault."""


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
