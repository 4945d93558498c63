/* Keeps a mount namespace for one side, and starts that side's processes in it.
 *
 * Usage: view hold
 *   Makes the namespace, and then carries out one request for each line of its input, answering as
 *   a server does. Every word after the first is in hexadecimal. The namespace lasts until the
 *   input ends.
 *     open N PATH            keep PATH as the descriptor N, so that it can be named once it is covered
 *     mount TYPE PATH OPTIONS
 *     bind SOURCE PATH       with all that is mounted below SOURCE
 *     readonly PATH          with all that is mounted below it
 *     writable PATH
 *     mkdir PATH             with its parents
 *     whiteout PATH
 *     symlink TARGET PATH
 *
 * Usage: view enter HOLDER FOLDER [TARGET LINK]... -- PROGRAM [ARGUMENT...]
 *   Runs the program in the namespace of the process HOLDER, in FOLDER. Each LINK is made again if
 *   an earlier process has deleted it.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CANNOT_START = 127, MOST_WORDS = 4 };

/* From linux/mount.h, which older systems lack. The call has one number on every processor. */
enum { MOUNT_SETATTR = 442, RECURSIVE = 0x8000, READ_ONLY = 1 };

static int set_attributes(const char *path, int flags, uint64_t set, uint64_t clear) {
  uint64_t attributes[] = {set, clear, 0, 0};
  return (int)syscall(MOUNT_SETATTR, AT_FDCWD, path, flags, attributes, sizeof attributes);
}

static int write_file(const char *path, const char *format, unsigned id) {
  FILE *file = fopen(path, "w");
  return !file || fprintf(file, format, id, id) < 0 || fclose(file) != 0 ? -1 : 0;
}

/* Root needs no user namespace. Anyone else keeps their own id in one. */
static int make_namespace(void) {
  unsigned user = geteuid(), group = getegid();
  if (unshare(CLONE_NEWNS) != 0 &&
      (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 || write_file("/proc/self/setgroups", "deny", 0) != 0 ||
       write_file("/proc/self/uid_map", "%u %u 1", user) != 0 ||
       write_file("/proc/self/gid_map", "%u %u 1", group) != 0)) {
    return -1;
  }
  return mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
}

static int make_folders(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0755);
    *slash = '/';
  }
  return mkdir(path, 0755) != 0 && errno != EEXIST ? -1 : 0;
}

static int keep_open(int number, const char *path) {
  int file = open(path, O_PATH);
  return file < 0 || dup2(file, number) < 0 || close(file) != 0 ? -1 : 0;
}

static char *decoded(char *word) {
  char *end = word;
  for (const char *digits = word; digits[0] && digits[1]; digits += 2) {
    *end++ = (char)strtol((char[]){digits[0], digits[1], '\0'}, NULL, 16);
  }
  *end = '\0';
  return word;
}

static int carry_out(char *line) {
  char *words[MOST_WORDS] = {strtok(line, " \n")};
  for (int i = 1; i < MOST_WORDS; i++) {
    char *word = strtok(NULL, " \n");
    words[i] = word ? decoded(word) : "";
  }
#define IS(name) (strcmp(words[0], name) == 0)
  errno = EINVAL;
  return IS("open")       ? keep_open(atoi(words[1]), words[2])
         : IS("mount")    ? mount(words[1], words[2], words[1], 0, words[3])
         : IS("bind")     ? mount(words[1], words[2], NULL, MS_BIND | MS_REC, NULL)
         : IS("readonly") ? set_attributes(words[1], RECURSIVE, READ_ONLY, 0)
         : IS("writable") ? set_attributes(words[1], 0, 0, READ_ONLY)
         : IS("mkdir")    ? make_folders(words[1])
         : IS("whiteout") ? mknod(words[1], S_IFCHR, 0)
         : IS("symlink")  ? symlink(words[1], words[2])
                          : -1;
}

static void answer(int result) {
  if (result != 0) {
    printf("%%%%%% FAILURE\n%s\n", strerror(errno));
  }
  puts("%%% OK");
  fflush(stdout);
}

static int hold(void) {
  int result = make_namespace();
  answer(result);
  size_t size = 0;
  for (char *line = NULL; result == 0 && getline(&line, &size, stdin) > 0;) {
    answer(carry_out(line));
  }
  return 0;
}

/* Joining the user namespace that a process is in already is the only way to get EINVAL here. */
static int join(const char *holder) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%s/ns/user", holder);
  int user = open(path, O_RDONLY | O_CLOEXEC);
  snprintf(path, sizeof path, "/proc/%s/ns/mnt", holder);
  int mounts = open(path, O_RDONLY | O_CLOEXEC);
  return user < 0 || mounts < 0 || (setns(user, CLONE_NEWUSER) != 0 && errno != EINVAL) ? -1 : setns(mounts, CLONE_NEWNS);
}

static int enter(char **words) {
  const char *holder = *words++, *folder = *words++;
  if (join(holder) != 0) {
    perror("benchline: cannot enter the side's view");
    return CANNOT_START;
  }
  for (; strcmp(*words, "--") != 0; words += 2) {
    if (symlink(words[0], words[1]) != 0 && errno != EEXIST) {
      perror(words[1]);
    }
  }
  if (chdir(folder) != 0) {
    perror(folder);
    return CANNOT_START;
  }
  execvp(words[1], words + 1);
  perror(words[1]);
  return CANNOT_START;
}

int main(int argc, char **argv) { return argc > 5 ? enter(argv + 2) : argc == 2 ? hold() : CANNOT_START; }
