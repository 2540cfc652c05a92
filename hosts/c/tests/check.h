// The least that a test in C needs.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../example/gpu.h"

#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition)
#define CLOSE(a, b) CHECK(fabs((double)(a) - (double)(b)) < 1e-4)
// The call fails with this code, and its message holds these words.
#define REFUSED(call, code, words) check_refused(call, EMB_RESULT_##code, words, __FILE__, __LINE__)
#define RUN(test) (printf("test %s\n", #test), test())
// The address of a structure with its size set, and these fields.
#define DESC(Type, ...) (&(Type){.struct_size = sizeof(Type), __VA_ARGS__})

static inline void check(bool holds, const char *file, int line, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

static inline void check_refused(EmbResult result, EmbResult code, const char *words, const char *file, int line) {
    check(result != EMB_RESULT_OK, file, line, "it was not refused");
    check(result == code && strstr(emb_last_error(), words), file, line, emb_last_error());
}

#endif
