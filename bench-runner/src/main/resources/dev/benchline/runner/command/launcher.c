/* Times a command until every process that it started has ended.
 *
 * Usage: launcher REPORT OUTPUT MODE PROGRAM [ARGUMENT...]
 * The command's standard output is a pipe. Its first KEPT_BYTES are copied to the file OUTPUT, unless
 * that is empty, and the rest is dropped. MODE is the number of the processor to run on, "any", or
 * "watch" to see whether the command works in parallel, which disturbs its time.
 * REPORT gets the nanoseconds, the status of the first background process to fail, 1 if the command
 * was seen to be single-threaded, the nanoseconds of user and of system time, and the most bytes
 * that one process had resident. The exit status is the command's own.
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Launcher.java has the same KEPT_BYTES. */
enum { CANNOT_START = 127, SIGNALLED = 128, KEPT_BYTES = 32 << 20, LONGEST_LINE = 1 << 16 };

static void die(const char *what) {
  perror(what);
  _exit(CANNOT_START);
}

static long long now_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long nanos_of(struct timeval time) { return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL; }

static int shell_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status); }

/* A helper that the command itself stopped has not failed. */
static int has_failed(int status) {
  int signal = shell_status(status) - SIGNALLED;
  return status != 0 && signal != SIGHUP && signal != SIGINT && signal != SIGKILL && signal != SIGPIPE &&
         signal != SIGTERM;
}

static void copy_output(int from, const char *name) {
  static char buffer[1 << 16];
  FILE *file = *name ? fopen(name, "wb") : NULL;
  if (*name && !file) {
    die(name);
  }
  size_t kept = 0;
  int keeping = file != NULL;
  for (ssize_t count; (count = read(from, buffer, sizeof buffer)) > 0;) {
    size_t wanted = keeping ? (size_t)count : 0;
    if (keeping && kept >= KEPT_BYTES) {
      /* The last line is finished, since half a number would be read as another. */
      const char *line_end = memchr(buffer, '\n', wanted);
      wanted = line_end ? (size_t)(line_end - buffer) + 1 : wanted;
      keeping = !line_end && kept < KEPT_BYTES + LONGEST_LINE;
    }
    if (wanted > 0 && fwrite(buffer, 1, wanted, file) != wanted) {
      die(name);
    }
    kept += wanted;
  }
  if (file && fclose(file) != 0) {
    die(name);
  }
}

static void start_command(char **words, const char *mode, int output) {
  if (isdigit((unsigned char)*mode)) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(atoi(mode), &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  dup2(output, STDOUT_FILENO);
  execvp(words[0], words);
  die(words[0]);
}

/* Watching. A process counts while it wants a processor, so a busy machine hides nothing. */

static struct {
  int busy_looks;
  int parallel_looks;
  int saw_threads;
} seen;

static int is_running(pid_t process) {
  char text[1024], state = 0;
  long threads = 0;
  snprintf(text, sizeof text, "/proc/%d/stat", process);
  FILE *file = fopen(text, "r");
  const char *after_name = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
  if (after_name) {
    sscanf(after_name, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld", &state, &threads);
  }
  if (file) {
    fclose(file);
  }
  seen.saw_threads |= threads > 1;
  return state == 'R';
}

static int running_under(pid_t parent, pid_t except) {
  char path[64];
  int running = 0;
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
  FILE *children = fopen(path, "r");
  for (pid_t child; children && fscanf(children, "%d", &child) == 1;) {
    running += child == except ? 0 : is_running(child) + running_under(child, except);
  }
  if (children) {
    fclose(children);
  }
  return running;
}

static pid_t wait_watching(int *status, struct rusage *usage, pid_t except) {
  const struct timespec pause = {0, 200000};
  pid_t ended = 0;
  while (!seen.saw_threads && (ended = wait3(status, WNOHANG, usage)) == 0) {
    int running = running_under(getpid(), except);
    seen.busy_looks += running > 0;
    seen.parallel_looks += running > 1;
    nanosleep(&pause, NULL);
  }
  return ended ? ended : wait3(status, 0, usage);
}

/* A shell and its child overlap for a moment. */
static int seemed_single_threaded(void) {
  return !seen.saw_threads && seen.busy_looks > 0 && 10 * seen.parallel_looks < seen.busy_looks;
}

/* As each child dies, its own children become this process's. */
static void kill_the_rest(void) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
  for (FILE *children; (children = fopen(path, "r"));) {
    for (pid_t child; fscanf(children, "%d", &child) == 1;) {
      kill(child, SIGKILL);
    }
    fclose(children);
    if (wait(NULL) < 0) {
      return;
    }
  }
}

int main(int argc, char **argv) {
  int output[2];
  /* The processes whose parents end become this one's children. */
  if (argc < 5 || prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0 || pipe2(output, O_CLOEXEC) != 0) {
    die("launcher");
  }
  pid_t reader = fork();
  if (reader == 0) {
    close(output[1]);
    copy_output(output[0], argv[2]);
    _exit(0);
  }
  long long start = now_nanos(), end = start;
  pid_t command = reader < 0 ? -1 : fork();
  if (command == 0) {
    start_command(argv + 4, argv[3], output[1]);
  } else if (command < 0) {
    die("fork");
  }
  close(output[0]);
  close(output[1]);

  int watching = strcmp(argv[3], "watch") == 0, background = 0, status;
  long long user = 0, system = 0, peak = 0;
  struct rusage usage;
  for (pid_t ended; (ended = watching ? wait_watching(&status, &usage, reader) : wait3(&status, 0, &usage)) > 0;) {
    if (status != 0 && (ended == command || ended == reader)) {
      kill_the_rest();
      return shell_status(status);
    } else if (ended != reader) {
      end = now_nanos();
      user += nanos_of(usage.ru_utime);
      system += nanos_of(usage.ru_stime);
      peak = usage.ru_maxrss * 1024LL > peak ? usage.ru_maxrss * 1024LL : peak;
      background = !background && has_failed(status) ? shell_status(status) : background;
    }
  }
  FILE *report = fopen(argv[1], "w");
  if (!report ||
      fprintf(report, "%lld %d %d %lld %lld %lld\n", end - start, background, seemed_single_threaded(), user, system,
              peak) < 0 ||
      fclose(report) != 0) {
    die(argv[1]);
  }
  return 0;
}
