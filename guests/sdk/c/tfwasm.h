// The C SDK for tfwasm guests. A guest defines `tfwasm_guest`, at the end of this file.
//
// Every call runs in a fresh instance. So nothing that the SDK allocates is ever freed, and it
// keeps the call's seed and diagnostics itself.

#ifndef TFWASM_H
#define TFWASM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TF_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

// Values

// A Terraform value. NULL is null.
typedef struct tf_value tf_value;

typedef enum {
  TF_KIND_NULL,
  TF_KIND_UNKNOWN,
  TF_KIND_BOOL,
  TF_KIND_NUMBER,
  TF_KIND_TEXT,
  TF_KIND_SEQUENCE, // a list, a set or a tuple
  TF_KIND_MAPPING,  // a map or an object
} tf_kind;

tf_kind tf_kind_of(const tf_value *value);
// An unknown is not null.
bool tf_is_null(const tf_value *value);
// Whether the value is free of unknowns, at any depth.
bool tf_is_known(const tf_value *value);
// The exact type, where the schema says dynamic. Otherwise NULL.
const char *tf_type_of(const tf_value *value);

// These read null as false, 0, "" or empty. They give the same for what they cannot read, and the
// hook has then halted: it runs to its end, but its result and later diagnostics are ignored.
// A value of the wrong kind halts it with an error at that value. An unknown halts it without one,
// and the host asks again when more is known.
bool tf_as_bool(const tf_value *value);
int64_t tf_as_int(const tf_value *value);
uint64_t tf_as_uint(const tf_value *value);
// The nearest double.
double tf_as_double(const tf_value *value);
// Every digit of a number, or "inf" or "-inf".
const char *tf_as_decimal(const tf_value *value);
// UTF-8, ended by a zero byte. Text may hold zero bytes of its own, which tf_text_size counts.
const char *tf_as_text(const tf_value *value);
size_t tf_text_size(const tf_value *value);
// The size of a sequence or a mapping, its values by position, and a mapping's keys, in order.
size_t tf_count(const tf_value *collection);
const tf_value *tf_at(const tf_value *collection, size_t index);
const tf_value *tf_key_at(const tf_value *mapping, size_t index);
// A key that the mapping lacks is an error, so that a misspelt name is not taken for null.
const tf_value *tf_get(const tf_value *mapping, const char *key);
bool tf_has(const tf_value *mapping, const char *key);

// These copy the text that they are given.
const tf_value *tf_unknown(void);
const tf_value *tf_bool(bool value);
const tf_value *tf_int(int64_t value);
const tf_value *tf_uint(uint64_t value);
const tf_value *tf_double(double value);
const tf_value *tf_decimal(const char *digits);
const tf_value *tf_text(const char *text);
const tf_value *tf_text_n(const char *text, size_t size);
TF_PRINTF(1) const tf_value *tf_format(const char *format, ...);
// Gives a dynamic result an exact type. Without one, it gets tuple and object types.
const tf_value *tf_typed(const char *type, const tf_value *value);
tf_value *tf_sequence(void);
tf_value *tf_mapping(void);
// These return the collection, so that calls can be nested. tf_put takes a text value as the key.
tf_value *tf_push(tf_value *sequence, const tf_value *element);
tf_value *tf_set(tf_value *mapping, const char *key, const tf_value *value);
tf_value *tf_put(tf_value *mapping, const tf_value *key, const tf_value *value);

// Diagnostics

// The diagnostic points at where `culprit` is in the hook's arguments; pass NULL for no place.
// The first line of the message is its summary, and the rest its detail.
// tf_error returns NULL, for `return tf_error(...)`.
TF_PRINTF(2) const tf_value *tf_error(const tf_value *culprit, const char *format, ...);
TF_PRINTF(2) void tf_warn(const tf_value *culprit, const char *format, ...);
// Whether the hook has reported an error or has halted, so that its result no longer matters.
bool tf_stopped(void);

// The seed

// A named stream of a seed. Every SDK draws the same values from it.
typedef struct tf_stream tf_stream;

// A stream of this call's seed. Asking for a name again continues it. In a plan that has no seed
// yet, it draws from 32 zero bytes, and the host keeps only seedless results. In any other call
// without a seed, it halts the hook with an error.
tf_stream *tf_stream_named(const char *name);
// Starts a stream of any seed.
tf_stream *tf_stream_new(const uint8_t seed[32], const char *name);
void tf_bytes(tf_stream *stream, void *buffer, size_t size);
// An empty range halts the hook with an error. To choose an item, use items[tf_below(s, count)].
uint64_t tf_below(tf_stream *stream, uint64_t n);
int64_t tf_integer(tf_stream *stream, int64_t min, int64_t max);
void tf_shuffle(tf_stream *stream, void *items, size_t count, size_t item_size);
// Gives the time at which a fresh seed was drawn. A derived seed has none.
bool tf_seed_time(uint64_t *unix_ms);

// The circumstances of compute and plan

// False while planning, when costly attributes can be left out.
bool tf_applying(void);
// The stored arguments and results that an update starts from. Null on create.
const tf_value *tf_prior(void);
// Whether this update is due to an expiry, or to a change in an argument that renews. tf_seed_time
// then gives when the host noticed it.
bool tf_expired(void);
// A mapping of the guest's settings, with their defaults. In a function or another hook, each is
// null.
const tf_value *tf_settings(void);

// The schema
//
// The fields are the keys of the contract's schema document. An array of structs ends with {0},
// and an array of strings with NULL. New fields come last, so positional initialisers stay right.

// JSON text, such as "8" or TF_JSON(["tcp", "udp"]).
typedef const char *tf_json;
#define TF_JSON(...) #__VA_ARGS__

// Write object and tuple types with TF_JSON, as in TF_JSON(["object", {"port": "number"}]).
#define TF_STRING "\"string\""
#define TF_NUMBER "\"number\""
#define TF_BOOL "\"bool\""
#define TF_DYNAMIC "\"dynamic\""
#define TF_LIST(element) "[\"list\"," element "]"
#define TF_SET(element) "[\"set\"," element "]"
#define TF_MAP(element) "[\"map\"," element "]"

// TF_NEST_GROUP is for blocks only.
typedef enum { TF_NEST_SINGLE, TF_NEST_LIST, TF_NEST_SET, TF_NEST_MAP, TF_NEST_GROUP } tf_nesting;

// At the top level, TF_INHERIT means TF_REPLACE for a change, and nothing for an expiry.
// TF_RENEW updates as an expiry does. It is for a top-level argument, and needs a result that
// expires by TF_UPDATE.
typedef enum { TF_INHERIT, TF_REPLACE, TF_UPDATE, TF_RENEW } tf_on_change;

typedef struct tf_attribute {
  const char *name;
  // Either a type, or nested attributes with their nesting.
  tf_json type;
  const struct tf_attribute *attributes;
  tf_nesting nesting;
  tf_on_change on_change;
  const char *description, *deprecated, *alias_of;
  tf_json default_value, min, max, one_of, limit, examples;
  // 0 is no bound.
  size_t min_length, max_length;
  bool required, optional, computed, sensitive, write_only, empty_is_null, whole;
  bool follows, seedless, costly;
  // Maps a spelling to a canonical form. One with the form of the prior value changes nothing.
  const tf_value *(*normalize)(const tf_value *value);
  // A regular expression that a string must match somewhere, so anchor it.
  const char *pattern;
  // The bounds of each element of a list, a set or a map, as in &(tf_attribute){.min = "1"}.
  // A null element passes.
  const struct tf_attribute *elements;
  // Names the map or set argument whose keys this map has. An update keeps each element whose
  // input is the same.
  const char *keyed_by;
  // Makes this result the moment, in RFC 3339, after which the resource is replaced or updated.
  tf_on_change expires;
  // For a result that was added with no new schema version: a state in which it is null goes to
  // upgrade.
  bool backfill;
  // Like follows, but only for a change to one of these arguments, or an expiry. An unknown in any
  // other argument leaves this result known.
  const char *const *follows_only;
} tf_attribute;

typedef struct tf_block {
  const char *name;
  tf_nesting nesting;
  tf_on_change on_change;
  const tf_attribute *attributes;
  const struct tf_block *blocks;
  size_t min_items, max_items;
  const char *description, *deprecated;
} tf_block;

typedef struct {
  // As written.
  const tf_value *config;
  // Null on create.
  const tf_value *prior;
  // The configuration with defaults and kept results. What is left to compute is unknown.
  const tf_value *proposed;
  // The changes that replace the resource: a sequence of paths, each a sequence of names and
  // indices. The hook may put another in its place.
  const tf_value *replace;
  // Whether config and the settings are free of unknowns.
  bool known;
  // Whether there is a seed yet. Without one, the host keeps only seedless results.
  bool seeded;
} tf_plan;

// What happens without a plan hook: calls compute if the host wants the results now, and otherwise
// gives an empty mapping.
const tf_value *tf_plan_compute(const tf_plan *plan);

// Make one with tf_fits, tf_breaks or tf_undecided.
typedef struct {
  bool fits;
  const tf_value *restated;
  const char *broken_rule;
} tf_verdict;

// `restated` holds the computed attributes that change with the arguments, and may be NULL.
tf_verdict tf_fits(const tf_value *restated);
// The rule should not quote the result.
tf_verdict tf_breaks(const char *rule);
tf_verdict tf_undecided(void);

// A managed resource, a data source or an ephemeral resource.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order of the fields is public.
typedef struct {
  const char *name, *description, *deprecated, *example;
  const tf_attribute *attributes;
  const tf_block *blocks;
  // The names of the seed and keepers arguments.
  const char *seed, *keepers;
  bool verbatim_seed, secret;
  uint32_t version;
  const char *const *moves_from;

  // Returns a mapping of the computed attributes, given the arguments with their defaults.
  const tf_value *(*compute)(const tf_value *args);
  // Checks rules that span attributes. It also runs on destroy, so it should refuse only what
  // could never have been created.
  void (*validate)(const tf_value *config);
  // Takes over from compute where a resource needs to see unknowns, or a say in whether it is
  // replaced. Returns the attributes to lay over the proposed state.
  const tf_value *(*plan)(tf_plan *plan);
  struct {
    const char *description;
    const char *const *examples;
    // Returns the attributes that an id, a text value, stands for.
    const tf_value *(*state)(const tf_value *id);
    // Judges an imported result against the first configuration that differs from it. `proposed`
    // has the configured arguments and the prior results. Reading an unknown leaves it undecided.
    tf_verdict (*adopt)(const tf_value *prior, const tf_value *proposed);
  } import;
  // Returns a stored state in today's schema, with null for what it cannot know.
  const tf_value *(*upgrade)(const char *source_type, uint32_t source_version,
                             const tf_value *state);
  // The host serves P_sealed_x beside P_x, with the sensitive results encrypted in the state.
  bool seal;
  // A replace by -replace or replace_triggered_by fails, with this message as the way out.
  const char *refuse_replace;
  // The type itself is sealed, so that there is no clear one.
  bool seal_only;
} tf_resource;

typedef struct {
  const char *name;
  tf_json type;
  const char *description;
  tf_json examples;
  bool nullable;
} tf_parameter;

typedef struct {
  const char *name, *summary, *description, *deprecated, *example;
  const tf_parameter *parameters;
  tf_parameter variadic;
  tf_json returns;
  // Gives call the seed that this type derives from that argument.
  struct {
    const char *parameter, *type;
  } seed;
  // Makes the function a view of a data source, in place of call.
  struct {
    const char *name, *result;
  } data_source;
  // Gets a sequence of the arguments, with any variadic ones at its end.
  const tf_value *(*call)(const tf_value *args);
} tf_function;

typedef struct {
  const char *name, *version, *description;
  const tf_resource *resources, *data_sources, *ephemeral_resources;
  const tf_function *functions;
  // The guest's arguments of the provider block, for tf_settings.
  const tf_attribute *settings;
  // Asks for more than the sandbox's defaults, as in TF_JSON({"fuel": 20000000000}).
  tf_json limits;
} tf_guest;

extern const tf_guest tfwasm_guest;

#endif
