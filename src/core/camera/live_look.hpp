#pragma once

#include "core/camera/face_reader.hpp"

namespace samepulse::camera {

/// Reads a face as it is filmed, and says what the person should change meanwhile.
class LiveLook {
 public:
  /// `model` must outlive it.
  LiveLook(const FaceModel& model, std::unique_ptr<Extractor> extractor);

  /// The pictures' times must rise.
  void push(const Picture& picture);
  void finish() { reader_.pulse().finish(); }
  /// The oldest frame. There is none until the face is chosen for good.
  std::optional<Frame> take();

  [[nodiscard]] std::optional<double> last_s() const { return last_s_; }
  /// Empty when no face is held.
  [[nodiscard]] Rectangle face() const { return face_; }
  /// Once the face is chosen for good: the time from which there may be a pulse.
  [[nodiscard]] std::optional<double> starts_s() const { return starts_s_; }
  /// Of the latest picture.
  [[nodiscard]] std::optional<Trouble> trouble() const { return trouble_; }
  /// What most kept the pulse from being read.
  [[nodiscard]] std::optional<Trouble> trouble_since(double from_s) const;

 private:
  TroubleLog troubles_;
  FaceReader reader_;
  Rectangle face_;
  std::optional<Trouble> trouble_;
  std::optional<double> last_s_;
  std::optional<double> starts_s_;
  double chosen_s_ = 0;
  bool awaits_liveness_ = false;
};

}  // namespace samepulse::camera
