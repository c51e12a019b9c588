"""Decide from a setting's name and value whether the value is a secret."""

import re
from enum import Enum, auto
from functools import lru_cache

HINT = re.compile(rb"token|secret|pass|pwd|key|cred|auth|cookie|hook|sig|ugi|jwt|dsn|pat\b|[as]k\b")
"""Some part of every secret's name, in lower case."""


class Secrecy(Enum):
    NONE = auto()
    IF_RANDOM = auto()
    """`cache_key`, `token_file`: only a value that looks generated."""
    TOKEN = auto()
    """Any value but a small number."""
    PASSWORD = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PASSWORD_ENDINGS = ("password", "passwords", "passwd", "passphrase", "secret", "secrets")
_TOKEN_ENDINGS = ("apikey", "accesskey", "secretkey", "authkey", "privatekey", "credential", "credentials")
_TOKEN_WORDS = _words("authorization cookie cookies jwt ugi webhook creds")
_AMBIGUOUS_WORDS = _words("key keys auth sig signature ak sk pat pass dsn tokens")
_KEY_OWNERS = _words(
    "access account api app auth client deploy encrypt encryption license licence master private secret "
    "service session shared sign signing ssh storage subscription wandb"
)
_LOOKUP_KEYS = _words(
    "cache device dict group image input label metric output partition primary role sort var"
)
_PASS_OWNERS = _words("admin db ftp login mail mysql pg proxy redis root smtp ssh user")
_VOCABULARY = _words(
    "audio blank bos boi cls current decoder end eoa eod eoi eop eos eot first image img last mask max min "
    "new next num pad padding patch per prefix sep sos special start stop suffix unk unknown video vision"
)
_DESCRIPTIONS = _words(
    "count dir enabled env expiry file filename format len length mode name path sock size timeout type"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NOTHING = re.compile(
    r"(?i)none|null|nil|true|false|yes|no|on|off|unset|n/a|\W*|\[redacted\].*|<[^<>]*>|\$\{?\w+\}?|\{\w*\}|%s"
)
_SMALL_NUMBER = re.compile(r"[-+]?\d{1,7}(?:\.\d+)?(?:e[-+]?\d+)?")
_CODE = re.compile(
    r"(?:self|cls|args|os|cfg|config|conf|opts?|kwargs|settings)\.[a-z_.]+|[A-Za-z_.]+[(\[](?:$|[a-z_.]*[)\],]).*"
    r"|[a-z_.]*(?:token|key|secret)|[a-z_.]*[_.](?:password|passwd)|\([\d/.]*"
)
_GENERATED = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=%~-][\w+/=%~.:-]{15,}", re.ASCII)
_LETTER_THEN_DIGIT = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")


@lru_cache(maxsize=4096)
def secrecy_of(name: str) -> Secrecy:
    words = [word.lower() for word in _WORD.findall(name)]
    found = [_secrecy_at(words, place, name.isupper()) for place in range(len(words))]
    strongest = max(found, key=lambda each: each.value, default=Secrecy.NONE)
    if strongest is not Secrecy.NONE and words[-1] in _DESCRIPTIONS:
        return Secrecy.NONE
    return strongest


def _secrecy_at(words: list[str], place: int, is_variable: bool) -> Secrecy:
    word, before = words[place], words[place - 1] if place else ""
    is_last = place == len(words) - 1
    if word.endswith(_PASSWORD_ENDINGS) or (word == "pwd" and before not in ("", "old")):
        return Secrecy.PASSWORD
    if word == "sshpass" or (
        word == "pass" and before and (before in _PASS_OWNERS or (is_variable and is_last))
    ):
        return Secrecy.PASSWORD
    if word.endswith(_TOKEN_ENDINGS) or word in _TOKEN_WORDS or (word == "key" and before in _KEY_OWNERS):
        return Secrecy.TOKEN
    if word.endswith("token"):
        if before in _VOCABULARY:
            return Secrecy.NONE
        return Secrecy.TOKEN if is_last or is_variable else Secrecy.IF_RANDOM
    if word in ("key", "ak", "sk", "pat", "auth") and is_variable and is_last and before:
        return Secrecy.IF_RANDOM if before in _LOOKUP_KEYS else Secrecy.TOKEN
    return Secrecy.IF_RANDOM if word in _AMBIGUOUS_WORDS else Secrecy.NONE


def looks_generated(value: str) -> bool:
    return bool(_GENERATED.fullmatch(value)) and len(_LETTER_THEN_DIGIT.findall(value)) >= 3


def is_secret(name: str, value: str, *, may_be_code: bool) -> bool:
    """`may_be_code`: the pair could be a line of source in a traceback, as `token=args.token` is."""
    secrecy = secrecy_of(name)
    if secrecy is Secrecy.NONE or _NOTHING.fullmatch(value):
        return False
    if may_be_code and (value == name or _CODE.fullmatch(value)):
        return False
    if secrecy is Secrecy.IF_RANDOM:
        return looks_generated(value)
    if secrecy is Secrecy.PASSWORD:
        return True
    if name in ("token", "Token") and (len(value) < 8 or (value.isalpha() and len(value) < 16)):
        return False  # a parser's or a tokenizer's
    return not _SMALL_NUMBER.fullmatch(value)
