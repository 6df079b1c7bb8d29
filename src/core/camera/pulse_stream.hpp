#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/camera/extractor.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::camera {

/// Timed crops in, pulse frames out. It brings any frame rate to the extractor's, starts afresh
/// after a hole, drops the warm-up, and takes the extractor's lead out of the times.
class PulseStream {
 public:
  using Sink = std::function<void(const Frame&)>;

  /// `extractor` must outlive the stream.
  PulseStream(Extractor& extractor, Sink sink);

  /// A crop that is no later than the last one is ignored.
  void push(double time_s, const Crop& crop);

  /// Tells the time when there is no crop, so that a hole ends the stretch before it.
  void advance(double now_s);

  /// Ends the stretch, and gives the frames that the extractor held back.
  void finish(double now_s);

 private:
  void blend(double from_s, double to_s, double time_s, const Crop& crop);
  void emit(std::span<const float> values, double now_s);

  Extractor& extractor_;
  Sink sink_;
  std::optional<double> last_s_;
  Crop last_{};
  /// Slot k is the mean picture from k − ½ to k + ½ periods, so that fast cameras waste no frame.
  Crop mean_{};
  std::int64_t slot_ = 0;
  std::int64_t first_slot_ = 0;
  std::size_t values_ = 0;
};

}  // namespace samepulse::camera
