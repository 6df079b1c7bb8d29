#pragma once

#include <vector>

namespace samepulse::eval {

/// The best score of each impostor's attempt on one sensor pair; −∞ for one that was never scored.
struct ImpostorScores {
  std::vector<double> strangers;
  std::vector<double> replays;
};

/// The score that this share of attempts would pass. A share that rests on too few attempts is
/// reached by an exponential tail, fitted to the highest scores.
double score_passed_by(std::vector<double> scores, double share);

/// A threshold for each of `match::kSecurityLevels` that keeps its limits in every group. It aims
/// at half of each limit, since new people differ from these.
std::vector<float> fit_thresholds(const std::vector<ImpostorScores>& groups);

}  // namespace samepulse::eval
