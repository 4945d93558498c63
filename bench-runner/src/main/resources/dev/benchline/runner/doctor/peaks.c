// ==
// entry: arithmetic
// input { 2000000i64 }

// ==
// entry: memory
// input { 1i64 }

/* The most operations and bytes that all the processors get through. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#pragma benchline entry arithmetic(rounds: i64) -> f32 flops(2.0 * LANES * CHAINS * rounds * processors())
#pragma benchline entry memory(rounds: i64) -> f32 bytes(1.0 * share() * sizeof(lanes) * rounds * processors())

#ifdef __AVX512F__
#define LANES 16
#elif defined(__AVX__)
#define LANES 8
#else
#define LANES 4
#endif

enum { CHAINS = 12, BYTES = 1 << 30 };
typedef float lanes __attribute__((vector_size(4 * LANES)));

typedef struct {
  pthread_t thread;
  long rounds;
  const lanes *from;
  size_t count;
  float result;
} task;

static lanes *data;

static int processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

static size_t share(void) { return BYTES / sizeof(lanes) / (size_t)processors() / 4 * 4; }

static void *multiply_and_add(void *given) {
  task *own = given;
  lanes sums[CHAINS], zero = {0};
  for (int i = 0; i < CHAINS; i++) sums[i] = zero + (float)i;
  for (long round = own->rounds; round > 0; round--) {
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * 0.999f + 1.0f;
  }
  for (int i = 0; i < CHAINS; i++) zero += sums[i];
  for (int i = 0; i < LANES; i++) own->result += zero[i];
  return NULL;
}

static void *read_through(void *given) {
  task *own = given;
  lanes sum = {0};
  for (long round = own->rounds; round > 0; round--) {
    const lanes *from = own->from;
    for (size_t i = 0; i < own->count; i += 4) sum += (from[i] + from[i + 1]) + (from[i + 2] + from[i + 3]);
  }
  for (int i = 0; i < LANES; i++) own->result += sum[i];
  return NULL;
}

static float on_every_processor(void *(*work)(void *), long rounds) {
  static task tasks[CPU_SETSIZE];
  int count = processors();
  float total = 0;
  for (int i = 0; i < count; i++) {
    tasks[i] = (task){.rounds = rounds, .from = data ? data + (size_t)i * share() : NULL, .count = share()};
    if (pthread_create(&tasks[i].thread, NULL, work, &tasks[i]) != 0) abort();
  }
  for (int i = 0; i < count; i++) {
    pthread_join(tasks[i].thread, NULL);
    total += tasks[i].result;
  }
  return total;
}

float arithmetic(long rounds) { return on_every_processor(multiply_and_add, rounds); }

float memory(long rounds) {
  if (!data) {
    if (!(data = aligned_alloc(sizeof(lanes), BYTES))) abort();
    memset(data, 0x3f, BYTES);
  }
  return on_every_processor(read_through, rounds);
}
