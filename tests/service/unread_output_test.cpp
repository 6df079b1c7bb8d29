#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "cli/terminal/output.hpp"
#include "serve_fixture.hpp"

namespace samepulse::serve_test {
namespace {

Words redirected(const std::string& redirections, const Words& command) {
  return Words{"sh", "-c", "exec env \"$@\" " + redirections, "sh"} + command;
}

/// A named pipe, which is read only when the test says so.
class Pipe {
 public:
  explicit Pipe(std::string name) : path(std::move(name)) {
    EXPECT_EQ(::mkfifo(path.c_str(), 0600), 0);
    open();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { close(); }

  void open() { end_ = ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC); }
  void close() { ::close(std::exchange(end_, -1)); }
  void fill() const {
    while (::write(end_, "\n", 1) == 1) continue;
  }

  /// All that came so far.
  const std::string& read() {
    std::array<char, 4096> some{};
    for (ssize_t count = 0; (count = ::read(end_, some.data(), some.size())) > 0;)
      heard_.append(some.data(), count);
    return heard_;
  }

  std::string path;

 private:
  int end_ = -1;
  std::string heard_;
};

/// The lines with `word`, and those that the log says it dropped.
std::pair<int, int> kept_and_dropped(const std::string& log, const std::string& word) {
  std::pair counts{0, 0};
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(word) != std::string::npos) ++counts.first;
    if (line.find("lines dropped: ") != std::string::npos)
      counts.second += std::stoi(line.substr(line.rfind(' ')));
  }
  return counts;
}

class UnreadOutput : public Serve {
 protected:
  /// After `start`, since the shell's `redirections` may hide the link.
  void restart(const std::string& redirections, const Words& flags = {}) {
    server.emplace(redirected(
        redirections, samepulse(Words{"serve", "--port", std::to_string(url.port)} + flags)));
    ASSERT_TRUE(eventually([&] {
      try {
        return get("/healthz").status == 200;
      } catch (const net::NetworkError&) {
        return false;
      }
    }));
  }
};

TEST_F(UnreadOutput, WorksLocksAndEndsWhileNobodyReadsIt) {
  start();
  const Pipe full(home / "pipe");
  full.fill();
  for (const std::string& redirections :
       Words{">" + full.path + " 2>&1", ">/dev/full 2>&1", ">&- 2>&-"}) {
    restart(redirections, {"--on-lock", "touch", "--on-lock-arg", home / "locked"});
    EXPECT_EQ(get("/api/devices", pair("Ring " + std::to_string(redirections.size()))).status, 403);
    server->signal(SIGTERM);
    EXPECT_EQ(server->exit_code(), 0) << redirections;
    EXPECT_TRUE(std::filesystem::remove(home / "locked")) << redirections;
  }

  Background failing(redirected("2>" + full.path, samepulse({"serve", "--guard-model", "none"})));
  EXPECT_EQ(failing.exit_code(), 2);
}

TEST_F(UnreadOutput, CountsTheLinesThatAClosedPipeLost) {
  Pipe log(home / "pipe");
  start();
  restart("2>" + log.path);
  ASSERT_TRUE(says([&] { return log.read(); }, "Only watching"));
  log.close();
  for (int i = 0; i < 40; ++i) pair(std::to_string(i));
  log.open();
  pair("Last");
  ASSERT_TRUE(says([&] { return log.read(); }, "Last"));
  const auto [kept, dropped] = kept_and_dropped(log.read(), "paired");
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(kept + dropped, 41);
}

TEST_F(UnreadOutput, ItsLogKeepsABoundedBacklogAndCountsTheRest) {
  Pipe log(home / "pipe");
  const pid_t writer = ::fork();
  if (writer == 0) {
    ::dup2(::open(log.path.c_str(), O_WRONLY), STDERR_FILENO);
    terminal::never_wait_for_readers();
    for (int i = 0; i < 100'000; ++i) terminal::print_message(fmt::format("entry {:93}", i));
    home.write("logged", "");
    ::sleep(120);
    ::_exit(0);
  }
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(home / "logged"); }));
  std::pair<int, int> counts;
  EXPECT_TRUE(eventually([&] {
    counts = kept_and_dropped(log.read(), "entry");
    return counts.first + counts.second == 100'000;
  }));
  EXPECT_GE(counts.first, 2560);
  EXPECT_LT(counts.first, 6000) << "the pipe, the lines being written, and the queue";
  ::kill(writer, SIGKILL);
  ::waitpid(writer, nullptr, 0);
}

TEST_F(UnreadOutput, AGuardTooLocksAndEndsWhileNobodyReadsIt) {
  const Pipe full(home / "pipe");
  full.fill();
  const std::string unread = ">" + full.path + " 2>&1";
  // The command fails, which is trouble to be told from another thread.
  const Words action{"--on-lock", "sh", "--on-lock-arg=-c", "--on-lock-arg",
                     fmt::format("echo $SAMEPULSE_REASON >'{}'; false", (home / "why").string())};
  Background file(redirected(unread, samepulse(Words{"guard", recording(60)} + action)));
  EXPECT_EQ(file.exit_code(), 1);
  EXPECT_EQ(test::read_file(home / "why"), "the stream ended\n");

  workstation_test::Desktop desktop;
  Background tied(redirected(
      unread, samepulse(Words{"guard", "-", "--lock-session", "c7", "--enrol-within", "1"} + action,
                        {desktop.environment()})));
  EXPECT_TRUE(desktop.answer_lock());
  tied.signal(SIGTERM);
  EXPECT_THAT(tied.exit_code(), testing::Optional(testing::Lt(128)));
}

}  // namespace
}  // namespace samepulse::serve_test
