// The generator that every SDK shares.

#include "internal.h"

#include <string.h>

struct tf_stream {
  tf_stream *next;
  uint64_t blocks;
  uint8_t seed[32], block[32];
  size_t unread, name_size;
  // The name, and then room for the block's number.
  uint8_t message[];
};

tf_stream *tf_stream_new(const uint8_t seed[32], const char *name) {
  size_t name_size = strlen(name);
  tf_stream *stream = tfi_allocate(1, sizeof *stream + name_size + 8);
  memcpy(stream->seed, seed, sizeof stream->seed);
  memcpy(stream->message, name, name_size + 1);
  stream->name_size = name_size;
  return stream;
}

tf_stream *tf_stream_named(const char *name) {
  static const uint8_t no_seed[32];
  if (!tfi_now.seed && !tfi_now.is_plan) {
    tfi_fault("this call has no seed; validate and adopt never have one, "
              "and a function only if it declares one");
  }
  for (tf_stream *stream = tfi_now.streams; stream; stream = stream->next) {
    if (stream->name_size == strlen(name) && !memcmp(stream->message, name, stream->name_size)) {
      return stream;
    }
  }
  tf_stream *stream = tf_stream_new(tfi_now.seed ? tfi_now.seed->bytes.items : no_seed, name);
  stream->next = tfi_now.streams;
  tfi_now.streams = stream;
  return stream;
}

static uint8_t next_byte(tf_stream *stream) {
  if (!stream->unread) {
    for (size_t i = 0; i < 8; i++) {
      stream->message[stream->name_size + 7 - i] = (uint8_t)(stream->blocks >> 8 * i);
    }
    tfi_hmac(stream->seed, stream->message, stream->name_size + 8, stream->block);
    stream->blocks++;
    stream->unread = sizeof stream->block;
  }
  return stream->block[sizeof stream->block - stream->unread--];
}

void tf_bytes(tf_stream *stream, void *buffer, size_t size) {
  for (size_t i = 0; i < size; i++) {
    ((uint8_t *)buffer)[i] = next_byte(stream);
  }
}

// The bound is inclusive, since the count of all int64_t values does not fit a uint64_t.
static uint64_t at_most(tf_stream *stream, uint64_t last) {
  uint64_t mask = last ? UINT64_MAX >> __builtin_clzll(last) : 0;
  uint64_t drawn;
  do {
    drawn = 0;
    for (uint64_t rest = mask; rest; rest >>= 8) {
      drawn = drawn << 8 | next_byte(stream);
    }
    drawn &= mask;
  } while (drawn > last);
  return drawn;
}

uint64_t tf_below(tf_stream *stream, uint64_t n) {
  if (n == 0) {
    TFI_HALT(NULL, "cannot draw from an empty range");
    return 0;
  }
  return at_most(stream, n - 1);
}

int64_t tf_integer(tf_stream *stream, int64_t min, int64_t max) {
  if (min > max) {
    TFI_HALT(NULL, "cannot draw from a range whose minimum is above its maximum");
    return min;
  }
  return (int64_t)((uint64_t)min + at_most(stream, (uint64_t)max - (uint64_t)min));
}

void tf_shuffle(tf_stream *stream, void *items, size_t count, size_t item_size) {
  for (size_t i = count; i-- > 1;) {
    uint8_t *one = (uint8_t *)items + i * item_size;
    uint8_t *other = (uint8_t *)items + (size_t)at_most(stream, i) * item_size;
    for (size_t j = 0; j < item_size; j++) {
      uint8_t kept = one[j];
      one[j] = other[j];
      other[j] = kept;
    }
  }
}
