#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "io/source.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"

struct sd_bus;

/// A workstation's parts, each of the test's own making.
namespace samepulse::workstation_test {

using Words = std::vector<std::string>;

/// Whether it came true within a minute.
bool eventually(const std::function<bool()>& condition);

/// A program that runs beside the test, with a pipe as its standard input.
class Background {
 public:
  explicit Background(Words words);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  void signal(int number) const;
  [[nodiscard]] pid_t id() const { return id_; }
  void close_input();
  /// Waits. 128 plus the signal's number, if one ended it.
  std::optional<int> exit_code();
  [[nodiscard]] std::string out() const { return test::read_file(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return test::read_file(folder_ / "err"); }

 private:
  test::TempDir folder_;
  pid_t id_ = 0;
  int input_ = -1;
  std::optional<int> exit_code_;
};

/// A pseudo-terminal at `link`, which prints a source as a sketch would once a program has set the
/// port up. It runs at `pace` times real time, and is unplugged when it goes.
class Sketch {
 public:
  Sketch(const std::filesystem::path& link, std::unique_ptr<io::Source> source, double pace = 20);
  Sketch(const Sketch&) = delete;
  Sketch& operator=(const Sketch&) = delete;
  ~Sketch();

 private:
  void print(io::Source& source, const std::stop_token& stop) const;

  std::filesystem::path link_;
  double pace_;
  int terminal_;
  std::jthread thread_;
};

/// A private bus with mock_desktop.py on it. Until that runs a locker, the test is the locker.
class Desktop {
 public:
  /// `first` is the session that is open at the start, if any is.
  explicit Desktop(const std::string& first = "c7 wayland");

  /// The setting that makes it a program's system bus, and the one for the user's bus.
  [[nodiscard]] std::string environment() const;
  [[nodiscard]] std::string user_environment() const;

  /// Calls a method of the mock's `World`, or of its locker, with the words that follow.
  std::string act(const std::string& words);
  /// Whether that came to give a text with this part in it.
  bool comes_to(const std::string& words, const std::string& part);

  void start_logind();
  void stop_logind() { act("stop_logind"); }
  void set_locked(bool locked) { act(locked ? "hint c7 1" : "hint c7 0"); }
  void prepare_for_sleep(bool starting) { act(starting ? "sleep 1" : "sleep 0"); }
  /// Calls of `LockSession("c7")` so far.
  int locks_asked() { return std::stoi(act("asked c7")); }
  [[nodiscard]] int locks_answered() const { return answered_; }
  int inhibitors() { return std::stoi(act("inhibitors")); }
  /// Waits for a call that it hasn't answered yet, and locks.
  bool answer_lock();
  /// Until a guard has dealt with all that has happened so far.
  void wait_for_guard();
  /// As a person does, some time after the lock.
  void type_password();

 private:
  [[nodiscard]] std::string address() const { return "unix:path=" + (folder_ / "bus").string(); }
  std::optional<std::string> try_to(const std::string& words);

  test::TempDir folder_;
  std::optional<Background> daemon_;
  std::optional<Background> mock_;
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
  int answered_ = 0;
};

/// A socket that takes what a program sends to the journal.
class Journal {
 public:
  using Entry = std::map<std::string, std::string>;

  explicit Journal(const std::filesystem::path& socket);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  [[nodiscard]] std::string environment() const { return "SAMEPULSE_JOURNAL=" + path_.string(); }
  const std::vector<Entry>& entries();
  /// As `states` below.
  std::string states();

 private:
  std::filesystem::path path_;
  int socket_;
  std::vector<Entry> entries_;
};

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

#define EXPECT_SAYS(text, part) EXPECT_PRED2(::samepulse::workstation_test::has, text, part)

/// The states that a guard has printed as JSON, but for passing doubts.
std::string states(const Background& guard);
testing::AssertionResult reaches(const Background& guard, const std::string& wanted);

/// A simulated finger, for ever.
std::unique_ptr<io::Source> owner(const std::optional<sim::HandOver>& hand_over = {});

}  // namespace samepulse::workstation_test
