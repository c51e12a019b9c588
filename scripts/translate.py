"""Bring the Chinese translation up to date with the source: `python scripts/translate.py`.

It lists the strings that lack one. Fill them in with `pyside6-linguist` or any editor, and run it again.
"""

import ast
import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import PySide6

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "resources" / "translations" / "paddlelogview_zh_CN.ts"
CONTEXT = "paddlelogview"


def find_templates() -> dict[str, str]:
    """Each literal given to `tr` or `Phrase`, and the first file that has it. lupdate knows neither call."""
    templates: dict[str, str] = {}
    for path in sorted(
        path for folder in ("app", "parsers", "views") for path in (ROOT / folder).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "Phrase"), [ast.Constant(str(template)), *_]):
                    templates.setdefault(template, path.relative_to(ROOT).as_posix())
    for noise in tomllib.loads((ROOT / "resources" / "noise.toml").read_text(encoding="utf-8"))["noise"]:
        templates.setdefault(noise["name"], "resources/noise.toml")  # a fold is labelled with it
    templates.setdefault("repeated", "parsers/incidents/folding.py")  # and so is a cycle of frames
    return templates


def read_catalogue() -> dict[str, str]:
    """The finished translations."""
    return {
        message.findtext("source", ""): translation.text
        for message in ElementTree.parse(CATALOGUE).iter("message")
        for translation in message.iter("translation")
        if translation.text and translation.get("type") is None
    }


def _run_qt_tool(name: str, *arguments: object) -> None:
    subprocess.run([Path(PySide6.__file__).parent / name, "-silent", *map(str, arguments)], check=True)


def main() -> int:
    templates = find_templates()
    with tempfile.TemporaryDirectory() as folder:
        stub = Path(folder) / "templates.cpp"
        calls = (
            f'QT_TRANSLATE_NOOP("{CONTEXT}", {json.dumps(text, ensure_ascii=False)});' for text in templates
        )
        stub.write_text("\n".join(calls), encoding="utf-8")
        flags = (
            "-no-obsolete",
            "-locations",
            "none",
            "-target-language",
            "zh_CN",
            "-disable-heuristic",
            "similartext",
        )
        _run_qt_tool("lupdate", *flags, stub, "-ts", CATALOGUE)
    _run_qt_tool("lrelease", "-nounfinished", CATALOGUE)
    missing = sorted(templates.keys() - read_catalogue().keys(), key=lambda text: (templates[text], text))
    for text in missing:
        print(f"{templates[text]}: {text!r}")
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
