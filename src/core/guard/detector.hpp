#pragma once

#include "core/guard/recogniser.hpp"
#include "core/guard/window.hpp"

namespace samepulse::guard {

/// Windows that enrol a wearer, and the least quality of a good one.
inline constexpr std::size_t kEnrolledWindows = 10;
inline constexpr float kGoodQuality = 0.19F;

/// Enrolment waits a minute for good windows, and then takes any that hold a pulse.
inline bool is_too_poor_to_enrol(const Window& window, std::size_t windows_before) {
  constexpr std::size_t kChoosyWindows = 30;
  return windows_before < kChoosyWindows && window.quality < kGoodQuality;
}

/// Decides from a session's windows whether the wearer has changed. It is given every window, and
/// one with no pulse has a quality of 0.
class Detector {
 public:
  virtual ~Detector() = default;

  /// As `Recogniser::suspicion` and `Reading::score`.
  [[nodiscard]] virtual double suspicion() const = 0;
  [[nodiscard]] virtual double score() const = 0;
  [[nodiscard]] virtual bool checks_its_enrolment() const = 0;

  /// `Finding::wearer` unless something speaks against the enrolment so far being one person's.
  virtual Finding enrol(const Window& window) = 0;
  virtual Finding verify(const Window& window) = 0;
  /// The latest windows may hold a machine's first seconds.
  virtual void distrust_latest() {}

  /// As `Recogniser`'s.
  virtual void interrupt(Break cause) = 0;
  virtual void confirm(double most_suspicion) = 0;
  virtual void forget() = 0;
};

}  // namespace samepulse::guard
