#include "eval/match_thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "core/match/security.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::eval {
namespace {

constexpr std::size_t kTailAttempts = 30;
constexpr double kAim = 0.5;
/// Easy impostors must not lead to accepting what the model itself thinks unlikely.
constexpr double kLowestThreshold = -1;

}  // namespace

double score_passed_by(std::vector<double> scores, double share) {
  const double passing = share * static_cast<double>(scores.size());
  std::erase(scores, -HUGE_VAL);
  if (scores.size() < 2 || passing >= static_cast<double>(scores.size())) return -HUGE_VAL;
  std::ranges::sort(scores, std::greater());
  const std::size_t tail = std::min(kTailAttempts, scores.size() - 1);
  if (passing >= static_cast<double>(tail)) return scores[static_cast<std::size_t>(passing)];
  const double mean_excess = signal::mean(signal::Values(scores).first(tail)) - scores[tail];
  return scores[tail] + mean_excess * std::log(static_cast<double>(tail) / passing);
}

std::vector<float> fit_thresholds(const std::vector<ImpostorScores>& groups) {
  std::vector<float> thresholds;
  for (const match::SecurityLevel& level : match::kSecurityLevels) {
    double threshold = kLowestThreshold;
    for (const ImpostorScores& group : groups) {
      threshold = std::max({threshold, score_passed_by(group.strangers, kAim * level.strangers),
                            score_passed_by(group.replays, kAim * level.replays)});
    }
    thresholds.push_back(static_cast<float>(threshold));
  }
  return thresholds;
}

}  // namespace samepulse::eval
