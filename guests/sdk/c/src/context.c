// The call in progress: its diagnostics and its circumstances.

#include "internal.h"

#include <string.h>

tfi_context tfi_now;

static bool is_setting(const tf_value *value) {
  return value && (value == tfi_now.settings || is_setting(value->parent));
}

// A path leads into the hook's arguments, so a setting has none.
static tfi_path path_to(const tf_value *value) {
  if (!value || !value->parent || is_setting(value)) {
    return (tfi_path){0};
  }
  tfi_path path = path_to(value->parent);
  TFI_APPEND(path, value->step);
  return path;
}

static void report(bool is_warning, const tf_value *culprit, const char *format,
                   va_list arguments) {
  if (tfi_now.halted) {
    return;
  }
  const char *message = tfi_repair(tfi_vformat(format, arguments)).items;
  tfi_string summary = {message, strcspn(message, "\n")};
  const char *detail = message + summary.count;
  detail += strspn(detail, "\n");
  TFI_APPEND(tfi_now.diagnostics,
             (tfi_diagnostic){is_warning, summary, {detail, strlen(detail)}, path_to(culprit)});
  tfi_now.failed |= !is_warning;
}

const tf_value *tf_error(const tf_value *culprit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(false, culprit, format, arguments);
  va_end(arguments);
  return NULL;
}

void tf_warn(const tf_value *culprit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(true, culprit, format, arguments);
  va_end(arguments);
}

const tf_value *tfi_fault(const char *format, ...) {
  static const char name[] = "tfwasm:crash";
  static const tf_value root, crash = {.parent = &root, .step.name = {name, sizeof name - 1}};
  va_list arguments;
  va_start(arguments, format);
  const char *summary = tfi_vformat(format, arguments).items;
  va_end(arguments);
  TFI_HALT(&crash, "%s\nThis is a fault in the guest. Report it to its author.", summary);
  return NULL;
}

bool tf_stopped(void) {
  return tfi_now.failed || tfi_now.halted;
}

bool tf_applying(void) {
  return tfi_now.applying;
}

const tf_value *tf_prior(void) {
  return tfi_now.prior;
}

bool tf_expired(void) {
  return tfi_now.expired;
}

const tf_value *tf_settings(void) {
  return tfi_now.settings;
}

bool tf_seed_time(uint64_t *unix_ms) {
  bool timed = tfi_now.seed && tfi_now.seed->timed;
  *unix_ms = timed ? tfi_now.seed->unix_ms : 0;
  return timed;
}
