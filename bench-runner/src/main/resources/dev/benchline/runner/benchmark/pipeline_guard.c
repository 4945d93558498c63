/* Preloaded into a shell, to report the members of its pipelines that die of a signal. The shell
 * itself keeps only the status of the last member.
 *
 * BENCHLINE_DEATHS names a file, which gets a byte with the signal's number for each death.
 * The library takes itself out of LD_PRELOAD, so the programs that are timed never load it. With
 * BENCHLINE_GUARD_SCRIPTS set, it follows into further shells.
 *
 * Only a parent can learn how long its child has waited for a processor. So with BENCHLINE_WAITS
 * set, it also reports that: see waits.h.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "waits.h"

enum { SIGNALLED = 128, REMEMBERED = 256 };
static const char PRELOAD[] = "LD_PRELOAD=";

static char deaths[4096], library[64], waits[64];
static int follows_scripts;

/* A shell makes a pipe before it forks a pipeline, and waits only after the last fork. */
static int is_piping, is_member;
static pid_t members[REMEMBERED];
static unsigned member_count;
static unsigned long long signals_sent;

/* bash has its own getenv, which does not work before main. */
static char **variable(char **variables, const char *start) {
  while (*variables && strncmp(*variables, start, strlen(start)) != 0) {
    variables++;
  }
  return variables;
}

static void append(const char *path, const void *bytes, size_t count) {
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file >= 0 && write(file, bytes, count) >= 0) {
    close(file);
  }
}

static void report_wait(int event, struct schedule spent) {
  struct wait_record record = {event, getpid(), spent};
  append(waits, &record, sizeof record);
}

__attribute__((constructor)) static void begin_reporting_waits(void) {
  const char *file = *variable(environ, "BENCHLINE_WAITS=");
  if (file) {
    snprintf(waits, sizeof waits, "%s", strchr(file, '=') + 1);
    report_wait(SHELL_STARTED, schedule_of(getpid()));
  }
}

__attribute__((constructor)) static void leave_the_environment(void) {
  const char *file = *variable(environ, "BENCHLINE_DEATHS=");
  snprintf(deaths, sizeof deaths, "%s", file ? strchr(file, '=') + 1 : "");
  follows_scripts = *variable(environ, "BENCHLINE_GUARD_SCRIPTS=") != NULL;
  char **entry = variable(environ, PRELOAD);
  if (!*entry) {
    return;
  }
  char *own = *entry + strlen(PRELOAD), *others = strchr(own, ' ');
  snprintf(library, sizeof library, "%.*s", (int)strcspn(own, " "), own);
  if (others) {
    memmove(own, others + 1, strlen(others));
  }
  for (; !others && *entry; entry++) {
    entry[0] = entry[1];
  }
}

int pipe(int ends[2]) {
  is_piping = 1;
  return (int)syscall(SYS_pipe2, ends, 0);
}

pid_t fork(void) {
  static pid_t (*real_fork)(void);
  if (!real_fork) {
    *(void **)&real_fork = dlsym(RTLD_NEXT, "fork");
  }
  pid_t child = real_fork();
  if (child == 0) {
    is_member |= is_piping;
  } else if (is_piping) {
    members[member_count++ % REMEMBERED] = child;
  }
  return child;
}

/* A job that the script itself stops has not failed. */
int kill(pid_t process, int number) {
  signals_sent |= 1ULL << (number & 63);
  return (int)syscall(SYS_kill, process, number);
}

static int was_member(pid_t child) {
  for (unsigned i = 0; i < REMEMBERED; i++) {
    if (members[i] == child) {
      members[i] = 0;
      return 1;
    }
  }
  return is_member;
}

/* A wrapper script passes its program's crash on as a status. */
static unsigned char fatal_signal(int status) {
  int passed_on = WIFEXITED(status) ? WEXITSTATUS(status) - SIGNALLED : 0;
  int is_crash = passed_on == SIGILL || passed_on == SIGABRT || passed_on == SIGBUS || passed_on == SIGFPE ||
                 passed_on == SIGKILL || passed_on == SIGSEGV;
  return (unsigned char)(WIFSIGNALED(status) ? WTERMSIG(status) : is_crash ? passed_on : 0);
}

/* As wait4 of any child. It reaps only the child that it has looked at. */
static pid_t wait_reporting(int *status, int options, struct rusage *usage_out) {
  struct schedule asleep = schedule_of(getpid());
  siginfo_t found = {.si_pid = 0};
  int failure = waitid(P_ALL, 0, &found, WEXITED | WNOWAIT | options);
  if (failure || found.si_pid == 0) {
    return failure;
  }
  struct schedule woken = {0, schedule_of(getpid()).waiting - asleep.waiting, 0}, own = schedule_of(found.si_pid);
  struct rusage usage;
  pid_t child = (pid_t)syscall(SYS_wait4, found.si_pid, status, options, &usage);
  if (usage_out) {
    *usage_out = usage;
  }
  report_wait(waitid(P_ALL, 0, &found, WEXITED | WNOWAIT | WNOHANG) == 0 ? CHILDREN_OVERLAPPED : SHELL_WOKE, woken);
  if (was_one_task(own, &usage)) {
    report_wait(CHILD_ENDED, own);
  }
  return child;
}

pid_t wait4(pid_t wanted, int *status_out, int options, struct rusage *usage) {
  int status = 0;
  pid_t child = *waits && wanted == -1 ? wait_reporting(&status, options, usage)
                                       : (pid_t)syscall(SYS_wait4, wanted, &status, options, usage);
  is_piping = 0;
  if (child <= 0) {
    return child;
  }
  unsigned char number = fatal_signal(status);
  if (was_member(child) && number && number != SIGPIPE && !(signals_sent >> (number & 63) & 1)) {
    append(deaths, &number, 1);
  }
  if (status_out) {
    *status_out = status;
  }
  return child;
}

pid_t wait3(int *status, int options, struct rusage *usage) { return wait4(-1, status, options, usage); }

pid_t waitpid(pid_t wanted, int *status, int options) { return wait4(wanted, status, options, NULL); }

static int names_a_shell(const char *path) {
  static const char *const SHELLS[] = {"sh", "dash", "bash", "ash", "ksh", "zsh", "env"};
  const char *slash = strrchr(path, '/');
  for (size_t i = 0; i < sizeof SHELLS / sizeof *SHELLS; i++) {
    if (strcmp(slash ? slash + 1 : path, SHELLS[i]) == 0) {
      return 1;
    }
  }
  return 0;
}

static int runs_in_a_shell(const char *path) {
  char line[128] = "";
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  int is_script = file >= 0 && read(file, line, sizeof line - 1) > 2 && strncmp(line, "#!", 2) == 0;
  if (file >= 0) {
    close(file);
  }
  char *interpreter = line + 2 + strspn(line + 2, " \t");
  interpreter[strcspn(interpreter, " \t\n")] = '\0';
  return names_a_shell(is_script ? interpreter : path);
}

static int plain_execve(const char *path, char *const words[], char *const variables[]) {
  return (int)syscall(SYS_execve, path, words, variables);
}

/* It may run after vfork, so it allocates on the stack alone. */
static int execute(int (*real)(const char *, char *const[], char *const[]), const char *path, char *const words[],
                   char *const variables[]) {
  if (!follows_scripts || !variables || !runs_in_a_shell(path)) {
    return real(path, words, variables);
  }
  size_t count = 0;
  while (variables[count]) {
    count++;
  }
  char *guarded[count + 2];
  memcpy(guarded, variables, count * sizeof *guarded);
  guarded[count] = guarded[count + 1] = NULL;
  char **entry = variable(guarded, PRELOAD);
  const char *others = *entry ? *entry + strlen(PRELOAD) : "";
  char preload[sizeof PRELOAD + sizeof library + strlen(others) + 1];
  snprintf(preload, sizeof preload, "%s%s%s%s", PRELOAD, library, *others ? " " : "", others);
  *entry = preload;
  return real(path, words, guarded);
}

int execve(const char *path, char *const words[], char *const variables[]) {
  return execute(plain_execve, path, words, variables);
}

int execvp(const char *name, char *const words[]) { return execute(execvpe, name, words, environ); }
