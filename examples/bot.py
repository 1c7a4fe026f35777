#!/usr/bin/env python3
"""A Puzzlehall bot. Change choose_move; the rest talks to the server.

    python3 bot.py                     play what the teacher has assigned, or Lights-On
    python3 bot.py slide easy          play that puzzle
    python3 bot.py --race --name Ada   wait for a race, and run in every round of it

It plays in the hall on this computer. For the teacher's, add --connect HOST:PORT with the
address that is on the projector, or set PUZZLEHALL_CONNECT to it.
"""

from __future__ import annotations

import argparse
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

    def next_round(self, last: dict[str, Any]) -> dict[str, Any] | None:
        """Wait for the next board of a contest. Return None if the race has no more."""
        while True:
            answer = self.ask("look")
            race = answer.get("race")
            if answer.get("place") == "playing" and answer["game"]["id"] != last["id"]:
                return answer
            if not race or (race["round"] == race["rounds"] and race["status"] != "countdown"):
                return None
            time.sleep(0.05)


def play(hall: Hall, game: dict[str, Any]) -> dict[str, Any]:
    """Make moves for as long as there is a point. Return the game as it stood then."""
    number = game["id"]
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
        if answer.get("game", {}).get("id") != number:
            break  # The round has ended.
        game = answer["game"]
    return game


def report(game: dict[str, Any]) -> None:
    outcome = "solved" if game["status"] == "solved" else "did not solve"
    if game["solvable"]:
        print(f"{outcome} {game['start']} in {game['moves']} moves (par {game['par']})")
    else:
        print(f"{game['start']} is a dead end.")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("puzzle", nargs="*")
    parser.add_argument("--race", action="store_true")
    parser.add_argument("--name")
    parser.add_argument("--connect", default=os.environ.get("PUZZLEHALL_CONNECT"))
    options = parser.parse_intermixed_args()
    address = options.connect or "localhost:2323"
    try:
        hall = Hall(address)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot reach a hall at {address} (HOST:PORT): {error}")
    if options.name:
        named = hall.ask(f"name {options.name}")
        if named["type"] == "error":
            print(named["message"], file=sys.stderr)
    first = hall.join_race() if options.race else hall.ask(" ".join(["play", *options.puzzle]))
    if "game" not in first:
        sys.exit(first["message"])
    answer: dict[str, Any] | None = first
    while answer:
        game = play(hall, answer["game"])
        report(game)
        answer = hall.next_round(game)
    hall.ask("quit")


if __name__ == "__main__":
    main()
