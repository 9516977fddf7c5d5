#include "serial_line.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "errors.h"
#include "transport.h"

// The wait before a request is repeated, which doubles from the first to the last.
#define FIRST_WAIT_MS 50
#define LAST_WAIT_MS 400
// A board that gives no undamaged reply for this long is absent, and a core that is busy for this long has hung.
#define SILENCE_MS 4000
#define PATIENCE_MS 60000

typedef enum { SILENT, BUSY, ANSWERED, FAILED } outcome;

static int is_final(outcome heard) { return heard == ANSWERED || heard == FAILED; }

// Raw bytes at 1,000,000 baud, with eight data bits, no parity, one stop bit and no flow control.
static int configure(int descriptor) {
  struct termios mode;
  if (tcgetattr(descriptor, &mode)) return 0;
  mode.c_iflag = mode.c_oflag = mode.c_lflag = 0;
  mode.c_cflag = CS8 | CLOCAL | CREAD;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  return !cfsetspeed(&mode, B1000000) && !tcsetattr(descriptor, TCSANOW, &mode) && !tcflush(descriptor, TCIOFLUSH);
}

int line_open(serial_line *self, const char *path) {
  *self = (serial_line){.descriptor = open_locked(path, O_NONBLOCK)};
  if (self->descriptor < 0) return 0;
  if (configure(self->descriptor)) return 1;
  line_close(self);
  return fail("%s: not a serial port that can run at 1,000,000 baud", path);
}

void line_close(serial_line *self) {
  close_locked(self->descriptor);
  OPENSSL_cleanse(self, sizeof *self);
}

static long long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

// Waits until the port may be ready, and returns zero if the deadline has passed.
static int await(const serial_line *self, short event, long long deadline) {
  const long long left = deadline - now_ms();
  if (left > 0) poll(&(struct pollfd){.fd = self->descriptor, .events = event}, 1, (int)left);
  return left > 0;
}

static int should_retry(ssize_t moved) { return moved < 0 && (errno == EAGAIN || errno == EINTR); }

static int give_up(serial_line *self, const char *reason) {
  self->is_dead = 1;
  return fail("the serial line has failed: %s", reason);
}

static int send_all(serial_line *self, const uint8_t *bytes, size_t size) {
  for (const long long deadline = now_ms() + SILENCE_MS; size;) {
    if (!await(self, POLLOUT, deadline)) return give_up(self, "it takes no bytes");
    const ssize_t sent = write(self->descriptor, bytes, size);
    if (should_retry(sent)) continue;
    if (sent < 0) return give_up(self, strerror(errno));
    bytes += sent;
    size -= (size_t)sent;
  }
  return 1;
}

// What a frame says of the request. One with another number answers an earlier request.
static outcome judge(const frame *request, const frame *reply, outcome so_far) {
  if (reply->number != request->number) return so_far;
  if (reply->kind == FRAME_BUSY) return BUSY;
  if (request->kind == FRAME_ZEROIZE) return reply->kind == FRAME_READY ? ANSWERED : so_far;
  if (reply->kind == FRAME_MORE || reply->kind == FRAME_END) return ANSWERED;
  if (reply->kind != FRAME_REFUSED) return so_far;
  fail("the board was reset, and has lost its keys and the command");
  return FAILED;
}

static outcome listen_for(serial_line *self, const frame *request, frame *reply, int wait_ms) {
  uint8_t bytes[FRAME_MAX_LINE_BYTES];
  outcome heard = SILENT;
  for (const long long deadline = now_ms() + wait_ms; !is_final(heard) && await(self, POLLIN, deadline);) {
    const ssize_t size = read(self->descriptor, bytes, sizeof bytes);
    if (size <= 0 && !should_retry(size)) {
      give_up(self, size ? strerror(errno) : "the port was closed");
      heard = FAILED;
    }
    for (ssize_t index = 0; index < size && !is_final(heard); index++) {
      if (frame_read(&self->reader, bytes[index], reply)) heard = judge(request, reply, heard);
    }
  }
  OPENSSL_cleanse(bytes, sizeof bytes);
  return heard;
}

// Each copy has the same number, so the bridge carries the request out once. Waits are added up, and not read from a
// clock, so that a process that was stopped does not give up.
static int repeat(serial_line *self, const frame *request, const uint8_t *bytes, size_t size, frame *reply) {
  int waited = 0, unheard = 0;
  for (int wait = FIRST_WAIT_MS; waited <= PATIENCE_MS; wait = wait < LAST_WAIT_MS ? 2 * wait : wait) {
    if (!send_all(self, bytes, size)) return 0;
    const outcome heard = listen_for(self, request, reply, wait);
    if (is_final(heard)) return heard == ANSWERED;
    waited += wait;
    unheard = heard == SILENT ? unheard + wait : 0;
    if (unheard > SILENCE_MS) return give_up(self, "no answer; is Ringlet's bitstream loaded?");
  }
  return fail("the core has been busy for %d s", PATIENCE_MS / 1000);
}

int line_request(serial_line *self, frame *request, frame *reply) {
  uint8_t bytes[FRAME_MAX_LINE_BYTES];
  request->number = ++self->number;
  const size_t size = frame_encode(request, bytes);
  const int answered = !self->is_dead && repeat(self, request, bytes, size, reply);
  OPENSSL_cleanse(bytes, sizeof bytes);
  OPENSSL_cleanse(request, sizeof *request);
  return answered;
}
