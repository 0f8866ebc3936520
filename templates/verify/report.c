/* The parts of the C programs that need libc, kept apart from the header under test. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static sigjmp_buf trapped;

void cudnngen__begin(const char *name) { printf(">\t%s", name); }

void cudnngen__number(int number) { printf("\t%d", number); }

void cudnngen__bytes(const void *data, size_t size) {
    putchar('\t');
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)data)[i]);
}

/* An array of `char` need not end in a NUL. */
void cudnngen__text(const char *text, size_t most) { cudnngen__bytes(text, strnlen(text, most)); }

void cudnngen__end(void) {
    putchar('\n');
    fflush(stdout);
}

static void escape(int signal) { siglongjmp(trapped, signal); }

/* Runs `trial` for each input. One that traps prints nothing. */
void cudnngen__try(void (*trial)(int), int inputs) {
    struct sigaction action = {.sa_handler = escape};
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    for (volatile int input = 0; input < inputs; input++) {
        if (!sigsetjmp(trapped, 1)) trial(input);
    }
}
