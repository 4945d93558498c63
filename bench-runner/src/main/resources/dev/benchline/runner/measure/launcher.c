/* Times a command until every process that it started has ended.
 *
 * Usage: launcher REPORT OUTPUT PROGRAM [ARGUMENT...]
 * The command's standard output is a pipe, which is copied to the file OUTPUT, or dropped if that
 * is empty. REPORT gets the nanoseconds, and the status of the first background process to fail.
 * The exit status is the command's own.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_START = 127, SIGNALLED = 128 };

static void die(const char *what) {
  perror(what);
  _exit(CANNOT_START);
}

static long long now_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int shell_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status); }

/* A helper that the command itself stopped has not failed. */
static int has_failed(int status) {
  int signal = shell_status(status) - SIGNALLED;
  return status != 0 && signal != SIGHUP && signal != SIGINT && signal != SIGKILL && signal != SIGPIPE && signal != SIGTERM;
}

static void copy_output(int from, const char *name) {
  static char buffer[1 << 16];
  FILE *file = *name ? fopen(name, "wb") : NULL;
  if (*name && !file) {
    die(name);
  }
  for (ssize_t count; (count = read(from, buffer, sizeof buffer)) > 0;) {
    if (file && fwrite(buffer, 1, (size_t)count, file) != (size_t)count) {
      die(name);
    }
  }
  if (file && fclose(file) != 0) {
    die(name);
  }
}

int main(int argc, char **argv) {
  int output[2];
  /* The processes whose parents end become this one's children. */
  if (argc < 4 || prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0 || pipe2(output, O_CLOEXEC) != 0) {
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
    dup2(output[1], STDOUT_FILENO);
    execvp(argv[3], argv + 3);
    die(argv[3]);
  } else if (command < 0) {
    die("fork");
  }
  close(output[0]);
  close(output[1]);

  int own = 0, background = 0, status;
  for (pid_t ended; (ended = wait(&status)) > 0 || errno == EINTR;) {
    if (ended > 0 && ended != reader) {
      end = now_nanos();
    }
    if (ended == command && status != 0) {
      return shell_status(status);
    } else if (ended == reader) {
      own = shell_status(status);
    } else if (ended > 0 && !background && has_failed(status)) {
      background = shell_status(status);
    }
  }
  FILE *report = fopen(argv[1], "w");
  if (!report || fprintf(report, "%lld %d\n", end - start, background) < 0 || fclose(report) != 0) {
    die(argv[1]);
  }
  return own;
}
