/* The server for C, C++, CUDA and OpenCL benchmarks. It speaks Futhark's server protocol.
 *
 * Benchline includes this header twice. Beside the user's source it only declares how entry points
 * are described. With BENCHLINE_SERVER defined it is the server, in a translation unit of its own:
 * so the optimiser cannot see that a result is unused, and no name here can clash with the user's.
 */
#ifndef BENCHLINE_H
#define BENCHLINE_H

#if defined(BENCHLINE_SERVER) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

#include <stddef.h>
#include <stdint.h>

#define BL_MAX_RANK 8

/* With no tail call, a profile can tell the call from the server's own work. */
#ifdef __GNUC__
#define BL_NO_TAIL_CALL __asm__ __volatile__("")
#else
#define BL_NO_TAIL_CALL
#endif

#ifdef __cplusplus
typedef bool bl_bool;
#else
typedef _Bool bl_bool;
#endif

enum { BL_I8, BL_I16, BL_I32, BL_I64, BL_U8, BL_U16, BL_U32, BL_U64, BL_F16, BL_F32, BL_F64, BL_BOOL };

/* A parameter's role. One that is neither is scratch space; one that is both is updated in place. */
enum { BL_INPUT = 1, BL_RESULT = 2 };

/* The block that holds an array, where in it the array starts, and how many blocks were made before it. */
typedef struct {
  void *block;
  size_t offset;
  uint64_t number;
} bl_place;

typedef struct {
  int type;
  int rank;
  int64_t shape[BL_MAX_RANK];
  int on_device;
  void *data;
  bl_place place;
  /* Whether a call has been seen to leave it as it was. */
  int is_checked;
} bl_value;

typedef struct {
  int role;
  int type;
  int rank;
  int on_device;
  const char *name;
} bl_parameter;

typedef struct {
  const char *name;
  int parameter_count;
  const bl_parameter *parameters;
  /* Checks the inputs' sizes and sets the shapes of the rest. Returns an error message, or NULL. */
  const char *(*shape)(bl_value *values);
  /* Untimed work once every value exists, such as setting a kernel's arguments. May be NULL. */
  void (*bind)(bl_value *values);
  void (*call)(bl_value *values);
} bl_entry;

#ifdef __cplusplus
extern "C" {
#endif

/* Ends with an entry whose name is NULL. */
extern const bl_entry bl_entries[];

/* The operations and the bytes that the current call declares, or 0. */
extern double bl_flops, bl_moved_bytes;

#ifdef BENCHLINE_OPENCL
void bl_cl_kernel(const char *name, int argument_count);
void bl_cl_value(const bl_value *value);
void bl_cl_number(int64_t whole, double real);
void bl_cl_launch(unsigned dimensions, const size_t *global, const size_t *local);
#endif

#ifdef __cplusplus
}
#endif

#ifdef BENCHLINE_SERVER

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static const char *const bl_type_names[] = {"i8",  "i16", "i32", "i64", "u8",  "u16",
                                            "u32", "u64", "f16", "f32", "f64", "bool"};
static const size_t bl_type_sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8, 1};

double bl_flops, bl_moved_bytes;

static FILE *bl_replies;
static int bl_failed;

static void bl_die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

/* Fails the current command. The server stays usable. */
static void bl_fail(const char *format, ...) {
  va_list arguments;
  if (!bl_failed) {
    fputs("%%% FAILURE\n", bl_replies);
  }
  bl_failed = 1;
  va_start(arguments, format);
  vfprintf(bl_replies, format, arguments);
  va_end(arguments);
  fputc('\n', bl_replies);
}

/* Aligned to a cache line, so that timings do not depend on where the heap happens to be. */
static void *bl_host_allocate(size_t bytes) {
  void *block = NULL;
  if (posix_memalign(&block, 64, bytes ? bytes : 1) != 0) {
    bl_die("out of memory: %zu bytes were wanted", bytes);
  }
  return block;
}

static int64_t bl_now(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Profiling. Events wait, as JSON, for the next report. */

static int bl_may_profile;
static int bl_profiling;
static FILE *bl_events;
static char *bl_events_text;
static size_t bl_events_bytes;

static inline void bl_event(const char *name, uint64_t start_nanos, uint64_t end_nanos) {
  if (bl_events) {
    fputc(',', bl_events);
  } else if (!(bl_events = open_memstream(&bl_events_text, &bl_events_bytes))) {
    bl_die("out of memory for the profile");
  }
  fputs("{\"name\":\"", bl_events);
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
    fprintf(bl_events, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
  }
  uint64_t nanos = end_nanos > start_nanos ? end_nanos - start_nanos : 0;
  fprintf(bl_events, "\",\"start\":%" PRIu64 ".%03d,\"duration\":%" PRIu64 ".%03d,\"description\":\"\"}",
          start_nanos / 1000, (int)(start_nanos % 1000), nanos / 1000, (int)(nanos % 1000));
}

/* Why a call on a device was timed by the host, or NULL. */
static const char *bl_why_host_clock;

/* A device defines the functions below. A part of a block is what a kernel gets as its array.
 * bl_device_call_nanos gives the time of the finished call by the clock that BL_DEVICE_CLOCK names, or -1. */
#if defined(BENCHLINE_OPENCL)
#include "benchline_opencl.h"
#elif defined(__CUDACC__)
#include "benchline_cuda.h"
#else
/* Without a device, no parameter is on one. */
#define BL_DEVICE_CLOCK "host"
static void bl_device_start(int argc, char **argv) { (void)argc, (void)argv; }
static void *bl_device_allocate(size_t bytes) { return bl_host_allocate(bytes); }
static void *bl_device_part(void *block, size_t offset, size_t bytes) { return (void)bytes, (char *)block + offset; }
static void bl_device_free(void *block, void *part) { (void)part, free(block); }
static void bl_device_write(void *to, size_t offset, const void *from, size_t bytes) { memcpy((char *)to + offset, from, bytes); }
static void bl_device_read(void *to, void *from, size_t offset, size_t bytes) { memcpy(to, (char *)from + offset, bytes); }
static void bl_device_copy(void *to, void *from, size_t bytes) { memcpy(to, from, bytes); }
static void bl_device_fill(void *part, int byte, size_t bytes) { memset(part, byte, bytes); }
static void bl_device_wait(void) {}
static void bl_device_begin_call(void) {}
static int64_t bl_device_call_nanos(void) { return -1; }
static int bl_device_was_throttled(void) { return 0; }
static void bl_device_evict(void) {}
static void bl_device_mark(int begins) { (void)begins; }
static const char *bl_device_trace(void) { return "{}"; }
#endif

#include "benchline_load.h"
#include "benchline_memory.h"

/* Variables and entry points. */

static bl_node **bl_link_to(const char *name) {
  bl_node **link = &bl_variables;
  while (*link && strcmp((*link)->name, name) != 0) {
    link = &(*link)->next;
  }
  return link;
}

static bl_value *bl_variable(const char *name) {
  bl_node *node = *bl_link_to(name);
  if (!node || !node->value.data) {
    bl_fail(node ? "Consumed variable: %s" : "Unknown variable: %s", name);
    return NULL;
  }
  return &node->value;
}

static int bl_is_unused(const char *name) {
  if (*bl_link_to(name)) {
    bl_fail("Variable already exists: %s", name);
  }
  return !bl_failed;
}

static const bl_entry *bl_entry_named(const char *name) {
  for (const bl_entry *entry = bl_entries; entry->name; entry++) {
    if (strcmp(entry->name, name) == 0) {
      return entry;
    }
  }
  bl_fail("Unknown entry point: %s. Declare it with #pragma benchline entry", name);
  return NULL;
}

static int bl_count(const bl_entry *entry, int role) {
  int count = 0;
  for (int i = 0; i < entry->parameter_count; i++) {
    count += (entry->parameters[i].role & role) != 0;
  }
  return count;
}

/* The text is valid until the next call. */
static const char *bl_type_name(int type, int rank) {
  static char name[2 * BL_MAX_RANK + 8];
  snprintf(name, sizeof name, "%.*s%s", 2 * rank, "[][][][][][][][]", bl_type_names[type]);
  return name;
}

/* Binary values, on a little-endian machine. */

static int bl_read_header(FILE *file, bl_value *value) {
  unsigned char prefix[7];
  char name[5];
  memset(value, 0, sizeof *value);
  if (fread(prefix, 1, 7, file) != 7 || prefix[0] != 'b' || prefix[1] != 2 || prefix[2] > BL_MAX_RANK) {
    return 0;
  }
  value->rank = prefix[2];
  for (value->type = 0; value->type <= BL_BOOL; value->type++) {
    snprintf(name, sizeof name, "%4.4s", bl_type_names[value->type]);
    if (memcmp(name, prefix + 3, 4) == 0) {
      size_t rank = (size_t)value->rank;
      return fread(value->shape, 8, rank, file) == rank && bl_bytes(value) != SIZE_MAX;
    }
  }
  return 0;
}

static void bl_write_value(FILE *file, const bl_value *value) {
  size_t bytes = bl_bytes(value);
  void *elements = value->on_device ? bl_host_allocate(bytes) : value->data;
  if (value->on_device) {
    bl_device_read(elements, value->data, 0, bytes);
  }
  fprintf(file, "b%c%c%4s", 2, value->rank, bl_type_names[value->type]);
  fwrite(value->shape, 8, (size_t)value->rank, file);
  fwrite(elements, 1, bytes, file);
  if (value->on_device) {
    free(elements);
  }
}

/* Commands. Each gets the words after its name. */

static void bl_list_types(const char *entry_name, int role) {
  const bl_entry *entry = bl_entry_named(entry_name);
  for (int i = 0; entry && i < entry->parameter_count; i++) {
    const bl_parameter *parameter = &entry->parameters[i];
    if (parameter->role & role) {
      const char *mark = role == BL_INPUT && (parameter->role & BL_RESULT) ? "*" : "";
      fprintf(bl_replies, "%s%s\n", mark, bl_type_name(parameter->type, parameter->rank));
    }
  }
}

static void bl_inputs(char **words) { bl_list_types(words[0], BL_INPUT); }

static void bl_outputs(char **words) { bl_list_types(words[0], BL_RESULT); }

static void bl_output(char **words) {
  const bl_entry *entry = bl_entry_named(words[0]);
  if (entry && bl_count(entry, BL_RESULT) != 1) {
    bl_fail("%s does not have exactly one result; ask for its outputs", entry->name);
  } else if (entry) {
    bl_outputs(words);
  }
}

static void bl_entry_points(char **words) {
  (void)words;
  for (const bl_entry *entry = bl_entries; entry->name; entry++) {
    fprintf(bl_replies, "%s\n", entry->name);
  }
}

static void bl_types(char **words) {
  (void)words;
  for (int rank = 0; rank <= BL_MAX_RANK; rank++) {
    for (int type = 0; type <= BL_BOOL; type++) {
      fprintf(bl_replies, "%s\n", bl_type_name(type, rank));
    }
  }
}

static void bl_fields(char **words) { bl_fail("Not a record type: %s", words[0]); }

static void bl_restore(char **words) {
  FILE *file = fopen(words[0], "rb");
  if (!file) {
    bl_fail("Failed to open %s: %s", words[0], strerror(errno));
    return;
  }
  for (char **pair = words + 1; pair[0] && pair[1] && bl_is_unused(pair[0]); pair += 2) {
    bl_value value;
    if (!bl_read_header(file, &value) || strcmp(bl_type_name(value.type, value.rank), pair[1]) != 0) {
      bl_fail("%s has no binary value of type %s for %s", words[0], pair[1], pair[0]);
      break;
    }
    bl_allocate(&value);
    bl_push(&bl_variables, pair[0], &value);
    if (fread(value.data, 1, bl_bytes(&value), file) != bl_bytes(&value)) {
      bl_fail("%s is cut short", words[0]);
    }
  }
  if (!bl_failed && fgetc(file) != EOF) {
    bl_fail("%s holds more values than were asked for", words[0]);
  }
  fclose(file);
}

static void bl_store(char **words) {
  for (bl_node *node = bl_variables; node && !bl_failed; node = node->next) {
    bl_check_guards(&node->value, "a later call", "an array");
  }
  FILE *file = fopen(words[0], "wb");
  if (!file) {
    bl_fail("Failed to open %s: %s", words[0], strerror(errno));
    return;
  }
  for (char **name = words + 1; *name && !bl_failed && bl_variable(*name); name++) {
    bl_write_value(file, bl_variable(*name));
  }
  int broken = ferror(file);
  if (fclose(file) != 0 || broken) {
    bl_fail("Failed to write %s: %s", words[0], strerror(errno));
  }
}

static void bl_free(char **words) {
  for (; *words && !bl_failed; words++) {
    bl_node **link = bl_link_to(*words);
    if (*link) {
      bl_value value = bl_pop(link);
      bl_release(&value);
    } else {
      bl_fail("Unknown variable: %s", *words);
    }
  }
}

static void bl_rename(char **words) {
  if (bl_variable(words[0]) && bl_is_unused(words[1])) {
    bl_value value = bl_pop(bl_link_to(words[0]));
    bl_push(&bl_variables, words[1], &value);
  }
}

static void bl_clear(char **words) {
  (void)words;
  while (bl_variables) {
    bl_value value = bl_pop(&bl_variables);
    bl_release(&value);
  }
  bl_free_spare_blocks();
  bl_peak_bytes[0] = bl_peak_bytes[1] = 0;
}

static void bl_report(char **words) {
  (void)words;
  fprintf(bl_replies, "{\"memory\":{\"default space\":%zu", bl_peak_bytes[0]);
  if (bl_peak_bytes[1]) {
    fprintf(bl_replies, ",\"space 'device'\":%zu", bl_peak_bytes[1]);
  }
  /* A benchmark may have set a locale, so no number here has a decimal point. */
  fprintf(bl_replies, "},\"work\":{\"flops\":%.0f,\"bytes\":%.0f", bl_flops, bl_moved_bytes);
  fprintf(bl_replies, "},\"trace\":%s,\"commands\":[%s]", bl_device_trace(), bl_peak_bytes[1] ? "\"relocate\"" : "");
  fprintf(bl_replies, ",\"singleThreaded\":%s,\"events\":[", bl_is_single_threaded() ? "true" : "false");
  if (bl_events) {
    fclose(bl_events);
    bl_events = NULL;
    fputs(bl_events_text, bl_replies);
    free(bl_events_text);
  }
  if (bl_why_host_clock && bl_may_profile) {
    fprintf(bl_replies, "],\"warnings\":[\"the whole call counts as one kernel, since %s\"", bl_why_host_clock);
  } else if (bl_why_host_clock) {
    fprintf(bl_replies, "],\"notes\":[\"timed by the host, since %s\"", bl_why_host_clock);
  }
  fputs("]}\n", bl_replies);
}

static void bl_pause_profiling(char **words) {
  (void)words;
  bl_profiling = 0;
  bl_device_mark(0);
}

static void bl_unpause_profiling(char **words) {
  (void)words;
  bl_profiling = bl_may_profile;
  bl_device_mark(1);
}

/* Fills in the inputs, moved to where the entry point wants them, and the types of the rest. */
static int bl_gather(const bl_entry *entry, char **names, bl_value *values) {
  for (int i = 0; i < entry->parameter_count; i++) {
    const bl_parameter *parameter = &entry->parameters[i];
    memset(&values[i], 0, sizeof values[i]);
    values[i].type = parameter->type;
    values[i].rank = parameter->rank;
    values[i].on_device = parameter->on_device;
    if (parameter->role & BL_INPUT) {
      bl_value *given = bl_variable(*names++);
      if (!given) {
        return 0;
      } else if (given->type != parameter->type || given->rank != parameter->rank) {
        bl_fail("Wrong input type. Expected %s.", bl_type_name(parameter->type, parameter->rank));
        return 0;
      }
      bl_move(given, parameter->on_device);
      values[i] = *given;
    }
  }
  bl_flops = bl_moved_bytes = 0;
  const char *complaint = entry->shape(values);
  for (int i = 0; i < entry->parameter_count && !complaint; i++) {
    complaint = bl_bytes(&values[i]) == SIZE_MAX ? "a size is negative or too large" : NULL;
  }
  if (complaint) {
    bl_fail("%s: %s", entry->name, complaint);
  }
  return !bl_failed;
}

static int bl_cold_cache;

/* Benchline has emptied the caches before the call, but zeroing a result has brought that back. */
static void bl_evict(const bl_value *value) {
#if defined(__x86_64__) && defined(__GNUC__)
  for (size_t at = 0, bytes = value->on_device ? 0 : bl_bytes(value); at < bytes; at += 64) {
    __asm__ __volatile__("clflush (%0)" : : "r"((char *)value->data + at) : "memory");
  }
  __asm__ __volatile__("mfence" : : : "memory");
#else
  (void)value;
#endif
}

/* Nanoseconds, or -1 for what is not known. */
typedef struct {
  int64_t host;
  int64_t device;
  int64_t waited;
} bl_timing;

static bl_timing bl_timed_call(const bl_entry *entry, bl_value *values) {
  static bl_timing latest;
  for (int i = 0; i < entry->parameter_count; i++) {
    if (!(entry->parameters[i].role & BL_INPUT)) {
      bl_allocate(&values[i]);
      (values[i].on_device ? bl_device_fill(values[i].data, 0, bl_bytes(&values[i]))
                           : (void)memset(values[i].data, 0, bl_bytes(&values[i])));
    }
  }
  if (entry->bind) {
    entry->bind(values);
  }
  for (int i = 0; bl_cold_cache && i < entry->parameter_count; i++) {
    bl_evict(&values[i]);
  }
  if (bl_cold_cache) {
    bl_device_evict();
  }
  bl_device_wait();
  bl_device_begin_call();
  bl_schedule before = {0, -1};
  if (latest.host >= BL_LONG_CALL_NANOS && !bl_peak_bytes[1]) {
    before = bl_schedule_so_far();
  }
  /* The first reading after a sleep misses the cache, and would be charged to the call. */
  bl_now(CLOCK_MONOTONIC);
  int64_t start = bl_now(CLOCK_MONOTONIC);
  if (!bl_failed) {
    entry->call(values);
  }
  bl_device_wait();
  latest.host = bl_now(CLOCK_MONOTONIC) - start;
  latest.waited = before.waiting < 0 ? -1 : bl_waited_since(before, latest.host);
  latest.device = bl_device_call_nanos();
  if (bl_profiling && bl_why_host_clock) {
    bl_event(entry->name, 0, (uint64_t)latest.host);
  }
  fflush(stdout);
  return latest;
}

static void bl_reply_with(bl_timing timing) {
  int64_t nanos = timing.device < 0 ? timing.host : timing.device;
  fputs(bl_device_was_throttled() ? "throttled\n" : "", bl_replies);
  if (timing.device >= 0) {
    fprintf(bl_replies, "clock: " BL_DEVICE_CLOCK "\nhost: %" PRId64 "\n", timing.host);
  } else if (timing.waited >= 0) {
    fprintf(bl_replies, "waited: %" PRId64 "\n", timing.waited);
  }
  fprintf(bl_replies, "nanoseconds: %" PRId64 "\nruntime: %" PRId64 "\n", nanos, nanos / 1000);
}

/* Zero for any value but an input that is still to be checked. */
static uint64_t bl_checksum(const bl_parameter *parameter, const bl_value *value) {
  if (parameter->role != BL_INPUT || value->is_checked) {
    return 0;
  }
  size_t bytes = bl_bytes(value);
  char *elements = (char *)(value->on_device ? bl_host_allocate(bytes) : value->data);
  uint64_t sum = 0;
  if (value->on_device) {
    bl_device_read(elements, value->data, 0, bytes);
  }
  for (size_t at = 0; at < bytes; at += 8) {
    uint64_t word = 0;
    (bytes - at < 8 ? memcpy(&word, elements + at, bytes - at) : memcpy(&word, elements + at, 8));
    sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
    sum ^= sum >> 32;
  }
  if (value->on_device) {
    free(elements);
  }
  return sum;
}

/* An input is checked only around its first call, which is never counted: reading it fills the caches.
 * The guard zones are checked after the first call of all, and again when a result is stored. */
static bl_timing bl_checked_call(const bl_entry *entry, char **inputs, bl_value *values) {
  static const bl_entry *checked;
  uint64_t *sums = (uint64_t *)bl_host_allocate((size_t)entry->parameter_count * sizeof *sums);
  for (int i = 0; i < entry->parameter_count; i++) {
    sums[i] = bl_checksum(&entry->parameters[i], &values[i]);
  }
  bl_timing timing = bl_timed_call(entry, values);
  for (int i = 0; i < entry->parameter_count; i++) {
    const bl_parameter *parameter = &entry->parameters[i];
    if (entry != checked) {
      bl_check_guards(&values[i], entry->name, parameter->name);
    }
    if (sums[i] != bl_checksum(parameter, &values[i])) {
      bl_fail("%s changes its input %s, so later calls would get other data. Declare it as \"inout %s\"", entry->name,
              parameter->name, parameter->name);
    } else if (parameter->role == BL_INPUT) {
      (*bl_link_to(*inputs))->value.is_checked = 1;
    }
    inputs += parameter->role & BL_INPUT;
  }
  free(sums);
  checked = entry;
  return timing;
}

static void bl_call(char **words) {
  const bl_entry *entry = bl_entry_named(words[0]);
  if (!entry) {
    return;
  }
  int given = 0;
  while (words[1 + given]) {
    given++;
  }
  if (given != bl_count(entry, BL_RESULT) + bl_count(entry, BL_INPUT)) {
    bl_fail("%s has %d results and %d inputs", entry->name, bl_count(entry, BL_RESULT), bl_count(entry, BL_INPUT));
    return;
  }
  char **results = words + 1;
  char **inputs = results + bl_count(entry, BL_RESULT);
  for (char **name = results; name < inputs; name++) {
    bl_is_unused(*name);
  }
  bl_value *values = (bl_value *)bl_host_allocate((size_t)entry->parameter_count * sizeof *values);
  if (!bl_failed && bl_gather(entry, inputs, values)) {
    bl_timing timing = bl_checked_call(entry, inputs, values);
    for (int i = 0; i < entry->parameter_count; i++) {
      int role = entry->parameters[i].role;
      if (role == (BL_INPUT | BL_RESULT)) {
        (*bl_link_to(*inputs))->value.data = NULL;
      }
      inputs += role & BL_INPUT;
      if ((role & BL_RESULT) && !bl_failed) {
        bl_push(&bl_variables, *results++, &values[i]);
      } else if (role != BL_INPUT) {
        bl_release(&values[i]);
      }
    }
    if (!bl_failed) {
      bl_reply_with(timing);
    }
  }
  free(values);
}

static const struct {
  const char *name;
  int least_words;
  void (*run)(char **words);
} bl_commands[] = {
    {"call", 1, bl_call},       {"free", 0, bl_free},
    {"restore", 1, bl_restore}, {"store", 1, bl_store},
    {"inputs", 1, bl_inputs},   {"outputs", 1, bl_outputs},
    {"output", 1, bl_output},   {"entry_points", 0, bl_entry_points},
    {"types", 0, bl_types},     {"fields", 1, bl_fields},
    {"rename", 2, bl_rename},   {"clear", 0, bl_clear},
    {"report", 0, bl_report},   {"pause_profiling", 0, bl_pause_profiling},
    {"unpause_profiling", 0, bl_unpause_profiling},
    {"relocate", 0, bl_relocate},
};

static void bl_execute(char *line) {
  enum { MAX_WORDS = 1000 };
  char *words[MAX_WORDS + 1];
  int count = 0;
  while (*(line += strspn(line, " \t\r\n")) && count < MAX_WORDS) {
    int quoted = *line == '"';
    words[count++] = line += quoted;
    line += strcspn(line, quoted ? "\"" : " \t\r\n");
    if (*line) {
      *line++ = '\0';
    }
  }
  words[count] = NULL;
  for (size_t i = 0; count && i < sizeof bl_commands / sizeof *bl_commands; i++) {
    if (strcmp(words[0], bl_commands[i].name) == 0) {
      (count > bl_commands[i].least_words ? bl_commands[i].run(words + 1) : bl_fail("Too few words"));
      return;
    }
  }
  bl_fail("Unknown command: %s", count ? words[0] : "");
}

int main(int argc, char **argv) {
  /* The protocol moves to descriptors of its own, so that a benchmark may print and read at will. */
  FILE *commands = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
  bl_replies = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
  if (!commands || !bl_replies || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 || !freopen("/dev/null", "r", stdin)) {
    bl_die("cannot set up the standard streams: %s", strerror(errno));
  }
  for (int i = 1; i < argc; i++) {
    bl_may_profile |= strcmp(argv[i], "--profile") == 0;
  }
  bl_cold_cache = getenv("BENCHLINE_COLD_CACHE") != NULL;
  bl_profiling = bl_may_profile;
  bl_memory_start();
  bl_device_start(argc, argv);
  char *line = NULL;
  size_t capacity = 0;
  for (;;) {
    fputs("%%% OK\n", bl_replies);
    fflush(bl_replies);
    if (getline(&line, &capacity, commands) < 0) {
      break;
    }
    bl_failed = 0;
    bl_execute(line);
  }
  free(line);
  bl_clear(NULL);
  return 0;
}

#endif
#endif
