#pragma once

#include <vector>

#include "core/guard/beat_template.hpp"
#include "core/guard/recogniser.hpp"
#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"

namespace samepulse::guard {

/// PulseOblivion's Algorithm 1: enrol from a buffer of beats, vote on each window, learn from those
/// that pass, and call the first that fails a stranger. Unlike the paper's, it enrols only beats
/// from stretches that hold a pulse, and never takes a machine's for the wearer's.
class PaperRecogniser final : public Recogniser {
 public:
  explicit PaperRecogniser(const nn::Model& model, PaperSettings settings = {});

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] float pulse_size() const override {
    return static_cast<float>(template_.pulse_size());
  }
  Finding push(double value) override;
  void interrupt(Break cause) override;
  void forget() override;

 private:
  Finding enrol();
  Finding vote();
  void keep_beats(std::size_t count);

  PaperSettings settings_;
  signal::BeatStream beat_stream_;
  signal::PulseCheck check_;
  BeatTemplate template_;
  std::vector<signal::Beat> beats_;
  signal::History<double> recent_;
  /// While enrolling: how many beats came from checked stretches.
  std::size_t checked_beats_ = 0;
};

}  // namespace samepulse::guard
