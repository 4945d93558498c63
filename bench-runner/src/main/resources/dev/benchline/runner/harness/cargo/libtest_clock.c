/* Shortens the seconds that libtest spends on each benchmark, for which it has no option.
 *
 * Here the monotonic clock runs SPEED times too fast, so all loops are that much shorter and the time
 * that is reported is that much too long. A benchmark that reads the clock itself would be misled
 * too, so the process gives up once there are more readings than libtest makes.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* LibtestTarget.java has the same SPEED, and the same message. */
enum { SPEED = 32, MOST_READINGS = 5000 };

static const long long SECOND = 1000000000;

int clock_gettime(clockid_t clock, struct timespec *time) {
  static int (*true_clock)(clockid_t, struct timespec *);
  static long long start;
  static int readings;
  if (!true_clock) *(void **)&true_clock = dlsym(RTLD_NEXT, "clock_gettime");
  int status = true_clock(clock, time);
  if (status != 0 || clock != CLOCK_MONOTONIC) return status;
  if (++readings > MOST_READINGS || gettid() != getpid()) {
    fputs("benchline: the benchmark reads the clock\n", stderr);
    _exit(1);
  }
  long long now = time->tv_sec * SECOND + time->tv_nsec;
  if (!start) start = now;
  now = start + (now - start) * SPEED;
  time->tv_sec = now / SECOND;
  time->tv_nsec = now % SECOND;
  return 0;
}
