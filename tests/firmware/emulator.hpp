#pragma once

#include <string>
#include <vector>

#include "firmware/script.h"
#include "io/recording.hpp"

/// Plays one script to the desktop's library, and to the firmware's on the board that $CORTEX_M
/// names.
namespace samepulse::firmware_test {

struct Script {
  Setup setup{kGuard, 1, 1, 0, 0, 0};
  std::vector<Call> calls{};

  /// Adds the frames from that time on, in the order of time, after the calls that are no later.
  /// A sensor has all of a wristband's other channels, or none.
  void add(const io::Recording& recording, std::uint64_t kind, double from_s = 0);
};

struct Outcome {
  std::vector<Told> events;
  /// Only of a board.
  Cost cost{};
  /// Only of the desktop.
  std::vector<std::uint8_t> verdict{};

  /// Each entry is a state or a decision, and its reason's code: "locked: stranger".
  [[nodiscard]] std::vector<std::string> story() const;
};

Outcome on_the_desktop(const Script& script);
Outcome on_the_board(const Script& script, const std::string& program = "player");
/// The path of a program of the board.
std::string image(const std::string& program);

}  // namespace samepulse::firmware_test
