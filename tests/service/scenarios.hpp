#pragma once

#include <functional>
#include <ostream>

#include "io/recording.hpp"

/// What happens to a wearable, and the story that every way of running it must tell.
namespace samepulse::service_test {

/// Each entry is a state or a decision, and its reason's code: "locked: stranger".
using Story = std::vector<std::string>;

struct Scenario {
  /// On the recording's clock, which is that of the simulated people.
  static constexpr double kStartS = 60;

  std::string name;
  /// It begins with a match against the simulated owner's ring, or else with a password.
  bool by_match = false;
  std::function<io::Recording()> wearable;
  Story story;
  /// The real recording that it plays, if it isn't simulated.
  std::string needs{};
};

inline std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
  return out << scenario.name;
}

std::vector<Scenario> scenarios();

}  // namespace samepulse::service_test
