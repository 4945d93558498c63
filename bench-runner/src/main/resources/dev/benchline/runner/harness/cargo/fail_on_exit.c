/* Makes exit(0) fail in the executable that BENCHLINE_EXECUTABLE names, and in no process that it starts.
 *
 * A return from main is not affected, since the C library then calls its own exit directly.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void exit(int status) {
  const char *listed = getenv("BENCHLINE_EXECUTABLE");
  if (status == 0 && listed && strcmp(listed, program_invocation_name) == 0) {
    fputs("the process exited early with status 0, while it listed its benchmarks; return from main instead\n", stderr);
    status = 1;
  }
  void (*real_exit)(int);
  *(void **)&real_exit = dlsym(RTLD_NEXT, "exit");
  real_exit(status);
  abort();
}
