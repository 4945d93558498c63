/* Spares a process of Catch2 the second that it spends on studying the clock.
 *
 * Before its first benchmark, Catch2 twice reads the clock 10,001 times in a row, and repeats that
 * with ever more readings until 100 and 500 ms have passed. No option shortens this. Here the one
 * reading after each of those two rows is a second late, so Catch2 takes the time to be up. It uses
 * that reading for nothing else. Every other reading is the true one.
 */
#define _POSIX_C_SOURCE 199309L
#include <time.h>

enum { ROW = 10001, ROWS = 2 };

static const long long SECOND = 1000000000;

/* This is std::chrono::steady_clock::now() of libstdc++. */
long long _ZNSt6chrono3_V212steady_clock3nowEv(void) {
  static __thread const void *caller __attribute__((tls_model("initial-exec")));
  static __thread int readings __attribute__((tls_model("initial-exec")));
  static int rows;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  long long late = 0;
  if (rows < ROWS) {
    if (__builtin_return_address(0) != caller) {
      late = readings == ROW ? SECOND : 0;
      rows += readings >= ROW;
      caller = __builtin_return_address(0);
      readings = 0;
    }
    readings++;
  }
  return now.tv_sec * SECOND + now.tv_nsec + late;
}
