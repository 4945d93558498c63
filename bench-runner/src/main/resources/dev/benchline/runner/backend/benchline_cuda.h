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

/* Without CUPTI, the device's own clock still times the call as a whole. */
static cudaEvent_t bl_cuda_began, bl_cuda_ended;

static void bl_device_begin_profile(void) {
  if (!bl_cupti_begin()) {
    bl_cuda_check(cudaEventCreate(&bl_cuda_began));
    bl_cuda_check(cudaEventCreate(&bl_cuda_ended));
    bl_cuda_check(cudaEventRecord(bl_cuda_began));
  }
}

static void bl_device_end_profile(const char *entry_name) {
  float millis = 0;
  if (!bl_cupti_end()) {
    bl_cuda_check(cudaEventRecord(bl_cuda_ended));
    bl_cuda_check(cudaEventSynchronize(bl_cuda_ended));
    bl_cuda_check(cudaEventElapsedTime(&millis, bl_cuda_began, bl_cuda_ended));
    bl_cuda_check(cudaEventDestroy(bl_cuda_began));
    bl_cuda_check(cudaEventDestroy(bl_cuda_ended));
    bl_event(entry_name, 0, (uint64_t)(millis * 1e6));
  }
}
