#include "platform/serial_port.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "io/descriptor.hpp"
#include "io/serial/decoder.hpp"

namespace samepulse::platform {
namespace {

constexpr int kTickMs = 100;
/// The major number of /dev/null, /dev/zero and their like.
constexpr unsigned kMemoryDevices = 1;

constexpr std::array<std::size_t, 14> kBauds{1200,    2400,    4800,      9600,     19'200,
                                             38'400,  57'600,  115'200,   230'400,  460'800,
                                             500'000, 921'600, 1'000'000, 2'000'000};

/// A terminal device in raw mode, 8N1. libserialport isn't used: it can't open a pseudo-terminal.
io::Descriptor open_port(const io::Request& request, std::size_t baud) {
  if (std::ranges::count(kBauds, baud) == 0)
    request.refuse(fmt::format("--baud {} is none of {}", baud, fmt::join(kBauds, " ")));
  io::Descriptor port(::open(request.name.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (port < 0) {
    request.refuse(fmt::format("can't be opened: {}{}", std::strerror(errno),
                               errno == EACCES ? "; join the group 'dialout'" : ""));
  }
  termios mode{};
  if (::tcgetattr(port, &mode) != 0) request.refuse("is not a serial port");
  if (::tcgetsid(port) == ::getsid(0)) request.refuse("is this terminal, and not a serial port");
  // Two readers would each get half of the bytes.
  if (::flock(port, LOCK_EX | LOCK_NB) != 0) request.refuse("is in use by another program");
  ::cfmakeraw(&mode);
  mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~static_cast<tcflag_t>(CSTOPB | CRTSCTS);
  // glibc takes the number for its constant. What came before has no time of arrival.
  if (::cfsetspeed(&mode, static_cast<speed_t>(baud)) != 0 ||
      ::tcsetattr(port, TCSANOW, &mode) != 0 || ::tcflush(port, TCIFLUSH) != 0)
    request.refuse(fmt::format("can't be set up: {}", std::strerror(errno)));
  return port;
}

class SerialSource final : public io::Source {
 public:
  SerialSource(const io::Request& request, const SerialOptions& serial)
      : port_(open_port(request, serial.baud)),
        decoder_(request),
        longest_silence_s_(serial.longest_silence_s) {
    while (!decoder_.info()) {
      if (!read()) request.refuse("was closed before it had sent 2 s of samples");
    }
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return *decoder_.info(); }

  std::optional<Frame> next() override {
    const double end_s = boot_time_s() + longest_silence_s_.value_or(HUGE_VAL);
    std::optional<Frame> frame = decoder_.pop();
    while (!frame && boot_time_s() < end_s && read()) frame = decoder_.pop();
    return frame;
  }

  [[nodiscard]] std::optional<std::string> trouble(double /*from_s*/,
                                                   double /*to_s*/) const override {
    return decoder_.trouble();
  }

 private:
  /// Takes in what comes within a tick. False if the port has gone.
  bool read() {
    pollfd waiting{port_, POLLIN, 0};
    ssize_t count = 0;
    if (::poll(&waiting, 1, kTickMs) > 0) {
      count = ::read(port_, bytes_.data(), bytes_.size());
      if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return false;
    }
    decoder_.feed({bytes_.data(), count > 0 ? static_cast<std::size_t>(count) : 0}, boot_time_s());
    return true;
  }

  io::Descriptor port_;
  std::array<char, 4096> bytes_{};
  io::serial::Decoder decoder_;
  std::optional<double> longest_silence_s_;
};

}  // namespace

bool is_serial_port(const std::filesystem::path& path) {
  struct stat status = {};
  return ::stat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) &&
         major(status.st_rdev) != kMemoryDevices;
}

std::unique_ptr<io::Source> open_serial_port(const std::filesystem::path& path,
                                             const io::ReadOptions& options,
                                             const SerialOptions& serial) {
  return std::make_unique<SerialSource>(io::Request{path.string(), options}, serial);
}

}  // namespace samepulse::platform
