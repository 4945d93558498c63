/* Empties the caches whenever it is sent a line, and answers as a server does.
 *
 * Usage: evict [cuda]
 * It reads through more memory than the caches hold, on every processor that it may use. With
 * "cuda" it also writes through the last cache of the first NVIDIA device, if there is one.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE = 64, LEAST_BYTES = 8 << 20, MOST_BYTES = 512 << 20, DEVICE_BYTES = 256 << 20 };

static long cache_number(int processor, int level, const char *name) {
  char path[96];
  long number = -1;
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cache/index%d/%s", processor, level, name);
  FILE *file = fopen(path, "r");
  if (file && fscanf(file, "%ld", &number) != 1) number = -1;
  if (file) fclose(file);
  return number;
}

/* Sizes are in KiB. Where none is given, the most is read. */
static size_t twice_the_cache(int processor, int level) {
  long size = cache_number(processor, level, "size");
  size_t bytes = size < 0 ? (size_t)(level == 2 ? LEAST_BYTES : MOST_BYTES) : 2048 * (size_t)size;
  return bytes < LEAST_BYTES ? LEAST_BYTES : bytes > MOST_BYTES ? MOST_BYTES : bytes;
}

static void sweep(const volatile char *memory, const cpu_set_t *allowed) {
  cpu_set_t swept, one;
  CPU_ZERO(&swept);
  for (int processor = 0; processor < CPU_SETSIZE; processor++) {
    if (!CPU_ISSET(processor, allowed)) continue;
    CPU_ZERO(&one);
    CPU_SET(processor, &one);
    sched_setaffinity(0, sizeof one, &one);
    /* The third level is shared, and known by the first of the processors that share it. */
    long first = cache_number(processor, 3, "shared_cpu_list");
    size_t sharer = first < 0 ? 0 : (size_t)first;
    size_t bytes = twice_the_cache(processor, CPU_ISSET(sharer, &swept) ? 2 : 3);
    CPU_SET(sharer, &swept);
    for (size_t at = 0; at < bytes; at += LINE) (void)memory[at];
  }
}

/* Each of these functions of the driver takes integers and pointers alone. */
static int cuda(const char *name, size_t first, size_t second, size_t third) {
  static void *driver;
  driver = driver ? driver : dlopen("libcuda.so.1", RTLD_NOW);
  void *function = driver ? dlsym(driver, name) : NULL;
  return function && ((int (*)(size_t, size_t, size_t))function)(first, second, third) == 0;
}

int main(int argc, char **argv) {
  size_t context = 0, filler = 0, bytes = twice_the_cache(sched_getcpu(), 3);
  int has_device = argc > 1 && strcmp(argv[1], "cuda") == 0 && cuda("cuInit", 0, 0, 0) &&
                   cuda("cuDevicePrimaryCtxRetain", (size_t)&context, 0, 0) && cuda("cuCtxSetCurrent", context, 0, 0) &&
                   cuda("cuMemAlloc_v2", (size_t)&filler, DEVICE_BYTES, 0);
  char *memory = malloc(MOST_BYTES), line[16];
  cpu_set_t allowed;
  if (!memory || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  memset(memory, 1, bytes);
  while (puts("%%% OK") >= 0 && fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
    if (has_device && !(cuda("cuMemsetD8_v2", filler, 0, DEVICE_BYTES) && cuda("cuCtxSynchronize", 0, 0, 0))) return 1;
    sweep(memory, &allowed);
  }
  return 0;
}
