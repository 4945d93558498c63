/* The time that an NVIDIA device is busy, from the activity records of CUPTI.
 *
 * The CUDA server includes this file, and the Python server loads it as a library. CUPTI is an
 * optional part of the toolkit, so it is loaded at run time, and the little that is needed of its
 * interface is declared here. A process can have only one client of CUPTI.
 */
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef BL_TRACER
#define BL_TRACER
#endif

enum { BL_CUPTI_COPY = 1, BL_CUPTI_FILL = 2, BL_CUPTI_KERNEL = 10, BL_CUPTI_PEER_COPY = 22 };

/* The start of a kernel's record. Those of copies and fills have their times in the same place, and no name. */
typedef struct {
  uint32_t kind;
  uint8_t before_registers[2];
  uint16_t registers;
  uint8_t before_times[8];
  uint64_t start;
  uint64_t end;
  uint8_t before_grid[20];
  int32_t grid[3];
  int32_t block[3];
  int32_t shared_bytes[2];
  uint32_t local_bytes;
  uint8_t before_name[16];
  const char *name;
} bl_cupti_record;

/* Each function gives 0 for success. */
static struct {
  int (*listen)(void (*)(uint8_t **, size_t *, size_t *), void (*)(void *, uint32_t, uint8_t *, size_t, size_t));
  int (*enable)(int kind);
  int (*flush)(uint32_t flags);
  int (*next)(uint8_t *buffer, size_t filled, bl_cupti_record **record);
  int (*count_dropped)(void *context, uint32_t stream, size_t *count);
} bl_cupti;

static struct {
  int (*count)(int *devices);
  int (*find)(int *device, int number);
  int (*state)(int device, unsigned *flags, int *is_active);
  int (*retain)(void **context, int device);
  int (*push)(void *context);
  int (*wait)(void);
  int (*pop)(void **context);
  int (*release)(int device);
  int (*ask)(int *value, int attribute, int device);
} bl_driver;

/* CUPTI may deliver records on a thread of its own. */
static struct {
  char lock;
  int has_gap;
  size_t count;
  size_t capacity;
  /* Those of the latest take stay at the start, until further records come. */
  size_t taken;
  bl_cupti_record *intervals;
} bl_trace;

static void bl_trace_lock(void) {
  while (__atomic_test_and_set(&bl_trace.lock, __ATOMIC_ACQUIRE)) {
  }
}

static void bl_trace_unlock(void) { __atomic_clear(&bl_trace.lock, __ATOMIC_RELEASE); }

static void bl_trace_add(const bl_cupti_record *record, const char *name) {
  if (bl_trace.count == bl_trace.capacity) {
    bl_trace.capacity = 2 * bl_trace.capacity + 64;
    size_t bytes = bl_trace.capacity * sizeof *record;
    if (!(bl_trace.intervals = (bl_cupti_record *)realloc(bl_trace.intervals, bytes))) {
      abort();
    }
  }
  /* CUPTI owns a kernel's name, which lasts as long as the process. Other records are shorter. */
  bl_cupti_record *kept = &bl_trace.intervals[bl_trace.count++];
  memcpy(kept, record, record->kind == BL_CUPTI_KERNEL ? sizeof *record : offsetof(bl_cupti_record, before_grid));
  kept->name = name;
  bl_trace.taken = 0;
  /* CUPTI gives zeros for the times that it could not take. */
  bl_trace.has_gap |= record->start == 0 || record->end < record->start;
}

static void bl_trace_give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
  *bytes = 1 << 20;
  *buffer = (uint8_t *)malloc(*bytes);
  *most_records = 0;
}

static void bl_trace_take_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t filled) {
  size_t dropped = 0;
  (void)bytes;
  bl_trace_lock();
  for (bl_cupti_record *record = NULL; bl_cupti.next(buffer, filled, &record) == 0;) {
    if (record->kind == BL_CUPTI_KERNEL) {
      bl_trace_add(record, record->name ? record->name : "");
    } else if (record->kind == BL_CUPTI_COPY || record->kind == BL_CUPTI_PEER_COPY || record->kind == BL_CUPTI_FILL) {
      bl_trace_add(record, record->kind == BL_CUPTI_FILL ? "Memset" : "Memcpy");
    }
  }
  bl_trace.has_gap |= bl_cupti.count_dropped(context, stream, &dropped) == 0 && dropped > 0;
  bl_trace_unlock();
  free(buffer);
}

static int bl_trace_find(void *library, const char *name, void *function) {
  void *found = library ? dlsym(library, name) : NULL;
  memcpy(function, &found, sizeof found);
  return found != NULL;
}

static int bl_driver_load(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  return bl_trace_find(driver, "cuDeviceGetCount", &bl_driver.count) && bl_trace_find(driver, "cuDeviceGet", &bl_driver.find) &&
         bl_trace_find(driver, "cuDevicePrimaryCtxGetState", &bl_driver.state) &&
         bl_trace_find(driver, "cuDevicePrimaryCtxRetain", &bl_driver.retain) &&
         bl_trace_find(driver, "cuCtxPushCurrent_v2", &bl_driver.push) &&
         bl_trace_find(driver, "cuCtxSynchronize", &bl_driver.wait) &&
         bl_trace_find(driver, "cuCtxPopCurrent_v2", &bl_driver.pop) &&
         bl_trace_find(driver, "cuDevicePrimaryCtxRelease_v2", &bl_driver.release) &&
         bl_trace_find(driver, "cuDeviceGetAttribute", &bl_driver.ask);
}

/* Gives NULL, or why the device's time cannot be had. */
BL_TRACER const char *bl_trace_start(const char *library) {
  if (getenv("BENCHLINE_PROFILER_MARKS")) {
    return "another profiler has the device";
  }
  void *cupti = dlopen(library, RTLD_NOW);
  if (!bl_trace_find(cupti, "cuptiActivityRegisterCallbacks", &bl_cupti.listen) ||
      !bl_trace_find(cupti, "cuptiActivityEnable", &bl_cupti.enable) ||
      !bl_trace_find(cupti, "cuptiActivityFlushAll", &bl_cupti.flush) ||
      !bl_trace_find(cupti, "cuptiActivityGetNextRecord", &bl_cupti.next) ||
      !bl_trace_find(cupti, "cuptiActivityGetNumDroppedRecords", &bl_cupti.count_dropped)) {
    return "CUPTI was not found (name libcupti.so in BENCHLINE_CUPTI)";
  } else if (!bl_driver_load()) {
    return "NVIDIA's driver was not found";
  }
  return bl_cupti.listen(bl_trace_give_buffer, bl_trace_take_buffer) || bl_cupti.enable(BL_CUPTI_KERNEL) ||
                 bl_cupti.enable(BL_CUPTI_COPY) || bl_cupti.enable(BL_CUPTI_PEER_COPY) || bl_cupti.enable(BL_CUPTI_FILL)
             ? "CUPTI would not record (is another profiler running?)"
             : NULL;
}

static void bl_driver_in_each_context(int (*action)(void)) {
  int devices = 0, device, is_active;
  unsigned flags;
  void *context;
  bl_driver.count(&devices);
  for (int number = 0; number < devices; number++) {
    if (!bl_driver.find(&device, number) && !bl_driver.state(device, &flags, &is_active) && is_active &&
        !bl_driver.retain(&context, device)) {
      if (!bl_driver.push(context)) {
        action();
        bl_driver.pop(&context);
      }
      bl_driver.release(device);
    }
  }
}

static int bl_trace_by_start(const void *one, const void *other) {
  uint64_t first = ((const bl_cupti_record *)one)->start, second = ((const bl_cupti_record *)other)->start;
  return (first > second) - (first < second);
}

/* The nanoseconds since the last take in which anything ran, or -1 if there is no record or one is missing.
 * A sum would count an overlap twice, and a span would count the host's pauses. `each` may be NULL. */
BL_TRACER int64_t bl_trace_take(void (*each)(const char *name, uint64_t start, uint64_t end)) {
  /* A framework waits only for its own results, and CUPTI holds back a buffer with an unfinished record. */
  bl_driver_in_each_context(bl_driver.wait);
  int is_whole = bl_cupti.flush(0) == 0;
  uint64_t busy = 0, reached = 0;
  bl_trace_lock();
  is_whole &= bl_trace.count > 0 && !bl_trace.has_gap;
  if (is_whole) {
    qsort(bl_trace.intervals, bl_trace.count, sizeof(bl_cupti_record), bl_trace_by_start);
  }
  for (size_t i = 0; is_whole && i < bl_trace.count; i++) {
    const bl_cupti_record *one = &bl_trace.intervals[i];
    if (one->end > reached) {
      busy += one->end - (one->start > reached ? one->start : reached);
      reached = one->end;
    }
    if (each) {
      each(one->name, one->start, one->end);
    }
  }
  bl_trace.taken = is_whole ? bl_trace.count : 0;
  bl_trace.count = 0;
  bl_trace.has_gap = 0;
  bl_trace_unlock();
  return is_whole ? (int64_t)busy : -1;
}

/* Tells a profiler that runs the server, such as ncu, where the call that it is to see begins and ends. */
BL_TRACER void bl_trace_mark(int begins) {
  int (*mark)(void);
  if (getenv("BENCHLINE_PROFILER_MARKS") && bl_driver_load() &&
      bl_trace_find(dlopen("libcuda.so.1", RTLD_NOW), begins ? "cuProfilerStart" : "cuProfilerStop", &mark)) {
    bl_driver_in_each_context(mark);
  }
}

static void bl_trace_describe_device(FILE *json) {
  static const struct {
    const char *name;
    int attribute;
  } limits[] = {{"multiprocessors", 16}, {"threads", 39}, {"shared", 81}, {"registers", 82}, {"blocks", 106}, {"reserved", 111}};
  int device = 0;
  bl_driver.find(&device, 0);
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
    int value = 0;
    bl_driver.ask(&value, limits[i].attribute, device);
    fprintf(json, "%c\"%s\":%d", i ? ',' : '{', limits[i].name, value);
  }
  fputc('}', json);
}

/* The kernels of the latest take, and what a multiprocessor holds, as JSON that lasts until the next call. */
BL_TRACER const char *bl_trace_describe(void) {
  enum { MOST_LAUNCHES = 10000 };
  static char *text;
  size_t bytes;
  free(text);
  FILE *json = open_memstream(&text, &bytes);
  char *(*demangle)(const char *, char *, size_t *, int *);
  int can_demangle = bl_trace_find(dlopen("libstdc++.so.6", RTLD_NOW), "__cxa_demangle", &demangle);
  fputs("{\"launches\":[", json);
  bl_trace_lock();
  for (size_t i = 0, listed = 0; i < bl_trace.taken && listed < MOST_LAUNCHES; i++) {
    const bl_cupti_record *one = &bl_trace.intervals[i];
    if (one->kind == BL_CUPTI_KERNEL) {
      char *plain = can_demangle && strncmp(one->name, "_Z", 2) == 0 ? demangle(one->name, NULL, NULL, NULL) : NULL;
      const char *name = plain ? plain : one->name;
      fprintf(json, "%s{\"name\":\"%.*s\",\"nanos\":%llu,\"grid\":%lld,\"block\":%d,\"registers\":%u,\"shared\":%d,\"local\":%u}",
              listed++ ? "," : "", (int)strcspn(name, "\"\\\n"), name, (unsigned long long)(one->end - one->start),
              1LL * one->grid[0] * one->grid[1] * one->grid[2], one->block[0] * one->block[1] * one->block[2], one->registers,
              one->shared_bytes[0] + one->shared_bytes[1], one->local_bytes);
      free(plain);
    }
  }
  bl_trace_unlock();
  fputs("],\"device\":", json);
  bl_trace_describe_device(json);
  fputc('}', json);
  fclose(json);
  return text;
}
