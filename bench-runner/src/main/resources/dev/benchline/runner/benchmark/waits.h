/* The time that a command waits for a processor, for launcher.c and pipeline_guard.c.
 *
 * The kernel counts that for each thread, and does not say whom it waited for. So a wait is known
 * to be for another program only in a process that has had one thread and no child.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* In nanoseconds. All is 0 where the kernel does not count. */
struct schedule {
  long long running, waiting, turns;
};

/* What a shell of the command appends to the file that BENCHLINE_WAITS names. */
struct wait_record {
  enum { SHELL_STARTED, SHELL_WOKE, CHILD_ENDED, CHILDREN_OVERLAPPED } event;
  pid_t shell;
  struct schedule spent;
};

/* A process that has ended can be asked until it is reaped. */
static struct schedule schedule_of(pid_t process) {
  struct schedule counts = {0, 0, 0};
  char text[96];
  snprintf(text, sizeof text, "/proc/%d/schedstat", process);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    ssize_t length = read(file, text, sizeof text - 1);
    text[length > 0 ? length : 0] = '\0';
    sscanf(text, "%lld %lld %lld", &counts.running, &counts.waiting, &counts.turns);
    close(file);
  }
  return counts;
}

static long long nanos_of(struct timeval time) { return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL; }

/* The usage also covers the other threads and the children. Any of them adds a switch or some time. */
static int was_one_task(struct schedule own, const struct rusage *whole) {
  enum { LAST_STEPS_NANOS = 100000 };
  return own.turns > 0 && whole->ru_nvcsw + whole->ru_nivcsw <= own.turns &&
         nanos_of(whole->ru_utime) + nanos_of(whole->ru_stime) <= own.running + own.running / 500 + LAST_STEPS_NANOS;
}
