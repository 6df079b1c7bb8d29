#include <algorithm>
#include <deque>

#include "core/guard/cusum_detector.hpp"
#include "pulseoblivion/templates.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// The score of a window that can't be scored, which fails.
constexpr double kNoEvidence = -1000;

std::vector<guard::Window> embeddings_of(const Window& window) {
  std::vector<guard::Window> embeddings;
  for (const Beat* beat : window)
    embeddings.insert(embeddings.end(), beat->embeddings.begin(), beat->embeddings.end());
  return embeddings;
}

class StandardTemplate final : public Template {
 public:
  explicit StandardTemplate(const nn::Model& model)
      : scorer_(model, guard::kWearerScorer, guard::kFeatureCount) {}

  void enrol(const Window& buffer) override {
    const auto embeddings = embeddings_of(buffer);
    const bool choosy = std::ranges::any_of(embeddings, [](const guard::Window& embedding) {
      return embedding.quality >= guard::kGoodQuality;
    });
    for (const guard::Window& embedding : embeddings) {
      if (choosy ? embedding.quality >= guard::kGoodQuality : embedding.quality > 0)
        template_.learn(embedding, seen_);
      ++seen_;
    }
  }

  Vote vote(const Window& window) override {
    const auto compared = compare(window);
    if (compared.empty()) return {kNoEvidence, false};
    double sum = 0;
    for (const auto& [probe, features] : compared) sum += scorer_.evidence(features);
    return {sum / static_cast<double>(compared.size()), sum > 0};
  }

  void move_on(const Window& window, bool learn) override {
    if (learn) {
      std::ranges::copy(compare(window), std::back_inserter(waiting_));
    } else {
      waiting_.clear();
    }
    seen_ += std::ssize(embeddings_of(window));
    // As in a session, the wait keeps the template from holding signal that the next embedding
    // shares.
    for (; !waiting_.empty() && waiting_.front().probe.index < seen_ - 3;
         waiting_.pop_front()) {
      const auto& [probe, features] = waiting_.front();
      if (probe.window.quality < guard::kGoodQuality) continue;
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
    const auto embeddings = embeddings_of(window);
    std::vector<Compared> compared;
    for (std::size_t i = 0; template_.size() > 0 && i < embeddings.size(); ++i) {
      if (embeddings[i].quality == 0) continue;
      guard::Probe probe{embeddings[i], {}, seen_ + static_cast<std::int64_t>(i)};
      for (std::size_t back = 0; back < std::min(i + 1, guard::kSmoothWindows); ++back)
        guard::blend(embeddings[i - back], probe.smooth);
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
