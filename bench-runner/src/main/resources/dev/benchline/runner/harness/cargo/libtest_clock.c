/* Shortens the seconds that libtest spends on each benchmark, for which it has no option.
 *
 * libtest times one iteration to choose the length of its loops, and then makes rounds of 100 loops until
 * they agree or three seconds have passed. Here the first of those times is what gives BENCHLINE_ITERATIONS,
 * and the first round seems to take four seconds. No result is computed from these two readings, and all the
 * others are true.
 *
 * They are known by their places among libtest's own readings. So the process fails as soon as it is seen to
 * read the clock more often than libtest does: code that reads the clock never gives a figure under this library.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The first and the last reading time the whole run, and are all that an ignored benchmark has. */
enum { SINGLE_END = 3, ROUND_START = 4, ROUND_END = ROUND_START + 2 * 100 + 1, ALL = ROUND_END + 1, WITHOUT_LOOPS = 2 };

static const long long SECOND = 1000000000, LOOP_NANOS = 1000000;

static long long iterations;
static pid_t process;
static int readings;

/* The processes that the benchmark starts keep the true clock. */
__attribute__((constructor)) static void begin(void) {
  const char *executable = getenv("BENCHLINE_EXECUTABLE"), *wanted = getenv("BENCHLINE_ITERATIONS");
  if (executable && wanted && strcmp(executable, program_invocation_name) == 0) {
    iterations = atoll(wanted);
    process = getpid();
    unsetenv("BENCHLINE_ITERATIONS");
  }
}

__attribute__((destructor)) static void end(void) {
  if (getpid() == process && readings != ALL && readings > WITHOUT_LOOPS) _exit(1);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  static int (*true_clock)(clockid_t, struct timespec *);
  static long long previous;
  if (!true_clock) *(void **)&true_clock = dlsym(RTLD_NEXT, "clock_gettime");
  int status = true_clock(clock, time);
  if (status != 0 || clock != CLOCK_MONOTONIC || iterations < 1) return status;

  int place = __atomic_add_fetch(&readings, 1, __ATOMIC_RELAXED);
  if (place > ALL && getpid() == process) _exit(1);
  long long now = time->tv_sec * SECOND + time->tv_nsec;
  if ((place == SINGLE_END || place == ROUND_END) && getpid() == process) {
    now = previous + (place == SINGLE_END ? LOOP_NANOS / iterations : 4 * SECOND);
    time->tv_sec = now / SECOND;
    time->tv_nsec = now % SECOND;
  }
  previous = now;
  return 0;
}
