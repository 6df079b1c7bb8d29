#include <algorithm>
#include <deque>

#include "core/guard/standard_recogniser.hpp"
#include "pulseoblivion/templates.hpp"

namespace samepulse::oblivion {
namespace {

using guard::Glimpse;

/// The score of a window that can't be judged, which fails.
constexpr double kNoEvidence = -1000;

std::vector<Glimpse> glimpses_of(const Window& window) {
  std::vector<Glimpse> glimpses;
  for (const Beat* beat : window)
    glimpses.insert(glimpses.end(), beat->glimpses.begin(), beat->glimpses.end());
  return glimpses;
}

class StandardTemplate final : public Template {
 public:
  explicit StandardTemplate(const nn::Model& model)
      : judge_(model, guard::kWearerJudge, guard::kClueCount) {}

  void enrol(const Window& buffer) override {
    const auto glimpses = glimpses_of(buffer);
    const bool choosy = std::ranges::any_of(
        glimpses, [](const Glimpse& glimpse) { return glimpse.quality >= guard::kLearnedQuality; });
    for (const Glimpse& glimpse : glimpses) {
      if (choosy ? glimpse.quality >= guard::kLearnedQuality : glimpse.quality > 0)
        bank_.learn(glimpse, seen_);
      ++seen_;
    }
  }

  Vote vote(const Window& window) override {
    const auto judged = compare(window);
    if (judged.empty()) return {kNoEvidence, false};
    double sum = 0;
    for (const Compared& one : judged) sum += judge_.evidence(one.clues);
    return {sum / static_cast<double>(judged.size()), sum > 0};
  }

  void move_on(const Window& window, bool learn) override {
    if (learn) {
      std::ranges::copy(compare(window), std::back_inserter(waiting_));
    } else {
      waiting_.clear();
    }
    seen_ += std::ssize(glimpses_of(window));
    // As in a session, the wait keeps the bank from holding signal that the next glimpse shares.
    for (; !waiting_.empty() && waiting_.front().probe.index < seen_ - guard::kQuarantineGlimpses;
         waiting_.pop_front()) {
      const auto& [probe, clues] = waiting_.front();
      if (probe.glimpse.quality < guard::kLearnedQuality) continue;
      bank_.learn(probe.glimpse, probe.index);
      bank_.note_closeness(clues[guard::kNearFew]);
    }
  }

 private:
  struct Compared {
    guard::Probe probe;
    guard::Clues clues;
  };

  [[nodiscard]] std::vector<Compared> compare(const Window& window) const {
    const auto glimpses = glimpses_of(window);
    std::vector<Compared> compared;
    for (std::size_t i = 0; bank_.size() > 0 && i < glimpses.size(); ++i) {
      if (glimpses[i].quality == 0) continue;
      guard::Probe probe{glimpses[i], {}, seen_ + static_cast<std::int64_t>(i)};
      for (std::size_t back = 0; back < std::min(i + 1, guard::kSmoothGlimpses); ++back)
        guard::blend(glimpses[i - back], probe.smooth);
      compared.push_back({probe, bank_.compare(probe)});
    }
    return compared;
  }

  guard::Judge judge_;
  guard::Bank bank_;
  std::int64_t seen_ = 0;
  std::deque<Compared> waiting_;
};

}  // namespace

std::unique_ptr<Template> standard_template(const nn::Model& model) {
  return std::make_unique<StandardTemplate>(model);
}

}  // namespace samepulse::oblivion
