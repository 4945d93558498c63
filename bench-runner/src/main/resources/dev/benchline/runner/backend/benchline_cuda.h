/* The CUDA device of the server in benchline.h. Options: --describe prints the device and ends. */
#include <cuda_runtime.h>

#include "benchline_cupti.h"

/* After most errors the context is unusable, so the server ends and Benchline starts another. */
static void bl_cuda_check(cudaError_t status) {
  if (status != cudaSuccess) {
    bl_die("CUDA: %s (%s)", cudaGetErrorString(status), cudaGetErrorName(status));
  }
}

static void bl_device_start(int argc, char **argv) {
  cudaDeviceProp device;
  if (bl_may_profile) {
    bl_cupti_load();
  }
  cudaError_t status = cudaGetDeviceProperties(&device, 0);
  if (status != cudaSuccess) {
    bl_die("no CUDA device (%s). Install NVIDIA's driver, and check nvidia-smi and CUDA_VISIBLE_DEVICES",
           cudaGetErrorString(status));
  }
  if (argc > 1 && strcmp(argv[argc - 1], "--describe") == 0) {
    fprintf(bl_replies, "%s\n", device.name);
    exit(0);
  }
}

static void *bl_device_allocate(size_t bytes) {
  void *block = NULL;
  bl_cuda_check(cudaMalloc(&block, bytes ? bytes : 1));
  return block;
}

static void bl_device_free(void *block) { bl_cuda_check(cudaFree(block)); }

static void bl_device_write(void *to, const void *from, size_t bytes) {
  bl_cuda_check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

static void bl_device_read(void *to, void *from, size_t bytes) {
  bl_cuda_check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

static void bl_device_zero(void *block, size_t bytes) { bl_cuda_check(cudaMemset(block, 0, bytes)); }

/* A launch that is refused shows only in the last error, and would pass for a very fast call. */
static void bl_device_wait(void) {
  bl_cuda_check(cudaDeviceSynchronize());
  bl_cuda_check(cudaGetLastError());
}

/* Timing. The call is queued behind a kernel that holds the stream, so that its launches are not timed. */

static cudaEvent_t bl_cuda_began, bl_cuda_ended;
static int64_t bl_cuda_nanos;

enum { BL_HOLDING, BL_RELEASED, BL_GAVE_UP };
static volatile int *bl_cuda_gate;

/* It gives up after about a tenth of a second, since the call may itself be waiting for the device. */
static __global__ void bl_cuda_hold(volatile int *gate) {
  for (long long began = clock64(); *gate == BL_HOLDING;) {
    if (clock64() - began > 200000000) {
      *gate = BL_GAVE_UP;
    }
  }
}

static void bl_device_begin_call(void) {
  /* The first call loads its kernels, which may wait for the device. */
  if (!bl_cuda_gate) {
    bl_cuda_check(cudaHostAlloc((void **)&bl_cuda_gate, sizeof *bl_cuda_gate, cudaHostAllocMapped));
    bl_cuda_check(cudaEventCreate(&bl_cuda_began));
    bl_cuda_check(cudaEventCreate(&bl_cuda_ended));
    *bl_cuda_gate = BL_RELEASED;
  } else if (*bl_cuda_gate != BL_GAVE_UP && !bl_profiling) {
    *bl_cuda_gate = BL_HOLDING;
    bl_cuda_hold<<<1, 1>>>(bl_cuda_gate);
  }
  bl_cuda_check(cudaEventRecord(bl_cuda_began));
}

static int64_t bl_cuda_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t bl_device_end_call(void) {
  enum { IDLE_WAIT_NANOS = 50000 };
  float millis = 0;
  bl_cuda_check(cudaEventRecord(bl_cuda_ended));
  *bl_cuda_gate = *bl_cuda_gate == BL_GAVE_UP ? BL_GAVE_UP : BL_RELEASED;
  bl_cuda_check(cudaEventSynchronize(bl_cuda_ended));
  int64_t ended = bl_cuda_now();
  bl_device_wait();
  /* The events do not wait for a non-blocking stream, whose work still counts. */
  int64_t beyond = bl_cuda_now() - ended;
  bl_cuda_check(cudaEventElapsedTime(&millis, bl_cuda_began, bl_cuda_ended));
  return bl_cuda_nanos = (int64_t)(millis * 1e6) + (beyond > IDLE_WAIT_NANOS ? beyond : 0);
}

/* NVML comes with the driver. */
template <typename... Arguments> static bool bl_nvml(const char *name, Arguments... arguments) {
  static void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void *function = library ? dlsym(library, name) : NULL;
  return function && ((int (*)(Arguments...))function)(arguments...) == 0;
}

/* As for nvbench, it is throttled below three quarters of its default clock. */
static int bl_device_was_throttled(void) {
  enum { SM_CLOCK = 1, POWER_OR_HEAT = 0x4 | 0x8 | 0x20 | 0x40 | 0x80 };
  static void *device;
  static int default_kilohertz;
  char bus[32];
  static const bool is_known = cudaDeviceGetPCIBusId(bus, sizeof bus, 0) == cudaSuccess &&
                               cudaDeviceGetAttribute(&default_kilohertz, cudaDevAttrClockRate, 0) == cudaSuccess &&
                               bl_nvml("nvmlInit_v2") && bl_nvml("nvmlDeviceGetHandleByPciBusId_v2", &bus[0], &device);
  unsigned megahertz = 0;
  unsigned long long reasons = 0;
  return is_known && bl_nvml("nvmlDeviceGetClockInfo", device, (int)SM_CLOCK, &megahertz) &&
         bl_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons) && (reasons & POWER_OR_HEAT) &&
         1000.0 * megahertz < 0.75 * default_kilohertz;
}

static void bl_device_evict(void) {
  static void *filler;
  int bytes = 0;
  bl_cuda_check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, 0));
  filler = filler ? filler : bl_device_allocate(2 * (size_t)bytes);
  bl_device_zero(filler, 2 * (size_t)bytes);
}

static void bl_device_begin_profile(void) { bl_cupti_begin(); }

/* Without CUPTI, the call as a whole stands for its kernels. */
static void bl_device_end_profile(const char *entry_name) {
  if (!bl_cupti_end()) {
    bl_event(entry_name, 0, (uint64_t)bl_cuda_nanos);
  }
}
