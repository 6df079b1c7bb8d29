#include "workstation/rig.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <systemd/sd-bus.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "io/owned.hpp"
#include "support/process.hpp"

namespace samepulse::workstation_test {
namespace {

using std::chrono::milliseconds;

void require(bool held, const std::string& what) {
  if (!held) throw std::runtime_error(what);
}

/// Leaves out doubts and repeats.
void add_state(std::string& states, const std::string& state) {
  if (state != "doubt" && !states.ends_with(state)) states += (states.empty() ? "" : " ") + state;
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
  const Words apart = test::apart_from_the_desktop(folder_.path());
  words.insert(words.begin(), apart.begin(), apart.end());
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

Desktop::Desktop(const std::string& first) : bus_(nullptr, sd_bus_close_unref) {
  // A compositor can't run as root, and so may be another user's.
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::others_exec,
                               std::filesystem::perm_options::add);
  const auto settings = folder_.write(
      "bus.conf", fmt::format(R"(<busconfig><listen>{}</listen><policy context="default">
        <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
        </policy></busconfig>)",
                              address()));
  daemon_.emplace(
      Words{"dbus-daemon", "--nofork", "--print-address", "--config-file=" + settings.string()});
  require(eventually([this] { return !daemon_->out().empty(); }), "dbus-daemon didn't start");
  sd_bus* bus = nullptr;
  require(sd_bus_new(&bus) >= 0, "no memory");
  bus_.reset(bus);
  sd_bus_set_address(bus, address().c_str());
  sd_bus_set_bus_client(bus, 1);
  require(sd_bus_start(bus) >= 0, "can't join the private bus");
  mock_.emplace(
      Words{"/usr/bin/python3", test::source_tree("tests/workstation/mock_desktop.py"), address()});
  const bool started = eventually([this] { return try_to("inhibitors").has_value(); });
  require(started, "the mock didn't start: " + mock_->err());
  if (!first.empty()) act("login " + first);
}

std::string Desktop::environment() const {
  return "DBUS_SYSTEM_BUS_ADDRESS=" + address();
}

std::string Desktop::user_environment() const {
  return "DBUS_SESSION_BUS_ADDRESS=" + address();
}

std::optional<std::string> Desktop::try_to(const std::string& words) {
  sd_bus_message* reply = nullptr;
  const char* text = nullptr;
  if (sd_bus_call_method(bus_.get(), "test.Desktop", "/", "test.Desktop", "Do", nullptr, &reply,
                         "s", words.c_str()) < 0)
    return std::nullopt;
  const io::Owned<sd_bus_message, sd_bus_message_unref> owned(reply);
  sd_bus_message_read(reply, "s", &text);
  return text;
}

std::string Desktop::act(const std::string& words) {
  const auto result = try_to(words);
  require(result.has_value(), words + " failed: " + mock_->err());
  return *result;
}

bool Desktop::comes_to(const std::string& words, const std::string& part) {
  return eventually([&] { return has(act(words), part); });
}

void Desktop::start_logind() {
  answered_ = 0;
  act("start_logind");
}

bool Desktop::answer_lock() {
  if (!eventually([this] { return locks_asked() > answered_; })) return false;
  answered_ = locks_asked();
  set_locked(true);
  return true;
}

/// A guard looks at each session once a second.
void Desktop::wait_for_guard() {
  const int looks = std::stoi(act("looks"));
  require(eventually([&] { return std::stoi(act("looks")) >= looks + 2; }), "no guard looks");
}

void Desktop::type_password() {
  wait_for_guard();
  act("password");
}

Journal::Journal(const std::filesystem::path& socket)
    : path_(socket), socket_(::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path_.string().copy(address.sun_path, sizeof address.sun_path - 1);
  require(::bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0, "no socket");
  std::filesystem::permissions(path_, std::filesystem::perms::all);
}

Journal::~Journal() {
  ::close(socket_);
}

const std::vector<Journal::Entry>& Journal::entries() {
  std::array<char, 8192> bytes{};
  for (ssize_t count = 0; (count = ::read(socket_, bytes.data(), bytes.size())) > 0;) {
    std::istringstream lines(std::string(bytes.data(), static_cast<std::size_t>(count)));
    Entry& entry = entries_.emplace_back();
    for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);)
      require(entry.emplace(name, value).second, name + " came twice");
  }
  return entries_;
}

std::string Journal::states() {
  std::string all;
  for (const Entry& entry : entries()) {
    if (entry.contains("SAMEPULSE_STATE")) add_state(all, entry.at("SAMEPULSE_STATE"));
  }
  return all;
}

std::string states(const Background& guard) {
  const std::string key = R"("state":")";
  std::istringstream lines(guard.out());
  std::string all;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    const std::size_t start = line.find(key) + key.size();
    add_state(all, line.substr(start, line.find('"', start) - start));
  }
  return all;
}

testing::AssertionResult reaches(const Background& guard, const std::string& wanted) {
  return testing::AssertionResult(eventually([&] { return states(guard) == wanted; }))
         << "not '" << wanted << "':\n"
         << guard.out() << guard.err();
}

std::unique_ptr<io::Source> owner(const std::optional<sim::HandOver>& hand_over) {
  sim::SensorSpec sensor = sim::finger();
  sensor.rate_hz = 50;
  return sim::open_sensor(sim::Person(1), sensor, HUGE_VAL, hand_over);
}

}  // namespace samepulse::workstation_test
