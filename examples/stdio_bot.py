# A Lights-On bot that presses at random. Try it: puzzlehall bot --stdio -- python3 stdio_bot.py
import random


def choose(lights: list[int]) -> str:
    """Return the index to press, several with spaces between them, or "dead end"."""
    return str(random.randrange(len(lights)))


while True:
    lights = [int(word) for word in input().split()]  # such as [0, 1, 1, 0, 0, 1]
    print(choose(lights))
