#include "pulseoblivion/elliptic_envelope.hpp"
#include "pulseoblivion/isolation_forest.hpp"
#include "pulseoblivion/templates.hpp"
#include "reproduce/svm.hpp"

namespace samepulse::oblivion {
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

using IsInlier = std::function<bool(std::span<const float> code)>;

template <typename Fitted>
IsInlier by_decision(Fitted fitted) {
  return [fitted = std::move(fitted)](auto code) { return fitted.decision(code) >= 0; };
}

class DetectorTemplate final : public Template {
 public:
  DetectorTemplate(Encode encode, Detector detector, guard::PaperSettings settings,
                   sim::Draws draws)
      : encode_(std::move(encode)), detector_(detector), settings_(settings), draws_(draws) {}

  void enrol(const Window& buffer) override {
    size_ = guard::beat_size(waves_of(buffer));
    codes_ = codes_of(buffer);
    is_inlier_ = nullptr;
  }

  Vote vote(const Window& window) override {
    if (!is_inlier_) is_inlier_ = fit();
    const reproduce::Matrix codes = codes_of(window);
    std::size_t inliers = 0;
    for (std::size_t i = 0; i < codes.size(); ++i) inliers += is_inlier_(codes[i]) ? 1 : 0;
    const double share = static_cast<double>(inliers) / static_cast<double>(codes.size());
    return {share, share >= settings_.vote_threshold};
  }

  void move_on(const Window& window, bool learn) override {
    if (!learn) return;
    codes_.add(codes_of(window).values);
    is_inlier_ = nullptr;
  }

 private:
  [[nodiscard]] reproduce::Matrix codes_of(const Window& window) const {
    const reproduce::Matrix beats = scaled(window, size_);
    reproduce::Matrix codes;
    for (std::size_t i = 0; i < beats.size(); ++i) {
      const auto code = encode_(beats[i]);
      codes.width = code.size();
      codes.add(code);
    }
    return codes;
  }

  IsInlier fit() {
    const sim::Draws draws(draws_.below(1'000'000'000), 0);
    if (detector_ == Detector::one_class_svm) return by_decision(reproduce::Svm::one_class(codes_));
    if (detector_ == Detector::isolation_forest) return by_decision(IsolationForest(codes_, draws));
    if (detector_ == Detector::elliptic_envelope)
      return by_decision(EllipticEnvelope(codes_, draws));
    guard::LocalOutlierFactor factor(codes_.width, codes_.size(), settings_.neighbours);
    for (std::size_t i = 0; i < codes_.size(); ++i) factor.add(codes_[i]);
    return [factor = std::move(factor)](auto code) mutable {
      return factor.factor(code) <= kOutlierFactor;
    };
  }

  Encode encode_;
  Detector detector_;
  guard::PaperSettings settings_;
  sim::Draws draws_;
  double size_ = 1;
  reproduce::Matrix codes_;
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

}  // namespace samepulse::oblivion
