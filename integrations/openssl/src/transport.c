#include "transport.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/rand.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "errors.h"

#define STRENGTH_BITS 256

static const struct {
  const char *prefix;
  transport *(*open)(const char *path);
} kinds[] = {{"sim:", simulator_open}, {"serial:", serial_open}, {"uio:", uio_open}};

static int draw(void *context, uint8_t *bytes, size_t size) {
  const transport *self = context;
  return RAND_priv_bytes_ex(self->library, bytes, size, STRENGTH_BITS) != 1;
}

transport *transport_open(const char *device, OSSL_LIB_CTX *library) {
  for (size_t index = 0; device && index < sizeof kinds / sizeof kinds[0]; index++) {
    const size_t size = strlen(kinds[index].prefix);
    if (strncmp(device, kinds[index].prefix, size) || !device[size]) continue;
    transport *self = kinds[index].open(device + size);
    if (self) {
      self->library = library;
      self->platform.context = self;
      self->platform.random = draw;
    }
    return self;
  }
  fail("the setting device must be sim:LIBRARY, serial:PORT or uio:DEVICE, and is %s", device ? device : "missing");
  return NULL;
}

int transport_start(transport *self, ringlet_device *device) {
  if (self->registers) return ringlet_init_mapped(device, self->registers, &self->platform);
  return ringlet_init(device, &self->platform);
}

int open_locked(const char *path, int flags) {
  const int descriptor = open(path, flags | O_RDWR | O_CLOEXEC | O_NOCTTY);
  if (descriptor >= 0 && !flock(descriptor, LOCK_EX | LOCK_NB)) return descriptor;
  fail("%s: %s", path, errno == EWOULDBLOCK ? "another program is using it" : strerror(errno));
  if (descriptor >= 0) close(descriptor);
  return -1;
}

void close_locked(int descriptor) {
  flock(descriptor, LOCK_UN);
  close(descriptor);
}
