#pragma once

#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <list>
#include <mutex>
#include <thread>

#include "platform/settings.hpp"

namespace samepulse::platform {

/// Whether the name stands for a file that can be run, by PATH.
bool is_program(const std::string& name);
/// The file that a program's name stands for, by PATH. Throws `ActionError` if none can be run.
std::filesystem::path find_program(const std::string& name);

/// One run of the command. It has a process session of its own and is never killed, since it may
/// be a screen locker. What it prints goes to the descriptor `output`.
class Child {
 public:
  /// `settings` add to its environment, as NAME=value. It reads the descriptor `input`, or nothing.
  /// Throws `ActionError`.
  Child(std::vector<std::string> command, const Lock& details, int output = STDERR_FILENO,
        std::vector<std::string> settings = {}, int input = -1);

  /// Doesn't wait.
  bool has_ended();
  void wait();
  /// Once it has ended: as a shell gives it, with 128 added to a signal's number.
  [[nodiscard]] int exit_code() const;
  /// Once it has ended: what went wrong, if anything did.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  std::string program_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Starts the command and reaps it, on a thread of its own. No run waits for another.
class CommandRunner {
 public:
  CommandRunner(std::vector<std::string> command, int output, Report trouble);
  CommandRunner(const CommandRunner&) = delete;
  CommandRunner& operator=(const CommandRunner&) = delete;
  /// Starts what is still due, and gives it 2 s to end.
  ~CommandRunner();

  void run(const Lock& details);

 private:
  void work();
  void start(const std::vector<Lock>& due);
  void reap();

  std::vector<std::string> command_;
  int output_;
  Report trouble_;
  std::list<Child> running_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Lock> due_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace samepulse::platform
