// wasi-libc ignores TZ, and would pass UTC off as the zone's time. These take the place of its
// functions, to fail instead. They are weak, so that a guest can bring its own.

#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require_utc(void) {
  static const char *const names[] = {"", "UTC", "UTC0", "Etc/UTC", "GMT", "GMT0"};
  const char *zone = getenv("TZ");
  bool is_utc = !zone;
  for (size_t i = 0; !is_utc && i < sizeof names / sizeof *names; i++) {
    is_utc = !strcmp(zone, names[i]);
  }
  if (!is_utc) {
    tfi_fault("the guest sets TZ, but its C library has no time zones; add the offset yourself, "
              "and use gmtime and timegm");
  }
}

__attribute__((weak)) struct tm *localtime_r(const time_t *moment, struct tm *fields) {
  require_utc();
  return gmtime_r(moment, fields);
}

__attribute__((weak)) struct tm *localtime(const time_t *moment) {
  static struct tm fields;
  return localtime_r(moment, &fields);
}

__attribute__((weak)) time_t mktime(struct tm *fields) {
  require_utc();
  return timegm(fields);
}
