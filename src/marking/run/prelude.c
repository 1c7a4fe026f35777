// This file is linked into a student's C or C++ program, whose calls then come here and not to the C library. The
// program then prints at once, takes its random numbers from the marker's seed, and as a lab never pauses.
#include <stdio.h>
#include <stdlib.h>

// A student's own function of one of these names wins. The labels keep clear of the headers' declarations.
#define QUOTED(text) #text
#define PREFIXED(prefix, name) QUOTED(prefix) #name
#define REPLACES(name) __asm__(PREFIXED(__USER_LABEL_PREFIX__, name)) __attribute__((weak))

static unsigned long long state;

__attribute__((constructor)) static void prepare(void) {
    const char *seed = getenv("PUZZLEHALL_SEED");
    state = seed ? strtoull(seed, NULL, 10) : 0;
    setvbuf(stdout, NULL, _IONBF, 0);
}

int seeded_rand(void) REPLACES(rand);
// This is SplitMix64, which mixes even seeds as small as 1 and 2 well.
int seeded_rand(void) {
    unsigned long long mixed = state += 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
    return (int)((mixed >> 33) % (RAND_MAX + 1ULL));
}

#ifdef WITHOUT_PAUSES
int no_sleep(void) REPLACES(sleep);
int no_sleep(void) { return 0; }
int no_usleep(void) REPLACES(usleep);
int no_usleep(void) { return 0; }
int no_nanosleep(void) REPLACES(nanosleep);
int no_nanosleep(void) { return 0; }
#endif
