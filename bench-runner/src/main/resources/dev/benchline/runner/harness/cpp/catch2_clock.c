/* Skips the second that each Catch2 process spends on calibrating the clock.
 *
 * Before its first benchmark, Catch2 reads the clock in three long bursts, and repeats each with ever
 * more readings until 100, 500 and 10 ms have passed. No option shortens this. Here the reading that
 * tells how long each burst took is a second late, so Catch2 takes the time to be up. It computes no
 * result from those three readings. Every other reading is the true one.
 */
#define _POSIX_C_SOURCE 199309L
#include <time.h>

enum { ROWS = 3 };

static const long long SECOND = 1000000000;
static const int LENGTHS[ROWS] = {10001, 10001, 10000};

/* The last burst is timed twice, and the inner time is a result. */
static const int LATE_READING[ROWS] = {1, 1, 2};

static int is_late(const void *caller) {
  static __thread const void *previous __attribute__((tls_model("initial-exec")));
  static __thread int readings __attribute__((tls_model("initial-exec")));
  static int rows, countdown;
  if (rows < ROWS && caller != previous) {
    /* After any burst that is not as expected, nothing more is changed. */
    if (readings >= LENGTHS[ROWS - 1]) {
      countdown = readings == LENGTHS[rows] ? LATE_READING[rows] : 0;
      rows = countdown ? rows + 1 : ROWS;
    }
    previous = caller;
    readings = 0;
  }
  readings += rows < ROWS;
  return countdown > 0 && --countdown == 0;
}

/* This is std::chrono::steady_clock::now() of libstdc++. */
long long _ZNSt6chrono3_V212steady_clock3nowEv(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec + (is_late(__builtin_return_address(0)) ? SECOND : 0);
}
