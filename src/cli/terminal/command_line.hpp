#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/terminal/output.hpp"

namespace CLI {
class App;
}  // namespace CLI

namespace samepulse::terminal {

/// The programs' exit codes, which are part of the public contract.
enum class Exit { ok = 0, refused = 1, bad_input = 2, undecided = 3 };

template <typename Number>
struct Limits {
  Number lowest;
  Number highest;
};

/// Declares one command's arguments. It keeps CLI11, which is slow to compile, in one file.
/// A name without dashes is positional. Targets must live until the command has run.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& help);

  void flag(const std::string& name, bool& target, const std::string& help);
  void required(const std::string& name, std::string& target, const std::string& help);
  void required(const std::string& name, std::vector<std::string>& target, const std::string& help);
  /// Any number of positional words, even none.
  void optional(const std::string& name, std::vector<std::string>& target, const std::string& help);
  void text(const std::string& name, std::optional<std::string>& target, const std::string& help);
  /// An option whose value may be left out, which gives an empty text.
  void text_or_flag(const std::string& name, std::optional<std::string>& target,
                    const std::string& help);
  /// An option that may be given several times, and takes the next word just as it is.
  void words(const std::string& name, std::vector<std::string>& target, const std::string& help);
  /// An option that may be given several times.
  void texts(const std::string& name, std::vector<std::string>& target, const std::string& help);
  void number(const std::string& name, double& target, Limits<double> limits,
              const std::string& help);
  void number(const std::string& name, std::optional<double>& target, Limits<double> limits,
              const std::string& help);
  void count(const std::string& name, std::size_t& target, Limits<std::size_t> limits,
             const std::string& help);

  /// One of some words, in any letter case.
  template <typename Target, typename Value>
  void choice(const std::string& name, Target& target,
              const std::vector<std::pair<std::string, Value>>& values, const std::string& help) {
    std::vector<std::string> words;
    words.reserve(values.size());
    for (const auto& value : values) words.push_back(value.first);
    word(name, words, [&target, values](std::size_t i) { target = values[i].second; }, help);
  }

  /// Once the arguments are read: whether they had that option, whatever its value.
  [[nodiscard]] bool was_given(const std::string& name) const;

  /// What to do once the arguments are read.
  void runs(std::function<Exit()> action);

 private:
  void word(const std::string& name, const std::vector<std::string>& words,
            const std::function<void(std::size_t)>& chosen, const std::string& help);

  CLI::App* app_;
};

/// Parses the arguments and runs the chosen command. Any exception becomes one message and exit 2.
int run_program(const std::string& name, const std::string& help,
                const std::function<void(Command)>& declare, int argc, char** argv);

}  // namespace samepulse::terminal
