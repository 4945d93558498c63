/* A preloaded library that counts a process's allocations and copies by call stack.
 *
 * It appends a line for an event to the file that BENCHLINE_ALLOCATIONS names, with tabs between
 * the fields: "a" or "c", how many events the line stands for, its bytes, and then the address and
 * the file of each frame, the innermost first.
 *
 * Unwinding takes microseconds, so only the first events are all written. A later one is written by
 * a chance that falls with their number and rises with its size, and stands for the inverse of that.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXACT_EVENTS = 2000, DEEPEST = 64, OWN_FRAMES = 2, LINE_BYTES = 1 << 14 };

#define PER_THREAD static __thread __attribute__((tls_model("initial-exec")))

struct tally {
  double events, bytes;
};

struct frame {
  uintptr_t address;
  const char *file;
};

PER_THREAD int is_inside;
PER_THREAD uint64_t random_state = 88172645463325252u;
PER_THREAD struct tally allocated, copied;

static char program[PATH_MAX];
static const char *report;

__attribute__((constructor)) static void start(void) {
  /* The first backtrace loads the unwinder, which allocates. */
  void *unused;
  backtrace(&unused, 1);
  if (readlink("/proc/self/exe", program, sizeof program - 1) > 0) report = getenv("BENCHLINE_ALLOCATIONS");
}

static int locate(struct dl_phdr_info *module, size_t size, void *data) {
  (void)size;
  struct frame *frame = data;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && frame->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      frame->address -= module->dlpi_addr;
      frame->file = *module->dlpi_name ? module->dlpi_name : program;
      return 1;
    }
  }
  return 0;
}

static double uniform(void) {
  random_state ^= random_state << 13;
  random_state ^= random_state >> 7;
  random_state ^= random_state << 17;
  return (double)(random_state >> 11) / (double)(1ull << 53);
}

__attribute__((noinline)) static void count(char kind, struct tally *tally, size_t bytes) {
  if (!report || is_inside) return;
  tally->events += 1;
  tally->bytes += (double)bytes;
  double chance = EXACT_EVENTS * (1 / tally->events + (double)bytes / (tally->bytes + 1));
  if (chance < 1 && uniform() >= chance) return;

  is_inside = 1;
  void *stack[DEEPEST];
  char line[LINE_BYTES];
  int depth = backtrace(stack, DEEPEST);
  int length = snprintf(line, sizeof line, "%c\t%ld\t%zu", kind, chance < 1 ? (long)(1 / chance + uniform()) : 1, bytes);
  for (int i = OWN_FRAMES; i < depth && length < LINE_BYTES - PATH_MAX - 32; i++) {
    /* One byte back lies in the call itself. */
    struct frame frame = {(uintptr_t)stack[i] - 1, NULL};
    if (dl_iterate_phdr(locate, &frame))
      length += snprintf(line + length, sizeof line - (size_t)length, "\t%lx\t%s", (unsigned long)frame.address, frame.file);
  }
  line[length++] = '\n';
  /* The program may close any descriptor, or end without running its destructors. */
  int file = open(report, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0) {
    if (write(file, line, (size_t)length) < 0) report = NULL;
    close(file);
  }
  is_inside = 0;
}

/* An old dlsym calls calloc, and does without if it gets nothing. */
#define FORWARD(type, name, parameters, arguments, kind, tally, bytes) \
  type name parameters {                                               \
    static type(*real) parameters;                                     \
    PER_THREAD int is_looking;                                         \
    if (!real) {                                                       \
      if (is_looking) return 0;                                        \
      is_looking = 1;                                                  \
      *(void **)&real = dlsym(RTLD_NEXT, #name);                       \
      is_looking = 0;                                                  \
    }                                                                  \
    count(kind, &tally, bytes);                                        \
    return real arguments;                                             \
  }

FORWARD(void *, malloc, (size_t size), (size), 'a', allocated, size)
FORWARD(void *, calloc, (size_t number, size_t size), (number, size), 'a', allocated, (number * size))
FORWARD(void *, realloc, (void *old, size_t size), (old, size), 'a', allocated, size)
FORWARD(void *, aligned_alloc, (size_t unit, size_t size), (unit, size), 'a', allocated, size)
FORWARD(int, posix_memalign, (void **made, size_t unit, size_t size), (made, unit, size), 'a', allocated, size)
FORWARD(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size), 'c', copied, size)
FORWARD(void *, memmove, (void *to, const void *from, size_t size), (to, from, size), 'c', copied, size)
