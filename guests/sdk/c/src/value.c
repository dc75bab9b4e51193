// Reading and making values.

#include "internal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tf_kind tf_kind_of(const tf_value *value) {
  return value ? value->kind : TF_KIND_NULL;
}

bool tf_is_null(const tf_value *value) {
  return tf_kind_of(value) == TF_KIND_NULL;
}

bool tf_is_known(const tf_value *value) {
  for (size_t i = 0; value && i < value->members.count; i++) {
    if (!tf_is_known(value->members.items[i].value)) {
      return false;
    }
  }
  return tf_kind_of(value) != TF_KIND_UNKNOWN;
}

const char *tf_type_of(const tf_value *value) {
  return value ? value->type : NULL;
}

static bool readable(const tf_value *value, tf_kind kind, const char *wanted) {
  if (!value || value->kind == TF_KIND_NULL) {
    return false;
  }
  if (value->kind == TF_KIND_UNKNOWN) {
    tfi_now.read_unknown |= !tfi_now.halted;
    tfi_now.halted = true;
  } else if (value->kind != kind) {
    TFI_HALT(value, "the value must be %s", wanted);
  }
  return value->kind == kind;
}

bool tf_as_bool(const tf_value *value) {
  return readable(value, TF_KIND_BOOL, "a bool") && value->boolean;
}

const char *tf_as_decimal(const tf_value *value) {
  return readable(value, TF_KIND_NUMBER, "a number") ? value->text.items : "0";
}

int64_t tf_as_int(const tf_value *value) {
  const char *digits = tf_as_decimal(value);
  char *end;
  errno = 0;
  int64_t whole = strtoll(digits, &end, 10);
  if (errno || *end) {
    TFI_HALT(value, "the value must be a whole number that fits in 64 bits");
    return 0;
  }
  return whole;
}

uint64_t tf_as_uint(const tf_value *value) {
  const char *digits = tf_as_decimal(value);
  char *end;
  errno = 0;
  uint64_t whole = strtoull(digits, &end, 10);
  if (errno || *end || (whole && *digits == '-')) {
    TFI_HALT(value, "the value must be a whole number from 0 to %" PRIu64, UINT64_MAX);
    return 0;
  }
  return whole;
}

double tf_as_double(const tf_value *value) {
  const char *digits = tf_as_decimal(value);
  double nearest = strtod(digits, NULL);
  if (isinf(nearest) && !strstr(digits, "inf")) {
    TFI_HALT(value, "the value must be a number within the range of a double");
    return 0;
  }
  return nearest;
}

const char *tf_as_text(const tf_value *value) {
  return readable(value, TF_KIND_TEXT, "a string") ? value->text.items : "";
}

size_t tf_text_size(const tf_value *value) {
  return readable(value, TF_KIND_TEXT, "a string") ? value->text.count : 0;
}

size_t tf_count(const tf_value *collection) {
  tf_kind kind = tf_kind_of(collection) == TF_KIND_MAPPING ? TF_KIND_MAPPING : TF_KIND_SEQUENCE;
  return readable(collection, kind, "a collection") ? collection->members.count : 0;
}

static tfi_member member_at(const tf_value *collection, size_t index) {
  if (index < tf_count(collection)) {
    return collection->members.items[index];
  }
  TFI_HALT(collection, "the guest reads past the end of this value");
  return (tfi_member){0};
}

const tf_value *tf_at(const tf_value *collection, size_t index) {
  return member_at(collection, index).value;
}

static bool is_mapping(const tf_value *value) {
  return readable(value, TF_KIND_MAPPING, "an object or a map");
}

const tf_value *tf_key_at(const tf_value *mapping, size_t index) {
  return is_mapping(mapping) ? member_at(mapping, index).key : NULL;
}

// Gives the position that the key has, or would have.
static bool find(const tf_value *mapping, tfi_string key, size_t *position) {
  size_t low = 0, high = mapping->members.count;
  while (low < high) {
    *position = low + (high - low) / 2;
    tfi_string other = mapping->members.items[*position].key->text;
    int order = memcmp(key.items, other.items, key.count < other.count ? key.count : other.count);
    if (order == 0 && key.count == other.count) {
      return true;
    }
    if (order < 0 || (order == 0 && key.count < other.count)) {
      high = *position;
    } else {
      low = *position + 1;
    }
  }
  *position = low;
  return false;
}

bool tf_has(const tf_value *mapping, const char *key) {
  size_t position;
  return is_mapping(mapping) && find(mapping, (tfi_string){key, strlen(key)}, &position);
}

const tf_value *tf_get(const tf_value *mapping, const char *key) {
  size_t position;
  if (!is_mapping(mapping)) {
    return NULL;
  }
  if (find(mapping, (tfi_string){key, strlen(key)}, &position)) {
    return mapping->members.items[position].value;
  }
  tfi_fault("the guest reads \"%s\", which is not an attribute here", key);
  return NULL;
}

tf_value *tfi_new(tf_kind kind) {
  tf_value *value = tfi_allocate(1, sizeof *value);
  value->kind = kind;
  return value;
}

static const tf_value *with_text(tf_kind kind, tfi_string text) {
  tf_value *value = tfi_new(kind);
  value->text = text;
  return value;
}

const tf_value *tf_unknown(void) {
  return tfi_new(TF_KIND_UNKNOWN);
}

const tf_value *tf_bool(bool value) {
  tf_value *made = tfi_new(TF_KIND_BOOL);
  made->boolean = value;
  return made;
}

const tf_value *tf_decimal(const char *digits) {
  return digits ? with_text(TF_KIND_NUMBER, tfi_copy(digits, strlen(digits))) : NULL;
}

const tf_value *tf_int(int64_t value) {
  return tf_decimal(tf_format("%" PRId64, value)->text.items);
}

const tf_value *tf_uint(uint64_t value) {
  return tf_decimal(tf_format("%" PRIu64, value)->text.items);
}

const tf_value *tf_double(double value) {
  if (isnan(value)) {
    tfi_fault("the guest's result holds NaN, which is not a Terraform number");
    return NULL;
  }
  // The fewest digits that give the double back, so that 0.1 stays 0.1.
  char digits[32];
  for (int precision = 15; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (strtod(digits, NULL) == value) {
      break;
    }
  }
  return tf_decimal(digits);
}

const tf_value *tf_text_n(const char *text, size_t size) {
  return with_text(TF_KIND_TEXT, tfi_copy(text, size));
}

const tf_value *tf_text(const char *text) {
  return text ? tf_text_n(text, strlen(text)) : NULL;
}

const tf_value *tf_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  tfi_string text = tfi_vformat(format, arguments);
  va_end(arguments);
  return with_text(TF_KIND_TEXT, text);
}

const tf_value *tf_typed(const char *type, const tf_value *value) {
  tf_value *typed = tfi_new(tf_kind_of(value));
  if (value) {
    typed->boolean = value->boolean;
    typed->text = value->text;
    // The original may grow, which frees its list.
    for (size_t i = 0; i < value->members.count; i++) {
      TFI_APPEND(typed->members, value->members.items[i]);
    }
  }
  typed->type = type ? tfi_copy(type, strlen(type)).items : NULL;
  return typed;
}

tf_value *tf_sequence(void) {
  return tfi_new(TF_KIND_SEQUENCE);
}

tf_value *tf_mapping(void) {
  return tfi_new(TF_KIND_MAPPING);
}

tf_value *tf_push(tf_value *sequence, const tf_value *element) {
  if (tf_kind_of(sequence) != TF_KIND_SEQUENCE) {
    tfi_fault("tf_push needs a value from tf_sequence");
    return sequence;
  }
  TFI_APPEND(sequence->members, (tfi_member){NULL, element});
  return sequence;
}

tf_value *tf_put(tf_value *mapping, const tf_value *key, const tf_value *value) {
  if (tf_kind_of(mapping) != TF_KIND_MAPPING || !readable(key, TF_KIND_TEXT, "a string")) {
    tfi_fault("tf_set and tf_put need a value from tf_mapping, and a key that is not null");
    return mapping;
  }
  size_t position;
  if (!find(mapping, key->text, &position)) {
    size_t after = mapping->members.count - position;
    TFI_APPEND(mapping->members, (tfi_member){0});
    tfi_member *place = mapping->members.items + position;
    memmove(place + 1, place, after * sizeof *place);
  }
  mapping->members.items[position] = (tfi_member){key, value};
  return mapping;
}

tf_value *tf_set(tf_value *mapping, const char *key, const tf_value *value) {
  return tf_put(mapping, tf_text(key), value);
}
