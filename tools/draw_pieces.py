#!/usr/bin/env python3
"""Writes the pieces under rules/images that are one shape with a character or a figure on it."""

import math
import string
from typing import NamedTuple

from artwork import IMAGES, JAPANESE, KOREAN, glyph, write

RED, BLACK, GREEN, IVORY = "#b3261e", "#26221f", "#1b6b45", "#fdf6e3"


class Kind(NamedTuple):
    name: str
    # The first player's character, then the second's.
    characters: str
    figure: str
    radius: int = 47


XIANGQI = [
    Kind("General", "帥將", "king"),
    Kind("Adviser", "仕士", "bishop"),
    Kind("Elephant", "相象", "elephant"),
    Kind("Horse", "傌馬", "knight"),
    Kind("Chariot", "俥車", "rook"),
    Kind("Cannon", "炮砲", "cannon"),
    Kind("Soldier", "兵卒", "pawn"),
]
# Janggi's pieces come in three sizes.
JANGGI = [
    Kind("General", "楚漢", "king", 48),
    Kind("Guard", "士士", "bishop", 37),
    Kind("Elephant", "象象", "elephant", 43),
    Kind("Horse", "馬馬", "knight", 43),
    Kind("Chariot", "車車", "rook", 43),
    Kind("Cannon", "包包", "cannon", 43),
    Kind("Soldier", "卒兵", "pawn", 37),
]

# Each of shogi's pieces with its character, its Western letter, and its size. The promoted ones are in red.
SHOGI = [
    ("King", "玉", "K", 1.0),
    ("Rook", "飛", "R", 0.97),
    ("Bishop", "角", "B", 0.97),
    ("Gold", "金", "G", 0.94),
    ("Silver", "銀", "S", 0.94),
    ("Knight", "桂", "N", 0.91),
    ("Lance", "香", "L", 0.88),
    ("Pawn", "歩", "P", 0.85),
]
PROMOTED_SHOGI = [
    ("Dragon", "龍", "R", 0.97),
    ("Horse", "馬", "B", 0.97),
    ("PromotedSilver", "全", "S", 0.94),
    ("PromotedKnight", "圭", "N", 0.91),
    ("PromotedLance", "杏", "L", 0.88),
    ("Tokin", "と", "P", 0.85),
]


def disc(radius: float, y: float, paint: str) -> str:
    return f'<circle cx="50" cy="{y:g}" r="{radius:g}" {paint}/>'


def octagon(radius: float, y: float, paint: str) -> str:
    """The radius is measured to the middle of a side."""
    reach = radius / math.cos(math.pi / 8)
    angles = (math.pi * (2 * corner + 1) / 8 for corner in range(8))
    corners = " ".join(f"{50 + reach * math.cos(angle):.1f},{y + reach * math.sin(angle):.1f}" for angle in angles)
    return f'<polygon points="{corners}" {paint} stroke-linejoin="round"/>'


def counter(is_round: bool, radius: int, face: str, rim: str, ring: str) -> list[str]:
    """Seen from a little in front, so that its rim shows. Its face is centred on (50, 48)."""
    shape = disc if is_round else octagon
    return [
        shape(radius - 1, 52, f'fill="{rim}" stroke="{rim}" stroke-width="2"'),
        shape(radius - 1, 48, f'fill="{face}" stroke="{rim}" stroke-width="2"'),
        shape(radius - 6, 48, f'fill="none" stroke="{ring}" stroke-width="1.8"'),
    ]


def figure(name: str, size: float, outline: str) -> list[str]:
    """One of figures/, in ivory, to stand on a counter."""
    place = f"translate({50 - size / 2:g} {46 - size / 2:g}) scale({size / 100:g})"
    return [f'<g transform="{place}">', *painted(name, IVORY, outline, outline), "</g>"]


def xiangqi() -> None:
    for side, (letter, ink, face, rim) in enumerate((("R", RED, "#c2362b", "#5e130e"), ("B", BLACK, "#3d4147", "#141518"))):
        for kind in XIANGQI:
            wooden = counter(True, kind.radius, "#fbeccb", "#7d5630", ink)
            write(f"Xiangqi/{letter}{kind.name}", 100, 100, [*wooden, glyph(kind.characters[side], 50, 48, 58, ink)])
            blank = counter(True, kind.radius, face, rim, face)[:2]
            write(f"Xiangqi/Western/{letter}{kind.name}", 100, 100, blank + figure(kind.figure, 80, rim))


def janggi() -> None:
    for side, (letter, ink, face, rim) in enumerate((("C", GREEN, "#25805a", "#0c3622"), ("H", RED, "#c2362b", "#5e130e"))):
        for kind in JANGGI:
            character = glyph(kind.characters[side], 50, 48, kind.radius * 1.32, ink, KOREAN)
            plain = counter(False, kind.radius, IVORY, "#7d6444", "#e4d6b4")
            write(f"Janggi/{letter}{kind.name}", 100, 100, [*plain, character])
            radius = max(kind.radius, 41)
            blank = counter(False, radius, face, rim, face)[:2]
            write(f"Janggi/Western/{letter}{kind.name}", 100, 100, blank + figure(kind.figure, radius * 1.76, rim))


def a_to_z() -> None:
    """Each stone brings its own square of grass, so that the path shows where stones have gone."""
    grass = '<rect x="-1" y="-1" width="102" height="102" fill="#4f7350"/>'
    for letter in string.ascii_uppercase[1:]:
        face, rim, ink = ("#f6c94c", "#9a6f14", "#4a3105") if letter == "Z" else ("#e6e3da", "#8b8a83", "#33363a")
        stone = [
            '<rect x="8" y="14" width="86" height="82" rx="26" opacity=".25"/>',
            f'<rect x="7" y="12" width="86" height="81" rx="26" fill="{rim}"/>',
            f'<rect x="7" y="7" width="86" height="80" rx="26" fill="{face}"/>',
        ]
        write(f"AToZ/{letter}", 100, 100, [grass, *stone, glyph(letter, 50, 47, 58, ink)])


def shogi() -> None:
    """A wedge points at the enemy. Western letters stay upright, so there Gote's wedges are darker too."""
    wedge = '<path d="M50 4L80 16L91 94H9L20 16Z" fill="{}" stroke="#6b4823" stroke-width="2.5" stroke-linejoin="round"/>'
    for kinds, ink in ((SHOGI, BLACK), (PROMOTED_SHOGI, RED)):
        for name, character, letter, size in kinds:
            for side, angle, wood in (("S", 0, "#fbeccb"), ("G", 180, "#e9cf9c")):
                turned = f'<g transform="translate(50 50) rotate({angle}) scale({size:g}) translate(-50-50)">'
                written = glyph("王" if (side, name) == ("G", "King") else character, 50, 56, 57, ink, JAPANESE)
                write(f"Shogi/{side}{name}", 100, 100, [turned, wedge.format("#fbeccb"), written, "</g>"])
                upright = glyph(letter, 50, 45 if angle else 55, 62 * size, ink)
                write(f"Shogi/Western/{side}{name}", 100, 100, [turned, wedge.format(wood), "</g>", upright])


def painted(name: str, body: str, outline: str, detail: str) -> list[str]:
    """One of figures/, in its final colours."""
    text = (IMAGES / "figures" / f"{name}.svg").read_text()
    for placeholder, colour in (("#fefefe", body), ("#010101", outline), ("#020202", detail)):
        text = text.replace(placeholder, colour)
    return text.splitlines()[1:-1]


def stones_and_discs() -> None:
    for side, colours in (("White", ("#f7f3e8", "#6b6355", "#6b6355")), ("Black", ("#2b2928", "#0e0d0d", "#d8cdb4"))):
        enlarged = '<g transform="matrix(1.08 0 0 1.08 -4.6 -5.4)">'
        write(f"Go/{side}", 100, 100, [enlarged, *painted("stone", *colours), "</g>"])
        write(f"Draughts/{side[0]}Man", 100, 100, painted("disc", *colours))
        write(f"Draughts/{side[0]}King", 100, 100, painted("crowned-disc", *colours[:2], "#c8962b"))
        five = ((50, 50), (37, 37), (63, 37), (37, 63), (63, 63))
        spots = [f'<circle cx="{x}" cy="{y}" r="4.5" fill="{colours[2]}"/>' for x, y in five]
        write(f"Ur/{side}", 100, 100, painted("disc", *colours) + spots)


def ur_dice() -> None:
    """Four pyramids seen from above. Each counts if its marked corner is up."""
    for throw, name in enumerate(("Zero", "One", "Two", "Three", "Four")):
        dice = []
        for die, (x, y, angle) in enumerate(((30, 31, -8), (71, 29, 52), (29, 70, 66), (70, 73, 5))):
            faces = "".join(
                f'<path d="M0 0L0-22L19 11Z" transform="rotate({120 * turn})" fill="{colour}"/>'
                for turn, colour in enumerate(("#2a2a33", "#16161c", "#474753"))
            )
            tip = f'<circle r="5.5" fill="{IVORY}"/>' if die < throw else ""
            dice.append(f'<g transform="translate({x} {y}) rotate({angle})">{faces}{tip}</g>')
        write(f"Ur/{name}", 100, 100, dice)


if __name__ == "__main__":
    xiangqi()
    janggi()
    a_to_z()
    shogi()
    stones_and_discs()
    ur_dice()
