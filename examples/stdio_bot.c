// A Lights-On bot that presses at random. Try it: cc stdio_bot.c && puzzlehall bot --stdio -- ./a.out
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        int count = strlen(line) / 2; // light i is on if line[2 * i] == '1'
        // Print the index to press, several with spaces between them, or "dead end".
        printf("%d\n", rand() % count);
    }
}
