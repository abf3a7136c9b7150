#!/usr/bin/env python3
"""Writes the boards under rules/images. Each fits the rectangles of the rules files that name it."""

from collections.abc import Iterator

from artwork import glyph, write

WALNUT, LIGHT, DARK, INK = "#4d3626", "#eedfc0", "#b58e66", "#5a3d22"
# Files and ranks of the chess boards that rules files ask for by Zillions' stock names.
CHESS_SIZES = [(side, side) for side in (3, 4, 5, 6, 7, 8, 9, 10, 12)] + [(10, 8), (3, 4), (4, 5), (5, 6), (6, 8)]


def box(x: float, y: float, width: float, height: float, colour: str, more: str = "") -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}"{more and " " + more}/>'


def lines(path: str, colour: str, width: float) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" stroke-linecap="square"/>'


def chequers(x: int, y: int, files: int, ranks: int, side: int, light: str, dark: str) -> Iterator[str]:
    """Crossed stripes, which cancel where they meet. The bottom left square is dark."""
    width, height = files * side, ranks * side
    down = "".join(f"M{x + file * side} {y}h{side}v{height}h-{side}z" for file in range(1, files, 2))
    across = "".join(f"M{x} {y + rank * side}h{width}v{side}h-{width}z" for rank in range(ranks - 1, -1, -2))
    yield box(x, y, width, height, light)
    yield f'<path d="{down}{across}" fill="{dark}" fill-rule="evenodd"/>'


def chess() -> None:
    for files, ranks in CHESS_SIZES:
        width, height = 49 * files + 10, 49 * ranks + 10
        squares = chequers(5, 5, files, ranks, 49, LIGHT, DARK)
        write(f"Chess/Chess{files}x{ranks}", width, height, [box(0, 0, width, height, WALNUT), *squares])
    first = [box(0, 0, 402, 402, WALNUT), *chequers(5, 5, 8, 8, 49, LIGHT, DARK)]
    through_the_glass = [box(441, 0, 402, 402, "#2f4150"), *chequers(446, 5, 8, 8, 49, "#dfe7ea", "#86a2b4")]
    write("Chess/Alice", 843, 402, first + through_the_glass)


def breakthrough(side: int) -> None:
    size = 48 * side + 16
    squares = chequers(8, 8, side, side, 48, "#e3e6d3", "#8fa583")
    goals = [box(8, y, 48 * side, 3, "#f0c24b") for y in (3, size - 6)]
    write(f"Breakthrough/Board{side}x{side}", size, size, [box(0, 0, size, size, "#33402f"), *squares, *goals])


def reversi(side: int) -> None:
    inner, size = 48 * side, 48 * side + 16
    grid = "".join(f"M8 {at}h{inner}M{at} 8v{inner}" for at in range(8, size, 48))
    stars = (8 + 96, size - 8 - 96)
    dots = [f'<circle cx="{x}" cy="{y}" r="3.5" fill="#17452d"/>' for x in stars for y in stars]
    cloth = [box(0, 0, size, size, "#2a2521"), box(8, 8, inner, inner, "#2f8a57"), lines(grid, "#17452d", 1.5)]
    write(f"Reversi/Board{side}x{side}", size, size, cloth + dots)


def connect_four(files: int, ranks: int) -> None:
    width, height = 56 * files + 20, 56 * ranks + 20
    hole = (
        '<g id="hole"><circle cy="1.5" r="24" fill="#5b8fe0"/><circle r="24" fill="#173f8a"/>'
        '<circle r="22" fill="#bcc8da"/><ellipse cy="1.5" rx="21.3" ry="20.5" fill="#edf1f7"/></g>'
    )
    column = "".join(f'<use href="#hole" y="{38 + 56 * rank}"/>' for rank in range(ranks))
    columns = [f'<use href="#column" x="{38 + 56 * file}"/>' for file in range(files)]
    rack = [box(0, 0, width, height, "#173f8a", 'rx="14"'), box(3, 3, width - 6, height - 6, "#2a62c4", 'rx="11"')]
    shapes = f'<defs>{hole}<g id="column">{column}</g></defs>'
    write(f"ConnectFour/Rack{files}x{ranks}", width, height, [shapes, *rack, *columns])


def entrapment() -> None:
    """Raised cells, with the slots as grooves between them."""
    cell = box(14, 14, 44, 44, "#a9834f", 'rx="4"') + box(14, 14, 44, 42, "#dcbd8c", 'rx="4"')
    row = "".join(f'<use href="#cell" x="{60 * file}"/>' for file in range(7))
    rows = [f'<use href="#row" y="{60 * rank}"/>' for rank in range(7)]
    tray = [box(0, 0, 432, 432, WALNUT), box(8, 8, 416, 416, "#8a6a42", 'rx="7"')]
    write("Entrapment/Board", 432, 432, [f'<defs><g id="cell">{cell}</g><g id="row">{row}</g></defs>', *tray, *rows])


def starting_marks() -> str:
    """The corner marks round the points where cannons and soldiers start."""
    points = [(x, y) for x in (80, 380) for y in (130, 380)] + [(x, y) for x in range(30, 431, 100) for y in (180, 330)]
    corners = [(x, y, dx, dy) for x, y in points for dx in (-1, 1) for dy in (-1, 1) if 30 < x + dx < 430]
    return "".join(f"M{x + 4 * dx} {y + 11 * dy}v{-7 * dy}h{7 * dx}" for x, y, dx, dy in corners)


def palace_board(name: str, wood: str, has_river: bool, beneath: list[str]) -> None:
    ranks = "".join(f"M30 {y}H430" for y in range(80, 431, 50))
    files = "".join(f"M{x} 30V230M{x} 280V480" if has_river else f"M{x} 30V480" for x in range(80, 381, 50))
    diagonals = "M180 30l100 100M280 30L180 130M180 380l100 100M280 380L180 480"
    slab = [box(0, 0, 460, 510, WALNUT), box(3, 3, 454, 504, wood)]
    grid = [lines(ranks + files + diagonals + starting_marks(), INK, 1.2), lines("M30 30H430V480H30Z", INK, 2.4)]
    write(name, 460, 510, slab + beneath + grid)


def xiangqi_and_janggi() -> None:
    names = [glyph(character, x, 255, 31, INK) for character, x in zip("楚河漢界", (105, 155, 305, 355), strict=True)]
    palaces = [box(180, y, 100, 100, DARK, 'opacity=".4"') for y in (30, 380)]
    ripples = "".join(f"M{x} {248 + 14 * (x // 50 % 2)}q5-5 10 0t10 0t10 0" for x in range(40, 400, 50))
    river = [box(30, 230, 400, 50, "#b3d0d6"), lines(ripples, "#7fa9b5", 1.5)]
    palace_board("Xiangqi/Board", "#e6c48a", True, names)
    palace_board("Xiangqi/Western/Board", LIGHT, True, palaces + river)
    palace_board("Janggi/Board", "#dfb271", False, [])
    palace_board("Janggi/Western/Board", LIGHT, False, palaces)


def go(side: int) -> None:
    size, last = 40 * side + 20, 40 * side - 10
    grid = "".join(f"M30 {at}H{last}M{at} 30V{last}" for at in range(70, last, 40))
    near, middle = 2 if side < 13 else 3, side // 2
    stars = [(x, y) for x in (near, middle, side - 1 - near) for y in (near, middle, side - 1 - near)]
    marked = [(x, y) for x, y in stars if side == 19 or (x == middle) == (y == middle)]
    dots = [f'<circle cx="{30 + 40 * x}" cy="{30 + 40 * y}" r="3.6" fill="{INK}"/>' for x, y in marked]
    slab = [box(0, 0, size, size, "#b5884a"), box(2, 2, size - 4, size - 4, "#e3b96f")]
    edge = lines(f"M30 30H{last}V{last}H30Z", INK, 2.2)
    write(f"Go/Board{side}", size, size, [*slab, lines(grid, INK, 1.1), edge, *dots])


def hex_board(side: int) -> None:
    """The cells lie on a larger rhombus, whose four quarters show round them as the players' edges."""

    def point(file: float, rank: float) -> str:
        return f"{60 + 44 * file + 22 * rank:g},{48 + 38 * (side - 1 - rank):g}"

    width, height, low, high = 54 + 66 * side, 58 + 38 * side, -0.88, side - 0.12
    corners = [point(low, low), point(high, low), point(high, high), point(low, high)]
    centre = point((side - 1) / 2, (side - 1) / 2)
    quarters = [
        f'<polygon points="{corners[edge - 1]} {corners[edge]} {centre}" fill="{colour}"/>'
        for edge, colour in enumerate(("#fbfaf5", "#26221f") * 2)
    ]
    rim = f'<polygon points="{" ".join(corners)}" fill="none" stroke="{INK}" stroke-width="1.5" stroke-linejoin="round"/>'
    hexagon = "M0-25.33l22 12.67v25.33l-22 12.67l-22-12.67v-25.33z"
    cell = f'<path id="cell" d="{hexagon}" fill="#e3b96f" stroke="{INK}" stroke-width="1.3"/>'
    row = "".join(f'<use href="#cell" x="{60 + 44 * file}"/>' for file in range(side))
    rows = [f'<use href="#row" x="{22 * rank}" y="{48 + 38 * (side - 1 - rank)}"/>' for rank in range(side)]
    table = box(0, 0, width, height, "#9fb0a2", 'rx="10"')
    write(f"Hex/Board{side}", width, height, [f'<defs>{cell}<g id="row">{row}</g></defs>', table, *quarters, rim, *rows])


def shogi(side: int, stars: tuple[int, ...]) -> None:
    size, last = 52 * side + 28, 52 * side + 14
    grid = "".join(f"M14 {at}H{last}M{at} 14V{last}" for at in range(66, last, 52))
    dots = [f'<circle cx="{14 + 52 * x}" cy="{14 + 52 * y}" r="3.4" fill="{INK}"/>' for x in stars for y in stars]
    slab = [box(0, 0, size, size, "#a87a3e"), box(2, 2, size - 4, size - 4, "#d9a95c")]
    edge = lines(f"M14 14H{last}V{last}H14Z", INK, 2.2)
    write(f"Shogi/Board{side}", size, size, [*slab, lines(grid, INK, 1.1), edge, *dots])


def oware() -> None:
    """Twelve houses and two stores, pale enough for their numbers, and arrows for the way of sowing."""
    house = (
        '<g id="house"><circle cy="1.5" r="36" fill="#a87748"/><circle r="36" fill="#4a2d17"/>'
        '<circle r="33.5" fill="#c9a878"/><ellipse cy="2.5" rx="32" ry="31" fill="#ecd7ae"/></g>'
    )
    houses = [f'<use href="#house" x="{140 + 80 * file}" y="{y}"/>' for y in (60, 152) for file in range(6)]
    houses += [f'<use href="#house" transform="translate({x} 106) scale(1 1.5)"/>' for x in (56, 624)]
    plank = [box(0, 0, 680, 212, WALNUT, 'rx="64"'), box(4, 4, 672, 204, "#7d5130", 'rx="60"')]
    arrows = lines("M300 198H380l-7-4m7 4l-7 4M380 14H300l7-4m-7 4l7 4", "#dcbd8c", 1.6)
    write("Oware/Board", 680, 212, [f"<defs>{house}</defs>", *plank, lines("M108 106H572", WALNUT, 2), arrows, *houses])


def ur() -> None:
    """Shell plaques inlaid with lapis and red stone, on a cloth with a place for the dice."""
    lapis, red, shell = "#27488f", "#b5482f", "#f1e6cc"
    petals = "".join(
        f'<ellipse cy="-15" rx="5.5" ry="11" transform="rotate({45 * turn})" fill="{(lapis, red)[turn % 2]}"/>'
        for turn in range(8)
    )
    spots = [(0, 0)] + [(x, y) for x in (-15, 15) for y in (-15, 15)]
    eyes = "".join(f'<circle cx="{x:g}" cy="{y:g}" r="3.4" fill="{lapis}" opacity=".45"/>' for x, y in spots)
    plaque = box(-34, -34, 68, 68, "#1b1a24") + box(-30, -30, 60, 60, shell, 'rx="2"')
    shapes = f'<g id="rosette">{plaque}{petals}<circle r="4.5" fill="#d9a93c"/></g><g id="plain">{plaque}{eyes}</g>'
    rosettes = {(0, 0), (0, 2), (3, 1), (6, 0), (6, 2)}
    squares = [
        f'<use href="#{"rosette" if (file, row) in rosettes else "plain"}" x="{42 + 64 * file}" y="{42 + 64 * row}"/>'
        for row in range(3)
        for file in range(8)
        if row == 1 or file not in (4, 5)
    ]
    # An arrowhead on each edge that the route crosses: where it is, and where it points.
    steps = [(74 + 64 * file, 106, 0) for file in range(7)]
    for y, inwards in (42, 90), (170, -90):
        steps += [(74 + 64 * file, y, 180) for file in (0, 1, 2, 3, 5, 6)]
        steps += [(42, (y + 106) // 2, inwards), (490, (y + 106) // 2, -inwards)]
    head = '<path d="M-5-7 7 0-5 7z" fill="#d9a93c" stroke="#1b1a24" stroke-width="1.5"'
    route = [f'{head} transform="translate({x} {y}) rotate({angle})"/>' for x, y, angle in steps]
    cloth = [box(0, 0, 644, 212, "#b99a6b", 'rx="8"'), '<circle cx="586" cy="106" r="52" fill="#a5865a"/>']
    write("Ur/Board", 644, 212, [f"<defs>{shapes}</defs>", *cloth, *squares, *route])


def main() -> None:
    chess()
    entrapment()
    xiangqi_and_janggi()
    for side in (5, 6, 7, 8):
        breakthrough(side)
    for side in (6, 8, 10):
        reversi(side)
    for files, ranks in ((5, 4), (7, 6), (8, 7)):
        connect_four(files, ranks)
    for side in (9, 13, 19):
        go(side)
    for side in (7, 9, 11, 13):
        hex_board(side)
    shogi(9, (3, 6))
    shogi(5, (1, 4))
    oware()
    ur()


if __name__ == "__main__":
    main()
