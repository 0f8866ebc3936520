/* Declares report.c, using no name that the header under test could also use. */
void cudnngen__begin(const char *);
void cudnngen__number(int);
void cudnngen__bytes(const void *, __SIZE_TYPE__);
void cudnngen__text(const char *, __SIZE_TYPE__);
void cudnngen__end(void);
void cudnngen__try(void (*)(int), int);

