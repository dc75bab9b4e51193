// The bench guest in C. Built natively, `PROGRAM n` prints what the function work(n) returns.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

// Sorts n * 1024 numbers, and returns a digest of their order. NULL if they do not fit in memory.
static const char *work(uint64_t n) {
  static char text[9];
  uint32_t *numbers = n < 1 << 20 ? calloc((size_t)n + 1, 1024 * sizeof *numbers) : NULL;
  if (!numbers) {
    return NULL;
  }
  size_t count = (size_t)n * 1024;
  uint32_t state = 1, digest = 0;
  for (size_t i = 0; i < count; i++) {
    numbers[i] = state = state * 1664525 + 1013904223;
  }
  qsort(numbers, count, sizeof *numbers, compare);
  for (size_t i = 0; i < count; i++) {
    digest = digest * 31 + numbers[i];
  }
  free(numbers);
  snprintf(text, sizeof text, "%08" PRIx32, digest);
  return text;
}

#ifdef __wasi__

#include <tfwasm.h>

static const tf_value *call(const tf_value *args) {
  const char *text = work(tf_as_uint(tf_at(args, 0)));
  return text ? tf_text(text) : tf_error(tf_at(args, 0), "n is too large");
}

static const tf_parameter parameters[] = {
    {.name = "n", .type = TF_NUMBER, .examples = TF_JSON([1])},
    {0},
};

static const tf_function functions[] = {
    {.name = "work", .parameters = parameters, .returns = TF_STRING, .call = call},
    {0},
};

const tf_guest tfwasm_guest = {.name = "bench", .version = "0.1.0", .functions = functions};

#else

int main(int argc, char **argv) {
  const char *text = argc == 2 ? work(strtoull(argv[1], NULL, 10)) : NULL;
  if (!text) {
    fputs("usage: PROGRAM n, where n * 4 KiB fit in memory\n", stderr);
    return EXIT_FAILURE;
  }
  puts(text);
}

#endif
