// The mac guest makes a locally administered unicast MAC address, which no maker's card has.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <tfwasm.h>

enum { OCTETS = 6, MULTICAST = 0x01, LOCAL = 0x02 };

typedef struct {
  uint8_t octets[OCTETS];
  size_t count;
} address;

// Reads up to six octets, as in 02:00:5e or 02-00-5E. Anything else gives none.
static address parse(const tf_value *value) {
  const unsigned char *text = (const unsigned char *)tf_as_text(value);
  size_t size = tf_text_size(value);
  address parsed = {0};
  if (size % 3 != 2 || size / 3 >= OCTETS) {
    return parsed;
  }
  for (size_t i = 0; i < size; i += 3) {
    bool is_separated = i + 2 == size || text[i + 2] == ':' || text[i + 2] == '-';
    if (!isxdigit(text[i]) || !isxdigit(text[i + 1]) || !is_separated) {
      return (address){0};
    }
    parsed.octets[parsed.count++] = (uint8_t)strtoul((const char *)text + i, NULL, 16);
  }
  return parsed;
}

static const tf_value *format(address mac) {
  const uint8_t *o = mac.octets;
  const tf_value *all =
      tf_format("%02x:%02x:%02x:%02x:%02x:%02x", o[0], o[1], o[2], o[3], o[4], o[5]);
  return tf_text_n(tf_as_text(all), mac.count ? 3 * mac.count - 1 : 0);
}

static bool is_local_unicast(address mac) {
  return (mac.octets[0] & (LOCAL | MULTICAST)) == LOCAL;
}

static const tf_value *normalize(const tf_value *prefix) {
  return format(parse(prefix));
}

static void validate(const tf_value *config) {
  const tf_value *prefix = tf_get(config, "prefix");
  if (tf_is_null(prefix)) {
    return;
  }
  address parsed = parse(prefix);
  if (parsed.count == 0 || parsed.count == OCTETS) {
    tf_error(prefix, "prefix must be one to five octets\nWrite them in hex, as in 52:54:00.");
  } else if (!is_local_unicast(parsed)) {
    tf_error(prefix, "prefix is not locally administered and unicast\n"
                     "Make its second hex digit 2, 6, a or e.");
  }
}

static const tf_value *compute(const tf_value *args) {
  address mac = {.count = OCTETS}, prefix = parse(tf_get(args, "prefix"));
  tf_bytes(tf_stream_named("result"), mac.octets, OCTETS);
  mac.octets[0] = (mac.octets[0] | LOCAL) & ~MULTICAST;
  memcpy(mac.octets, prefix.octets, prefix.count);
  return tf_set(tf_mapping(), "result", format(mac));
}

static const tf_value *import_state(const tf_value *id) {
  address mac = parse(id);
  if (mac.count != OCTETS || !is_local_unicast(mac)) {
    return tf_error(NULL, "the id is not a locally administered unicast MAC address\n"
                          "Give six octets in hex, with 2, 6, a or e as the second digit.");
  }
  return tf_set(tf_mapping(), "result", format(mac));
}

static tf_verdict adopt(const tf_value *prior, const tf_value *proposed) {
  address mac = parse(tf_get(prior, "result")), prefix = parse(tf_get(proposed, "prefix"));
  bool fits = memcmp(mac.octets, prefix.octets, prefix.count) == 0;
  return fits ? tf_fits(NULL) : tf_breaks("it does not start with prefix");
}

static const tf_attribute attributes[] = {
    {.name = "prefix",
     .type = TF_STRING,
     .optional = true,
     .normalize = normalize,
     .examples = TF_JSON([ "52:54:00", "0A" ]),
     .description = "The first one to five octets, such as `52:54:00`."},
    {.name = "seed",
     .type = TF_STRING,
     .optional = true,
     .description = "Equal seeds give equal addresses."},
    {.name = "keepers",
     .type = TF_MAP(TF_STRING),
     .optional = true,
     .description = "A change here draws a new address."},
    {.name = "result",
     .type = TF_STRING,
     .computed = true,
     .description = "The address, in lowercase with colons."},
    {0},
};

static const char *const import_examples[] = {"52:54:00:12:34:56", NULL};

static const tf_resource resources[] = {
    {.name = "mac_address",
     .description = "A random MAC address that is locally administered and unicast.",
     .seed = "seed",
     .keepers = "keepers",
     .attributes = attributes,
     .validate = validate,
     .compute = compute,
     .import = {.description = "The id is the address.",
                .examples = import_examples,
                .state = import_state,
                .adopt = adopt}},
    {0},
};

const tf_guest tfwasm_guest = {.name = "mac", .version = "0.1.0", .resources = resources};
