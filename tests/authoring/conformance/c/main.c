// The conformance guest, as ../README.md describes it.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <tfwasm.h>

static const char hex_digits[] = "0123456789abcdef";

static const tf_value *hex(const uint8_t *bytes, size_t size) {
  char text[2000];
  for (size_t i = 0; i < size; i++) {
    text[2 * i] = hex_digits[bytes[i] >> 4];
    text[2 * i + 1] = hex_digits[bytes[i] & 15];
  }
  return tf_text_n(text, 2 * size);
}

static const tf_value *replay(const tf_value *args) {
  const char *digits = tf_as_text(tf_at(args, 0));
  if (tf_text_size(tf_at(args, 0)) != 64 || strspn(digits, hex_digits) != 64) {
    return tf_error(tf_at(args, 0), "seed must be 64 hex digits");
  }
  uint8_t seed[32], buffer[1000];
  for (size_t i = 0; i < sizeof seed; i++) {
    seed[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
  }
  tf_stream *stream = tf_stream_new(seed, tf_as_text(tf_at(args, 1)));
  const tf_value *lengths = tf_at(args, 2), *bounds = tf_at(args, 3), *ranges = tf_at(args, 4);
  tf_value *bytes = tf_sequence(), *below = tf_sequence(), *integer = tf_sequence();
  for (size_t i = 0; i < tf_count(lengths); i++) {
    uint64_t length = tf_as_uint(tf_at(lengths, i));
    if (length > sizeof buffer) {
      return tf_error(lengths, "a length must be from 0 to 1000");
    }
    tf_bytes(stream, buffer, (size_t)length);
    tf_push(bytes, hex(buffer, (size_t)length));
  }
  for (size_t i = 0; i < tf_count(bounds); i++) {
    tf_push(below, tf_uint(tf_below(stream, tf_as_uint(tf_at(bounds, i)))));
  }
  for (size_t i = 0; i < tf_count(ranges); i++) {
    const tf_value *range = tf_at(ranges, i);
    int64_t min = tf_as_int(tf_at(range, 0)), max = tf_as_int(tf_at(range, 1));
    tf_push(integer, tf_int(tf_integer(stream, min, max)));
  }
  int items[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  tf_shuffle(stream, items, 12, sizeof *items);
  tf_value *shuffle = tf_sequence(), *result = tf_mapping();
  for (size_t i = 0; i < 12; i++) {
    tf_push(shuffle, tf_int(items[i]));
  }
  tf_set(result, "bytes", bytes);
  tf_set(result, "below", below);
  tf_set(result, "integer", integer);
  return tf_set(result, "shuffle", shuffle);
}

static const tf_value *first(const tf_value *args) {
  return tf_at(args, 0);
}

static const tf_value *join(const tf_value *args) {
  const char *joined = "";
  for (size_t i = 1; i < tf_count(args); i++) {
    const char *separator = i > 1 ? tf_as_text(tf_at(args, 0)) : "";
    joined = tf_as_text(tf_format("%s%s%s", joined, separator, tf_as_text(tf_at(args, i))));
  }
  return tf_text(joined);
}

static const tf_parameter replay_parameters[] = {
    {.name = "seed",
     .type = TF_STRING,
     .examples = TF_JSON(["0000000000000000000000000000000000000000000000000000000000000000"])},
    {.name = "stream", .type = TF_STRING},
    {.name = "lengths", .type = TF_LIST(TF_NUMBER)},
    {.name = "bounds", .type = TF_LIST(TF_NUMBER)},
    {.name = "ranges", .type = TF_LIST(TF_LIST(TF_NUMBER))},
    {0},
};

static const tf_function functions[] = {
    {.name = "replay",
     .parameters = replay_parameters,
     .returns = TF_JSON([
       "object", {
         "bytes" : [ "list", "string" ],
         "below" : [ "list", "number" ],
         "integer" : [ "list", "number" ],
         "shuffle" : [ "list", "number" ]
       }
     ]),
     .call = replay},
    {.name = "echo",
     .parameters = (tf_parameter[]){{.name = "value", .type = TF_DYNAMIC, .nullable = true}, {0}},
     .returns = TF_DYNAMIC,
     .call = first},
    {.name = "join",
     .parameters = (tf_parameter[]){{.name = "separator", .type = TF_STRING}, {0}},
     .variadic = {.name = "parts", .type = TF_STRING},
     .returns = TF_STRING,
     .call = join},
    {.name = "has_token",
     .parameters = (tf_parameter[]){{.name = "seed", .type = TF_STRING}, {0}},
     .returns = TF_BOOL,
     .data_source = {.name = "conformance_native", .result = "has_token"}},
    {.name = "crash",
     .parameters = (tf_parameter[]){{.name = "text", .type = TF_STRING}, {0}},
     .returns = TF_STRING,
     .call = first},
    {0},
};

static const tf_value *word_compute(const tf_value *args) {
  char letters[33] = "";
  for (int64_t i = 0; i < tf_as_int(tf_get(args, "length")); i++) {
    letters[i] = (char)('a' + tf_below(tf_stream_named("result"), 26));
  }
  const char *prefix = tf_as_text(tf_get(args, "prefix"));
  return tf_set(tf_mapping(), "result", tf_format("%s%s", prefix, letters));
}

static void word_validate(const tf_value *config) {
  const tf_value *prefix = tf_get(config, "prefix");
  if (strcmp(tf_as_text(prefix), "root") == 0) {
    tf_error(prefix, "prefix is reserved");
  } else if (strcmp(tf_as_text(prefix), "old") == 0) {
    tf_warn(prefix, "prefix is dated");
  }
}

static const tf_value *word_import(const tf_value *id) {
  if (strcmp(tf_as_text(id), "?") == 0) {
    return tf_error(id, "not a word");
  }
  return tf_set(tf_mapping(), "result", id);
}

static int64_t code_points(const tf_value *text) {
  int64_t count = 0;
  for (size_t i = 0; i < tf_text_size(text); i++) {
    count += (tf_as_text(text)[i] & 0xc0) != 0x80;
  }
  return count;
}

static tf_verdict word_adopt(const tf_value *prior, const tf_value *proposed) {
  int64_t wanted = code_points(tf_get(proposed, "prefix")) + tf_as_int(tf_get(proposed, "length"));
  bool fits = code_points(tf_get(prior, "result")) == wanted;
  return fits ? tf_fits(NULL) : tf_breaks("it has another length");
}

static tf_value *copy_without(const tf_value *mapping, const char *key) {
  tf_value *copy = tf_mapping();
  for (size_t i = 0; i < tf_count(mapping); i++) {
    if (strcmp(tf_as_text(tf_key_at(mapping, i)), key) != 0) {
      tf_put(copy, tf_key_at(mapping, i), tf_at(mapping, i));
    }
  }
  return copy;
}

static const tf_value *word_upgrade(const char *type, uint32_t version, const tf_value *state) {
  if (version != 0 || strcmp(type, "conformance_word") != 0) {
    return tf_error(NULL, "no such state was ever written");
  }
  return tf_set(copy_without(state, "word"), "result", tf_get(state, "word"));
}

static const tf_value *lower_ascii(const tf_value *value) {
  size_t size = tf_text_size(value);
  char *text = malloc(size + 1);
  for (size_t i = 0; i < size; i++) {
    text[i] = (char)tolower((unsigned char)tf_as_text(value)[i]);
  }
  const tf_value *lowered = tf_text_n(text, size);
  free(text);
  return lowered;
}

#define WORD_ATTRIBUTES                                                                            \
  {.name = "length",                                                                               \
   .type = TF_NUMBER,                                                                              \
   .default_value = "4",                                                                           \
   .whole = true,                                                                                  \
   .min = "1",                                                                                     \
   .max = "32"},                                                                                   \
      {.name = "seed", .type = TF_STRING, .optional = true}, {                                     \
    .name = "result", .type = TF_STRING, .computed = true                                          \
  }

static const tf_attribute managed_word[] = {
    WORD_ATTRIBUTES,
    {.name = "prefix", .type = TF_STRING, .optional = true, .normalize = lower_ascii},
    {.name = "keepers", .type = TF_MAP(TF_STRING), .optional = true},
    {0},
};

static const tf_attribute ephemeral_word[] = {
    WORD_ATTRIBUTES,
    {.name = "prefix", .type = TF_STRING, .optional = true},
    {0},
};

static const tf_value *shapes_compute(const tf_value *args) {
  const tf_value *rules = tf_get(args, "rule");
  for (size_t i = 0; i < tf_count(rules); i++) {
    const tf_value *port = tf_get(tf_at(rules, i), "port");
    if (strcmp(tf_as_decimal(port), "0") == 0) {
      return tf_error(port, "port 0 is reserved");
    }
  }
  return tf_set(tf_mapping(), "copy", copy_without(args, "copy"));
}

static const tf_attribute owner[] = {
    {.name = "name", .type = TF_STRING, .required = true},
    {.name = "tags", .type = TF_MAP(TF_STRING), .optional = true},
    {0},
};

static const tf_attribute shapes[] = {
    {.name = "amount", .type = TF_NUMBER, .optional = true, .on_change = TF_UPDATE},
    {.name = "anything", .type = TF_DYNAMIC, .optional = true, .on_change = TF_UPDATE},
    {.name = "owner", .attributes = owner, .optional = true, .on_change = TF_UPDATE},
    {.name = "copy", .type = TF_DYNAMIC, .computed = true, .follows = true, .seedless = true},
    {0},
};

static const tf_attribute rule[] = {{.name = "port", .type = TF_NUMBER, .required = true}, {0}};

static const tf_block shapes_blocks[] = {
    {.name = "rule", .nesting = TF_NEST_LIST, .on_change = TF_UPDATE, .attributes = rule},
    {0},
};

// Keys are compared by size too, since they may hold zero bytes.
static const tf_value *element_at(const tf_value *map, const tf_value *key) {
  for (size_t i = 0; i < tf_count(map); i++) {
    const tf_value *other = tf_key_at(map, i);
    if (tf_text_size(other) == tf_text_size(key) &&
        memcmp(tf_as_text(other), tf_as_text(key), tf_text_size(key)) == 0) {
      return tf_at(map, i);
    }
  }
  return NULL;
}

static const tf_value *lease_compute(const tf_value *args) {
  const char *realm = tf_as_text(tf_get(tf_settings(), "realm"));
  const tf_value *holders = tf_get(args, "holders"), *prior = tf_prior();
  tf_value *labels = tf_mapping(), *results = tf_mapping();
  for (size_t i = 0; i < tf_count(holders); i++) {
    const tf_value *key = tf_key_at(holders, i), *holder = tf_at(holders, i);
    if (tf_is_null(holder)) {
      return tf_error(holder, "a holder needs a number");
    }
    int number = (int)tf_as_int(holder);
    if (!tf_expired() && tf_as_int(element_at(tf_get(prior, "holders"), key)) == number) {
      tf_put(labels, key, element_at(tf_get(prior, "labels"), key));
    } else {
      tf_put(labels, key, tf_format("%s/%s/%d", realm, tf_as_text(key), number));
    }
  }
  int term = prior ? (int)tf_as_int(tf_get(prior, "term")) + tf_expired() : 1;
  tf_set(results, "labels", labels);
  tf_set(results, "term", tf_int(term));
  return tf_set(results, "until", tf_format("%d-01-01T00:00:00Z", 2029 + term));
}

static const tf_attribute lease[] = {
    {.name = "holders",
     .type = TF_MAP(TF_NUMBER),
     .required = true,
     .on_change = TF_UPDATE,
     .elements = &(tf_attribute){.whole = true, .min = "1", .max = "9"},
     .examples = TF_JSON([ {"a" : 1} ])},
    {.name = "labels",
     .type = TF_MAP(TF_STRING),
     .computed = true,
     .keyed_by = "holders",
     .seedless = true},
    {.name = "term", .type = TF_NUMBER, .computed = true, .follows = true, .seedless = true},
    {.name = "until", .type = TF_STRING, .computed = true, .expires = TF_UPDATE, .seedless = true},
    {0},
};

static const tf_value *ticket_compute(const tf_value *args) {
  (void)args;
  return tf_applying() ? tf_set(tf_mapping(), "stamp", tf_text("applied"))
                       : tf_error(NULL, "computed in a plan");
}

static const tf_value *ticket_plan(tf_plan *plan) {
  if (!tf_is_null(plan->prior)) {
    plan->replace = tf_push(tf_sequence(), tf_push(tf_sequence(), tf_text("holder")));
  }
  return tf_plan_compute(plan);
}

static const tf_attribute ticket[] = {
    {.name = "holder", .type = TF_STRING, .optional = true, .on_change = TF_UPDATE},
    {.name = "stamp", .type = TF_STRING, .computed = true, .costly = true, .seedless = true},
    {0},
};

static const tf_value *counter_compute(const tf_value *args) {
  (void)args;
  int64_t generation = tf_prior() ? tf_as_int(tf_get(tf_prior(), "generation")) + tf_expired() : 1;
  return tf_set(tf_set(tf_mapping(), "generation", tf_int(generation)), "until", NULL);
}

static const tf_attribute counter[] = {
    {.name = "triggers", .type = TF_MAP(TF_STRING), .optional = true, .on_change = TF_RENEW},
    {.name = "note", .type = TF_STRING, .optional = true, .on_change = TF_UPDATE},
    {.name = "generation",
     .type = TF_NUMBER,
     .computed = true,
     .follows_only = (const char *[]){"triggers", NULL},
     .seedless = true},
    {.name = "until", .type = TF_STRING, .computed = true, .expires = TF_UPDATE, .seedless = true},
    {0},
};

static const tf_value *secret_compute(const tf_value *args) {
  (void)args;
  uint8_t bytes[16];
  tf_bytes(tf_stream_named("value"), bytes, sizeof bytes);
  return tf_set(tf_mapping(), "value", hex(bytes, sizeof bytes));
}

static const tf_attribute secret[] = {
    {.name = "value", .type = TF_STRING, .computed = true, .sensitive = true},
    {0},
};

static const tf_value *native_compute(const tf_value *args) {
  (void)args;
  uint8_t bytes[8];
  arc4random_buf(bytes, sizeof bytes);
  tf_value *results = tf_set(tf_mapping(), "result", hex(bytes, sizeof bytes));
  return tf_set(results, "has_token", tf_bool(!tf_is_null(tf_get(tf_settings(), "token"))));
}

static const tf_value *drawn_compute(const tf_value *args) {
  return copy_without(native_compute(args), "has_token");
}

static const tf_attribute drawn[] = {
    {.name = "round", .type = TF_NUMBER, .required = true, .on_change = TF_UPDATE},
    {.name = "result", .type = TF_STRING, .computed = true, .follows = true},
    {0},
};

static const tf_attribute native[] = {
    {.name = "seed", .type = TF_STRING, .required = true},
    {.name = "result", .type = TF_STRING, .computed = true},
    {.name = "has_token", .type = TF_BOOL, .computed = true, .seedless = true},
    {0},
};

static const tf_resource resources[] = {
    {.name = "conformance_word",
     .version = 1,
     .seed = "seed",
     .keepers = "keepers",
     .attributes = managed_word,
     .compute = word_compute,
     .validate = word_validate,
     .import = {.examples = (const char *[]){"wxyz", NULL},
                .state = word_import,
                .adopt = word_adopt},
     .upgrade = word_upgrade},
    {.name = "conformance_shapes",
     .attributes = shapes,
     .blocks = shapes_blocks,
     .compute = shapes_compute},
    {.name = "conformance_lease", .attributes = lease, .compute = lease_compute},
    {.name = "conformance_ticket",
     .attributes = ticket,
     .compute = ticket_compute,
     .plan = ticket_plan},
    {.name = "conformance_counter",
     .refuse_replace = "Change triggers instead.",
     .attributes = counter,
     .compute = counter_compute},
    {.name = "conformance_drawn", .attributes = drawn, .compute = drawn_compute},
    {.name = "conformance_secret",
     .secret = true,
     .seal = true,
     .attributes = secret,
     .compute = secret_compute},
    {.name = "conformance_key",
     .secret = true,
     .seal_only = true,
     .attributes = secret,
     .compute = secret_compute},
    {0},
};

static const tf_resource data_sources[] = {
    {.name = "conformance_native", .seed = "seed", .attributes = native, .compute = native_compute},
    {0},
};

static const tf_resource ephemeral_resources[] = {
    {.name = "conformance_word",
     .seed = "seed",
     .attributes = ephemeral_word,
     .compute = word_compute},
    {0},
};

static const tf_attribute settings[] = {
    {.name = "realm", .type = TF_STRING, .default_value = TF_JSON("home"), .pattern = "^[a-z]+$"},
    {.name = "token", .type = TF_STRING, .optional = true, .sensitive = true},
    {0},
};

const tf_guest tfwasm_guest = {
    .name = "conformance",
    .version = "0.1.0",
    .resources = resources,
    .data_sources = data_sources,
    .ephemeral_resources = ephemeral_resources,
    .functions = functions,
    .settings = settings,
    .limits = TF_JSON({"fuel" : 15000000000}),
};
