"""A right --stdio bot for a row of lights: it chases them along, with and without press 0."""

wrong = [light == "0" for light in input().split()]
solutions = []
for first in (False, True):
    pressed = [False, first]
    for is_wrong in wrong:
        pressed.append(is_wrong ^ pressed[-1] ^ pressed[-2])
    if not pressed[-1]:
        solutions.append([index for index in range(len(wrong)) if pressed[index + 1]])
print("# thinking\n")
print(min(solutions, key=len) if solutions else "dead end")
