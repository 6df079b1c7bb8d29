#include "pulseoblivion/elliptic_envelope.hpp"
#include "pulseoblivion/isolation_forest.hpp"
#include "pulseoblivion/templates.hpp"
#include "reproduce/svm.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// scikit-learn's default.
constexpr double kOutlierFactor = 1.5;

class CoreTemplate final : public Template {
 public:
  CoreTemplate(const nn::Model& encoder, guard::PaperSettings settings)
      : core_(encoder, settings) {}

  void enrol(const Window& buffer) override { core_.enrol(waves_of(buffer)); }
  Vote vote(const Window& window) override {
    const guard::WindowVote result = core_.vote(waves_of(window));
    return {result.inlier_share, result.passed};
  }
  void move_on(const Window& window, bool learn) override {
    if (learn) core_.learn(waves_of(window));
  }

 private:
  guard::BeatTemplate core_;
};

using IsInlier = std::function<bool(std::span<const float> embedding)>;

template <typename Fitted>
IsInlier by_decision(Fitted fitted) {
  return [fitted = std::move(fitted)](auto embedding) { return fitted.decision(embedding) >= 0; };
}

class DetectorTemplate final : public Template {
 public:
  DetectorTemplate(Encode encode, Detector detector, guard::PaperSettings settings,
                   sim::Draws draws)
      : encode_(std::move(encode)), detector_(detector), settings_(settings), draws_(draws) {}

  void enrol(const Window& buffer) override {
    size_ = guard::beat_size(waves_of(buffer));
    last_window_.clear();
    embeddings_ = embeddings_of(buffer);
    is_inlier_ = nullptr;
    factor_.reset();
    factored_ = 0;
  }

  Vote vote(const Window& window) override {
    if (!is_inlier_) is_inlier_ = fit();
    const reproduce::Matrix& embeddings = embeddings_of(window);
    std::size_t inliers = 0;
    for (std::size_t i = 0; i < embeddings.size(); ++i)
      inliers += is_inlier_(embeddings[i]) ? 1 : 0;
    const double share = static_cast<double>(inliers) / static_cast<double>(embeddings.size());
    return {share, share >= settings_.vote_threshold};
  }

  void move_on(const Window& window, bool learn) override {
    if (!learn) return;
    embeddings_.add(embeddings_of(window).values);
    is_inlier_ = nullptr;
  }

 private:
  /// A window is learned just after its vote, and the baseline is slow, so the last one is kept.
  const reproduce::Matrix& embeddings_of(const Window& window) {
    if (window == last_window_) return last_embeddings_;
    const reproduce::Matrix beats = scaled(window, size_);
    last_window_ = window;
    last_embeddings_ = {};
    for (std::size_t i = 0; i < beats.size(); ++i) {
      const auto embedding = encode_(beats[i]);
      last_embeddings_.width = embedding.size();
      last_embeddings_.add(embedding);
    }
    return last_embeddings_;
  }

  IsInlier fit() {
    const sim::Draws draws(draws_.below(1'000'000'000), 0);
    if (detector_ == Detector::one_class_svm)
      return by_decision(reproduce::Svm::one_class(embeddings_));
    if (detector_ == Detector::isolation_forest)
      return by_decision(IsolationForest(embeddings_, draws));
    if (detector_ == Detector::elliptic_envelope)
      return by_decision(EllipticEnvelope(embeddings_, draws));
    if (!factor_)
      factor_.emplace(embeddings_.width, settings_.template_beats, settings_.neighbours);
    while (factored_ < embeddings_.size()) factor_->add(embeddings_[factored_++]);
    return
        [&factor = *factor_](auto embedding) { return factor.factor(embedding) <= kOutlierFactor; };
  }

  Encode encode_;
  Detector detector_;
  guard::PaperSettings settings_;
  sim::Draws draws_;
  double size_ = 1;
  reproduce::Matrix embeddings_;
  /// Empty while the detector is out of date.
  IsInlier is_inlier_;
  /// This detector alone can grow. It holds the first `factored_` embeddings.
  std::optional<guard::LocalOutlierFactor> factor_;
  std::size_t factored_ = 0;
  Window last_window_;
  reproduce::Matrix last_embeddings_;
};

}  // namespace

std::unique_ptr<Template> core_template(const nn::Model& encoder, guard::PaperSettings settings) {
  return std::make_unique<CoreTemplate>(encoder, settings);
}

std::unique_ptr<Template> detector_template(Encode encode, Detector detector,
                                            guard::PaperSettings settings, sim::Draws draws) {
  return std::make_unique<DetectorTemplate>(std::move(encode), detector, settings, draws);
}

}  // namespace samepulse::pulseoblivion
