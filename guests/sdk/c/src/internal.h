// What the SDK's files share. The prefix tfi marks a name that is not for guests.

#ifndef TFWASM_INTERNAL_H
#define TFWASM_INTERNAL_H

#include "wire.h"

#include <stdarg.h>

// In a sequence, the key is NULL.
typedef struct {
  const tf_value *key, *value;
} tfi_member;

struct tf_value {
  tf_kind kind;
  bool boolean;
  // A number's digits or a string, followed by a zero byte.
  tfi_string text;
  const char *type;
  // A mapping's are sorted by key.
  TFI_LIST(tfi_member) members;
  // Where a value from the host came from, which gives a diagnostic its path.
  const tf_value *parent;
  tfi_step step;
};

typedef struct {
  const tfi_seed *seed;
  const tf_resource *resource;
  const tf_value *prior, *settings;
  tf_stream *streams;
  tfi_diagnostics diagnostics;
  bool is_plan, compute, applying, expired, failed, halted, read_unknown;
} tfi_context;

// The call in progress.
extern tfi_context tfi_now;

// Zeroed memory. It traps when there is none.
void *tfi_allocate(size_t count, size_t size);
// Makes room for one more item in a list that only this function has allocated.
void *tfi_grow(void *items, size_t count, size_t size);
#define TFI_APPEND(list, ...)                                                                      \
  do {                                                                                             \
    (list).items = tfi_grow((list).items, (list).count, sizeof *(list).items);                     \
    (list).items[(list).count++] = (__VA_ARGS__);                                                  \
  } while (0)

tfi_string tfi_copy(const char *text, size_t size);
tfi_string tfi_vformat(const char *format, va_list arguments);
// The size of the longest start of the text that is UTF-8.
size_t tfi_valid_utf8(tfi_string text);
// The host would report only a trap for a message that is not UTF-8.
tfi_string tfi_repair(tfi_string text);

tf_value *tfi_new(tf_kind kind);
// Reports an error, and ignores all that the hook does from now on.
#define TFI_HALT(...) ((void)tf_error(__VA_ARGS__), (void)(tfi_now.halted = true))
// Halts with an error that the host counts as a bug in the guest, and not as a refusal. Gives NULL.
TF_PRINTF(1) const tf_value *tfi_fault(const char *format, ...);

const tf_value *tfi_decode(tfi_nodes nodes);
tfi_nodes tfi_encode(const tf_value *value);
const tf_value *tfi_decode_paths(tfi_paths paths);
tfi_paths tfi_encode_paths(const tf_value *paths);

void tfi_hmac(const uint8_t key[32], const uint8_t *message, size_t size, uint8_t digest[32]);

#endif
