"""Reads the manual's code blocks, and runs those in Python."""

import ast
import re
from typing import NamedTuple

from .helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
# A comment that starts with a number claims the line's value, or with "..." its first digits.
CLAIM = re.compile(r"\s+# (-?\d+\.\d+)(\.\.\.)?")


class Block(NamedTuple):
    page: str
    line: int
    language: str
    code: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def read_blocks(page):
    text, name = page.read_text(), page.relative_to(ROOT).as_posix()
    for found in FENCED.finditer(text):
        yield Block(name, text.count("\n", 0, found.start()) + 1, *found.groups())


BLOCKS = [block for page in PAGES for block in read_blocks(page)]


def python_blocks(*, gpu):
    return [b for b in BLOCKS if b.language == "python" and ("reparam.cuda" in b.code) == gpu]


def execute(block):
    """Runs a block with nothing defined, checks its claims, and returns what it defines."""
    source, names = "\n" * block.line + block.code, {}
    for statement in ast.parse(source).body:
        rest = source.splitlines()[statement.end_lineno - 1][statement.end_col_offset :]
        if claim := CLAIM.match(rest):
            assert isinstance(statement, ast.Expr), f"{block}: only an expression has a value"
            value = eval(compile(ast.Expression(statement.value), block.page, "eval"), names)
            shown, (digits, more) = repr(float(value)), claim.groups()
            assert (shown[: len(digits)] if more else shown) == digits, f"{block}: it is {shown}"
        else:
            exec(compile(ast.Module([statement], []), block.page, "exec"), names)
    return names
