/* Kernel times for the CUDA server, from the activity records of NVIDIA's CUPTI.
 *
 * CUPTI is an optional part of the toolkit, so it is loaded only for profiling, and the little that
 * is needed of its interface is declared here.
 */
#include <cxxabi.h>
#include <dlfcn.h>

enum { BL_CUPTI_COPY = 1, BL_CUPTI_SET = 2, BL_CUPTI_KERNEL = 10 };

/* The start of CUpti_ActivityKernel4 to 11, and of the records of copies and memsets, which have
 * their times in the same place and no name. */
typedef struct {
  uint32_t kind;
  uint8_t before_times[12];
  uint64_t start;
  uint64_t end;
  uint8_t before_name[72];
  const char *name;
} bl_cupti_record;

typedef void bl_cupti_give(uint8_t **buffer, size_t *bytes, size_t *most_records);
typedef void bl_cupti_take(void *context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t filled);

static void *bl_cupti;
static int bl_cupti_records;

/* Each of CUPTI's functions gives 0 for success. */
template <typename... Arguments> static bool bl_cupti_call(const char *name, Arguments... arguments) {
  void *function = bl_cupti ? dlsym(bl_cupti, name) : NULL;
  return function && ((int (*)(Arguments...))function)(arguments...) == 0;
}

static void bl_cupti_give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
  *bytes = 1 << 20;
  *buffer = (uint8_t *)bl_host_allocate(*bytes);
  *most_records = 0;
}

/* CUPTI may call this from a thread of its own. The replies' lock also guards the events. */
static void bl_cupti_take_buffer(void *, uint32_t, uint8_t *buffer, size_t, size_t filled) {
  bl_cupti_record *record = NULL;
  flockfile(bl_replies);
  while (bl_cupti_call("cuptiActivityGetNextRecord", buffer, filled, &record)) {
    if (record->kind == BL_CUPTI_KERNEL && record->name) {
      char *plain = strncmp(record->name, "_Z", 2) ? NULL : abi::__cxa_demangle(record->name, NULL, NULL, NULL);
      bl_event(plain ? plain : record->name, record->start, record->end);
      free(plain);
    } else if (record->kind == BL_CUPTI_COPY || record->kind == BL_CUPTI_SET) {
      bl_event(record->kind == BL_CUPTI_COPY ? "Memcpy" : "Memset", record->start, record->end);
    }
  }
  funlockfile(bl_replies);
  free(buffer);
}

static bool bl_cupti_switch(const char *function) {
  return bl_cupti_call(function, (int)BL_CUPTI_KERNEL) && bl_cupti_call(function, (int)BL_CUPTI_COPY) &&
         bl_cupti_call(function, (int)BL_CUPTI_SET);
}

static void bl_cupti_load(void) {
  const char *home = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "/usr/local/cuda";
  const char *conda = getenv("CONDA_PREFIX") ? getenv("CONDA_PREFIX") : home;
  const char *const places[][2] = {{"", ""}, {home, "/lib64/"}, {home, "/extras/CUPTI/lib64/"}, {conda, "/lib/"}};
  for (size_t i = 0; i < sizeof places / sizeof *places && !bl_cupti; i++) {
    char path[8192];
    int length = snprintf(path, sizeof path, "%.4000s%slibcupti.so", places[i][0], places[i][1]);
    snprintf(path + length, sizeof path - (size_t)length, ".%d", CUDART_VERSION / 1000);
    if (!(bl_cupti = dlopen(path, RTLD_NOW))) {
      path[length] = '\0';
      bl_cupti = dlopen(path, RTLD_NOW);
    }
  }
  if (!bl_cupti_call("cuptiActivityRegisterCallbacks", (bl_cupti_give *)bl_cupti_give_buffer,
                     (bl_cupti_take *)bl_cupti_take_buffer)) {
    bl_cupti = NULL;
  }
}

static bool bl_cupti_begin(void) {
  bl_cupti_records = bl_cupti_switch("cuptiActivityEnable");
  if (!bl_cupti_records) {
    bl_profile_warning = bl_cupti ? "CUPTI would not record, so the whole call counts as one kernel; is another profiler running?"
                                  : "CUPTI was not found, so the whole call counts as one kernel; put the folder of "
                                    "libcupti.so in LD_LIBRARY_PATH";
  }
  return bl_cupti_records;
}

/* The device must be idle. */
static bool bl_cupti_end(void) {
  if (bl_cupti_records) {
    const uint32_t forced = 1;
    bl_cupti_call("cuptiActivityFlushAll", forced);
    bl_cupti_switch("cuptiActivityDisable");
  }
  return bl_cupti_records;
}
