#!/usr/bin/env python3
"""A Puzzlehall bot. Change choose_move; the rest talks to the server.

    python3 bot.py                     play what the teacher has assigned, or Lights-On
    python3 bot.py slide easy          play that puzzle
    python3 bot.py --race --name Ada   wait for a race, and run in every round of it
    python3 bot.py --wait --name Ada   stay in the lobby until Ctrl-C, and accept challenges

It plays in the hall on this computer. For the teacher's, add --connect HOST:PORT with the
address that is on the projector, or set PUZZLEHALL_CONNECT to it.
"""

from __future__ import annotations

import argparse
import contextlib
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
        self.token: str = self.wait_for("hello")["token"]

    def wait_for(self, *types: str) -> dict[str, Any]:
        for line in self.lines:
            message: dict[str, Any] = json.loads(line) if line.startswith("{") else {}
            if message.get("type") in types:
                return message
            if message.get("type") == "bye" and message["reason"] in ("kicked", "resumed"):
                sys.exit(message["text"])
        raise ConnectionError("The server closed the connection.")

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

    def await_opponent(self) -> dict[str, Any]:
        """Accept the oldest challenge, or be added to a race. The answer has the board."""
        while True:
            answer = self.ask("wait")
            if answer.get("place") == "playing":
                return answer
            for challenge in answer.get("challenges", []):
                self.ask(f"accept {challenge['from']}")
            time.sleep(0.2)

    def deal(self, puzzle: list[str]) -> dict[str, Any]:
        """Start a game. An assigned board that is solved already is passed over."""
        while True:
            answer = self.ask(" ".join(["play", *puzzle]))
            if puzzle or answer.get("game", {}).get("status") != "solved":
                return answer
            lobby = self.ask("look")
            if lobby.get("done") == lobby.get("boards"):
                return answer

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
        print(f"{outcome} {game['start']} in {game['moves']} moves (par {game['par']})", flush=True)
    else:
        print(f"{game['start']} is a dead end.")


def play_rounds(hall: Hall, first: dict[str, Any]) -> None:
    answer: dict[str, Any] | None = first
    while answer:
        game = play(hall, answer["game"])
        report(game)
        answer = hall.next_round(game)


def take_name(hall: Hall, name: str | None) -> None:
    if name:
        named = hall.ask(f"name {name}")
        if named["type"] == "error":
            print(named["message"], file=sys.stderr)


def reconnect(address: str, token: str, name: str | None) -> Hall:
    while True:
        time.sleep(1)
        with contextlib.suppress(OSError):
            hall = Hall(address)
            if hall.ask(f"resume {token}")["type"] == "ok":
                hall.token = token
            else:
                take_name(hall, name)
            return hall


def stay(hall: Hall, address: str, name: str | None) -> None:
    """Be an opponent until Ctrl-C, also through a lost connection or a restart."""
    called = hall.ask("look")["name"]
    print(f"{called} is in the lobby. In the hall, type: challenge {called}", file=sys.stderr)
    try:
        while True:
            try:
                play_rounds(hall, hall.await_opponent())
            except OSError:
                print("The connection is lost. Trying again...", file=sys.stderr)
                hall = reconnect(address, hall.token, name)
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):
            hall.ask("quit")  # This frees the name for the next run.


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("puzzle", nargs="*")
    parser.add_argument("--race", action="store_true")
    parser.add_argument("--wait", action="store_true")
    parser.add_argument("--name")
    parser.add_argument("--connect", default=os.environ.get("PUZZLEHALL_CONNECT"))
    options = parser.parse_intermixed_args()
    address = options.connect or "localhost:2323"
    try:
        hall = Hall(address)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot reach a hall at {address} (HOST:PORT): {error}")
    try:
        take_name(hall, options.name)
        if options.wait:
            stay(hall, address, options.name)
            return
        first = hall.join_race() if options.race else hall.deal(options.puzzle)
        if "game" not in first:
            sys.exit(first["message"])
        play_rounds(hall, first)
        hall.ask("quit")
    except ConnectionError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
