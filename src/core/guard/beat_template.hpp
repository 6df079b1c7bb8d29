#pragma once

#include <vector>

#include "core/guard/local_outlier_factor.hpp"
#include "core/nn/dense_network.hpp"
#include "core/signal/beat_stream.hpp"

namespace samepulse::guard {

inline constexpr std::string_view kPaperKind = "guard-paper";

/// PulseOblivion's settings, with its values. The bound on the template is ours.
struct PaperSettings {
  std::size_t buffer_beats = 60;
  std::size_t window_beats = 10;
  /// A window passes when at least this share of its beats are inliers.
  double vote_threshold = 0.5;
  /// The template learns after every this many passed windows: the paper's M. 0 never learns.
  std::size_t update_every = 1;
  std::size_t template_beats = 300;
  std::size_t neighbours = 30;

  bool operator==(const PaperSettings&) const = default;
};

struct WindowVote {
  double inlier_share = 0;
  bool passed = false;
};

/// The RMS of some beats. Dividing by it takes out a sensor's gain.
double beat_size(std::span<const signal::Beat> beats);

/// PulseOblivion's template (its sections IV-B1 and IV-C): the autoencoder's embeddings of the
/// wearer's beats, under a local outlier factor. The model must outlive it.
class BeatTemplate {
 public:
  /// Throws `std::invalid_argument` for settings that contradict each other.
  BeatTemplate(const nn::Model& model, PaperSettings settings);

  /// Later beats are scaled as these are, so a change of amplitude stays evidence.
  void enrol(std::span<const signal::Beat> beats);
  WindowVote vote(std::span<const signal::Beat> window);
  /// Takes a window that passed.
  void learn(std::span<const signal::Beat> window);
  /// Votes, and learns from a window that passes. It is quicker than those two apart.
  bool follow(std::span<const signal::Beat> window);
  void forget();

  [[nodiscard]] double pulse_size() const { return pulse_size_; }
  [[nodiscard]] std::size_t size() const { return detector_.size(); }

 private:
  std::span<const float> encode(const signal::Beat& beat);
  /// Adds a window's embeddings to the pending ones.
  void hold(std::span<const signal::Beat> window);
  bool surely_pass(std::span<const float> embeddings);
  void update_if_due();
  void drop_pending(std::size_t from = 0);

  PaperSettings settings_;
  nn::DenseNetwork encoder_;
  LocalOutlierFactor detector_;
  /// Embeddings that wait for the next update.
  std::vector<float> pending_;
  std::size_t pending_windows_ = 0;
  double pulse_size_ = 0;
};

}  // namespace samepulse::guard
