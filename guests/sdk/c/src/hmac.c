// HMAC (RFC 2104) over SHA-256 (FIPS 180-4), which the C library lacks.

#include "internal.h"

#include <string.h>

enum { BLOCK = 64, DIGEST = 32 };

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static const uint32_t initial_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                          0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate(uint32_t word, int by) {
  return word >> by | word << (32 - by);
}

static void compress(uint32_t state[8], const uint8_t block[BLOCK]) {
  uint32_t w[64] = {0};
  for (size_t i = 0; i < BLOCK; i++) {
    w[i / 4] = w[i / 4] << 8 | block[i];
  }
  for (size_t i = 16; i < 64; i++) {
    uint32_t s0 = rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3;
    uint32_t s1 = rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10;
    w[i] = w[i - 16] + s0 + w[i - 7] + s1;
  }
  uint32_t v[8];
  memcpy(v, state, sizeof v);
  for (size_t i = 0; i < 64; i++) {
    uint32_t choose = (v[4] & v[5]) ^ (~v[4] & v[6]);
    uint32_t majority = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
    uint32_t sum0 = rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22);
    uint32_t sum1 = rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25);
    uint32_t carried = v[7] + sum1 + choose + round_constants[i] + w[i];
    for (size_t j = 7; j > 0; j--) {
      v[j] = v[j - 1];
    }
    v[4] += carried;
    v[0] = carried + sum0 + majority;
  }
  for (size_t i = 0; i < 8; i++) {
    state[i] += v[i];
  }
}

// Hashes one block that holds the masked key, and then the message.
static void hash_keyed(const uint8_t key[32], uint8_t mask, const uint8_t *message, size_t size,
                       uint8_t digest[DIGEST]) {
  uint32_t state[8];
  memcpy(state, initial_state, sizeof state);
  uint8_t block[BLOCK];
  for (size_t i = 0; i < BLOCK; i++) {
    block[i] = i < 32 ? key[i] ^ mask : mask;
  }
  compress(state, block);

  uint64_t bits = 8 * ((uint64_t)size + BLOCK);
  for (; size >= BLOCK; message += BLOCK, size -= BLOCK) {
    compress(state, message);
  }
  memset(block, 0, BLOCK);
  memcpy(block, message, size);
  block[size] = 0x80;
  if (size >= BLOCK - 8) {
    compress(state, block);
    memset(block, 0, BLOCK);
  }
  for (size_t i = 0; i < 8; i++) {
    block[BLOCK - 1 - i] = (uint8_t)(bits >> 8 * i);
  }
  compress(state, block);

  for (size_t i = 0; i < DIGEST; i++) {
    digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
  }
}

void tfi_hmac(const uint8_t key[32], const uint8_t *message, size_t size, uint8_t digest[32]) {
  uint8_t inner[DIGEST];
  hash_keyed(key, 0x36, message, size, inner);
  hash_keyed(key, 0x5c, inner, sizeof inner, digest);
}
