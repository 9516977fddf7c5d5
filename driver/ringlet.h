// The driver of any Ringlet core behind its AXI4-Lite or Wishbone adapter.
//
// C99, with no heap and no global state. It needs no library but the memcpy and memset that a compiler may call.
// Buffers hold the standards' bytes, at any alignment. One `ringlet_device` serves one thread at a time.
// C++ may include this header as it is; compile the driver's own files as C.
#ifndef RINGLET_H
#define RINGLET_H

#include <stddef.h>
#include <stdint.h>

#include "ringlet_constants.h"
#include "ringlet_pins.h"

#ifdef __cplusplus
extern "C" {
#endif

// Every call returns RINGLET_OK, one of these, or the RINGLET_CODE_ with which the core refused.
// A signature is valid only if its verification returns RINGLET_OK.
enum {
  RINGLET_OK = 0,
  RINGLET_ERROR_ARGUMENT = -1,   // a null pointer, a wrong size, or a set of the other scheme
  RINGLET_ERROR_RANDOM = -2,     // `random` is missing or failed
  RINGLET_ERROR_OVERFLOW = -3,   // the result did not fit, and was dropped
  RINGLET_ERROR_SELF_TEST = -4,  // a known answer was wrong
  // The self-test of a core with pinned keys has no signature by one of them, and found nothing else wrong.
  RINGLET_ERROR_NO_SIGNATURE = -20,
  // After any of the rest the driver zeroizes the core, which is how a command is abandoned. Load keys again.
  RINGLET_ERROR_SEQUENCE = -5,  // a call that does not belong to the command in progress
  RINGLET_ERROR_TIMEOUT = -6,   // no progress in `poll_limit` polls
  RINGLET_ERROR_BUS = -7,       // a callback failed, or the adapter refused an access
  RINGLET_ERROR_CLEARED = -8,   // something else has reset or zeroized the core
  RINGLET_ERROR_PROTOCOL = -9,  // no adapter or core of this version, or a damaged response
  RINGLET_ERROR_PAIRWISE = -10  // a new private key does not work with its public key
};

#define RINGLET_DEFAULT_POLL_LIMIT 10000000u

// Each call that makes a key pair then tests it: it encapsulates and decapsulates, or signs and verifies. That keeps a
// ciphertext or a signature on the stack, so allow 6 KiB for it. Compile the driver with this as 0 to leave it out.
// A core with pinned keys cannot verify under a new key, so its ML-DSA pairs are not tested.
#ifndef RINGLET_PAIRWISE_TEST
#define RINGLET_PAIRWISE_TEST 1
#endif

// What the driver needs of its surroundings. A callback that returns int returns zero for success.
// Only `read` and `write` are required, and only by `ringlet_init`; leave the others zero.
typedef struct {
  void *context;
  // One 32-bit access at a byte offset. Accesses must reach the adapter in order.
  int (*read)(void *context, uint32_t offset, uint32_t *value);
  int (*write)(void *context, uint32_t offset, uint32_t value);
  // Secret, uniformly random bytes, for key generation, encapsulation, hedged signing and `ringlet_seed`,
  // and for a masked core's seed and shares.
  int (*random)(void *context, uint8_t *bytes, size_t size);
  // Writes `count` aligned little-endian words to IN, as ROOM allows, by DMA. It returns how many it has written:
  // zero leaves them to the driver, and a negative number fails the command.
  //
  // It gets only public keys, ciphertexts, signatures, contexts and messages to sign, verify or hash, where they lie
  // in the caller's buffers or among the self-tests' constants. Private keys, roots, seeds, m, rnd, plaintexts and all
  // that is on the driver's own stack go through `write`. Its duties:
  //  - Return zero for memory that the DMA engine cannot read, which may include the caller's stack.
  //  - Before it starts the engine, write the words back from any data cache, and then issue a barrier: the engine
  //    must see them, and the driver's earlier writes must have reached the adapter.
  //  - Return only when the engine has stopped and its last write has reached the adapter, with a barrier again.
  //  - Bound its wait, and never acknowledge CLEARED or REFUSED: the driver must find them.
  ptrdiff_t (*feed)(void *context, const void *words, size_t count);
  // Called after each poll that found nothing to do. It may sleep, for a bounded time.
  void (*idle)(void *context);
  // How many such polls in a row are a time-out. Zero is RINGLET_DEFAULT_POLL_LIMIT.
  uint32_t poll_limit;
} ringlet_platform;

typedef struct {
  char name[RINGLET_NAME_BYTES + 1];  // what the core calls itself
  uint8_t code;                       // the last command's RINGLET_CODE_, or zero if it had no answer
  uint16_t attempts;                  // and how many attempts its signature took

  // The rest is the driver's own.
  ringlet_platform platform;
  int error;       // the first fault of the command in progress
  uint8_t open;    // a command has begun and not finished
  uint8_t clean;   // the core holds no part of an abandoned command
  uint8_t opcode;
  uint8_t slot;
  uint8_t held;    // bytes in `word`, which waits until it is known whether it is the last
  uint32_t word;
  uint32_t room;
  uint8_t secret;  // how many of the next bytes must not go to `feed`
  uint16_t argument;
  uint8_t seeded;  // the core has had a SEED since its last wipe, or its vault wrapper seeds it
  uint8_t plain;   // as `ringlet_use_plain_forms` set it
  volatile uint32_t *registers;  // null unless they are mapped
} ringlet_device;

// Zeroizes the core, checks its version and reads its name.
int ringlet_init(ringlet_device *device, const ringlet_platform *platform);

// The same for registers at an address, which is several times faster: each access is one volatile load or store, so
// the address must be uncached and keep accesses in order. Buffers that are aligned to a word move fastest.
// `platform` may be null. Its `read` and `write` are not used, and all else in it is.
int ringlet_init_mapped(ringlet_device *device, volatile void *registers, const ringlet_platform *platform);

// Abandons any command, clears every key, and returns when the core has finished wiping itself.
int ringlet_zeroize(ringlet_device *device);

// A few words for any result.
const char *ringlet_describe(int result);

// Clears memory in a way that the compiler keeps.
void ringlet_wipe(void *bytes, size_t size);

// ---- Any command of any core. ----

// One whole command. `result_size`, which may be null, gets the bytes that were put in `result`.
int ringlet_command(ringlet_device *device, ringlet_opcode opcode, uint8_t slot, uint16_t argument, const void *fields,
                    size_t size, void *result, size_t capacity, size_t *result_size);

// The same in pieces: begin, any number of updates and pads, then finish. A fault is kept and returned again by
// every later step, so it is enough to check the last.
int ringlet_begin(ringlet_device *device, ringlet_opcode opcode, uint8_t slot, uint16_t argument);
int ringlet_update(ringlet_device *device, const void *bytes, size_t size);
int ringlet_pad(ringlet_device *device);  // zeros to the end of a word

typedef struct {
  void *bytes;
  size_t size;
} ringlet_buffer;

// The result fills `count` buffers in turn, each from the start of a word. Zeros that pad a buffer's last word need
// no room. A negative result clears the buffers, and so does RINGLET_CODE_FAULT.
int ringlet_finish(ringlet_device *device, const ringlet_buffer *buffers, size_t count, size_t *result_size);

// ---- ML-KEM and ML-DSA. A size must be exactly the set's. A call that fails clears its outputs. ----

// Each is zero for a set that has no such thing.
size_t ringlet_seed_size(ringlet_set set);
size_t ringlet_public_key_size(ringlet_set set);
size_t ringlet_ciphertext_size(ringlet_set set);
size_t ringlet_signature_size(ringlet_set set);

// Makes a key pair, and leaves its private half in the core. The processor draws the seed, which gives the whole key,
// so it passes through memory and the bus. To keep it, pass `seed`; with null and 0 the driver wipes its own copy.
int ringlet_keygen(ringlet_device *device, ringlet_set set, uint8_t *seed, size_t seed_size, uint8_t *public_key,
                   size_t public_key_size);
int ringlet_keygen_from_seed(ringlet_device *device, ringlet_set set, const uint8_t *seed, size_t seed_size,
                             uint8_t *public_key, size_t public_key_size);

// Loads a private key: a seed, or the standard's expanded form.
int ringlet_load_key(ringlet_device *device, ringlet_set set, const uint8_t *key, size_t size);

int ringlet_encaps(ringlet_device *device, ringlet_set set, const uint8_t *public_key, size_t public_key_size,
                   uint8_t *ciphertext, size_t ciphertext_size, uint8_t secret[RINGLET_ML_KEM_SECRET_BYTES]);

// A ciphertext that was altered gives RINGLET_OK and an unrelated secret, as FIPS 203 requires.
int ringlet_decaps(ringlet_device *device, ringlet_set set, const uint8_t *ciphertext, size_t ciphertext_size,
                   uint8_t secret[RINGLET_ML_KEM_SECRET_BYTES]);

// How a message is signed or verified. Null, or all zeros, is hedged, pure ML-DSA with an empty context.
typedef struct ringlet_options {
  const void *context;
  size_t context_size;
  enum ringlet_message_kind {
    RINGLET_PURE,       // the message itself
    RINGLET_PREHASHED,  // HashML-DSA: the hash's DER object identifier, then the digest
    RINGLET_EXTERNAL_MU // the 64 bytes of mu, which already cover the context
  } message;
  int deterministic;
} ringlet_options;

#ifdef __cplusplus
// C++ keeps those names inside the struct. These make them global, as they are in C.
typedef ringlet_options::ringlet_message_kind ringlet_message_kind;
static const ringlet_message_kind RINGLET_PURE = ringlet_options::RINGLET_PURE;
static const ringlet_message_kind RINGLET_PREHASHED = ringlet_options::RINGLET_PREHASHED;
static const ringlet_message_kind RINGLET_EXTERNAL_MU = ringlet_options::RINGLET_EXTERNAL_MU;
#endif

int ringlet_sign(ringlet_device *device, ringlet_set set, const ringlet_options *options, const void *message,
                 size_t message_size, uint8_t *signature, size_t signature_size);

// RINGLET_CODE_INVALID is the answer to any bad signature, one of the wrong size included.
int ringlet_verify(ringlet_device *device, ringlet_set set, const ringlet_options *options, const uint8_t *public_key,
                   size_t public_key_size, const uint8_t *signature, size_t signature_size, const void *message,
                   size_t message_size);

// The same for a message that comes in pieces, each through `ringlet_update`. Once the first call has succeeded,
// make the last one or zeroize.
int ringlet_sign_begin(ringlet_device *device, ringlet_set set, const ringlet_options *options);
int ringlet_sign_finish(ringlet_device *device, uint8_t *signature, size_t signature_size);
int ringlet_verify_begin(ringlet_device *device, ringlet_set set, const ringlet_options *options,
                         const uint8_t *public_key, size_t public_key_size, const uint8_t *signature,
                         size_t signature_size);
int ringlet_verify_finish(ringlet_device *device);

// ---- Keys and randomness that the processor does not see, on a core with Vault=1. ----
//
// Behind the vault wrapper the first two calls return RINGLET_CODE_KEY_LOCKED, and are not needed. Without it, repeat
// them after every zeroize; whoever makes them knows all that the core derives and draws.

// Mixes RINGLET_SEED_BYTES from the platform's `random` into the core's generator. A masked core takes this too.
int ringlet_seed(ringlet_device *device);

// The core takes one root after each reset or zeroize.
int ringlet_load_root(ringlet_device *device, const uint8_t root[RINGLET_ROOT_BYTES]);

// Makes the key pair that the root gives for this label and set, and leaves its private half in the core. With no root
// it returns RINGLET_CODE_NO_KEY.
int ringlet_derive_key(ringlet_device *device, ringlet_set set, const uint8_t label[RINGLET_LABEL_BYTES],
                       uint8_t *public_key, size_t public_key_size);

// As `ringlet_keygen`, `_encaps`, `_sign` and `_sign_begin`, but the core's generator takes the place of `random`.
// They return RINGLET_CODE_NO_SEED if it has no seed, or the wrapper's noise has failed. A drawn key lasts until a
// zeroize or the next key of its standard, and cannot be made again. `options` must not be deterministic.
int ringlet_draw_key(ringlet_device *device, ringlet_set set, uint8_t *public_key, size_t public_key_size);
int ringlet_encaps_drawn(ringlet_device *device, ringlet_set set, const uint8_t *public_key, size_t public_key_size,
                         uint8_t *ciphertext, size_t ciphertext_size, uint8_t secret[RINGLET_ML_KEM_SECRET_BYTES]);
int ringlet_sign_drawn(ringlet_device *device, ringlet_set set, const ringlet_options *options, const void *message,
                       size_t message_size, uint8_t *signature, size_t signature_size);
int ringlet_sign_drawn_begin(ringlet_device *device, ringlet_set set, const ringlet_options *options);

// ---- A masked core, which is one whose name ends in "-masked". ----
//
// All the calls for ML-KEM above work on it. The driver seeds it from `random` after each wipe, unless the vault
// wrapper does. It splits each seed and m with fresh bytes from `random`, and joins the shares of each secret. An
// expanded key and a root have no form in shares, so loading one is not protected.
//
// Any call may return RINGLET_CODE_FAULT. The core has then detected a fault, and has usually wiped itself. Call
// `ringlet_zeroize` to be sure, and load its root and key again.

// With a non-zero `plain`, those calls send and receive whole secrets, which is not protected, until `ringlet_init`.
int ringlet_use_plain_forms(ringlet_device *device, int plain);

// For a caller who keeps secrets in shares: all of one and then all of the other, whose XOR is the secret. These calls
// never join them. A core that is not masked answers RINGLET_CODE_BAD_ARGUMENT.
int ringlet_keygen_shares(ringlet_device *device, ringlet_set set, const uint8_t seed[2 * RINGLET_ML_KEM_SEED_BYTES],
                          uint8_t *public_key, size_t public_key_size);
int ringlet_encaps_shares(ringlet_device *device, ringlet_set set, const uint8_t *public_key, size_t public_key_size,
                          uint8_t *ciphertext, size_t ciphertext_size, uint8_t secret[2 * RINGLET_ML_KEM_SECRET_BYTES]);
int ringlet_encaps_drawn_shares(ringlet_device *device, ringlet_set set, const uint8_t *public_key,
                                size_t public_key_size, uint8_t *ciphertext, size_t ciphertext_size,
                                uint8_t secret[2 * RINGLET_ML_KEM_SECRET_BYTES]);
int ringlet_decaps_shares(ringlet_device *device, ringlet_set set, const uint8_t *ciphertext, size_t ciphertext_size,
                          uint8_t secret[2 * RINGLET_ML_KEM_SECRET_BYTES]);

// ---- SHA-3 and SHAKE, on a core with Hash=1. The keys that it holds stay. ----

// `digest_size` is exactly that of a SHA-3 function, or from 1 to RINGLET_SHAKE_MAX_BYTES for a SHAKE. The message may
// go to `feed`, unless it comes in pieces of under 64 bytes.
int ringlet_hash(ringlet_device *device, ringlet_hash_function function, const void *message, size_t message_size,
                 uint8_t *digest, size_t digest_size);

// The same for a message that comes in pieces, each through `ringlet_update`. Both calls take the same size.
int ringlet_hash_begin(ringlet_device *device, ringlet_hash_function function, size_t digest_size);
int ringlet_hash_finish(ringlet_device *device, uint8_t *digest, size_t digest_size);

// ---- Start-up self-tests against known answers. ----
//
// A core with pinned keys must refuse the known answers' key, and accept the signatures that `ringlet export
// --self-test` has stored. With none stored, a self-test of ML-DSA returns RINGLET_ERROR_NO_SIGNATURE.

#define RINGLET_SELF_TEST_BYTES (RINGLET_ML_DSA_87_PUBLIC_KEY_BYTES + RINGLET_ML_DSA_87_SIGNATURE_BYTES)

// Tests every operation of a set whose keys the core can make, then zeroizes. `scratch` must hold the set's public
// key and its ciphertext or signature; RINGLET_SELF_TEST_BYTES is enough for any.
int ringlet_self_test(ringlet_device *device, ringlet_set set, uint8_t *scratch, size_t size);

// Tests verification alone, with a good and a bad case. The linker can drop each example that is not named.
typedef struct ringlet_example ringlet_example;
extern const ringlet_example ringlet_ml_dsa_44_example, ringlet_ml_dsa_65_example, ringlet_ml_dsa_87_example;
int ringlet_self_test_verify(ringlet_device *device, const ringlet_example *example);

#ifdef __cplusplus
}
#endif

#endif
