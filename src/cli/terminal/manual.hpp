#pragma once

#include <string>
#include <vector>

/// The man page and the shell's completion, from the commands as they are declared.
namespace samepulse::terminal {

struct Argument {
  /// Such as "-o" and "--output", or one name without dashes.
  std::vector<std::string> names;
  /// What follows the name, such as "FLOAT". Empty for a flag.
  std::string value;
  std::vector<std::string> choices;
  std::string default_value;
  std::string help;
  bool repeats = false;

  [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
};

struct CommandHelp {
  /// With those above it, as in "samepulse eval guard".
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  std::vector<std::string> subcommands;
};

/// The program comes first among the commands.
std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version);
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace samepulse::terminal
