#pragma once

#include "service/round.hpp"
#include "service/simulated_camera.hpp"

// The phone's pulse is taken on trust, as a wearable's is. The phone doesn't choose when the round
// begins, can't move its clock's offset during it, and gets one round for a proof.
namespace samepulse::service {

/// One proved look at a phone: it finds the face, and its pulse is then the token of one round.
class Look {
 public:
  static constexpr double kFindFaceWithinS = 20;

  /// The link and its gate must outlive it. With a simulated camera, the phone's own is ignored.
  Look(Hub& hub, Link& phone, SampleGate& gate, std::optional<SimulatedCamera> simulated);

  /// The phone's messages of those names. They throw `Refusal` for one that is out of turn.
  void hear_advice(const Fields& message);
  void hear_face();
  void hear_samples(const Fields& message);

  void tick(double now_s);
  void cancel(const std::string& reason);

  [[nodiscard]] bool is_over() const { return over_; }

 private:
  [[nodiscard]] bool heeds_phone() const { return !over_ && !simulated_; }
  void begin_round(double uncertainty_s);
  void push(Frame frame, double age_s);
  void finish(const std::optional<std::string>& message, std::optional<unsigned> status = {});

  Hub& hub_;
  Link& phone_;
  SampleGate& gate_;
  std::optional<SimulatedCamera> simulated_;
  std::optional<Round> round_;
  /// Of the look, and then of its round.
  double start_s_;
  double progress_at_s_ = 0;
  std::optional<std::string> advice_;
  bool over_ = false;
};

}  // namespace samepulse::service
