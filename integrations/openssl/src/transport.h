// A way to a core's registers. Each kind has a structure of its own, which starts with this one.
#ifndef TRANSPORT_H
#define TRANSPORT_H

#include <openssl/types.h>

#include "ringlet.h"

typedef struct transport {
  // Either the registers are mapped, or the platform has callbacks, whose context is this structure.
  volatile void *registers;
  ringlet_platform platform;
  void (*close)(struct transport *self);
  OSSL_LIB_CTX *library;  // whose generator gives the driver its random bytes
} transport;

// `device` is a kind, a colon and a path. Null is an error, as there is no default.
transport *transport_open(const char *device, OSSL_LIB_CTX *library);

// Starts the driver, which zeroizes the core, and returns the driver's result.
int transport_start(transport *self, ringlet_device *device);

// ---- For the kinds themselves. ----

transport *simulator_open(const char *path);
transport *serial_open(const char *path);
transport *uio_open(const char *path);

// Opens a device that nothing else has locked, and locks it. A negative result has been reported.
int open_locked(const char *path, int flags);

// Closing alone would leave the lock with any child that has been forked since.
void close_locked(int descriptor);

#endif
