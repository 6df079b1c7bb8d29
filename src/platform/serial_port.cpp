#include "platform/serial_port.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <utility>

#include "io/serial/decoder.hpp"

namespace samepulse::platform {
namespace {

constexpr int kTickMs = 100;
/// The major number of /dev/null, /dev/zero and their like.
constexpr unsigned kMemoryDevices = 1;

speed_t speed_of(std::size_t baud, const io::Request& request) {
  constexpr std::array<std::pair<std::size_t, speed_t>, 14> kSpeeds{{{1200, B1200},
                                                                     {2400, B2400},
                                                                     {4800, B4800},
                                                                     {9600, B9600},
                                                                     {19'200, B19200},
                                                                     {38'400, B38400},
                                                                     {57'600, B57600},
                                                                     {115'200, B115200},
                                                                     {230'400, B230400},
                                                                     {460'800, B460800},
                                                                     {500'000, B500000},
                                                                     {921'600, B921600},
                                                                     {1'000'000, B1000000},
                                                                     {2'000'000, B2000000}}};
  std::string known;
  for (const auto& [number, speed] : kSpeeds) {
    if (number == baud) return speed;
    known += fmt::format(" {}", number);
  }
  request.refuse(fmt::format("--baud {} is none of{}", baud, known));
}

/// A terminal device in raw mode, 8N1. libserialport isn't used: it can't open a pseudo-terminal.
class Port {
 public:
  explicit Port(const std::filesystem::path& path)
      : descriptor_(::open(path.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)),
        open_error_(errno) {}
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  void set_up(speed_t speed, const io::Request& request) const {
    if (descriptor_ < 0) {
      request.refuse(fmt::format("can't be opened: {}{}", std::strerror(open_error_),
                                 open_error_ == EACCES ? "; join the group 'dialout'" : ""));
    }
    termios mode{};
    if (::tcgetattr(descriptor_, &mode) != 0) request.refuse("is not a serial port");
    if (::tcgetsid(descriptor_) == ::getsid(0))
      request.refuse("is this terminal, and not a serial port");
    // Two readers would each get half of the bytes.
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0)
      request.refuse("is in use by another program");
    ::cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~static_cast<tcflag_t>(CSTOPB | CRTSCTS);
    ::cfsetspeed(&mode, speed);
    // What came before has no time of arrival.
    if (::tcsetattr(descriptor_, TCSANOW, &mode) != 0 || ::tcflush(descriptor_, TCIFLUSH) != 0)
      request.refuse(fmt::format("can't be set up: {}", std::strerror(errno)));
  }

  /// What comes within a tick, or nothing if the port has gone.
  std::optional<std::string_view> read() {
    pollfd port{descriptor_, POLLIN, 0};
    if (::poll(&port, 1, kTickMs) <= 0) return "";
    const auto count = ::read(descriptor_, bytes_.data(), bytes_.size());
    if (count > 0) return std::string_view(bytes_.data(), static_cast<std::size_t>(count));
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return "";
    return std::nullopt;
  }

 private:
  int descriptor_;
  int open_error_;
  std::array<char, 4096> bytes_{};
};

class SerialSource final : public io::Source {
 public:
  SerialSource(const io::Request& request, const SerialOptions& serial)
      : port_(request.name), decoder_(request), longest_silence_s_(serial.longest_silence_s) {
    port_.set_up(speed_of(serial.baud, request), request);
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
  bool read() {
    const auto bytes = port_.read();
    if (bytes) decoder_.feed(*bytes, boot_time_s());
    return bytes.has_value();
  }

  Port port_;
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
