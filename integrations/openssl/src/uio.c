// uio:DEVICE, a core whose registers start the first map of a Linux UIO device. It is polled, so needs no interrupt.
//
// This has run against a mock, and never on real hardware.
#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "errors.h"
#include "transport.h"

typedef struct {
  transport base;
  int descriptor;  // it holds the lock
} uio;

static void close_uio(transport *base) {
  uio *self = (uio *)base;
  if (base->registers) munmap((void *)base->registers, RINGLET_REGISTER_BYTES);
  if (self->descriptor >= 0) close_locked(self->descriptor);
  OPENSSL_free(self);
}

// A file can be mapped too, but would be overwritten, or end the process with SIGBUS.
static int map_registers(uio *self, const char *path) {
  struct stat status;
  if (fstat(self->descriptor, &status) || !S_ISCHR(status.st_mode)) return fail("%s: not a UIO device", path);
  void *registers = mmap(NULL, RINGLET_REGISTER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, self->descriptor, 0);
  if (registers == MAP_FAILED) return fail("%s: cannot map it: %s", path, strerror(errno));
  self->base.registers = registers;
  return 1;
}

transport *uio_open(const char *path) {
  uio *self = OPENSSL_zalloc(sizeof *self);
  if (!self) return NULL;
  self->base.close = close_uio;
  self->descriptor = open_locked(path, O_NONBLOCK);
  if (self->descriptor >= 0 && map_registers(self, path)) return &self->base;
  close_uio(&self->base);
  return NULL;
}
