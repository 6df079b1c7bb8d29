#pragma once

#include <memory>
#include <optional>

#include "core/camera/pulse_stream.hpp"
#include "core/camera/trouble.hpp"

namespace samepulse::camera {

/// Reads the pulse of one face or fingertip, and holds it back until there is a sign of liveness
/// near it in time. Frames that get none are dropped.
class PulseReader {
 public:
  struct Parts {
    std::unique_ptr<Extractor> pulse;
    /// One of pulse_liveness.hpp.
    std::unique_ptr<Extractor> liveness;
    /// What the user is told of dropped frames.
    Trouble not_live;
  };

  /// `troubles` must outlive the reader.
  PulseReader(Parts parts, TroubleLog& troubles);
  PulseReader(const PulseReader&) = delete;
  PulseReader& operator=(const PulseReader&) = delete;

  void push(double time_s, const Crop& crop);
  /// Tells the time when there is no crop.
  void advance(double now_s);
  void mark_live(double time_s) { live_s_ = time_s; }
  /// What came so far was of someone else.
  void start_again();
  /// The video has ended.
  void finish();

  [[nodiscard]] bool has_been_live() const { return live_s_.has_value(); }
  /// From the first crop to the first frame's time.
  [[nodiscard]] double warm_up_s() const {
    return static_cast<double>(parts_.pulse->timing().warm_up_crops) / kCropRateHz;
  }

  /// The oldest frame that may be given out.
  std::optional<Frame> take();

 private:
  void sort_held_frames();
  void drop_oldest();

  Parts parts_;
  TroubleLog& troubles_;
  PulseStream pulse_;
  PulseStream liveness_;
  WipedDeque<Frame> held_;
  WipedDeque<Frame> alive_;
  std::optional<double> live_s_;
  double now_s_ = 0;
};

}  // namespace samepulse::camera
