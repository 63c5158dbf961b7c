"""Spells numbers, arrays and tables as Rust items."""

import textwrap
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from mpmath import mpf


def doc(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="/// ", subsequent_indent="/// ") + "\n"


def literal(value: mpf) -> str:
    """The shortest decimal that reads back as the nearest double."""
    return repr(float(value)).replace("e+", "e")


def single_literal(value: mpf) -> str:
    """Likewise for the nearest `f32`."""
    return str(np.float32(float(value))).replace("e+", "e").replace("nan", "f32::NAN")


def lines(values: Iterable[mpf], spell: Callable[[mpf], str] = literal) -> str:
    text = " ".join(f"{spell(value)}," for value in values)
    wrapped = textwrap.wrap(text, 96, break_on_hyphens=False)
    return "".join(f"    {line}\n" for line in wrapped)


def constant(name: str, about: str, value: mpf) -> str:
    return f"{doc(about)}pub const {name}: f64 = {literal(value)};\n"


def count(name: str, about: str, value: int) -> str:
    return f"{doc(about)}pub const {name}: usize = {value};\n"


def counts(name: str, about: str, values: Sequence[int]) -> str:
    return f"{doc(about)}pub const {name}: &[usize] = &{list(values)};\n"


def array(name: str, about: str, values: Sequence[mpf]) -> str:
    return f"{doc(about)}pub const {name}: [f64; {len(values)}] = [\n{lines(values)}];\n"


def expansion(name: str, about: str, value: mpf, parts: int = 2) -> str:
    """`value` as an unevaluated sum of doubles."""
    terms: list[float] = []
    for _ in range(parts):
        terms.append(float(value - sum(map(mpf, terms))))
    return array(name, about, terms)


def table(name: str, about: str, rows: Sequence[Sequence[mpf]]) -> str:
    """A table that lanes index at run time."""
    size = sum(map(len, rows))
    return (
        f'{doc(about)}pub const {name}: Table = Table::new("{name}", &{name}_VALUES);\n'
        f"static {name}_VALUES: [f64; {size}] = [\n{''.join(map(lines, rows))}];\n"
    )


def single(name: str, about: str, value: mpf) -> str:
    return f"{doc(about)}pub const {name}: f32 = {single_literal(value)};\n"


def singles(name: str, about: str, values: Sequence[mpf]) -> str:
    body = lines(values, single_literal)
    return f"{doc(about)}pub const {name}: [f32; {len(values)}] = [\n{body}];\n"


def cubics(
    name: str, about: str, keys: tuple[float, float, int], rows: Sequence[Sequence[mpf]]
) -> str:
    """A shortcut's table. `keys` are its offset, start and bits."""
    offset, start, bits = keys
    arguments = f"{single_literal(offset)}, {single_literal(start)}, {bits}, &{name}_VALUES"
    body = lines((value for row in rows for value in row), single_literal)
    return (
        f"{doc(about)}pub const {name}: Cubics = Cubics::new({arguments});\n"
        f"static {name}_VALUES: Aligned<{4 * len(rows)}> = Aligned([\n{body}]);\n"
    )
