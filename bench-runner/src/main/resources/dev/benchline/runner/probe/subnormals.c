/* Shows where a command reads subnormal numbers, on x86-64.
 *
 * Usage: subnormals REPORT PROGRAM [ARGUMENT...]
 * Every running thread is stopped again and again. A bit of its MXCSR tells whether it has read a
 * subnormal operand since the last stop, and is then cleared. REPORT gets each stop as "perf script"
 * would print it, with the event "subnormal" or "normal". The exit status is the command's own.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_START = 127, SIGNALLED = 128, MOST_THREADS = 1024, PERIOD_MICROS = 300, DENORMAL_OPERAND = 1 << 1 };

static pid_t threads[MOST_THREADS];
static int thread_count;

static void die(const char *what) {
  perror(what);
  _exit(CANNOT_START);
}

static void wake(int signal) { (void)signal; }

static void forget(pid_t thread) {
  for (int i = 0; i < thread_count; i++) {
    if (threads[i] == thread) threads[i] = threads[--thread_count];
  }
}

static FILE *open_about(pid_t thread, const char *name) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", thread, name);
  return fopen(path, "r");
}

/* Stopping a thread that sleeps could make its system call fail. */
static int is_running(pid_t thread) {
  char line[512] = "";
  FILE *stat = open_about(thread, "stat");
  if (!stat) return 0;
  const char *after_name = fgets(line, sizeof line, stat) ? strrchr(line, ')') : NULL;
  fclose(stat);
  return after_name && after_name[2] == 'R';
}

static void report_place(FILE *report, pid_t thread, unsigned long long address) {
  FILE *maps = open_about(thread, "maps");
  char line[4400], path[4096];
  unsigned long long start, end, offset;
  while (maps && fgets(line, sizeof line, maps)) {
    if (sscanf(line, "%llx-%llx %*s %llx %*s %*s %4095[^\n]", &start, &end, &offset, path) == 4 && start <= address &&
        address < end) {
      fprintf(report, "\t%llx [unknown] (%s)\n", address - start + offset, path);
    }
  }
  if (maps) fclose(maps);
}

static void look_at(pid_t thread, FILE *report) {
  struct user_regs_struct registers;
  struct user_fpregs_struct floating;
  struct timespec now;
  if (ptrace(PTRACE_GETREGS, thread, 0, &registers) < 0 || ptrace(PTRACE_GETFPREGS, thread, 0, &floating) < 0) return;
  clock_gettime(CLOCK_MONOTONIC, &now);
  fprintf(report, "thread %d %ld.%09ld: %s:\n", thread, now.tv_sec, now.tv_nsec,
          floating.mxcsr & DENORMAL_OPERAND ? "subnormal" : "normal");
  report_place(report, thread, registers.rip);
  if (floating.mxcsr & DENORMAL_OPERAND) {
    floating.mxcsr &= ~DENORMAL_OPERAND;
    ptrace(PTRACE_SETFPREGS, thread, 0, &floating);
  }
}

static pid_t start_traced(char **words) {
  int gate[2];
  char nothing;
  if (pipe(gate) < 0) die("pipe");
  pid_t child = fork();
  if (child == 0) {
    close(gate[1]);
    if (read(gate[0], &nothing, 1) == 0 && close(gate[0]) == 0) execvp(words[0], words);
    die(words[0]);
  }
  long options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_EXITKILL;
  if (child < 0 || ptrace(PTRACE_SEIZE, child, 0, options) < 0) die("ptrace");
  close(gate[1]);
  return child;
}

int main(int argc, char **argv) {
  FILE *report = argc > 2 ? fopen(argv[1], "we") : NULL;
  if (!report) die("the report");
  pid_t child = start_traced(argv + 2);
  threads[thread_count++] = child;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, PERIOD_MICROS}, {0, PERIOD_MICROS}}, NULL);
  int result = CANNOT_START, status;
  for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0 || errno == EINTR;) {
    if (thread < 0) {
      for (int i = 0; i < thread_count; i++) {
        if (is_running(threads[i])) ptrace(PTRACE_INTERRUPT, threads[i], 0, 0);
      }
      continue;
    }
    forget(thread);
    if (WIFSTOPPED(status)) {
      int event = status >> 16;
      if (thread_count < MOST_THREADS) threads[thread_count++] = thread;
      if (event == PTRACE_EVENT_STOP) look_at(thread, report);
      ptrace(PTRACE_CONT, thread, 0, event ? 0 : WSTOPSIG(status));
    } else if (thread == child) {
      result = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
    }
  }
  return fclose(report) == 0 ? result : CANNOT_START;
}
