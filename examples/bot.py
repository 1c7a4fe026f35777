#!/usr/bin/env python3
"""A Puzzlehall bot. Change choose_move; the rest talks to the server.

    python3 bot.py              play what the teacher has assigned, or Lights-On
    python3 bot.py slide easy   play that puzzle
    python3 bot.py --race       wait for a race, and run in it

It connects to PUZZLEHALL_CONNECT (HOST:PORT), or else to localhost:2323.
"""

from __future__ import annotations

import json
import os
import random
import socket
import sys
import time
from typing import Any

PAUSE = 0.0  # Seconds between moves. Try 0.5, and watch your bot from another window.


def choose_move(game: dict[str, Any]) -> str | int:
    """Return one of the moves in game["legal"].

    game["puzzle"] is "lights" or "slide", and game["cells"] is a list of rows:
    [[0, 1, 1, 0]] for a row of lights, or [[4, 1, 3], [7, 2, 5], [8, 0, 6]] for tiles.
    """
    legal: list[str] = game["legal"]
    return random.choice(legal)


class Hall:
    """A connection to the server."""

    def __init__(self, address: str) -> None:
        host, _, port = address.strip().rpartition(":")
        self.socket = socket.create_connection((host.strip("[]"), int(port)))
        self.lines = self.socket.makefile(encoding="utf-8")
        self.socket.sendall(b"json bot\n")
        self.wait_for("hello")

    def wait_for(self, *types: str) -> dict[str, Any]:
        for line in self.lines:
            message: dict[str, Any] = json.loads(line) if line.startswith("{") else {}
            if message.get("type") in types:
                return message
        sys.exit("The server closed the connection.")

    def ask(self, command: str) -> dict[str, Any]:
        self.socket.sendall(command.encode() + b"\n")
        return self.wait_for("ok", "error")

    def join_race(self) -> dict[str, Any]:
        """Wait for a race to open and to start. The answer has the board."""
        print("Waiting for a race...", flush=True)
        while True:
            answer = self.ask("look")
            if answer.get("place") == "playing":
                return answer
            if answer.get("place") == "lobby":
                self.ask("join")
            time.sleep(0.2)


def play(hall: Hall, game: dict[str, Any]) -> dict[str, Any]:
    """Make moves for as long as there is a point. Return the game as it stood then."""
    while game["status"] == "playing" and game["solvable"]:
        time.sleep(PAUSE)
        move = choose_move(game)
        # Only a blank line would get no answer, and a line break would get two.
        line = " ".join(str(move).split()) or "nothing"
        answer = hall.ask(line)
        while answer.get("code") == "forbidden":
            time.sleep(1)  # The teacher has paused play.
            answer = hall.ask(line)
        if answer["type"] == "error":
            print(f"{move!r}: {answer['message']}", file=sys.stderr)
        if "game" not in answer:
            break  # The race has ended.
        game = answer["game"]
    return game


def main() -> None:
    words = sys.argv[1:]
    if any(word.startswith("-") and word != "--race" for word in words):
        sys.exit(__doc__)
    address = os.environ.get("PUZZLEHALL_CONNECT") or "localhost:2323"
    try:
        hall = Hall(address)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot reach a hall at {address} (HOST:PORT): {error}")
    answer = hall.join_race() if "--race" in words else hall.ask(" ".join(["play", *words]))
    if "game" not in answer:
        sys.exit(answer["message"])
    game = play(hall, answer["game"])
    hall.ask("quit")
    if not game["solvable"]:
        print(f"{game['start']} is a dead end.")
        return
    outcome = "solved" if game["status"] == "solved" else "did not solve"
    print(f"{outcome} {game['start']} in {game['moves']} moves (par {game['par']})")


if __name__ == "__main__":
    main()
