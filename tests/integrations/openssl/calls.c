// What OpenSSL's command line cannot ask of the provider. The argument names a case.
#include <stdlib.h>
#include <sys/wait.h>

#include "uses.h"

static void pieces(void) {
  uint8_t signature[ROOM];
  size_t size = sizeof signature;
  EVP_PKEY *key = generated("ML-DSA-44", STOCK);
  EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ML-DSA-44", CORE);
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, CORE);
  CHECK(EVP_PKEY_sign_message_init(context, algorithm, NULL) == 1);
  CHECK(EVP_PKEY_sign_message_update(context, (const uint8_t *)"a mes", 5) == 1);
  EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(context);
  CHECK(EVP_PKEY_sign_message_update(context, (const uint8_t *)"s", 1) == 1);
  CHECK(EVP_PKEY_sign_message_update(copy, (const uint8_t *)"sage", 4) == 1);
  CHECK(EVP_PKEY_sign_message_final(copy, signature, &size) == 1);
  CHECK(stock_accepts(key, signature, size));

  for (size_t missing = 0; missing < 2; missing++) {
    CHECK(EVP_PKEY_verify_message_init(context, algorithm, NULL) == 1);
    CHECK(EVP_PKEY_CTX_set_signature(context, signature, size) == 1);
    CHECK(EVP_PKEY_verify_message_update(context, MESSAGE - missing) == 1);
    CHECK(EVP_PKEY_verify_message_final(context) == !missing);
  }

  // A context that is begun again no longer takes its message for mu.
  const OSSL_PARAM as_mu[] = {OSSL_PARAM_int("mu", &(int){1}), OSSL_PARAM_END};
  EVP_MD_CTX *reused = EVP_MD_CTX_new();
  CHECK(EVP_DigestVerifyInit_ex(reused, NULL, NULL, NULL, CORE, key, as_mu) == 1);
  CHECK(EVP_DigestVerifyInit_ex(reused, NULL, NULL, NULL, CORE, NULL, NULL) == 1);
  CHECK(EVP_DigestVerify(reused, signature, size, MESSAGE) == 1);
  EVP_MD_CTX_free(reused);

  EVP_PKEY_CTX_free(context);
  EVP_PKEY_CTX_free(copy);
  EVP_SIGNATURE_free(algorithm);
  EVP_PKEY_free(key);
}

// A key in the provider, from a part of one key and, unless `other` is null, the public half of another.
static EVP_PKEY *imported(const EVP_PKEY *one, const char *part, size_t cut, const EVP_PKEY *other) {
  uint8_t bytes[ROOM], public_key[ROOM];
  size_t size;
  OSSL_PARAM params[3] = {OSSL_PARAM_END};
  CHECK(EVP_PKEY_get_octet_string_param(one, part, bytes, sizeof bytes, &size));
  params[0] = OSSL_PARAM_construct_octet_string(part, bytes, size - cut);
  if (other) {
    CHECK(EVP_PKEY_get_octet_string_param(other, "pub", public_key, sizeof public_key, &size));
    params[1] = OSSL_PARAM_construct_octet_string("pub", public_key, size);
  }
  EVP_PKEY *key = NULL;
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, EVP_PKEY_get0_type_name(one), CORE);
  CHECK(EVP_PKEY_fromdata_init(context) == 1);
  EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params);
  EVP_PKEY_CTX_free(context);
  return key;
}

static int passes_check(EVP_PKEY *key) {
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, CORE);
  const int passes = EVP_PKEY_check(context) == 1;
  EVP_PKEY_CTX_free(context);
  return passes;
}

static void import_set(const char *set, int (*works)(EVP_PKEY *)) {
  EVP_PKEY *stock = generated(set, STOCK), *other = generated(set, STOCK);
  EVP_PKEY *from_seed = imported(stock, "seed", 0, NULL), *expanded = imported(stock, "priv", 0, NULL);
  EVP_PKEY *public_key = imported(stock, "pub", 0, NULL), *mixed = imported(stock, "seed", 0, other);
  EVP_PKEY *copy = EVP_PKEY_dup(expanded);
  CHECK(EVP_PKEY_eq(from_seed, stock) == 1 && EVP_PKEY_eq(expanded, public_key) == 1);
  CHECK(EVP_PKEY_eq(from_seed, other) == 0);
  CHECK(EVP_PKEY_get_bits(copy) == EVP_PKEY_get_bits(stock) && EVP_PKEY_get_size(copy) == EVP_PKEY_get_size(stock));
  CHECK(EVP_PKEY_get_security_bits(copy) == EVP_PKEY_get_security_bits(stock));
  EVP_PKEY_free(expanded);
  CHECK(works(copy) && passes_check(from_seed));
  REFUSED(passes_check(mixed), "did not pass its pairwise test");
  REFUSED(works(public_key), "needs a private key");
  REFUSED(imported(stock, "seed", 1, NULL), "a seed of");
  REFUSED(imported(stock, "priv", 1, NULL), "an expanded key of");
  REFUSED(imported(stock, "pub", 1, NULL), "a public key of");
  EVP_PKEY *keys[] = {stock, other, from_seed, public_key, mixed, copy};
  for (size_t index = 0; index < sizeof keys / sizeof keys[0]; index++) EVP_PKEY_free(keys[index]);
}

static void imports(void) {
  import_set("ML-KEM-512", decapsulates);
  import_set("ML-DSA-44", signs);
}

static void bad_arguments(void) {
  uint8_t bytes[ROOM], secret[32];
  EVP_PKEY *signing = generated("ML-DSA-44", STOCK), *receiving = generated("ML-KEM-512", CORE);
  REFUSED(sign(signing, CORE, bytes, &(size_t){2419}), "needs room for 2420 bytes");
  EVP_MD_CTX *hashing = EVP_MD_CTX_new();
  REFUSED(EVP_DigestSignInit_ex(hashing, NULL, "SHA256", NULL, CORE, signing, NULL), "no digest such as SHA256");

  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, receiving, CORE);
  const OSSL_PARAM fixed[] = {OSSL_PARAM_octet_string("ikme", secret, sizeof secret), OSSL_PARAM_END};
  REFUSED(EVP_PKEY_encapsulate_init(context, fixed) > 0, "ikme is not supported");
  CHECK(EVP_PKEY_encapsulate_init(context, NULL) == 1);
  REFUSED(EVP_PKEY_encapsulate(context, bytes, &(size_t){767}, secret, &(size_t){32}), "room for 768 bytes");
  REFUSED(EVP_PKEY_encapsulate(context, bytes, &(size_t){768}, secret, &(size_t){31}), "room for 32 bytes");
  CHECK(EVP_PKEY_decapsulate_init(context, NULL) == 1);
  REFUSED(EVP_PKEY_decapsulate(context, secret, &(size_t){31}, bytes, 768), "room for 32 bytes");
  REFUSED(EVP_PKEY_decapsulate(context, secret, &(size_t){32}, bytes, 767), "has 768 bytes, not 767");

  // The last coefficient is q - 1, and then q.
  memset(bytes, 0, sizeof bytes);
  bytes[767] = 0xD0;
  EVP_PKEY_free(signing);
  CHECK(signing = EVP_PKEY_new_raw_public_key_ex(NULL, "ML-KEM-512", CORE, bytes, 800));
  REFUSED(EVP_PKEY_set1_encoded_public_key(receiving, bytes, 800), "cannot be changed");
  bytes[766] = 0x10;
  REFUSED(EVP_PKEY_new_raw_public_key_ex(NULL, "ML-KEM-512", CORE, bytes, 800), "out of range");
  EVP_MD_CTX_free(hashing);
  EVP_PKEY_CTX_free(context);
  EVP_PKEY_free(signing);
  EVP_PKEY_free(receiving);
}

static void derived_keys(void) {
  uint8_t bytes[ROOM];
  size_t size = sizeof bytes;
  OSSL_PARAM *parts = NULL;
  EVP_PKEY *key = derived("ringlet:ML-KEM-512/calls"), *copy = EVP_PKEY_dup(key);
  REFUSED(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &parts), "no private part outside the core");
  REFUSED(EVP_PKEY_get_raw_private_key(key, bytes, &size), "no private part outside the core");
  CHECK(!EVP_PKEY_get_octet_string_param(key, "seed", bytes, sizeof bytes, &size));
  CHECK(!EVP_PKEY_get_octet_string_param(key, "priv", bytes, sizeof bytes, &size));
  EVP_PKEY_free(key);
  CHECK(decapsulates(copy));
  EVP_PKEY_free(copy);
}

static void recovery(void) {
  uint8_t signature[ROOM];
  size_t size = sizeof signature;
  EVP_PKEY *receiving = derived("ringlet:ML-KEM-512/calls"), *signing = generated("ML-DSA-44", STOCK);
  CHECK(sign(signing, CORE, signature, &size));
  setenv("SPY_FAULT", "tamper 49", 1);
  REFUSED(verify(signing, CORE, signature, size), "the core was reset or zeroized");
  unsetenv("SPY_FAULT");
  CHECK(signs(signing) && decapsulates(receiving));

  FILE *root = fopen("root", "w");
  CHECK(fprintf(root, "%32s", "another root") == 32 && !fclose(root));
  setenv("SPY_FAULT", "tamper 35", 1);
  REFUSED(decapsulates(receiving), "the core was reset or zeroized");
  unsetenv("SPY_FAULT");
  REFUSED(decapsulates(receiving), "its root has changed");
  REFUSED(decapsulates(receiving), "its root has changed");
  EVP_PKEY_free(receiving);
  EVP_PKEY_free(signing);
}

// The core refuses to derive, so it still has the key from before, which must be erased in its turn.
static void no_root(void) {
  EVP_PKEY *key = generated("ML-KEM-512", CORE);
  REFUSED(OSSL_STORE_open("ringlet:ML-KEM-512/calls", NULL, NULL, NULL, NULL), "the core has no root");
  CHECK(decapsulates(key));
  EVP_PKEY_free(key);
}

static void forked(void) {
  EVP_PKEY *key = generated("ML-KEM-512", CORE);
  int status;
  fflush(NULL);
  if (!fork()) {
    REFUSED(decapsulates(key), "from which this one was forked");
    EVP_PKEY_free(key);
    exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
  CHECK(decapsulates(key));
  EVP_PKEY_free(key);
}

// The board fails once, while a child has a copy of the device's descriptor.
static void reopened(void) {
  EVP_PKEY *key = generated("ML-KEM-512", CORE);
  int ends[2];
  char nothing;
  CHECK(!pipe(ends));
  if (!fork()) _exit(close(ends[1]) || read(ends[0], &nothing, 1));
  REFUSED(decapsulates(key), "the board was reset");
  CHECK(decapsulates(key));
  CHECK(!close(ends[1]) && wait(NULL) > 0);
  EVP_PKEY_free(key);
}

// ---- OpenSSL's heap, watched for a seed that is freed unerased, and for the provider's blocks that never are. ----

static const uint8_t seed[64] = "a seed that must never be found in memory which has been freed.";
static int seeds_freed, blocks_kept;

static void *take(size_t size, const char *file, int) {
  size_t *block = calloc(1, size + 2 * sizeof *block);
  block[0] = size;
  block[1] = file && strstr(file, "integrations/openssl/src/");
  blocks_kept += (int)block[1];
  return block + 2;
}

static void give_back(void *bytes, const char *, int) {
  if (!bytes) return;
  size_t *block = (size_t *)bytes - 2;
  seeds_freed += memmem(bytes, block[0], seed, sizeof seed) != NULL;
  blocks_kept -= (int)block[1];
  free(block);
}

static void *resize(void *bytes, size_t size, const char *file, int line) {
  const size_t before = bytes ? ((size_t *)bytes)[-2] : 0;
  void *moved = take(size, file, line);
  if (before) memcpy(moved, bytes, size < before ? size : before);
  give_back(bytes, file, line);
  return moved;
}

static void erasure(void) {
  EVP_PKEY *key = NULL;
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "ML-KEM-512", CORE);
  const OSSL_PARAM params[] = {OSSL_PARAM_octet_string("seed", (void *)seed, sizeof seed), OSSL_PARAM_END};
  CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_params(context, params) == 1);
  CHECK(EVP_PKEY_generate(context, &key) == 1);
  EVP_PKEY *copy = EVP_PKEY_dup(key);
  CHECK(decapsulates(copy) && blocks_kept > 0);
  EVP_PKEY_CTX_free(context);
  EVP_PKEY_free(key);
  EVP_PKEY_free(copy);
  CHECK(seeds_freed == 0);
  OPENSSL_free(OPENSSL_memdup(seed, sizeof seed));  // the control
  CHECK(seeds_freed-- == 1);
}

int main(int, char **arguments) {
#define CASE(name) {#name, name}
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(pieces),  CASE(imports), CASE(bad_arguments), CASE(derived_keys), CASE(recovery),
               CASE(no_root), CASE(forked),  CASE(reopened),      CASE(erasure)};
  CHECK(CRYPTO_set_mem_functions(take, resize, give_back));
  for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
    if (strcmp(arguments[1], cases[index].name)) continue;
    cases[index].run();
    OPENSSL_cleanup();
    CHECK(seeds_freed == 0 && blocks_kept == 0);
    return 0;
  }
  return 2;
}
