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
    embeddings_ = embeddings_of(buffer);
    is_inlier_ = nullptr;
  }

  Vote vote(const Window& window) override {
    if (!is_inlier_) is_inlier_ = fit();
    const reproduce::Matrix embeddings = embeddings_of(window);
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
  [[nodiscard]] reproduce::Matrix embeddings_of(const Window& window) const {
    const reproduce::Matrix beats = scaled(window, size_);
    reproduce::Matrix embeddings;
    for (std::size_t i = 0; i < beats.size(); ++i) {
      const auto embedding = encode_(beats[i]);
      embeddings.width = embedding.size();
      embeddings.add(embedding);
    }
    return embeddings;
  }

  IsInlier fit() {
    const sim::Draws draws(draws_.below(1'000'000'000), 0);
    if (detector_ == Detector::one_class_svm)
      return by_decision(reproduce::Svm::one_class(embeddings_));
    if (detector_ == Detector::isolation_forest)
      return by_decision(IsolationForest(embeddings_, draws));
    if (detector_ == Detector::elliptic_envelope)
      return by_decision(EllipticEnvelope(embeddings_, draws));
    guard::LocalOutlierFactor factor(embeddings_.width, embeddings_.size(), settings_.neighbours);
    for (std::size_t i = 0; i < embeddings_.size(); ++i) factor.add(embeddings_[i]);
    return [factor = std::move(factor)](auto embedding) mutable {
      return factor.factor(embedding) <= kOutlierFactor;
    };
  }

  Encode encode_;
  Detector detector_;
  guard::PaperSettings settings_;
  sim::Draws draws_;
  double size_ = 1;
  reproduce::Matrix embeddings_;
  /// Empty while the detector is out of date.
  IsInlier is_inlier_;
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
