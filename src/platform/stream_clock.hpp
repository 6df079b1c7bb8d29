#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/signal/frame.hpp"

namespace samepulse::platform {

/// Keeps a live stream's time from passing more slowly than the host's, or a stream that is held
/// back would stretch every deadline. Times stay on the stream's origin, and those of a stream that
/// keeps up, in batches or not, stay as they are. Those of a slower one are stretched, down to
/// three quarters of real time.
class StreamClock {
 public:
  /// Takes the frame that came at `host_s`.
  void push(Frame frame, double host_s);
  /// The frames so far, with their times put right. Those that are suddenly late wait until the
  /// stream has caught up, or else come after a hole, which swallows their backlog if it is long.
  /// At infinity, none waits.
  std::vector<Frame> take(double host_s);
  [[nodiscard]] bool started() const { return last_.has_value(); }

  /// Whether it has run too slowly to be stretched, since this was last asked.
  bool was_held_back() { return std::exchange(held_back_, false); }

  /// The time to tell, several times a second once it has started. It loses at most 1 s to the
  /// host's, however long it runs.
  double tick(double host_s);
  /// Whether it was coming far faster than real time to the last, as a recording does. Only the
  /// last seconds count, since a live stream may begin with a backlog.
  [[nodiscard]] bool is_racing(double host_s) const;

 private:
  static constexpr double kLeastMakeUpS = 4;

  struct Arrival {
    double stream_s = 0;
    double host_s = 0;
    /// By how much longer it took than the quickest frame so far.
    double lag_s = 0;
    double gained_s = 0;
  };
  struct Mark {
    double host_s = 0;
    double lead_s = 0;
  };

  [[nodiscard]] double stretch() const;
  [[nodiscard]] bool may_hide_hand_over(const Arrival& arrival) const;
  void drop_backlog();
  void settle_if_due(double host_s);

  /// The first `ready_` of these need wait no longer.
  std::vector<Frame> frames_;
  std::size_t ready_ = 0;
  /// Added to the stream's times.
  double gained_s_ = 0;
  /// The furthest that a frame has been ahead of the host's clock.
  double lead_s_ = 0;
  std::optional<Arrival> last_;
  /// The quickest of the latest frames, such as the last of a batch, and the last of them that was
  /// still catching up.
  std::optional<Arrival> quickest_;
  Arrival catching_up_;
  /// The quickest, once the stream had caught up. Its lag is the stream's own, and no batch's.
  Arrival settled_;
  /// The time in which stretching makes up for that lag. Less than a batch would overshoot.
  double make_up_s_ = kLeastMakeUpS;
  bool held_back_ = false;
  Mark older_;
  Mark newer_;
};

}  // namespace samepulse::platform
