#include "core/guard/scorer.hpp"
#include "core/guard/timeline.hpp"
#include "pulseoblivion/templates.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// The score of a window that can't be scored, which fails.
constexpr double kNoEvidence = -1000;

class StandardTemplate final : public Template {
 public:
  explicit StandardTemplate(const nn::Model& model)
      : scorer_(model, guard::kChangeScorer, guard::kChangeFeatureCount) {}

  void enrol(const Window& buffer) override { move_on(buffer, true); }

  Vote vote(const Window& window) override {
    guard::Timeline timeline = timeline_;
    timeline.cut();
    add(window, timeline);
    guard::ChangeFeatures features{};
    if (!timeline.compare(guard::ChangePoint::at(seen_), features)) return {kNoEvidence, false};
    const double score = -scorer_.evidence(features);
    return {score, score > 0};
  }

  void move_on(const Window& window, bool learn) override {
    if (learn) add(window, timeline_);
    for (const Beat* beat : window) seen_ += std::ssize(beat->embeddings);
  }

 private:
  void add(const Window& window, guard::Timeline& timeline) const {
    std::int64_t index = seen_;
    for (const Beat* beat : window) {
      for (const guard::Window& embedding : beat->embeddings) timeline.add(embedding, index++);
    }
  }

  guard::Scorer scorer_;
  guard::Timeline timeline_;
  std::int64_t seen_ = 0;
};

}  // namespace

std::unique_ptr<Template> standard_template(const nn::Model& model) {
  return std::make_unique<StandardTemplate>(model);
}

}  // namespace samepulse::pulseoblivion
