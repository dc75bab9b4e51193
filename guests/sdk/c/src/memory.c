// Lists and strings.

#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *tfi_allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) {
    abort();
  }
  return memory;
}

// The capacity is the next power of two, so it need not be stored.
void *tfi_grow(void *items, size_t count, size_t size) {
  if (count & (count - 1)) {
    return items;
  }
  void *grown = tfi_allocate(2 * count, size);
  if (count) {
    memcpy(grown, items, count * size);
    free(items);
  }
  return grown;
}

tfi_string tfi_copy(const char *text, size_t size) {
  char *copy = tfi_allocate(size + 1, 1);
  if (size) {
    memcpy(copy, text, size);
  }
  return (tfi_string){copy, size};
}

tfi_string tfi_vformat(const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int size = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (size < 0) {
    abort();
  }
  char *text = tfi_allocate((size_t)size + 1, 1);
  vsnprintf(text, (size_t)size + 1, format, arguments);
  return (tfi_string){text, (size_t)size};
}

// Returns the size of the character that starts the text, or 0 if that is not UTF-8.
static size_t character_size(const uint8_t *text, size_t available) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (text[0] < 0x80) {
    return 1;
  }
  size_t size = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
  if (text[0] < 0xc0 || text[0] >= 0xf8 || size > available) {
    return 0;
  }
  uint32_t point = text[0] & (0x7fU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((text[i] & 0xc0) != 0x80) {
      return 0;
    }
    point = point << 6 | (text[i] & 0x3fU);
  }
  bool is_surrogate = point >= 0xd800 && point <= 0xdfff;
  return point < smallest[size] || point > 0x10ffff || is_surrogate ? 0 : size;
}

size_t tfi_valid_utf8(tfi_string text) {
  size_t valid = 0;
  while (valid < text.count) {
    size_t size = character_size((const uint8_t *)text.items + valid, text.count - valid);
    if (!size) {
      break;
    }
    valid += size;
  }
  return valid;
}

tfi_string tfi_repair(tfi_string text) {
  tfi_string copy = tfi_copy(text.items, text.count);
  for (size_t done = 0; done < copy.count;) {
    done += tfi_valid_utf8((tfi_string){copy.items + done, copy.count - done});
    if (done < copy.count) {
      ((char *)copy.items)[done] = '?';
    }
  }
  return copy;
}
