"""What draw_boards.py and draw_pieces.py share. They need Debian's python3-fonttools and fonts-noto-cjk."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

IMAGES = Path(__file__).resolve().parent.parent / "rules" / "images"
FONT = Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Bold.ttc")
# The faces of that collection.
JAPANESE, KOREAN, CHINESE = 0, 1, 3
UNITS_PER_EM = 1000


def write(name: str, width: int, height: int, elements: Iterable[str]) -> None:
    """Writes the picture that a rules file asks for as images\\NAME.bmp."""
    path = IMAGES / f"{name}.svg"
    path.parent.mkdir(parents=True, exist_ok=True)
    body = "".join(f"  {element}\n" for element in elements)
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">\n{body}</svg>\n')


@cache
def font(face: int) -> TTFont:
    if not FONT.exists():
        raise SystemExit(f"{FONT} is missing: install fonts-noto-cjk")
    return TTFont(FONT, fontNumber=face, lazy=True)


def glyph(character: str, x: float, y: float, size: float, colour: str, face: int = CHINESE) -> str:
    """A character as an outline, centred on (x, y). It is thickened, to be legible when small."""
    glyphs = font(face).getGlyphSet()
    shape = glyphs[font(face).getBestCmap()[ord(character)]]
    outline, bounds = SVGPathPen(glyphs, ntos=lambda number: str(round(number))), BoundsPen(glyphs)
    shape.draw(outline)
    shape.draw(bounds)
    left, bottom, right, top = bounds.bounds
    scale = size / UNITS_PER_EM
    place = f"{scale:g} 0 0 {-scale:g} {x - scale * (left + right) / 2:.1f} {y + scale * (bottom + top) / 2:.1f}"
    paint = f'fill="{colour}" stroke="{colour}" stroke-width="20" stroke-linejoin="round"'
    return f'<path transform="matrix({place})" {paint} d="{outline.getCommands()}"/>'
