#pragma once

#include <iostream>
#include <optional>
#include <string>

#include "cli/terminal/output.hpp"
#include "io/descriptor.hpp"
#include "io/input_error.hpp"
#include "io/words.hpp"

namespace samepulse::cli::setup {

/// Setup can't go on, though nothing was wrong with how it was called.
class Halt : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Questions on standard error, and their answers on standard input.
struct Dialogue {
  /// Every question gets a yes.
  bool unattended = false;

  /// In lower case.
  static std::string ask(const std::string& question) {
    io::write_all(STDERR_FILENO, question + " ");
    std::string answer;
    if (std::getline(std::cin, answer)) return io::lower(io::trim(answer));
    terminal::print_message("");
    throw io::InputError("no answer came: give --yes to go on without questions");
  }

  [[nodiscard]] bool agrees(const std::string& question) const {
    if (unattended) terminal::print_message(question + " yes");
    while (!unattended) {
      const std::string answer = ask(question + " [Y/n]");
      if (answer == "n" || answer == "no") return false;
      if (answer.empty() || answer == "y" || answer == "yes") break;
    }
    return true;
  }
};

}  // namespace samepulse::cli::setup
