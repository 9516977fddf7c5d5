// The boot ROM: checks an image's header, copies the image to RAM, verifies that copy and jumps to it. If it refuses
// the first image, it tries the second.
//
// The flash may change at any time, so nothing in it is read twice. image.py describes its content, and makes the
// same checks on the host.
#include "ringlet.h"
#include "soc.h"

#define SET RINGLET_ML_DSA_65
#define SIGNATURE_BYTES RINGLET_ML_DSA_65_SIGNATURE_BYTES
#define MAGIC 0x54424c52u  // "RLBT"
#define CONTEXT "ringlet-boot-v1"
// A poll is some tens of cycles, and the core's longest silence is one verification.
#define POLL_LIMIT 5000u

typedef struct {
  uint32_t magic, key, version, address, length;
} header;

#define SIGNATURE_OFFSET sizeof(header)
#define PAYLOAD_OFFSET (SIGNATURE_OFFSET + (SIGNATURE_BYTES + 3) / 4 * 4)

#define KEYS 2

// firmware.py writes this file from the two public keys. The core has only their hashes, and refuses any other key.
__attribute__((section(".keys"), aligned(4))) static const uint8_t keys[KEYS][RINGLET_ML_DSA_65_PUBLIC_KEY_BYTES] = {
#include "keys.inc"
};

// A signature that nobody made, with z = 0 and no hints. Its form and its norm are right, so that only the core's last
// step can refuse it, which is the comparison of its challenge. Five bytes hold two coefficients, each as 2^19 - z.
__attribute__((aligned(4))) static const struct {
  uint8_t challenge[48], z[640][5], hints[61];
} forgery = {.z = {[0 ... 639] = {0x00, 0x00, 0x08, 0x00, 0x80}}};

static void report(const char *cause) {
  print("refused: ");
  print(cause);
  print("\n");
}

static __attribute__((noreturn)) void give_up(void) {
  STAGE = STAGE_REFUSED;
  halt();
}

// A core that has failed, or been tampered with, is not asked about another image.
static void require(int result) {
  if (result == RINGLET_OK) return;
  report(ringlet_describe(result));
  give_up();
}

// If the feeder stops early or gets stuck, the driver takes over and finds out why. It reads only RAM.
//
// PicoRV32 has no cache and finishes each access before the next, so only the compiler needs a barrier. Another
// processor must also write the words back from its cache, and fence, as ringlet.h says.
static ptrdiff_t feed(void *context, const void *words, size_t count) {
  (void)context;
  if ((uintptr_t)words - RAM_BASE >= RAM_BYTES) return 0;
  __asm__ volatile("" ::: "memory");
  FEEDER_ADDRESS = (uintptr_t)words;
  FEEDER_COUNT = count;
  FEEDER_RUN = 1;
  for (uint32_t left = count, polls = 0; FEEDER_RUN; polls++) {
    const uint32_t now = FEEDER_COUNT;
    if (now != left) polls = 0;
    if (polls == POLL_LIMIT) FEEDER_RUN = 0;
    left = now;
  }
  return (ptrdiff_t)(count - FEEDER_COUNT);
}

static void copy_from_flash(void *destination, uint32_t offset, uint32_t size) {
  const volatile uint32_t *from = &REGISTER(FLASH_BASE + offset);
  uint32_t *to = destination;
#pragma clang loop unroll_count(8)
  for (uint32_t index = 0; index < size / 4; index++) to[index] = from[index];
}

static void erase(void *destination, uint32_t size) {
  volatile uint32_t *to = destination;
  for (uint32_t index = 0; index < size / 4; index++) to[index] = 0;
}

static int is_same_key(uint32_t one, uint32_t other) {
  for (size_t index = 0; index < sizeof keys[0]; index++) {
    if (keys[one][index] != keys[other][index]) return 0;
  }
  return 1;
}

// A bit for each key that is revoked. Where both keys are the same, either mark revokes both.
static uint32_t revoked_keys(void) {
  FLASH_BANK = BANK_MARKS;
  uint32_t revoked = 0;
  for (uint32_t key = 0; key < KEYS; key++) {
    if (REVOCATION_MARK(key) != ERASED) revoked |= 1u << key;
  }
  return revoked && is_same_key(0, 1) ? ~0u : revoked;
}

// Why the header is refused, or null. No sum is formed here, since one could wrap round.
static const char *check(const header *image, uint32_t revoked) {
  if (image->magic != MAGIC) return "no image";
  if (image->key >= KEYS) return "no such key";
  if (revoked >> image->key & 1) return "revoked key";
  if (image->version < MIN_VERSION) return "old version";
  const uint32_t offset = image->address - RAM_BASE, ram_size = RAM_SIZE;
  if (offset >= RAM_BYTES || offset % 4) return "bad address";
  if (!image->length || image->length % 4 || image->length > RAM_BYTES - offset ||
      image->length > FLASH_BYTES - PAYLOAD_OFFSET) {
    return "bad length";
  }
  return image->length > ram_size - (offset & (ram_size - 1)) ? "too large for the RAM" : NULL;
}

// Whether the signature is valid for the header and the first `length` bytes of the payload in RAM.
static int is_signed(ringlet_device *core, const uint8_t *signature, const header *image, uint32_t length) {
  static const ringlet_options options = {.context = CONTEXT, .context_size = sizeof CONTEXT - 1};
  ringlet_verify_begin(core, SET, &options, keys[image->key], sizeof keys[0], signature, SIGNATURE_BYTES);
  ringlet_update(core, image, sizeof *image);
  ringlet_update(core, (const void *)image->address, length);
  const int result = ringlet_verify_finish(core);
  if (result != RINGLET_CODE_INVALID) require(result);
  return result == RINGLET_OK;
}

// Starts the image in the selected bank, whose header this is, or returns why not.
static const char *start(ringlet_device *core, const header *image, uint32_t revoked) {
  const char *const cause = check(image, revoked);
  if (cause) return cause;

  // A pinned core refuses the driver's known answers. So the test is that it can refuse a forgery. The image
  // itself shows that it can accept.
  STAGE = STAGE_SELF_TEST;
  if (is_signed(core, (const uint8_t *)&forgery, image, 0)) require(RINGLET_ERROR_SELF_TEST);

  STAGE = STAGE_COPY;
  void *const copy = (void *)image->address;
  copy_from_flash(copy, PAYLOAD_OFFSET, image->length);

  STAGE = STAGE_VERIFY;
  if (!is_signed(core, (const uint8_t *)(FLASH_BASE + SIGNATURE_OFFSET), image, image->length)) {
    erase(copy, image->length);
    return "bad signature";
  }

  STAGE = STAGE_VERIFIED;
  print("verified\n");
  STAGE = STAGE_IMAGE;
  ((void (*)(void))copy)();
  halt();
}

int main(void) {
  static const ringlet_platform platform = {.feed = feed, .poll_limit = POLL_LIMIT};
  ringlet_device core;
  require(ringlet_init_mapped(&core, (volatile void *)CORE_BASE, &platform));

  const uint32_t revoked = revoked_keys();
  for (uint32_t bank = BANK_FIRST_IMAGE; bank <= BANK_SECOND_IMAGE; bank++) {
    header image;
    FLASH_BANK = bank;
    copy_from_flash(&image, 0, sizeof image);
    if (bank == BANK_SECOND_IMAGE) {
      if (image.magic != MAGIC) break;
      print("second image: ");
    }
    report(start(&core, &image, revoked));
  }
  give_up();
}
