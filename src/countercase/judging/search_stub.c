/* Linked into a search build: a fork server that starts at the program's first read, and the coverage hooks.
   sandbox/server.py is its other side, and sandbox/protocol.py describes the trace. */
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
#define SITE ((uint32_t)((uintptr_t)__builtin_return_address(0) - (uintptr_t)&trace) * 2654435761u >> 16)

enum { CONTROL = 3, TRACE = 4, EDGES = 2048, COMPARISONS = 1024, PAIRS = 63 };
static struct Trace {
    uint8_t hits[EDGES], distances[COMPARISONS];
    int64_t operands[PAIRS][2], steps, previous;
} unread, *trace = &unread;

/* Comparisons in a long loop go unwatched. */
static char is_hot;

UNTRACED void __sanitizer_cov_trace_pc(void) {
    uint8_t *count = &trace->hits[(uint64_t)(SITE ^ trace->previous) % EDGES];
    if (!(is_hot = *count == 255)) ++*count;
    trace->previous = SITE >> 1;
    trace->steps++;
}

#define COMPARISON(name, type, as_signed) \
    UNTRACED void __sanitizer_cov_trace_##name(type first, type second) { \
        if (is_hot) return; \
        int64_t a = (as_signed)first, b = (as_signed)second, *pair = trace->operands[SITE % PAIRS]; \
        int bits = 63 - __builtin_clzll((a > b ? (uint64_t)a - b : (uint64_t)b - a) << 1 | 1); \
        trace->distances[SITE % COMPARISONS] |= 1 << (bits < 3 ? bits : bits < 20 ? 3 + bits / 5 : 7); \
        if (bits > 3) pair[0] = a, pair[1] = b; \
    }
#define BOTH(bytes, type) COMPARISON(cmp##bytes, u##type, type) COMPARISON(const_cmp##bytes, u##type, type)
BOTH(1, int8_t) BOTH(2, int16_t) BOTH(4, int32_t) BOTH(8, int64_t)
COMPARISON(cmpf, float, int64_t) COMPARISON(cmpd, double, int64_t)
UNTRACED void __sanitizer_cov_trace_switch(uint64_t value, void *cases) {}

extern char edata __asm__("_edata"), end __asm__("_end");

UNTRACED static void advise_on_arrays(int advice) {
    madvise((void *)((uintptr_t)&edata & -4096), &end - &edata, advice);
}

/* A fork costs by the page, so what is filled before the first read goes on huge ones. */
UNTRACED __attribute__((constructor(101))) static void begin(void) { advise_on_arrays(MADV_HUGEPAGE); }

/* Returns in each child. */
UNTRACED static void serve(void) {
    void *shared = mmap(0, sizeof unread, PROT_READ | PROT_WRITE, MAP_SHARED, TRACE, 0);
    int64_t report[3] = {0};
    struct rusage usage;
    int status;
    char cores[128];
    advise_on_arrays(MADV_NOHUGEPAGE);
    while (shared != MAP_FAILED && write(CONTROL, report, sizeof report) > 0 && syscall(SYS_read, CONTROL, cores, sizeof cores) > 0) {
        syscall(SYS_sched_setaffinity, 0, sizeof cores, cores);
        __builtin_memset(shared, 0, sizeof unread);
        pid_t child = fork();
        if (!child) {
            trace = (struct Trace *)shared;
            close(CONTROL);
            close(TRACE);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) break;
        /* A program that clears a large array for each input spends its time on page faults. */
        if (usage.ru_minflt > 2000) advise_on_arrays(MADV_HUGEPAGE);
        report[0] = status;
        report[1] = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
        report[2] = usage.ru_maxrss;
    }
    _exit(1);
}

UNTRACED ssize_t __wrap_read(int file, void *buffer, size_t size) {
    if (file == 0 && trace == &unread) serve();
    return syscall(SYS_read, file, buffer, size);
}

/* The name by which the C library's own streams read. */
UNTRACED ssize_t __wrap___read(int file, void *buffer, size_t size) { return __wrap_read(file, buffer, size); }

/* Destroying a static array of a million vectors takes longer than all the rest. Only arrays come with no object. */
int __real___cxa_atexit(void (*destroy)(void *), void *object, void *library);
UNTRACED int __wrap___cxa_atexit(void (*destroy)(void *), void *object, void *library) {
    return object ? __real___cxa_atexit(destroy, object, library) : 0;
}

#ifdef __cplusplus
}
#endif
