/* The CUDA device of the server in benchline.h. Options: --describe prints the device and ends. */
#include <cuda_runtime.h>
#include <cxxabi.h>

#define BL_TRACER static
#include "benchline_cupti.c"

#define BL_DEVICE_CLOCK "device-busy"

static int bl_cuda_is_traced;

/* After most errors the context is unusable, so the server ends and Benchline starts another. */
static void bl_cuda_check(cudaError_t status) {
  if (status != cudaSuccess) {
    bl_die("CUDA: %s (%s)", cudaGetErrorString(status), cudaGetErrorName(status));
  }
}

static void bl_device_start(int argc, char **argv) {
  cudaDeviceProp device;
  bl_why_host_clock = bl_trace_start(getenv("BENCHLINE_CUPTI") ? getenv("BENCHLINE_CUPTI") : "libcupti.so");
  bl_cuda_is_traced = !bl_why_host_clock;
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

static void *bl_device_part(void *block, size_t offset, size_t) { return (char *)block + offset; }

static void bl_device_free(void *block, void *) { bl_cuda_check(cudaFree(block)); }

static void bl_device_write(void *to, size_t offset, const void *from, size_t bytes) {
  bl_cuda_check(cudaMemcpy((char *)to + offset, from, bytes, cudaMemcpyHostToDevice));
}

static void bl_device_read(void *to, void *from, size_t offset, size_t bytes) {
  bl_cuda_check(cudaMemcpy(to, (char *)from + offset, bytes, cudaMemcpyDeviceToHost));
}

static void bl_device_copy(void *to, void *from, size_t bytes) {
  bl_cuda_check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
}

static void bl_device_fill(void *part, int byte, size_t bytes) { bl_cuda_check(cudaMemset(part, byte, bytes)); }

/* A launch that is refused shows only in the last error, and would pass for a very fast call. */
static void bl_device_wait(void) {
  bl_cuda_check(cudaDeviceSynchronize());
  bl_cuda_check(cudaGetLastError());
}

/* What the server itself has copied and filled is no part of the call. */
static void bl_device_begin_call(void) {
  if (bl_cuda_is_traced) {
    bl_trace_take(NULL);
  }
}

static void bl_cuda_event(const char *name, uint64_t start, uint64_t end) {
  char *plain = strncmp(name, "_Z", 2) ? NULL : abi::__cxa_demangle(name, NULL, NULL, NULL);
  bl_event(plain ? plain : name, start, end);
  free(plain);
}

/* CUDA's events would miss a non-blocking stream, so without CUPTI the host's clock stands. */
static int64_t bl_device_call_nanos(void) {
  if (!bl_cuda_is_traced) {
    return -1;
  }
  int64_t nanos = bl_trace_take(bl_profiling ? bl_cuda_event : NULL);
  bl_why_host_clock = nanos < 0 ? "CUPTI gave no record of the call" : NULL;
  return nanos;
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
  bl_device_fill(filler, 0, 2 * (size_t)bytes);
}

static void bl_device_mark(int begins) { bl_trace_mark(begins); }

static const char *bl_device_trace(void) { return bl_cuda_is_traced ? bl_trace_describe() : "{}"; }
