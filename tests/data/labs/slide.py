"""The 8-puzzle lab. Each argument plants one fault or one harmless habit."""

import random
import sys

FAULTS = sys.argv[1:]
GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
if "swapped" in FAULTS:
    STEPS["up"], STEPS["down"] = STEPS["down"], STEPS["up"]


def draw(tiles):
    rule = "" if "bare" in FAULTS else "+-+-+-+\n"
    bar = " " if "bare" in FAULTS else "|"
    rows = [bar.join(str(tile or " ") for tile in tiles[at : at + 3]) for at in (0, 3, 6)]
    print(rule + "".join(f"{bar}{row}{bar}\n{rule}" for row in rows))


def is_won(tiles):
    if "ignores-blank" in FAULTS:
        return [tile for tile in tiles if tile] == GOAL[:8]
    if "last-row" in FAULTS:
        return tiles[6:] == GOAL[6:]
    return tiles == GOAL and "never-wins" not in FAULTS


def target(blank, word):
    if word not in STEPS:
        return target(blank, "down") if "else-down" in FAULTS else None
    if f"no-{word}" in FAULTS or ("short-right" in FAULTS and (word, blank) == ("right", 4)):
        return None
    row, col = blank // 3 + STEPS[word][0], blank % 3 + STEPS[word][1]
    if "wraps" in FAULTS and col < 0:
        col = 2
    if "off-the-end" in FAULTS and row > 2:
        return 9
    return row * 3 + col if 0 <= row < 3 and 0 <= col < 3 else None


def play(tiles):
    print("Puzzle:\n")
    draw(tiles)
    steps = 0
    while not is_won(tiles):
        word = input("Move? " if "prompt" in FAULTS else "Enter choice [up, down, left, right]: ")
        blank = tiles.index(0)
        to = target(blank, word if "case" in FAULTS and word[0] in "lL" else word.lower())
        if to is None:
            print("That move is invalid. Please try again." if word.lower() in STEPS else "What?")
            steps += "counts" in FAULTS
            continue
        tiles[blank], tiles[to] = tiles[to], 0
        steps += 1
        draw(tiles)
    print(f"Congratulations - you solved the puzzle in {steps} steps!")
    if "no-empty-line" not in FAULTS:
        print()


play(list(GOAL))
play(random.sample(GOAL, 9) if "shuffles" in FAULTS else [4, 1, 3, 7, 2, 5, 8, 0, 6])
