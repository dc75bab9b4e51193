// Wine 8 lacks bcryptprimitives.dll, from which Rust's standard library takes its entropy.

#include <stddef.h>

unsigned char SystemFunction036(void *bytes, unsigned count);

__declspec(dllexport) int ProcessPrng(void *bytes, size_t count) {
  return SystemFunction036(bytes, (unsigned)count);
}
