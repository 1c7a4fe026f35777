"""The Lights-On lab. FAULT in the environment plants one fault or one harmless habit."""

import os
import time

FAULT = os.environ.get("FAULT")


def evolve(row, index):
    if not 0 <= index < len(row) and FAULT != "any-index":
        return row
    flipped = {index - 1, index, index + 1}
    if FAULT == "wraps":
        flipped = {light % len(row) for light in flipped}
    if FAULT == "no-left":
        flipped.discard(index - 1)
    if FAULT == "not-itself":
        flipped.discard(index)
    if FAULT == "off-the-end":
        flipped.add(index + 1 + 0 * row[index + 1])
    new = [1 - light if at in flipped else light for at, light in enumerate(row)]
    if FAULT == "only-on":
        new[index] = 1
    return new


def runGenerations(row):
    print(row)
    if FAULT == "pauses":
        time.sleep(0.4)
    if FAULT == "early" and all(row[:-1]) or FAULT == "any" and any(row):
        return
    if all(row) and FAULT != "endless":
        return
    runGenerations(evolve(row, int(input("Which light, from 0 to 5? "))))
