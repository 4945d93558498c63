/* The memory of the server in benchline.h.
 *
 * Freed blocks are reused, so that each call meets the same pages and no page fault. Each array
 * lies between two guard zones, which show a write that has missed it.
 */

typedef struct bl_node {
  struct bl_node *next;
  char *name;
  bl_value value;
} bl_node;

/* A whole page, so that an array has the alignment of its block. */
enum { BL_GUARD_BYTES = 4096, BL_MOST_PADDING_PAGES = 512, BL_POISON = 0xff };

static bl_node *bl_variables;
static bl_node *bl_spare;
static size_t bl_live_bytes[2];
static size_t bl_peak_bytes[2];

/* BENCHLINE_GUARDS is "none" under a sanitizer, from which the zones would hide a fault, and "unchecked" in a reference. */
static size_t bl_guard_bytes = BL_GUARD_BYTES;
static int bl_checks_guards = 1;

static void bl_memory_start(void) {
  const char *guards = getenv("BENCHLINE_GUARDS");
  bl_checks_guards = !guards;
  bl_guard_bytes = guards && strcmp(guards, "none") == 0 ? 0 : (size_t)BL_GUARD_BYTES;
}

/* SIZE_MAX if the shape is negative or too large. */
static size_t bl_bytes(const bl_value *value) {
  size_t bytes = bl_type_sizes[value->type];
  for (int i = 0; i < value->rank; i++) {
    if (value->shape[i] < 0 || (bytes && (uint64_t)value->shape[i] > (SIZE_MAX / 2) / bytes)) {
      return SIZE_MAX;
    }
    bytes *= (size_t)value->shape[i];
  }
  return bytes;
}

static void bl_push(bl_node **list, const char *name, const bl_value *value) {
  bl_node *node = (bl_node *)bl_host_allocate(sizeof *node);
  node->next = *list;
  node->name = strdup(name);
  node->value = *value;
  *list = node;
}

static bl_value bl_pop(bl_node **link) {
  bl_node *node = *link;
  bl_value value = node->value;
  *link = node->next;
  free(node->name);
  free(node);
  return value;
}

/* The benchmark may rely on the sequence of rand(). */
static uint32_t bl_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(*state >> 33);
}

/* No two zones are alike, since a kernel that overruns often copies one into another. The bytes are
 * those of floats near 1, so that adding to them shows too. */
static void bl_guard_pattern(const bl_value *value, int is_after, unsigned char *zone) {
  uint64_t state = 2 * value->place.number + (uint64_t)is_after;
  for (size_t i = 0; i < bl_guard_bytes; i++) {
    zone[i] = (unsigned char)(0x3c + bl_random(&state) % 8);
  }
}

static size_t bl_guard_offset(const bl_value *value, int is_after) {
  return is_after ? value->place.offset + bl_bytes(value) : value->place.offset - bl_guard_bytes;
}

static int bl_guard_is_broken(const bl_value *value, int is_after) {
  unsigned char expected[BL_GUARD_BYTES], found[BL_GUARD_BYTES];
  size_t offset = bl_guard_offset(value, is_after);
  bl_guard_pattern(value, is_after, expected);
  (value->on_device ? bl_device_read(found, value->place.block, offset, bl_guard_bytes)
                    : (void)memcpy(found, (char *)value->place.block + offset, bl_guard_bytes));
  return memcmp(expected, found, bl_guard_bytes) != 0;
}

/* Fails the current command if a zone has been written. */
static void bl_check_guards(const bl_value *value, const char *entry_name, const char *array_name) {
  for (int is_after = 0; bl_checks_guards && value->data && is_after < 2; is_after++) {
    if (bl_guard_is_broken(value, is_after)) {
      bl_fail("%s writes %s of %s. Check its indices, and the bounds of its last block", entry_name,
              is_after ? "past the end" : "before the start", array_name);
    }
  }
}

static void bl_make_block(bl_value *value, size_t padding) {
  static uint64_t blocks;
  unsigned char zone[BL_GUARD_BYTES];
  size_t offset = padding + bl_guard_bytes, whole = offset + bl_bytes(value) + bl_guard_bytes;
  void *block = value->on_device ? bl_device_allocate(whole) : bl_host_allocate(whole);
  bl_place place = {block, offset, blocks++};
  value->place = place;
  value->data = value->on_device ? bl_device_part(block, offset, bl_bytes(value)) : (char *)block + offset;
  for (int is_after = 0; is_after < 2; is_after++) {
    bl_guard_pattern(value, is_after, zone);
    (value->on_device ? bl_device_write(block, bl_guard_offset(value, is_after), zone, bl_guard_bytes)
                      : (void)memcpy((char *)block + bl_guard_offset(value, is_after), zone, bl_guard_bytes));
  }
}

/* The benchmark's own allocations may get this memory next, and must not find an answer in it. */
static void bl_free_block(const bl_value *value) {
  if (value->on_device) {
    bl_device_fill(value->data, BL_POISON, bl_bytes(value));
    bl_device_free(value->place.block, value->data);
  } else {
    free(value->place.block);
  }
}

static void bl_free_spare_blocks(void) {
  while (bl_spare) {
    bl_value value = bl_pop(&bl_spare);
    bl_free_block(&value);
  }
}

static void bl_allocate(bl_value *value) {
  size_t bytes = bl_bytes(value);
  int space = value->on_device;
  bl_node **link = &bl_spare;
  while (*link && ((*link)->value.on_device != space || bl_bytes(&(*link)->value) != bytes)) {
    link = &(*link)->next;
  }
  if (*link) {
    bl_value spare = bl_pop(link);
    value->data = spare.data;
    value->place = spare.place;
  } else {
    bl_make_block(value, 0);
  }
  bl_live_bytes[space] += bytes;
  if (bl_live_bytes[space] > bl_peak_bytes[space]) {
    bl_peak_bytes[space] = bl_live_bytes[space];
  }
}

static void bl_release(const bl_value *value) {
  if (value->data) {
    bl_live_bytes[value->on_device] -= bl_bytes(value);
    bl_push(&bl_spare, "", value);
  }
}

static void bl_move(bl_value *value, int on_device) {
  bl_value moved = *value;
  if (value->on_device == on_device) {
    return;
  }
  moved.on_device = on_device;
  bl_allocate(&moved);
  (on_device ? bl_device_write(moved.data, 0, value->data, bl_bytes(value))
             : bl_device_read(moved.data, value->data, 0, bl_bytes(value)));
  bl_release(value);
  *value = moved;
}

/* Where the arrays lie on a device can change a kernel's time by several percent. So each gets a
 * new block, behind random padding; so do the spare blocks, which the next results will take. */
static void bl_relocate(char **words) {
  bl_node *lists[] = {bl_variables, bl_spare};
  uint64_t state = (uint64_t)bl_now(CLOCK_MONOTONIC);
  (void)words;
  for (int i = 0; i < 2; i++) {
    for (bl_node *node = lists[i]; node; node = node->next) {
      bl_value old = node->value;
      if (old.on_device && old.data) {
        bl_make_block(&node->value, BL_GUARD_BYTES * (size_t)(bl_random(&state) % BL_MOST_PADDING_PAGES));
        bl_device_copy(node->value.data, old.data, bl_bytes(&old));
        bl_free_block(&old);
      }
    }
  }
}
