// The contract's records. On wasm32 these structs have the layout of the canonical ABI.

#ifndef TFWASM_WIRE_H
#define TFWASM_WIRE_H

#include "../tfwasm.h"

#define TFI_LIST(type)                                                                             \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count;                                                                                  \
  }

typedef TFI_LIST(const char) tfi_string;

typedef struct {
  tfi_string key;
  uint32_t child;
} tfi_entry;

// The other tags are those of tf_kind.
enum { TFI_TYPED = TF_KIND_MAPPING + 1 };

typedef struct {
  uint8_t tag;
  union {
    bool boolean;
    tfi_string text;
    TFI_LIST(uint32_t) sequence;
    TFI_LIST(tfi_entry) mapping;
    // Its key is the type.
    tfi_entry typed;
  };
} tfi_node;

typedef TFI_LIST(tfi_node) tfi_nodes;

typedef struct {
  bool is_index;
  union {
    tfi_string name;
    uint32_t index;
  };
} tfi_step;

typedef TFI_LIST(tfi_step) tfi_path;
typedef TFI_LIST(tfi_path) tfi_paths;

typedef struct {
  bool is_warning;
  tfi_string summary, detail;
  tfi_path path;
} tfi_diagnostic;

typedef TFI_LIST(tfi_diagnostic) tfi_diagnostics;

typedef struct {
  TFI_LIST(const uint8_t) bytes;
  bool timed;
  uint64_t unix_ms;
} tfi_seed;

typedef struct {
  tfi_nodes value;
  tfi_paths replace;
  tfi_diagnostics diagnostics;
  tfi_nodes extras;
} tfi_answer;

enum { TFI_FITS, TFI_BREAKS, TFI_UNDECIDED, TFI_FAILED };

typedef struct {
  uint8_t tag;
  union {
    tfi_nodes restated;
    tfi_string rule;
    tfi_diagnostics diagnostics;
  };
} tfi_verdict;

enum { TFI_MANAGED, TFI_DATA_SOURCE, TFI_EPHEMERAL };

typedef struct {
  uint8_t kind;
  tfi_string type_name;
  tfi_nodes config, prior, proposed;
  bool known;
  struct {
    bool present;
    tfi_seed value;
  } seed;
  bool applying;
  tfi_paths replace;
  tfi_nodes extras;
} tfi_plan_request;

// The contract's calls. Where there is no seed, it is NULL.
tfi_string tfi_describe(const tf_guest *guest);
tfi_answer tfi_validate(uint8_t kind, tfi_string type_name, tfi_nodes config);
tfi_answer tfi_plan(const tfi_plan_request *request);
tfi_answer tfi_import(tfi_string type_name, tfi_string id, const tfi_seed *seed);
tfi_verdict tfi_adopt(tfi_string type_name, tfi_nodes prior, tfi_nodes proposed);
tfi_answer tfi_upgrade(tfi_string type_name, tfi_string source_type, uint32_t source_version,
                       tfi_nodes state, const tfi_seed *seed);
tfi_answer tfi_normalize(tfi_string type_name, tfi_string attribute, tfi_nodes values);
tfi_answer tfi_call(tfi_string name, tfi_nodes arguments, const tfi_seed *seed);

#endif
