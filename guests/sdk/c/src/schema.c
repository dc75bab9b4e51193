// Writes the schema document. A field that is NULL, false or 0 is left out.

#include "internal.h"

typedef TFI_LIST(char) document;

static const char *const nestings[] = {"single", "list", "set", "map", "group"};
static const char *const changes[] = {NULL, "replace", "update", "renew"};

static void raw(document *out, const char *text) {
  for (; *text; text++) {
    TFI_APPEND(*out, *text);
  }
}

// Starts an element, after a comma unless it is the first of its object or array.
static void element(document *out) {
  char last = out->items[out->count - 1];
  if (last != '{' && last != '[') {
    raw(out, ",");
  }
}

static void quoted(document *out, const char *text) {
  raw(out, "\"");
  for (; *text; text++) {
    if (*text == '"' || *text == '\\' || (uint8_t)*text < ' ') {
      raw(out, tf_format("\\u%04x", *text)->text.items);
    } else {
      TFI_APPEND(*out, *text);
    }
  }
  raw(out, "\"");
}

static void key(document *out, const char *name) {
  element(out);
  quoted(out, name);
  raw(out, ":");
}

static void json(document *out, const char *name, tf_json value) {
  if (value) {
    key(out, name);
    raw(out, value);
  }
}

static void text(document *out, const char *name, const char *value) {
  if (value) {
    key(out, name);
    quoted(out, value);
  }
}

static void flag(document *out, const char *name, bool value) {
  json(out, name, value ? "true" : NULL);
}

static void number(document *out, const char *name, size_t value) {
  json(out, name, value ? tf_uint(value)->text.items : NULL);
}

static void texts(document *out, const char *name, const char *const *values) {
  if (values) {
    json(out, name, "[");
    for (; *values; values++) {
      element(out);
      quoted(out, *values);
    }
    raw(out, "]");
  }
}

static void attributes(document *out, const char *name, const tf_attribute *a);

static void attribute(document *out, const char *name, const tf_attribute *a) {
  json(out, name, "{");
  json(out, "type", a->type);
  if (a->attributes) {
    json(out, "nested", "{");
    text(out, "nesting", nestings[a->nesting]);
    attributes(out, "attributes", a->attributes);
    raw(out, "}");
  }
  text(out, "description", a->description);
  text(out, "deprecated", a->deprecated);
  flag(out, "required", a->required);
  flag(out, "optional", a->optional);
  flag(out, "computed", a->computed);
  flag(out, "sensitive", a->sensitive);
  flag(out, "write_only", a->write_only);
  json(out, "default", a->default_value);
  text(out, "on_change", changes[a->on_change]);
  flag(out, "empty_is_null", a->empty_is_null);
  text(out, "alias_of", a->alias_of);
  flag(out, "normalize", a->normalize);
  flag(out, "whole", a->whole);
  json(out, "min", a->min);
  json(out, "max", a->max);
  number(out, "min_length", a->min_length);
  number(out, "max_length", a->max_length);
  json(out, "one_of", a->one_of);
  text(out, "pattern", a->pattern);
  if (a->elements) {
    attribute(out, "elements", a->elements);
  }
  json(out, "limit", a->limit);
  json(out, "examples", a->examples);
  flag(out, "follows", a->follows && !a->follows_only);
  texts(out, "follows", a->follows_only);
  flag(out, "seedless", a->seedless);
  flag(out, "costly", a->costly);
  flag(out, "backfill", a->backfill);
  text(out, "expires", changes[a->expires]);
  text(out, "keyed_by", a->keyed_by);
  raw(out, "}");
}

static void attributes(document *out, const char *name, const tf_attribute *a) {
  json(out, name, "{");
  for (; a && a->name; a++) {
    attribute(out, a->name, a);
  }
  raw(out, "}");
}

static void blocks(document *out, const tf_block *b) {
  json(out, "blocks", "{");
  for (; b && b->name; b++) {
    json(out, b->name, "{");
    text(out, "nesting", nestings[b->nesting]);
    attributes(out, "attributes", b->attributes);
    blocks(out, b->blocks);
    number(out, "min_items", b->min_items);
    number(out, "max_items", b->max_items);
    text(out, "on_change", changes[b->on_change]);
    text(out, "description", b->description);
    text(out, "deprecated", b->deprecated);
    raw(out, "}");
  }
  raw(out, "}");
}

static void resources(document *out, const char *name, const tf_resource *r) {
  json(out, name, "{");
  for (; r && r->name; r++) {
    json(out, r->name, "{");
    text(out, "description", r->description);
    text(out, "deprecated", r->deprecated);
    text(out, "example", r->example);
    attributes(out, "attributes", r->attributes);
    blocks(out, r->blocks);
    if (r->seed) {
      json(out, "seed", "{");
      text(out, "attribute", r->seed);
      flag(out, "verbatim", r->verbatim_seed);
      raw(out, "}");
    }
    text(out, "keepers", r->keepers);
    flag(out, "secret", r->secret);
    flag(out, "validate", r->validate);
    flag(out, "plan", r->plan);
    flag(out, "seal", r->seal && !r->seal_only);
    text(out, "seal", r->seal_only ? "only" : NULL);
    text(out, "refuse_replace", r->refuse_replace);
    number(out, "version", r->version);
    if (r->import.state) {
      json(out, "import", "{");
      text(out, "description", r->import.description);
      texts(out, "examples", r->import.examples);
      flag(out, "adopt", r->import.adopt);
      raw(out, "}");
    }
    texts(out, "moves_from", r->moves_from);
    raw(out, "}");
  }
  raw(out, "}");
}

static void parameter(document *out, const tf_parameter *p) {
  raw(out, "{");
  text(out, "name", p->name);
  json(out, "type", p->type);
  text(out, "description", p->description);
  flag(out, "nullable", p->nullable);
  json(out, "examples", p->examples);
  raw(out, "}");
}

static void functions(document *out, const tf_function *f) {
  json(out, "functions", "{");
  for (; f && f->name; f++) {
    json(out, f->name, "{");
    text(out, "summary", f->summary);
    text(out, "description", f->description);
    text(out, "deprecated", f->deprecated);
    text(out, "example", f->example);
    json(out, "parameters", "[");
    for (const tf_parameter *p = f->parameters; p && p->name; p++) {
      element(out);
      parameter(out, p);
    }
    raw(out, "]");
    if (f->variadic.name) {
      key(out, "variadic");
      parameter(out, &f->variadic);
    }
    json(out, "returns", f->returns);
    if (f->seed.parameter) {
      json(out, "seed", "{");
      text(out, "parameter", f->seed.parameter);
      text(out, "type", f->seed.type);
      raw(out, "}");
    }
    if (f->data_source.name) {
      json(out, "data_source", "{");
      text(out, "name", f->data_source.name);
      text(out, "result", f->data_source.result);
      raw(out, "}");
    }
    raw(out, "}");
  }
  raw(out, "}");
}

tfi_string tfi_describe(const tf_guest *guest) {
  document out = {0};
  raw(&out, "{");
  number(&out, "revision", 3);
  text(&out, "name", guest->name);
  text(&out, "version", guest->version);
  text(&out, "description", guest->description);
  attributes(&out, "settings", guest->settings);
  json(&out, "limits", guest->limits);
  resources(&out, "resources", guest->resources);
  resources(&out, "data_sources", guest->data_sources);
  resources(&out, "ephemeral_resources", guest->ephemeral_resources);
  functions(&out, guest->functions);
  raw(&out, "}");
  return tfi_repair((tfi_string){out.items, out.count});
}
