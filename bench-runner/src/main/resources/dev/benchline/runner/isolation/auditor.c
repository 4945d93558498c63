/* Runs a command, notes which files it and its descendants touch, and stops them all before they
 * write to the user's.
 *
 * Usage: auditor LOG [OPTION...] -- PROGRAM [ARGUMENT...]
 *   -p FOLDER  protect this folder. A folder of Python packages that is older than the command is protected too
 *   -x FOLDER  but not this one
 *   -r         also note what is read outside the protected folders, and wait for all descendants
 * LOG gets entries that end in a zero byte: a real path after "r" for a file that was read or run,
 * "w" for one that was written, or "!" for the write that was kept from happening.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_START = 127, SIGNALLED = 128, REFUSED = 1, MOST_FOLDERS = 256, NONE = -1 };
/* Older headers lack its name. */
#define GET_SYSCALL_INFO 0x420e

enum action { OPENS, RUNS, WRITES, CREATES, REPLACES, REMOVES };

/* A call, with the places among its arguments of a folder's descriptor and of a path. */
static const struct call {
  long number;
  int folder, path;
  enum action action;
} CALLS[] = {
    {SYS_openat, 0, 1, OPENS},       {SYS_execve, NONE, 0, RUNS},     {SYS_truncate, NONE, 0, WRITES},
    {SYS_fchmodat, 0, 1, WRITES},    {SYS_mkdirat, 0, 1, CREATES},    {SYS_linkat, 2, 3, CREATES},
    {SYS_symlinkat, 1, 2, CREATES},  {SYS_unlinkat, 0, 1, REMOVES},   {SYS_renameat2, 0, 1, REMOVES},
    {SYS_renameat2, 2, 3, REPLACES},
#ifdef SYS_renameat
    {SYS_renameat, 0, 1, REMOVES},   {SYS_renameat, 2, 3, REPLACES},
#endif
#ifdef SYS_open
    {SYS_open, NONE, 0, OPENS},      {SYS_creat, NONE, 0, WRITES},    {SYS_chmod, NONE, 0, WRITES},
    {SYS_mkdir, NONE, 0, CREATES},   {SYS_link, NONE, 1, CREATES},    {SYS_symlink, NONE, 1, CREATES},
    {SYS_unlink, NONE, 0, REMOVES},  {SYS_rmdir, NONE, 0, REMOVES},   {SYS_rename, NONE, 0, REMOVES},
    {SYS_rename, NONE, 1, REPLACES},
#endif
};
enum { CALL_COUNT = sizeof CALLS / sizeof *CALLS };

static const char *protected[MOST_FOLDERS + 1], *exempt[MOST_FOLDERS + 1];
static int notes_all_reads;
static struct timespec started;
static FILE *log_file;

static void die(const char *what) {
  perror(what);
  _exit(CANNOT_START);
}

static int is_in_any(const char *path, const char **folders) {
  for (; *folders; folders++) {
    size_t length = strlen(*folders);
    if (strncmp(path, *folders, length) == 0 && (path[length] == '/' || path[length] == '\0')) {
      return 1;
    }
  }
  return 0;
}

/* pip makes environments of its own to build in, which are nobody's. */
static int is_in_older_packages(const char *path) {
  const char *name = strstr(path, "/site-packages/");
  name = name ? name : strstr(path, "/dist-packages/");
  char folder[PATH_MAX];
  struct statx status;
  if (!name) {
    return 0;
  }
  snprintf(folder, sizeof folder, "%.*s", (int)(name - path + (int)strlen("/site-packages")), path);
  if (statx(AT_FDCWD, folder, 0, STATX_BTIME | STATX_CTIME, &status) != 0) {
    return 0;
  }
  struct statx_timestamp made = status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_ctime;
  return made.tv_sec < started.tv_sec || (made.tv_sec == started.tv_sec && made.tv_nsec < started.tv_nsec);
}

static void note(char kind, const char *path) {
  fprintf(log_file, "%c%s%c", kind, path, '\0');
  fflush(log_file);
}

/* With a link in its last part followed only if the call would follow it. */
static int resolve(char *path, int follows, char *real) {
  if (follows && realpath(path, real)) {
    return 1;
  }
  char *end = path + strlen(path);
  while (end[-1] == '/' && end - 1 > path) {
    *--end = '\0';
  }
  char *name = strrchr(path, '/');
  *name++ = '\0';
  return realpath(*path ? path : "/", real) && strlen(real) + strlen(name) + 2 < PATH_MAX &&
         strcat(strcmp(real, "/") ? strcat(real, "/") : real, name);
}

static void examine(pid_t thread, const struct call *call, const uint64_t *arguments) {
  char given[PATH_MAX] = "", path[2 * PATH_MAX], real[PATH_MAX];
  /* A read stops at a piece that is not mapped, so the first ends with its page. */
  uintptr_t start = (uintptr_t)arguments[call->path];
  size_t first = PATH_MAX - start % PATH_MAX;
  struct iovec here = {given, sizeof given - 1}, there[] = {{(void *)start, first}, {(void *)(start + first), PATH_MAX}};
  if (process_vm_readv(thread, &here, 1, there, 2, 0) <= 0 || !*given ||
      is_in_any(given, (const char *[]){"/proc", "/dev", "/sys", NULL})) {
    return;
  }
  int folder = call->folder == NONE ? AT_FDCWD : (int)arguments[call->folder];
  if (*given == '/') {
    snprintf(path, sizeof path, "%s", given);
  } else if (folder == AT_FDCWD) {
    snprintf(path, sizeof path, "/proc/%d/cwd/%s", thread, given);
  } else {
    snprintf(path, sizeof path, "/proc/%d/fd/%d/%s", thread, folder, given);
  }

  int is_open = call->action == OPENS;
  int reads = call->action == RUNS || (is_open && !(arguments[call->path + 1] & (O_WRONLY | O_RDWR | O_TRUNC)));
  struct stat status;
  if (!resolve(path, reads || is_open || call->action == WRITES, real) || is_in_any(real, exempt)) {
    return;
  }
  int exists = lstat(real, &status) == 0, is_protected = is_in_any(real, protected);
  if (reads) {
    if (exists && S_ISREG(status.st_mode) && (is_protected || notes_all_reads)) {
      note('r', real);
    }
  } else if (!(call->action == CREATES && exists) && !(call->action == REMOVES && !exists) &&
             !strstr(real, "/__pycache__")) {
    if (is_protected || is_in_older_packages(real)) {
      note('!', real);
      /* Every traced process is killed as this one ends, before the call is made. */
      _exit(REFUSED);
    }
    note('w', real);
  }
}

static void examine_call(pid_t thread) {
  struct {
    uint64_t header[3], number, arguments[6], more;
  } info;
  if (ptrace(GET_SYSCALL_INFO, thread, sizeof info, &info) <= 0) {
    return;
  }
  for (const struct call *call = CALLS; call < CALLS + CALL_COUNT; call++) {
    if ((uint64_t)call->number == info.number) {
      examine(thread, call, info.arguments);
    }
  }
}

/* Only the calls of the table stop, so that all others cost nothing. */
static void become_command(char **words) {
  struct sock_filter filter[CALL_COUNT + 3] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  for (int i = 0; i < CALL_COUNT; i++) {
    filter[i + 1] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, CALLS[i].number, CALL_COUNT - i, 0);
  }
  filter[CALL_COUNT + 1] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  filter[CALL_COUNT + 2] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_TRACE);
  struct sock_fprog program = {CALL_COUNT + 3, filter};
  if (ptrace(PTRACE_TRACEME, 0, 0, 0) != 0 || raise(SIGSTOP) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    die("benchline: cannot trace the command");
  }
  execvp(words[0], words);
  die(words[0]);
}

static int trace(pid_t command) {
  int status, result = CANNOT_START;
  if (waitpid(command, &status, 0) < 0 || !WIFSTOPPED(status) ||
      ptrace(PTRACE_SETOPTIONS, command, 0,
             PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                 PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL) != 0) {
    kill(command, SIGKILL);
    return CANNOT_START;
  }
  ptrace(PTRACE_CONT, command, 0, 0);
  for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (WIFSTOPPED(status)) {
      int event = status >> 16;
      if (event == PTRACE_EVENT_SECCOMP) {
        examine_call(thread);
      }
      /* Each new process starts with a SIGSTOP that is not meant for it. */
      ptrace(PTRACE_CONT, thread, 0, (long)(event || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status)));
    } else if (thread == command) {
      result = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
      if (result != 0 || !notes_all_reads) {
        break;
      }
    }
  }
  return result;
}

int main(int argc, char **argv) {
  int protected_count = 0, exempt_count = 0;
  optind = 2;
  for (int option; (option = getopt(argc, argv, "+p:x:r")) != -1;) {
    if (option == 'p' && protected_count < MOST_FOLDERS) {
      protected[protected_count++] = optarg;
    } else if (option == 'x' && exempt_count < MOST_FOLDERS) {
      exempt[exempt_count++] = optarg;
    }
    notes_all_reads |= option == 'r';
  }
  clock_gettime(CLOCK_REALTIME_COARSE, &started);
  pid_t command = optind < argc && (log_file = fopen(argv[1], "ae")) ? fork() : -1;
  if (command < 0) {
    die("auditor");
  } else if (command == 0) {
    become_command(argv + optind);
  }
  return trace(command);
}
