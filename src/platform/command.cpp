#include "platform/command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sstream>
#include <utility>

#include "platform/quiet_thread.hpp"

namespace samepulse::platform {
namespace {

constexpr auto kReapEvery = std::chrono::milliseconds(50);
constexpr int kReapsAtExit = 40;

bool can_run(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
}

/// Without one, the command's first line would kill it.
bool has_reader(int output) {
  pollfd state{output, 0, 0};
  return ::poll(&state, 1, 0) <= 0;
}

std::vector<std::string> environment_with(const Lock& details, std::vector<std::string> ours) {
  ours.insert(ours.end(), {"SAMEPULSE_DEVICE=" + details.device, "SAMEPULSE_STATE=locked",
                           "SAMEPULSE_REASON=" + details.reason});
  std::vector<std::string> all = ours;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(ours, [name](const auto& own) { return own.starts_with(name); }))
      all.emplace_back(*entry);
  }
  return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::optional<std::filesystem::path> look_up(const std::string& name) {
  if (name.find('/') == std::string::npos) {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (auto file = std::filesystem::path(folder) / name; can_run(file)) return file;
    }
  } else if (can_run(name)) {
    return name;
  }
  return std::nullopt;
}

}  // namespace

bool is_program(const std::string& name) {
  return look_up(name).has_value();
}

std::filesystem::path find_program(const std::string& name) {
  if (auto file = look_up(name)) return *file;
  throw ActionError(fmt::format(
      "the lock command '{}' is no program that can be run{}", name,
      name.find(' ') == std::string::npos ? "" : "; no shell splits it, so give arguments apart"));
}

Child::Child(std::vector<std::string> command, const Lock& details, int output,
             std::vector<std::string> settings, int input)
    : program_(command.front()) {
  std::vector<std::string> environment = environment_with(details, std::move(settings));
  // Or its end, which may stand for a password, would be thrown away unread.
  std::signal(SIGCHLD, SIG_DFL);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (input >= 0) {
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (has_reader(output)) {
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawnp(&id_, program_.c_str(), &files, &attributes,
                                 pointers_to(command).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw ActionError(
        fmt::format("the lock command '{}' can't be run: {}", program_, std::strerror(error)));
  }
}

bool Child::has_ended() {
  // One whose end can't be learned has failed.
  int status = W_EXITCODE(EXIT_FAILURE, 0);
  if (!status_ && ::waitpid(id_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

void Child::wait() {
  for (siginfo_t end{}; !has_ended();)
    ::waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOWAIT);
}

int Child::exit_code() const {
  const int status = status_.value_or(0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::optional<std::string> Child::failure() const {
  const int status = status_.value_or(0);
  if (status == 0) return std::nullopt;
  return WIFEXITED(status)
             ? fmt::format("the lock command '{}' failed with exit {}", program_,
                           WEXITSTATUS(status))
             : fmt::format("the lock command '{}' died of signal {}", program_, WTERMSIG(status));
}

CommandRunner::CommandRunner(std::vector<std::string> command, int output, Report trouble)
    : command_(std::move(command)),
      output_(output),
      trouble_(std::move(trouble)),
      thread_(quiet_thread([this] { work(); })) {}

CommandRunner::~CommandRunner() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void CommandRunner::run(const Lock& details) {
  const std::scoped_lock lock(mutex_);
  due_.push_back(details);
  changed_.notify_one();
}

void CommandRunner::work() {
  for (bool stopping = false; !stopping;) {
    std::unique_lock lock(mutex_);
    const auto has_news = [this] { return stopping_ || !due_.empty(); };
    if (running_.empty()) changed_.wait(lock, has_news);
    changed_.wait_for(lock, kReapEvery, has_news);
    const std::vector<Lock> due = std::exchange(due_, {});
    stopping = stopping_;
    lock.unlock();
    start(due);
    reap();
  }
  for (int i = 0; i < kReapsAtExit && !running_.empty(); ++i) {
    std::this_thread::sleep_for(kReapEvery);
    reap();
  }
}

void CommandRunner::start(const std::vector<Lock>& due) {
  for (const Lock& details : due) {
    try {
      running_.emplace_back(command_, details, output_);
    } catch (const ActionError& error) {
      trouble_(error.what());
    }
  }
}

void CommandRunner::reap() {
  std::erase_if(running_, [this](Child& child) {
    if (!child.has_ended()) return false;
    if (const auto failure = child.failure()) trouble_(*failure);
    return true;
  });
}

}  // namespace samepulse::platform
