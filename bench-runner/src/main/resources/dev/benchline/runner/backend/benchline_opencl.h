/* The OpenCL device of the server in benchline.h.
 *
 *   -p NAME, -d NAME          the first platform and device whose names contain these; or -d '#N'
 *   --describe                prints the device and its driver, and ends
 *   --build SOURCE OPTIONS    writes SERVER.bin, .args and .options beside the server, and ends
 *
 * A program loaded from its binary cannot tell its kernels' parameter types, so --build lists them:
 * a line for each kernel, with its name and then its types.
 */
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

static const char *const bl_cl_type_names[] = {"char", "short", "int",  "long",  "uchar",  "ushort",
                                               "uint", "ulong", "half", "float", "double", "uchar"};

static cl_device_id bl_cl_device;
static cl_context bl_cl_context;
static cl_command_queue bl_cl_queue;
static cl_program bl_cl_program;
static char *bl_cl_signatures;

/* The kernel whose arguments are being set. */
static const char *bl_cl_name;
static cl_kernel bl_cl_current;
static cl_uint bl_cl_next_argument;
static const char *bl_cl_next_type;

/* The launch of the current call, and when it ran. An entry point makes one. */
static cl_event bl_cl_launched;

static void bl_cl_check(cl_int status, const char *what) {
  if (status != CL_SUCCESS) {
    bl_die("OpenCL: %s failed with error %d%s", what, status,
           status == CL_MEM_OBJECT_ALLOCATION_FAILURE ? " (out of device memory)" : "");
  }
}

/* The content ends with a NUL, which is not counted. */
static char *bl_cl_read_file(const char *path, const char *suffix, size_t *bytes) {
  char name[8192];
  snprintf(name, sizeof name, "%s%s", path, suffix);
  FILE *file = fopen(name, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    bl_die("cannot read %s: %s", name, strerror(errno));
  }
  size_t size = (size_t)ftell(file);
  char *content = (char *)bl_host_allocate(size + 1);
  rewind(file);
  *bytes = fread(content, 1, size, file);
  content[*bytes] = '\0';
  fclose(file);
  return content;
}

static FILE *bl_cl_create_file(const char *path, const char *suffix) {
  char name[8192];
  snprintf(name, sizeof name, "%s%s", path, suffix);
  FILE *file = fopen(name, "wb");
  if (!file) {
    bl_die("cannot write %s: %s", name, strerror(errno));
  }
  return file;
}

static const char *bl_cl_option(int argc, char **argv, const char *option) {
  for (int i = 1; i + 1 < argc; i++) {
    if (strncmp(argv[i], option, 2) == 0 && argv[i][2] == '\0') {
      return argv[i + 1];
    }
  }
  return "";
}

static void bl_cl_choose_device(const char *wanted_platform, const char *wanted_device) {
  enum { MOST = 32 };
  cl_platform_id platforms[MOST];
  cl_device_id devices[MOST];
  cl_uint platform_count = 0;
  char seen[4096] = "";
  int number = 0;
  if (clGetPlatformIDs(MOST, platforms, &platform_count) != CL_SUCCESS || platform_count == 0) {
    bl_die("no OpenCL platform. Install your device's driver (for the processor, on Debian: apt install pocl-opencl-icd)");
  }
  for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
    char platform[256] = "", device[256] = "";
    cl_uint device_count = 0;
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count);
    for (cl_uint d = 0; d < device_count && d < MOST; d++, number++) {
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof device, device, NULL);
      int chosen = wanted_device[0] == '#' ? atoi(wanted_device + 1) == number : !!strcasestr(device, wanted_device);
      if (chosen && strcasestr(platform, wanted_platform)) {
        bl_cl_device = devices[d];
        return;
      }
      snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "\n  #%d %s (%s)", number, device, platform);
    }
  }
  bl_die("no OpenCL device matches. There are:%s", seen);
}

static void bl_cl_build_program(const char *options) {
  size_t bytes = 0;
  cl_int status = clBuildProgram(bl_cl_program, 1, &bl_cl_device, options, NULL, NULL);
  if (status != CL_SUCCESS) {
    clGetProgramBuildInfo(bl_cl_program, bl_cl_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = (char *)calloc(bytes + 1, 1);
    clGetProgramBuildInfo(bl_cl_program, bl_cl_device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    bl_die("%s\nOpenCL: the build failed with error %d", log, status);
  }
}

static void bl_cl_write_signatures(FILE *file) {
  enum { MOST = 1024 };
  static cl_kernel kernels[MOST];
  cl_uint count = 0;
  bl_cl_check(clCreateKernelsInProgram(bl_cl_program, MOST, kernels, &count), "listing the kernels");
  for (cl_uint k = 0; k < count; k++) {
    char text[512] = "";
    cl_uint arguments = 0;
    clGetKernelInfo(kernels[k], CL_KERNEL_FUNCTION_NAME, sizeof text, text, NULL);
    clGetKernelInfo(kernels[k], CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
    fprintf(file, "\n%s;", text);
    for (cl_uint i = 0; i < arguments; i++) {
      bl_cl_check(clGetKernelArgInfo(kernels[k], i, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL),
                  "asking for a parameter's type");
      fprintf(file, "%s;", text);
    }
  }
  fputc('\n', file);
}

static void bl_cl_build(const char *server, const char *source, const char *options) {
  size_t bytes;
  cl_int status;
  const char *text = bl_cl_read_file(source, "", &bytes);
  bl_cl_program = clCreateProgramWithSource(bl_cl_context, 1, &text, &bytes, &status);
  bl_cl_check(status, "reading the source");
  bl_cl_build_program(options);
  bl_cl_check(clGetProgramInfo(bl_cl_program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL), "sizing the binary");
  void *binary = bl_host_allocate(bytes);
  bl_cl_check(clGetProgramInfo(bl_cl_program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL), "taking the binary");
  FILE *code = bl_cl_create_file(server, ".bin");
  FILE *signatures = bl_cl_create_file(server, ".args");
  bl_cl_write_signatures(signatures);
  FILE *kept_options = bl_cl_create_file(server, ".options");
  fputs(options, kept_options);
  if (fwrite(binary, 1, bytes, code) != bytes || fclose(code) != 0 || fclose(signatures) != 0 ||
      fclose(kept_options) != 0) {
    bl_die("cannot write beside %s: %s", server, strerror(errno));
  }
}

static void bl_device_start(int argc, char **argv) {
  cl_int status;
  size_t bytes;
  bl_cl_choose_device(bl_cl_option(argc, argv, "-p"), bl_cl_option(argc, argv, "-d"));
  if (argc > 1 && strcmp(argv[argc - 1], "--describe") == 0) {
    const cl_device_info facts[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    for (int i = 0; i < 3; i++) {
      char text[512] = "";
      clGetDeviceInfo(bl_cl_device, facts[i], sizeof text, text, NULL);
      fprintf(bl_replies, "%s\n", text);
    }
    exit(0);
  }
  bl_cl_context = clCreateContext(NULL, 1, &bl_cl_device, NULL, NULL, &status);
  bl_cl_check(status, "making a context");
  if (argc > 3 && strcmp(argv[argc - 3], "--build") == 0) {
    bl_cl_build(argv[0], argv[argc - 2], argv[argc - 1]);
    exit(0);
  }
  bl_cl_queue = clCreateCommandQueue(bl_cl_context, bl_cl_device, CL_QUEUE_PROFILING_ENABLE, &status);
  bl_cl_check(status, "making a queue");
  bl_cl_signatures = bl_cl_read_file(argv[0], ".args", &bytes);
  const unsigned char *binary = (const unsigned char *)bl_cl_read_file(argv[0], ".bin", &bytes);
  bl_cl_program = clCreateProgramWithBinary(bl_cl_context, 1, &bl_cl_device, &bytes, &binary, NULL, &status);
  bl_cl_check(status, "loading the binary");
  /* NVIDIA's binary is PTX, which its options still steer. */
  bl_cl_build_program(bl_cl_read_file(argv[0], ".options", &bytes));
}

static void *bl_device_allocate(size_t bytes) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(bl_cl_context, CL_MEM_READ_WRITE, bytes ? bytes : 1, NULL, &status);
  bl_cl_check(status, "making a buffer");
  return buffer;
}

static void *bl_device_part(void *block, size_t offset, size_t bytes) {
  cl_int status;
  cl_buffer_region region = {offset, bytes ? bytes : 1};
  cl_mem part = clCreateSubBuffer((cl_mem)block, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  bl_cl_check(status, "making a buffer");
  return part;
}

static void bl_device_free(void *block, void *part) {
  clReleaseMemObject((cl_mem)part);
  clReleaseMemObject((cl_mem)block);
}

static void bl_device_write(void *to, size_t offset, const void *from, size_t bytes) {
  if (bytes) {
    bl_cl_check(clEnqueueWriteBuffer(bl_cl_queue, (cl_mem)to, CL_TRUE, offset, bytes, from, 0, NULL, NULL), "writing a buffer");
  }
}

static void bl_device_read(void *to, void *from, size_t offset, size_t bytes) {
  if (bytes) {
    bl_cl_check(clEnqueueReadBuffer(bl_cl_queue, (cl_mem)from, CL_TRUE, offset, bytes, to, 0, NULL, NULL), "reading a buffer");
  }
}

static void bl_device_copy(void *to, void *from, size_t bytes) {
  if (bytes) {
    bl_cl_check(clEnqueueCopyBuffer(bl_cl_queue, (cl_mem)from, (cl_mem)to, 0, 0, bytes, 0, NULL, NULL), "copying a buffer");
  }
}

static void bl_device_fill(void *part, int byte, size_t bytes) {
  const char pattern = (char)byte;
  if (bytes) {
    bl_cl_check(clEnqueueFillBuffer(bl_cl_queue, (cl_mem)part, &pattern, 1, 0, bytes, 0, NULL, NULL), "filling a buffer");
  }
}

static void bl_device_wait(void) { bl_cl_check(clFinish(bl_cl_queue), "waiting for the device"); }

static void bl_device_begin_call(void) { bl_cl_launched = NULL; }

#define BL_DEVICE_CLOCK "device"

static int64_t bl_device_call_nanos(void) {
  cl_ulong began = 0, ended = 0;
  if (bl_cl_launched) {
    bl_cl_check(clGetEventProfilingInfo(bl_cl_launched, CL_PROFILING_COMMAND_START, sizeof(cl_ulong), &began, NULL), "timing");
    bl_cl_check(clGetEventProfilingInfo(bl_cl_launched, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &ended, NULL), "timing");
    clReleaseEvent(bl_cl_launched);
  }
  if (bl_profiling && ended) {
    bl_event(bl_cl_name, began, ended);
  }
  return (int64_t)(ended - began);
}

/* OpenCL does not tell. */
static int bl_device_was_throttled(void) { return 0; }

/* A device's last cache is often larger than the one that it declares. A processor's have been emptied already. */
static void bl_device_evict(void) {
  enum { BYTES = 256 << 20 };
  static void *filler;
  cl_device_type type = 0;
  clGetDeviceInfo(bl_cl_device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  if (!(type & CL_DEVICE_TYPE_CPU)) {
    filler = filler ? filler : bl_device_allocate(BYTES);
    bl_device_fill(filler, 0, BYTES);
  }
}

static void bl_device_mark(int begins) { (void)begins; }

static const char *bl_device_trace(void) { return "{}"; }

void bl_cl_kernel(const char *name, int argument_count) {
  char key[512];
  cl_int status;
  cl_uint parameters = 0;
  snprintf(key, sizeof key, "\n%s;", name);
  const char *line = strstr(bl_cl_signatures, key);
  if (!line) {
    bl_fail("there is no kernel named %s", name);
    return;
  }
  if (bl_cl_name != name) {
    if (bl_cl_current) {
      clReleaseKernel(bl_cl_current);
    }
    bl_cl_current = clCreateKernel(bl_cl_program, name, &status);
    bl_cl_check(status, "making the kernel");
    bl_cl_name = name;
  }
  clGetKernelInfo(bl_cl_current, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
  if ((int)parameters != argument_count) {
    bl_fail("the kernel %s has %u parameters, but its entry point gives it %d", name, parameters, argument_count);
  }
  bl_cl_next_argument = 0;
  bl_cl_next_type = line + strlen(key);
}

/* The next parameter's element type, or -1 for a vector, a structure or a name of the user's. */
static int bl_cl_parameter_type(void) {
  size_t length = strcspn(bl_cl_next_type, "*;");
  for (int type = 0; type < BL_BOOL; type++) {
    if (strlen(bl_cl_type_names[type]) == length && strncmp(bl_cl_type_names[type], bl_cl_next_type, length) == 0) {
      return type;
    }
  }
  return -1;
}

static void bl_cl_set(int fits, const char *given, size_t bytes, const void *argument) {
  int length = (int)strcspn(bl_cl_next_type, ";");
  if (!fits || clSetKernelArg(bl_cl_current, bl_cl_next_argument, bytes, argument) != CL_SUCCESS) {
    bl_fail("parameter %u of %s is %.*s, but its entry point gives it %s", bl_cl_next_argument + 1, bl_cl_name,
            length, bl_cl_next_type, given);
  }
  bl_cl_next_argument++;
  bl_cl_next_type += length + 1;
}

static int bl_cl_wants_pointer(void) { return bl_cl_next_type[strcspn(bl_cl_next_type, "*;")] == '*'; }

void bl_cl_value(const bl_value *value) {
  if (!bl_failed) {
    int type = bl_cl_parameter_type();
    int same = type < 0 || strcmp(bl_cl_type_names[type], bl_cl_type_names[value->type]) == 0;
    bl_cl_set(same && bl_cl_wants_pointer() == value->on_device, value->on_device ? "a buffer of another type" : "a scalar of another type",
              value->on_device ? sizeof(cl_mem) : bl_type_sizes[value->type], value->on_device ? (const void *)&value->data : value->data);
  }
}

/* An expression has no declared type, so it takes the parameter's. */
void bl_cl_number(int64_t whole, double real) {
  if (!bl_failed) {
    int type = bl_cl_parameter_type();
    float single = (float)real;
    const void *bits = type == BL_F32 ? (const void *)&single : type == BL_F64 ? (const void *)&real : (const void *)&whole;
    bl_cl_set(type >= 0 && type != BL_F16 && !bl_cl_wants_pointer(), "a number", type < 0 ? 0 : bl_type_sizes[type], bits);
  }
}

void bl_cl_launch(unsigned dimensions, const size_t *global, const size_t *local) {
  cl_int status = clEnqueueNDRangeKernel(bl_cl_queue, bl_cl_current, dimensions, NULL, global, local, 0, NULL, &bl_cl_launched);
  if (status != CL_SUCCESS) {
    bl_fail("OpenCL: launching %s failed with error %d%s", bl_cl_name, status,
            status == CL_INVALID_WORK_GROUP_SIZE ? "; each local size must divide its global size, and fit the device" : "");
  }
}
