// Finds the guest's hook for each of the contract's calls, and runs it.

#include "internal.h"

#include <string.h>

static bool named(const char *name, tfi_string wanted) {
  return strlen(name) == wanted.count && !memcmp(name, wanted.items, wanted.count);
}

static const tf_resource *begin(uint8_t kind, tfi_string type_name, const tfi_seed *seed) {
  static const tf_resource without_hooks = {.name = "this type"};
  const tf_resource *kinds[] = {tfwasm_guest.resources, tfwasm_guest.data_sources,
                                tfwasm_guest.ephemeral_resources};
  tfi_now = (tfi_context){.seed = seed, .resource = &without_hooks};
  for (const tf_resource *r = kinds[kind]; r && r->name; r++) {
    if (named(r->name, type_name)) {
      tfi_now.resource = r;
    }
  }
  return tfi_now.resource;
}

static const tf_value *lacks(const char *hook) {
  return tfi_fault("%s has no %s function", tfi_now.resource->name, hook);
}

// A hook that read an unknown, and may wait for it, sets nothing.
static tfi_answer finish(const tf_value *value, bool may_wait) {
  if (tfi_now.read_unknown) {
    tfi_now.halted = false;
    value = may_wait ? tf_mapping()
                     : tfi_fault("the guest reads a result that it has yet to compute; "
                                 "check tf_is_known first");
  }
  tfi_nodes nodes = tfi_encode(value);
  return (tfi_answer){.value = tfi_now.failed ? (tfi_nodes){0} : nodes,
                      .diagnostics = tfi_now.diagnostics};
}

tfi_answer tfi_validate(uint8_t kind, tfi_string type_name, tfi_nodes config) {
  const tf_resource *resource = begin(kind, type_name, NULL);
  if (resource->validate) {
    resource->validate(tfi_decode(config));
  }
  return finish(NULL, true);
}

const tf_value *tf_plan_compute(const tf_plan *plan) {
  if (!tfi_now.compute) {
    return tf_mapping();
  }
  return tfi_now.resource->compute ? tfi_now.resource->compute(plan->proposed) : lacks("compute");
}

tfi_answer tfi_plan(const tfi_plan_request *request) {
  const tf_resource *resource =
      begin(request->kind, request->type_name, request->seed.present ? &request->seed.value : NULL);
  const tf_value *prior = tfi_decode(request->prior), *extras = tfi_decode(request->extras);
  tfi_now.is_plan = true;
  tfi_now.applying = request->applying;
  tfi_now.prior = tf_is_null(prior) ? NULL : prior;
  tfi_now.compute = tf_as_bool(tf_get(extras, "compute"));
  tfi_now.expired = tf_as_bool(tf_get(extras, "expired"));
  tfi_now.settings = tf_get(extras, "settings");
  tf_plan plan = {
      .config = tfi_decode(request->config),
      .prior = prior,
      .proposed = tfi_decode(request->proposed),
      .replace = tfi_decode_paths(request->replace),
      .known = request->known,
      .seeded = request->seed.present,
  };
  const tf_value *value = resource->plan ? resource->plan(&plan) : tf_plan_compute(&plan);
  // What a hook decided after reading an unknown as 0 or "" must not withdraw a replacement.
  tfi_paths replace = tfi_now.halted ? request->replace : tfi_encode_paths(plan.replace);
  tfi_answer answer = finish(tf_is_null(value) ? tf_mapping() : value, !request->applying);
  answer.replace = tfi_now.failed ? (tfi_paths){0} : replace;
  return answer;
}

tfi_answer tfi_import(tfi_string type_name, tfi_string id, const tfi_seed *seed) {
  const tf_resource *resource = begin(TFI_MANAGED, type_name, seed);
  return finish(resource->import.state ? resource->import.state(tf_text_n(id.items, id.count))
                                       : lacks("import.state"),
                false);
}

tf_verdict tf_fits(const tf_value *restated) {
  return (tf_verdict){.fits = true, .restated = restated};
}

tf_verdict tf_breaks(const char *rule) {
  return (tf_verdict){.broken_rule = tfi_copy(rule, strlen(rule)).items};
}

tf_verdict tf_undecided(void) {
  return (tf_verdict){0};
}

tfi_verdict tfi_adopt(tfi_string type_name, tfi_nodes prior, tfi_nodes proposed) {
  const tf_resource *resource = begin(TFI_MANAGED, type_name, NULL);
  tf_verdict verdict = tf_undecided();
  if (resource->import.adopt) {
    verdict = resource->import.adopt(tfi_decode(prior), tfi_decode(proposed));
  } else {
    lacks("import.adopt");
  }
  tfi_nodes restated = tfi_encode(verdict.restated);
  if (tfi_now.failed) {
    return (tfi_verdict){.tag = TFI_FAILED, .diagnostics = tfi_now.diagnostics};
  }
  if (tfi_now.read_unknown || !(verdict.fits || verdict.broken_rule)) {
    return (tfi_verdict){.tag = TFI_UNDECIDED};
  }
  if (verdict.fits) {
    return (tfi_verdict){.tag = TFI_FITS, .restated = restated};
  }
  tfi_string rule = {verdict.broken_rule, strlen(verdict.broken_rule)};
  return (tfi_verdict){.tag = TFI_BREAKS, .rule = tfi_repair(rule)};
}

tfi_answer tfi_upgrade(tfi_string type_name, tfi_string source_type, uint32_t source_version,
                       tfi_nodes state, const tfi_seed *seed) {
  const tf_resource *resource = begin(TFI_MANAGED, type_name, seed);
  const char *source = tfi_copy(source_type.items, source_type.count).items;
  return finish(resource->upgrade ? resource->upgrade(source, source_version, tfi_decode(state))
                                  : lacks("upgrade"),
                false);
}

// Follows names joined by dots through blocks and nested attributes.
static const tf_attribute *find_attribute(const tf_attribute *attribute, const tf_block *block,
                                          const char *dotted) {
  tfi_string name = {dotted, strcspn(dotted, ".")};
  const char *rest = dotted[name.count] ? dotted + name.count + 1 : NULL;
  for (; attribute && attribute->name; attribute++) {
    if (named(attribute->name, name)) {
      return rest ? find_attribute(attribute->attributes, NULL, rest) : attribute;
    }
  }
  for (; rest && block && block->name; block++) {
    if (named(block->name, name)) {
      return find_attribute(block->attributes, block->blocks, rest);
    }
  }
  return NULL;
}

tfi_answer tfi_normalize(tfi_string type_name, tfi_string attribute, tfi_nodes values) {
  const tf_resource *resource = begin(TFI_MANAGED, type_name, NULL);
  const tf_attribute *found = find_attribute(resource->attributes, resource->blocks,
                                             tfi_copy(attribute.items, attribute.count).items);
  if (!found || !found->normalize) {
    return finish(lacks("normalize"), false);
  }
  const tf_value *spellings = tfi_decode(values);
  tf_value *forms = tf_sequence();
  for (size_t i = 0; i < tf_count(spellings); i++) {
    // A copy, since its place in this sequence is not a path in the resource.
    tf_push(forms, found->normalize(tf_typed(NULL, tf_at(spellings, i))));
  }
  return finish(forms, false);
}

tfi_answer tfi_call(tfi_string name, tfi_nodes arguments, const tfi_seed *seed) {
  tfi_now = (tfi_context){.seed = seed};
  for (const tf_function *f = tfwasm_guest.functions; f && f->name; f++) {
    if (named(f->name, name) && f->call) {
      return finish(f->call(tfi_decode(arguments)), false);
    }
  }
  return finish(tfi_fault("%.*s has no call function", (int)name.count, name.items), false);
}
