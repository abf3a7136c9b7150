#!/usr/bin/env python3
"""Fails if the files of a crate import one another in a circle.

An import is followed through re-exports to the file that defines the item.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Segments = tuple[str, ...]


def flattened(tree: str) -> Iterator[Segments]:
    """The paths in a `use` tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[Segments] = [()]
    path: Segments = ()
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree)) + [","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = ()
        elif token in ",}":
            if path:
                yield prefixes[-1] + path
            if token == "}":
                prefixes.pop()
            path = ()
        else:
            path += (token,)


class Crate:
    def __init__(self, folder: Path) -> None:
        texts = {}
        for file in folder.rglob("*.rs"):
            name = file.relative_to(folder).with_suffix("").parts
            module = name[:-1] if name[-1] in ("mod", "lib", "main") else name
            # A module that is written inside a file, as tests are, has a `super` of its own.
            texts[module] = re.sub(r"//.*|^(?:pub\S* )?mod \w+ \{$(?s:.*?)^\}$", "", file.read_text(), flags=re.M)
        self.modules = set(texts)
        self.imports = {module: list(self.paths_in(module, text)) for module, text in texts.items()}

    def paths_in(self, module: Segments, text: str) -> Iterator[Segments]:
        """Each path into the crate that a module names, from the crate's root."""
        for used, inline in re.findall(r"(?m)^ *(?:pub\S* )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)", text):
            for first, *rest in flattened(used or inline):
                base = {"crate": (), "self": module, "super": module[:-1]}.get(first, (*module, first))
                if base in self.modules:
                    yield (*base, *rest)

    def definer(self, path: Segments) -> Segments:
        length = max(length for length in range(len(path) + 1) if path[:length] in self.modules)
        module, item = path[:length], path[length : length + 1]
        for imported in self.imports[module]:
            if imported[-1:] == item and imported != module + item:
                return self.definer(imported)
        return module

    def circle(self) -> list[Segments]:
        graph = {module: {self.definer(path) for path in paths} - {module} for module, paths in self.imports.items()}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            return list(reversed(error.args[1]))
        return []


def main() -> int:
    folders = [*sorted(ROOT.glob("crates/*/src")), ROOT / "cli", ROOT / "python" / "src", ROOT / "zrf"]
    circles = {folder: circle for folder in folders if (circle := Crate(folder).circle())}
    for folder, circle in circles.items():
        names = " imports ".join("::".join(module) or "the root" for module in circle)
        print(f"{folder.relative_to(ROOT)}: {names}", file=sys.stderr)
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
