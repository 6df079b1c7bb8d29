#include <algorithm>
#include <deque>

#include "core/guard/standard_recogniser.hpp"
#include "pulseoblivion/templates.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// The score of a window that can't be judged, which fails.
constexpr double kNoEvidence = -1000;

std::vector<guard::Window> embedded_of(const Window& window) {
  std::vector<guard::Window> embedded;
  for (const Beat* beat : window)
    embedded.insert(embedded.end(), beat->embedded.begin(), beat->embedded.end());
  return embedded;
}

class StandardTemplate final : public Template {
 public:
  explicit StandardTemplate(const nn::Model& model)
      : scorer_(model, guard::kWearerScorer, guard::kFeatureCount) {}

  void enrol(const Window& buffer) override {
    const auto embedded = embedded_of(buffer);
    const bool choosy = std::ranges::any_of(
        embedded, [](const guard::Window& one) { return one.quality >= guard::kLearnedQuality; });
    for (const guard::Window& one : embedded) {
      if (choosy ? one.quality >= guard::kLearnedQuality : one.quality > 0)
        template_.learn(one, seen_);
      ++seen_;
    }
  }

  Vote vote(const Window& window) override {
    const auto judged = compare(window);
    if (judged.empty()) return {kNoEvidence, false};
    double sum = 0;
    for (const Compared& one : judged) sum += scorer_.evidence(one.features);
    return {sum / static_cast<double>(judged.size()), sum > 0};
  }

  void move_on(const Window& window, bool learn) override {
    if (learn) {
      std::ranges::copy(compare(window), std::back_inserter(waiting_));
    } else {
      waiting_.clear();
    }
    seen_ += std::ssize(embedded_of(window));
    // As in a session, the wait keeps the template from holding signal that the next embedding
    // shares.
    for (; !waiting_.empty() && waiting_.front().probe.index < seen_ - guard::kQuarantineWindows;
         waiting_.pop_front()) {
      const auto& [probe, features] = waiting_.front();
      if (probe.window.quality < guard::kLearnedQuality) continue;
      template_.learn(probe.window, probe.index);
      template_.note_closeness(features[guard::kNearFew]);
    }
  }

 private:
  struct Compared {
    guard::Probe probe;
    guard::Features features;
  };

  [[nodiscard]] std::vector<Compared> compare(const Window& window) const {
    const auto embedded = embedded_of(window);
    std::vector<Compared> compared;
    for (std::size_t i = 0; template_.size() > 0 && i < embedded.size(); ++i) {
      if (embedded[i].quality == 0) continue;
      guard::Probe probe{embedded[i], {}, seen_ + static_cast<std::int64_t>(i)};
      for (std::size_t back = 0; back < std::min(i + 1, guard::kSmoothWindows); ++back)
        guard::blend(embedded[i - back], probe.smooth);
      compared.push_back({probe, template_.compare(probe)});
    }
    return compared;
  }

  guard::Scorer scorer_;
  guard::Template template_;
  std::int64_t seen_ = 0;
  std::deque<Compared> waiting_;
};

}  // namespace

std::unique_ptr<Template> standard_template(const nn::Model& model) {
  return std::make_unique<StandardTemplate>(model);
}

}  // namespace samepulse::pulseoblivion
