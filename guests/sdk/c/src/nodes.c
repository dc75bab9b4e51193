// Values and paths, to and from the contract's flat lists.

#include "internal.h"

#include <string.h>

// Turns a value that holds itself into an error before the stack runs out.
enum { MAX_DEPTH = 512 };

static const tf_value *place(tf_value *child, const tf_value *parent, tfi_step step) {
  child->parent = parent;
  child->step = step;
  return child;
}

static tf_value *decode_node(const tfi_node *node, tf_value **earlier) {
  if (node->tag == TFI_TYPED) {
    tf_value *inner = earlier[node->typed.child];
    inner->type = tfi_copy(node->typed.key.items, node->typed.key.count).items;
    return inner;
  }
  tf_value *value = tfi_new(node->tag);
  switch (value->kind) {
  case TF_KIND_BOOL:
    value->boolean = node->boolean;
    break;
  case TF_KIND_NUMBER:
  case TF_KIND_TEXT:
    value->text = tfi_copy(node->text.items, node->text.count);
    break;
  case TF_KIND_SEQUENCE:
    for (uint32_t i = 0; i < node->sequence.count; i++) {
      tfi_step step = {.is_index = true, .index = i};
      tf_push(value, place(earlier[node->sequence.items[i]], value, step));
    }
    break;
  case TF_KIND_MAPPING:
    for (size_t i = 0; i < node->mapping.count; i++) {
      tfi_entry entry = node->mapping.items[i];
      tf_put(value, tf_text_n(entry.key.items, entry.key.count),
             place(earlier[entry.child], value, (tfi_step){.name = entry.key}));
    }
    break;
  default:
    break;
  }
  return value;
}

const tf_value *tfi_decode(tfi_nodes nodes) {
  tf_value **values = (tf_value **)tfi_allocate(nodes.count, sizeof *values);
  tf_value *root = NULL;
  for (size_t i = 0; i < nodes.count; i++) {
    root = values[i] = decode_node(&nodes.items[i], values);
  }
  return root;
}

static tfi_string checked(tfi_string text) {
  if (tfi_valid_utf8(text) < text.count) {
    tfi_fault("the guest's result holds a string that is not UTF-8; encode bytes as hex");
  }
  return text;
}

static uint32_t encode_node(tfi_nodes *nodes, const tf_value *value, int depth) {
  static const tf_value null = {.kind = TF_KIND_NULL};
  if (depth > MAX_DEPTH) {
    tfi_fault("the guest's result holds itself, or is nested too deeply");
  }
  if (!value || tfi_now.halted) {
    value = &null;
  }
  tfi_node node = {.tag = (uint8_t)value->kind};
  if (value->kind == TF_KIND_BOOL) {
    node.boolean = value->boolean;
  } else {
    node.text = checked(value->text);
  }
  for (size_t i = 0; i < value->members.count; i++) {
    tfi_member member = value->members.items[i];
    uint32_t child = encode_node(nodes, member.value, depth + 1);
    if (member.key) {
      TFI_APPEND(node.mapping, (tfi_entry){checked(member.key->text), child});
    } else {
      TFI_APPEND(node.sequence, child);
    }
  }
  TFI_APPEND(*nodes, node);
  if (value->type) {
    tfi_entry typed = {checked((tfi_string){value->type, strlen(value->type)}),
                       (uint32_t)nodes->count - 1};
    TFI_APPEND(*nodes, (tfi_node){.tag = TFI_TYPED, .typed = typed});
  }
  return (uint32_t)nodes->count - 1;
}

tfi_nodes tfi_encode(const tf_value *value) {
  tfi_nodes nodes = {0};
  encode_node(&nodes, value, 0);
  return nodes;
}

const tf_value *tfi_decode_paths(tfi_paths paths) {
  tf_value *decoded = tf_sequence();
  for (size_t i = 0; i < paths.count; i++) {
    tf_value *path = tf_sequence();
    for (size_t j = 0; j < paths.items[i].count; j++) {
      tfi_step step = paths.items[i].items[j];
      tf_push(path,
              step.is_index ? tf_uint(step.index) : tf_text_n(step.name.items, step.name.count));
    }
    tf_push(decoded, path);
  }
  return decoded;
}

tfi_paths tfi_encode_paths(const tf_value *paths) {
  tfi_paths encoded = {0};
  for (size_t i = 0; i < tf_count(paths); i++) {
    const tf_value *steps = tf_at(paths, i);
    tfi_path path = {0};
    for (size_t j = 0; j < tf_count(steps); j++) {
      const tf_value *step = tf_at(steps, j);
      if (tf_kind_of(step) == TF_KIND_TEXT) {
        TFI_APPEND(path, (tfi_step){.name = checked(step->text)});
      } else {
        TFI_APPEND(path, (tfi_step){.is_index = true, .index = (uint32_t)tf_as_uint(step)});
      }
    }
    TFI_APPEND(encoded, path);
  }
  return encoded;
}
