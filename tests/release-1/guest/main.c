// The first guest. Build it with `tfwasm build`, and check it with `tfwasm test`.

#include <tfwasm.h>

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz0123456789";

static const tf_attribute attributes[] = {
    {.name = "length",
     .type = TF_NUMBER,
     .default_value = "8",
     .whole = true,
     .min = "1",
     .max = "64",
     .description = "How many characters."},
    {.name = "seed",
     .type = TF_STRING,
     .optional = true,
     .description = "Equal seeds give equal results."},
    {.name = "keepers",
     .type = TF_MAP(TF_STRING),
     .optional = true,
     .description = "A change here draws a new result."},
    {.name = "result", .type = TF_STRING, .computed = true, .description = "The string."},
    {0},
};

static const tf_value *compute(const tf_value *args) {
  tf_stream *stream = tf_stream_named("result");
  int64_t length = tf_as_int(tf_get(args, "length"));
  char result[65] = ""; // The host holds length to the schema's max.
  for (int64_t i = 0; i < length; i++) {
    result[i] = alphabet[tf_below(stream, sizeof alphabet - 1)];
  }
  return tf_set(tf_mapping(), "result", tf_text(result));
}

static const tf_resource resources[] = {
    {.name = "first_example",
     .description = "A random string of lowercase letters and digits.",
     .seed = "seed",
     .keepers = "keepers",
     .attributes = attributes,
     .compute = compute},
    {0},
};

const tf_guest tfwasm_guest = {.name = "first", .version = "0.1.0", .resources = resources};
