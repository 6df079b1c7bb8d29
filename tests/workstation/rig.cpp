#include "workstation/rig.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <systemd/sd-bus.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace samepulse::workstation_test {
namespace {

using std::chrono::milliseconds;
using Message = std::unique_ptr<sd_bus_message, decltype(&sd_bus_message_unref)>;

constexpr const char* kRoot = "/org/freedesktop/login1";
constexpr const char* kManager = "org.freedesktop.login1.Manager";
constexpr const char* kMock = "org.freedesktop.DBus.Mock";

void require(bool held, const char* what) {
  if (!held) throw std::runtime_error(what);
}

/// Empty if the call fails.
template <typename... Values>
Message call(sd_bus* bus, const char* path, const char* interface, const char* method,
             const char* types, Values... values) {
  sd_bus_message* reply = nullptr;
  sd_bus_call_method(bus, "org.freedesktop.login1", path, interface, method, nullptr, &reply, types,
                     values...);
  return {reply, sd_bus_message_unref};
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  for (int i = 0; i < 1200; ++i) {
    if (condition()) return true;
    std::this_thread::sleep_for(milliseconds(50));
  }
  return false;
}

Background::Background(Words words) {
  words.insert(words.begin(), {"env", "SAMEPULSE_MODELS=" + (folder_ / "models").string()});
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  std::array<int, 2> ends{};
  require(::pipe2(ends.data(), O_CLOEXEC) == 0, "no pipe");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  for (const auto& [stream, name] : {std::pair{STDOUT_FILENO, "out"}, {STDERR_FILENO, "err"}})
    posix_spawn_file_actions_addopen(&files, stream, folder_.write(name, "").c_str(), O_WRONLY, 0);
  const int failure = posix_spawnp(&id_, "env", &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  ::close(ends[0]);
  input_ = ends[1];
  require(failure == 0, "can't start a program");
}

Background::~Background() {
  if (!exit_code_) {
    signal(SIGKILL);
    ::waitpid(id_, nullptr, 0);
  }
  close_input();
}

void Background::signal(int number) const {
  ::kill(id_, number);
}

void Background::close_input() {
  if (input_ >= 0) ::close(std::exchange(input_, -1));
}

std::optional<int> Background::exit_code() {
  int status = 0;
  if (!exit_code_ && eventually([&] { return ::waitpid(id_, &status, WNOHANG) == id_; }))
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return exit_code_;
}

Sketch::Sketch(const std::filesystem::path& link, std::unique_ptr<io::Source> source, double pace)
    : link_(link),
      pace_(pace),
      terminal_(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
  require(::grantpt(terminal_) == 0 && ::unlockpt(terminal_) == 0, "no pseudo-terminal");
  std::filesystem::create_symlink(::ptsname(terminal_), link);
  thread_ = std::jthread(
      [this, source = std::move(source)](const std::stop_token& stop) { print(*source, stop); });
}

Sketch::~Sketch() {
  thread_.request_stop();
  thread_.join();
  ::unlink(link_.c_str());
  ::close(terminal_);
}

void Sketch::print(io::Source& source, const std::stop_token& stop) const {
  for (termios mode{}; !stop.stop_requested() && ::cfgetispeed(&mode) != B115200;) {
    std::this_thread::sleep_for(milliseconds(10));
    ::tcgetattr(terminal_, &mode);
  }
  std::string unsent = "7\r\nSensor ready\r\n";
  for (double until_s = 0; !stop.stop_requested(); std::this_thread::sleep_for(milliseconds(20))) {
    if (unsent.empty()) until_s += 0.02 * pace_;
    for (bool due = unsent.empty(); due;) {
      const auto frame = source.next();
      if (!frame) break;
      unsent += fmt::format("{:.0f},{:.4f}\r\n", 1000 * frame->time_s, frame->pulse[0]);
      due = frame->time_s < until_s;
    }
    const auto count = ::write(terminal_, unsent.data(), unsent.size());
    if (count > 0) unsent.erase(0, static_cast<std::size_t>(count));
  }
}

Desktop::Desktop() : bus_(nullptr, sd_bus_close_unref) {
  const std::string address = "unix:path=" + (folder_ / "bus").string();
  const auto settings = folder_.write(
      "bus.conf", fmt::format(R"(<busconfig><listen>{}</listen><policy context="default">
        <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
        </policy></busconfig>)",
                              address));
  daemon_.emplace(
      Words{"dbus-daemon", "--nofork", "--print-address", "--config-file=" + settings.string()});
  require(eventually([this] { return !daemon_->out().empty(); }), "dbus-daemon didn't start");
  sd_bus* bus = nullptr;
  require(sd_bus_new(&bus) >= 0, "no memory");
  bus_.reset(bus);
  sd_bus_set_address(bus, address.c_str());
  sd_bus_set_bus_client(bus, 1);
  require(sd_bus_start(bus) >= 0, "can't join the private bus");
  start_logind();
}

std::string Desktop::environment() const {
  return "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + (folder_ / "bus").string();
}

void Desktop::start_logind() {
  answered_ = 0;
  logind_.emplace(Words{environment(), "/usr/bin/python3", "-m", "dbusmock", "-t", "logind"});
  require(eventually([this] {
            return call(bus_.get(), kRoot, kMock, "AddSession", "ssusb", "c7", "seat0", 1000,
                        "owner", 1) != nullptr;
          }),
          "dbusmock didn't start");
}

void Desktop::set_locked(bool locked) {
  require(call(bus_.get(), "/org/freedesktop/login1/session/c7", "org.freedesktop.login1.Session",
               "SetLockedHint", "b", static_cast<int>(locked)) != nullptr,
          "SetLockedHint failed");
}

void Desktop::prepare_for_sleep(bool starting) {
  require(call(bus_.get(), kRoot, kMock, "EmitSignal", "sssav", kManager, "PrepareForSleep", "b", 1,
               "b", static_cast<int>(starting)) != nullptr,
          "EmitSignal failed");
}

int Desktop::locks_asked() {
  const Message calls = call(bus_.get(), kRoot, kMock, "GetMethodCalls", "s", "LockSession");
  require(sd_bus_message_enter_container(calls.get(), 'a', "(tav)") > 0, "GetMethodCalls failed");
  int count = 0;
  const char* session = nullptr;
  while (sd_bus_message_read(calls.get(), "(tav)", nullptr, 1, "s", &session) > 0)
    count += std::string_view(session) == "c7" ? 1 : 0;
  return count;
}

int Desktop::inhibitors() {
  const Message list = call(bus_.get(), kRoot, kManager, "ListInhibitors", "");
  require(sd_bus_message_enter_container(list.get(), 'a', "(ssssuu)") > 0, "ListInhibitors failed");
  int count = 0;
  while (sd_bus_message_at_end(list.get(), 0) == 0 &&
         sd_bus_message_skip(list.get(), "(ssssuu)") > 0)
    ++count;
  return count;
}

bool Desktop::answer_lock() {
  if (!eventually([this] { return locks_asked() > answered_; })) return false;
  answered_ = locks_asked();
  set_locked(true);
  return true;
}

}  // namespace samepulse::workstation_test
