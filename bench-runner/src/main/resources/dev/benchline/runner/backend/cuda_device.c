/* Prints the name and the compute capability of the device that CUDA gives a number, as "NAME, 9.0". */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAJOR = 75, MINOR = 76 };

int main(int argc, char **argv) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver || argc < 2) return 1;
  int (*start)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
  int (*find)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
  int (*name_of)(char *, int, int) = (int (*)(char *, int, int))dlsym(driver, "cuDeviceGetName");
  int (*ask)(int *, int, int) = (int (*)(int *, int, int))dlsym(driver, "cuDeviceGetAttribute");
  int device, major, minor;
  char name[256];
  if (start(0) || find(&device, atoi(argv[1])) || name_of(name, sizeof name, device) || ask(&major, MAJOR, device) ||
      ask(&minor, MINOR, device)) {
    return 1;
  }
  printf("%s, %d.%d\n", name, major, minor);
  return 0;
}
