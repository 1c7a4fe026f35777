// The 8-puzzle lab, with no flush and no care for the end of its input. An argument plants one fault.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *fault = "";

static int has(const char *name) { return strcmp(fault, name) == 0; }

static void draw(const char *tiles) {
    for (int row = 0; row < 3; row++) {
        printf("+-+-+-+\n|%c|%c|%c|\n", tiles[3 * row], tiles[3 * row + 1], tiles[3 * row + 2]);
    }
    printf("+-+-+-+\n\n");
}

static void play(char *tiles) {
    char word[32] = "";
    int steps = 0;
    printf("Puzzle:\n\n");
    draw(tiles);
    while (strncmp(tiles, "12345678 ", has("top-row") ? 3 : 9) != 0) {
        printf("Enter choice [up, down, left, right]: ");
        if (scanf("%31s", word) == 1) {
            for (char *letter = word; *letter; letter++) *letter = (char)tolower(*letter);
        }
        int blank = (int)(strchr(tiles, ' ') - tiles), to = -1;
        if (!strcmp(word, "up") && blank > 2 && !has("no-up")) to = blank - 3;
        if (!strcmp(word, "down") && blank < 6) to = blank + 3;
        if (!strcmp(word, "left") && (has("wraps") ? blank > 0 : blank % 3 > 0)) to = blank - 1;
        if (!strcmp(word, "right") && blank % 3 < 2) to = blank + 1;
        if (to < 0) {
            printf(has("wording") ? "No.\n" : "That move is invalid. Please try again.\n");
            continue;
        }
        tiles[blank] = tiles[to];
        tiles[to] = ' ';
        steps++;
        draw(tiles);
    }
    printf("Congratulations - you solved the puzzle in %d steps!\n\n", steps);
}

int main(int count, char **arguments) {
    char solved[] = "12345678 ", mixed[] = "4137258 6";
    if (count > 1) fault = arguments[1];
    play(solved);
    play(mixed);
}
