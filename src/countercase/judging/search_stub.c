/* Linked into a search build: a fork server that starts at the program's first read, and the coverage hooks.
   sandbox/forkserver.py is its other side. */
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __clang__
#define UNTRACED __attribute__((no_sanitize("coverage")))
#else
#define UNTRACED __attribute__((no_sanitize_coverage))
#endif
#define SITE (((uintptr_t)__builtin_return_address(0) - (uintptr_t)&map) * 2654435761u >> 16)

enum { CONTROL = 3, MAP = 4, HALF = 4096 };
/* Hit counts of edges, then a bit for each distance at which each comparison has been seen. */
static uint8_t unread[2 * HALF], *map = unread;
static uintptr_t previous;

UNTRACED void __sanitizer_cov_trace_pc(void) {
    uint8_t *count = &map[(SITE ^ previous) % HALF];
    *count += *count < 255;
    previous = SITE >> 1;
}

#define COMPARISON(name, type) \
    UNTRACED void __sanitizer_cov_trace_##name(type a, type b) { \
        int bits = 63 - __builtin_clzll((uint64_t)(a > b ? a - b : b - a) << 1 | 1); \
        map[HALF + SITE % HALF] |= 1 << (bits < 3 ? bits : bits < 20 ? 3 + bits / 5 : 7); \
    }
#define COMPARISONS(bytes, type) COMPARISON(cmp##bytes, type) COMPARISON(const_cmp##bytes, type)
COMPARISONS(1, uint8_t) COMPARISONS(2, uint16_t) COMPARISONS(4, uint32_t) COMPARISONS(8, uint64_t)
COMPARISON(cmpf, float) COMPARISON(cmpd, double)
UNTRACED void __sanitizer_cov_trace_switch(uint64_t value, void *cases) {}

/* Returns in each child. */
UNTRACED static void serve(void) {
    void *shared = mmap(0, 2 * HALF, PROT_READ | PROT_WRITE, MAP_SHARED, MAP, 0);
    int64_t report[3] = {0};
    struct rusage usage;
    int status;
    while (shared != MAP_FAILED && write(CONTROL, report, sizeof report) > 0 && syscall(SYS_read, CONTROL, report, 1) > 0) {
        pid_t child = fork();
        if (!child) {
            map = (uint8_t *)shared;
            close(CONTROL);
            close(MAP);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) break;
        report[0] = status;
        report[1] = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
        report[2] = usage.ru_maxrss;
    }
    _exit(1);
}

UNTRACED ssize_t __wrap_read(int file, void *buffer, size_t size) {
    if (file == 0 && map == unread) serve();
    return syscall(SYS_read, file, buffer, size);
}

/* The name by which the C library's own streams read. */
UNTRACED ssize_t __wrap___read(int file, void *buffer, size_t size) { return __wrap_read(file, buffer, size); }

#ifdef __cplusplus
}
#endif
