"""Reads function prototypes from the text of headers, so that every version and branch of a header counts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

IGNORED = re.compile(r"/\*.*?\*/|//[^\n]*|^[ \t]*#(?:\\\n|[^\n])*", re.S | re.M)
DECORATION = re.compile(
    r"\b(?:__dv|\w*DEPRECATED\w*|_(?:In|Out|Inout)\w*_)\((?:[^()]|\([^()]*\))*\)"
    r"|\b(?:_(?:In|Out|Inout|Frees)\w*_|\w*DEPRECATED\w*|[A-Z_]*(?:API|EXPORT)\w*|__\w+__)\b"
    r"|\b(?:extern|static|inline|struct)\b"
)
PROTOTYPE = re.compile(r"(\w+[\s*]+)(\w+)\s*\(((?:[^(){};]|\([^(){};]*\))*)\)[\s\w]*[;{]")


@dataclass(frozen=True)
class Type:
    base: str
    stars: int
    is_const: bool = False
    name: str = ""

    def pointee(self) -> Type:
        return Type(self.base, self.stars - 1)


@dataclass(frozen=True)
class Prototype:
    name: str
    result: Type
    parameters: tuple[Type, ...]


def parse_type(text: str) -> Type:
    text = text.split("=")[0]
    words = [word for word in re.findall(r"[A-Za-z_]\w*", text) if word not in ("const", "enum")] or ["..."]
    return Type(words[0], text.count("*") + text.count("["), bool(re.match(r"\s*const\b", text)), words[-1])


def parse_parameters(text: str) -> tuple[Type, ...]:
    flat = re.sub(r"\([^()]*\)", "*", text)
    return () if flat.strip() in ("", "void") else tuple(parse_type(part) for part in flat.split(","))


def spell_out_onnxruntime(text: str) -> str:
    """The members of its tables are declared through macros."""
    text = re.sub(r"ORT_API2_STATUS\(\s*(\w+)\s*,", r"OrtStatusPtr \1(", text)
    text = re.sub(r"ORT_CLASS_RELEASE\((\w+)\)", r"void Release\1(Ort\1* input)", text)
    return re.sub(r"\(\s*ORT_API_CALL\s*\*\s*(\w+)\)", r" \1", text)


def read_prototypes(path: Path, tables: tuple[str, ...]) -> list[Prototype]:
    """With `tables`, reads the members of those structs, as `Struct.member`."""
    text = IGNORED.sub(" ", path.read_text(errors="replace"))
    parts = {"": text}
    if tables:
        bodies = {table: re.search(rf"struct {table} \{{(.*?)\n\}}", text, re.S) for table in tables}
        parts = {f"{table}.": spell_out_onnxruntime(body[1]) for table, body in bodies.items() if body}
    return [
        Prototype(prefix + name, parse_type(result), parse_parameters(parameters))
        for prefix, part in parts.items()
        for result, name, parameters in PROTOTYPE.findall(re.sub(r"\s+", " ", DECORATION.sub(" ", part)))
        if result.strip() not in ("return", "else", "typedef")
    ]
