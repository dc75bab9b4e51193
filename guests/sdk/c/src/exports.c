// The component's exports. The canonical ABI passes a record of up to 16 words as that many
// parameters, and a larger one by address. The last two words of each request are its extras.

#include "internal.h"

#include <stdlib.h>

#pragma clang diagnostic ignored "-Wunused-parameter"

#ifdef __wasm32__
#define EXPORT(name) __attribute__((export_name(name)))
_Static_assert(sizeof(tfi_node) == 16 && sizeof(tfi_step) == 12 && sizeof(tfi_diagnostic) == 28 &&
                   sizeof(tfi_verdict) == 12 && sizeof(tfi_plan_request) == 96,
               "the structs must have the layout of the canonical ABI");
#else
#define EXPORT(name)
#endif

// The host reads a result after the function has returned.
static tfi_answer *kept(tfi_answer answer) {
  static tfi_answer result;
  result = answer;
  return &result;
}

EXPORT("cabi_realloc")
void *tfi_export_realloc(void *old, size_t old_size, size_t alignment, size_t size) {
  void *memory = realloc(old_size ? old : NULL, size ? size : 1);
  if (!memory) {
    abort();
  }
  return memory;
}

EXPORT("tfwasm:guest/schema@1.0.0#describe")
tfi_string *tfi_export_describe(void) {
  static tfi_string document;
  document = tfi_describe(&tfwasm_guest);
  return &document;
}

EXPORT("tfwasm:guest/resources@1.0.0#validate")
tfi_answer *tfi_export_validate(uint8_t kind, const char *name, size_t name_size, tfi_node *config,
                                size_t config_size, bool known, void *extras, size_t extras_size) {
  return kept(tfi_validate(kind, (tfi_string){name, name_size}, (tfi_nodes){config, config_size}));
}

EXPORT("tfwasm:guest/resources@1.0.0#plan")
tfi_answer *tfi_export_plan(const tfi_plan_request *request) {
  return kept(tfi_plan(request));
}

EXPORT("tfwasm:guest/importing@1.0.0#import-state")
tfi_answer *tfi_export_import(const char *name, size_t name_size, const char *id, size_t id_size,
                              const uint8_t *bytes, size_t bytes_size, bool timed, uint64_t unix_ms,
                              void *extras, size_t extras_size) {
  tfi_seed seed = {{bytes, bytes_size}, timed, unix_ms};
  return kept(tfi_import((tfi_string){name, name_size}, (tfi_string){id, id_size}, &seed));
}

EXPORT("tfwasm:guest/importing@1.0.0#adopt")
tfi_verdict *tfi_export_adopt(const char *name, size_t name_size, tfi_node *prior,
                              size_t prior_size, tfi_node *proposed, size_t proposed_size,
                              bool known, void *extras, size_t extras_size) {
  static tfi_verdict verdict;
  verdict = tfi_adopt((tfi_string){name, name_size}, (tfi_nodes){prior, prior_size},
                      (tfi_nodes){proposed, proposed_size});
  return &verdict;
}

EXPORT("tfwasm:guest/upgrading@1.0.0#upgrade")
tfi_answer *tfi_export_upgrade(const char *name, size_t name_size, const char *source,
                               size_t source_size, uint32_t version, tfi_node *state,
                               size_t state_size, const uint8_t *bytes, size_t bytes_size,
                               bool timed, uint64_t unix_ms, void *extras, size_t extras_size) {
  tfi_seed seed = {{bytes, bytes_size}, timed, unix_ms};
  return kept(tfi_upgrade((tfi_string){name, name_size}, (tfi_string){source, source_size}, version,
                          (tfi_nodes){state, state_size}, &seed));
}

EXPORT("tfwasm:guest/spelling@1.0.0#normalize")
tfi_answer *tfi_export_normalize(const char *name, size_t name_size, const char *attribute,
                                 size_t attribute_size, tfi_node *values, size_t values_size,
                                 void *extras, size_t extras_size) {
  return kept(tfi_normalize((tfi_string){name, name_size}, (tfi_string){attribute, attribute_size},
                            (tfi_nodes){values, values_size}));
}

EXPORT("tfwasm:guest/functions@1.0.0#call")
tfi_answer *tfi_export_call(const char *name, size_t name_size, tfi_node *arguments,
                            size_t arguments_size, bool seeded, const uint8_t *bytes,
                            size_t bytes_size, bool timed, uint64_t unix_ms, void *extras,
                            size_t extras_size) {
  tfi_seed seed = {{bytes, bytes_size}, timed, unix_ms};
  return kept(tfi_call((tfi_string){name, name_size}, (tfi_nodes){arguments, arguments_size},
                       seeded ? &seed : NULL));
}
