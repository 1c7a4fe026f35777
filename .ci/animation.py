"""Records the README's animation from the real program: a duel, and a classmate who watches it.

pip install pillow pyte
python3 .ci/animation.py target/release/puzzlehall docs/duel.gif
"""

import argparse
import select
import socket
import subprocess
import time

import pyte
from PIL import Image, ImageDraw, ImageFont

COLUMNS, ROWS = 64, 22
CELL_WIDTH, CELL_HEIGHT = 8, 16
MARGIN, TITLE_HEIGHT = 10, 26
FRAME_SECONDS = 0.45
FONTS = "/usr/share/fonts/truetype/dejavu"
FONT = ImageFont.truetype(f"{FONTS}/DejaVuSansMono.ttf", 13)
BOLD_FONT = ImageFont.truetype(f"{FONTS}/DejaVuSansMono-Bold.ttf", 13)
INK, PAPER, DESK = "#e6e6e6", "#14161c", "#2c3558"
# The fonts leave gaps between these, so they are drawn as the part of the cell that they fill.
BLOCKS = {"█": (0.0, 1.0), "▀": (0.0, 0.5), "▄": (0.5, 1.0)}
BOARD = "413/725/8_6"
ADAS_MOVES = ["left", "up", "up", "right", "down", "right", "down"]
BOBS_MOVES = ["up", "right", "left", "down", "left", "up", "up"]


class Terminal:
    """One student's connection, and what their terminal shows."""

    def __init__(self, port: int, name: str, title: str) -> None:
        self.title = title
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=10)
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)
        self.send(f"name {name}\nscreen {COLUMNS}x{ROWS}")

    def send(self, line: str) -> None:
        self.socket.sendall(f"{line}\n".encode())

    def read(self) -> None:
        while select.select([self.socket], [], [], 0)[0] and (data := self.socket.recv(65536)):
            self.stream.feed(data)

    def draw(self, pen: ImageDraw.ImageDraw, left: int) -> None:
        pen.text((left, MARGIN), self.title, INK, BOLD_FONT)
        for row in range(ROWS):
            for column in range(COLUMNS):
                cell = self.screen.buffer[row][column]
                ink, paper = colour(cell.fg, INK), colour(cell.bg, PAPER)
                if cell.reverse:
                    ink, paper = paper, ink
                x, y = left + column * CELL_WIDTH, MARGIN + TITLE_HEIGHT + row * CELL_HEIGHT
                right = x + CELL_WIDTH - 1
                pen.rectangle((x, y, right, y + CELL_HEIGHT - 1), paper)
                if cell.data in BLOCKS:
                    top, bottom = (y + share * CELL_HEIGHT for share in BLOCKS[cell.data])
                    pen.rectangle((x, top, right, bottom - 1), ink)
                else:
                    pen.text((x, y), cell.data, ink, BOLD_FONT if cell.bold else FONT)


def colour(name: str, default: str) -> str:
    return default if name == "default" else f"#{name}"


def picture(terminals: list[Terminal]) -> Image.Image:
    width = COLUMNS * CELL_WIDTH + MARGIN
    size = (MARGIN + len(terminals) * width, 2 * MARGIN + TITLE_HEIGHT + ROWS * CELL_HEIGHT)
    image = Image.new("RGB", size, DESK)
    for index, terminal in enumerate(terminals):
        terminal.read()
        terminal.draw(ImageDraw.Draw(image), MARGIN + index * width)
    return image


def record(port: int) -> list[Image.Image]:
    ada = Terminal(port, "Ada", "Ada challenges Bob")
    bob = Terminal(port, "Bob", "Bob")
    mei = Terminal(port, "Mei", "Mei watches")
    frames = []

    def wait(count: int) -> None:
        for _ in range(count):
            time.sleep(FRAME_SECONDS)
            frames.append(picture([ada, mei]))

    time.sleep(1)
    ada.send(f"challenge Bob {BOARD}")
    mei.send("watch Ada")
    wait(3)
    bob.send("accept")
    while "0 moves" not in "".join(ada.screen.display):
        wait(1)
    for adas_move, bobs_move in zip(ADAS_MOVES, BOBS_MOVES, strict=True):
        bob.send(bobs_move)
        wait(1)
        ada.send(adas_move)
        wait(1)
    wait(2)
    # The loser has five seconds to finish, which are left out.
    time.sleep(5)
    wait(7)
    return frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("gif")
    arguments = parser.parse_args()
    ports = ["--listen", "127.0.0.1:0", "--web", "off", "--ssh", "off"]
    serve = [arguments.program, *ports, "--data", "off"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            first, *rest = record(int(server.stdout.readline().rsplit(":", 1)[1]))
        finally:
            server.terminate()
    first.save(
        arguments.gif, save_all=True, append_images=rest, duration=FRAME_SECONDS * 1000, loop=0
    )


main()
