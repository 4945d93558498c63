/* The time that a call of the server in benchline.h waits for a processor, which other people's load causes. */

/* A shorter call is seldom interrupted, and asking the kernel would disturb it. */
enum { BL_LONG_CALL_NANOS = 200000 };

typedef struct {
  int64_t running;
  int64_t waiting;
} bl_schedule;

/* Threads and processes that have ended still count in the CPU time of the whole. */
static int bl_is_single_threaded(void) {
  struct rusage children;
  int64_t all = bl_now(CLOCK_PROCESS_CPUTIME_ID), own = bl_now(CLOCK_THREAD_CPUTIME_ID);
  return getrusage(RUSAGE_CHILDREN, &children) == 0 && !children.ru_minflt && all <= own;
}

/* `waiting` is -1 where the kernel does not count it. */
static bl_schedule bl_schedule_so_far(void) {
  static int file = -1;
  char text[96] = "";
  bl_schedule so_far = {bl_now(CLOCK_THREAD_CPUTIME_ID), -1};
  file = file < 0 ? open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC) : file;
  if (pread(file, text, sizeof text - 1, 0) > 0) {
    sscanf(text, "%*s %" SCNd64, &so_far.waiting);
  }
  return so_far;
}

/* Gives -1 if the wait may have been for a thread of its own. The counts reach a little beyond the
 * call, so they are held to the part of it in which it did not run. */
static int64_t bl_waited_since(bl_schedule before, int64_t call_nanos) {
  bl_schedule after = bl_schedule_so_far();
  int64_t waited = after.waiting - before.waiting, absent = call_nanos - (after.running - before.running);
  if (before.waiting < 0 || after.waiting < 0 || !bl_is_single_threaded()) {
    return -1;
  }
  return absent < 0 ? 0 : waited < absent ? waited : absent;
}
