#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

namespace samepulse::signal {

/// A device's clock against the host's, in seconds.
struct ClockLine {
  double anchor_device_s = 0;
  /// Host less device, at the anchor.
  double offset_s = 0;
  /// What the offset gains each second.
  double drift = 0;

  [[nodiscard]] double to_host(double device_s) const {
    return device_s + offset_s + drift * (device_s - anchor_device_s);
  }
};

/// Fits a device's clock to the quickest messages of the last minute or two. Delays only ever add,
/// so the quickest say the most. Feed it either arrivals or round trips.
class ClockFit {
 public:
  /// Clocks were seen 0.2% apart. A larger drift is followed through the offset, with a lag.
  static constexpr double kMostDrift = 0.005;

  /// A one-way link: what the device stamped `device_s` had arrived by `host_s`. The line then
  /// includes the link's least delay, which nothing can show.
  void arrived(double device_s, double host_s);
  /// The device read `device_s` on its clock between these two times of the host's.
  void round_trip(double asked_s, double device_s, double answered_s);

  /// Nothing before the first message.
  [[nodiscard]] const std::optional<ClockLine>& line() const { return line_; }
  /// How far off the line may be. For round trips it is half the quickest way there and back, or
  /// infinite if the answers fit no steady clock. For arrivals it is how far the quickest of each
  /// moment typically lies from the line, and infinite until there are a few.
  [[nodiscard]] double uncertainty_s() const { return uncertainty_s_; }

 private:
  /// A limit on the offset at one time of the device's.
  struct Bound {
    double device_s = 0;
    double offset_s = 0;
  };

  /// The tightest limits in a short span of the host's time.
  struct Moment {
    double start_s = 0;
    Bound at_most;
    std::optional<Bound> at_least;
  };

  struct Gap {
    double lowest_s;
    double highest_s;
  };

  static constexpr std::size_t kMoments = 48;

  void add(const Moment& moment);
  void fit();
  [[nodiscard]] Gap gap(double anchor_s, double drift) const;
  [[nodiscard]] double typical_excess_s() const;

  /// The oldest first.
  std::array<Moment, kMoments> moments_{};
  std::size_t count_ = 0;
  std::optional<ClockLine> line_;
  double uncertainty_s_ = HUGE_VAL;
};

}  // namespace samepulse::signal
