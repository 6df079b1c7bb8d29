#include "eval/match_windows.hpp"

#include <map>

#include "core/match/paper_matcher.hpp"
#include "eval/match_attempts.hpp"
#include "sim/draws.hpp"

namespace samepulse::eval {
namespace {

using signal::kSegmentS;

void fill(signal::Trace& trace, const Track& track, double start_s) {
  trace.begin(start_s);
  const std::size_t end = track.index_at(start_s + kSegmentS + kMaxBridgedGapS);
  for (std::size_t i = track.index_at(start_s - kMaxBridgedGapS); i < end; ++i)
    trace.push(track.frame(i));
}

std::vector<SegmentPair> cut_recording(const MatchSet& set, std::size_t index, double hop_s,
                                       double error_s, sim::Draws random) {
  const MatchRecording& recording = set.recordings[index];
  match::PaperPreprocessor preprocessor;
  signal::Trace token(recording.token.sensor(), signal::kSegmentRateHz, kSegmentS);
  signal::Trace wearable(recording.wearable.sensor(), signal::kSegmentRateHz, kSegmentS);
  std::vector<SegmentPair> pairs;
  for (const double start_s : recording.starts_s(hop_s, kSegmentS)) {
    fill(token, recording.token, start_s);
    fill(wearable, recording.wearable,
         start_s - recording.shift_s + random.uniform(-error_s, error_s));
    SegmentPair& pair = pairs.emplace_back();
    pair.recording = index;
    if (const auto stretch = match::paper_stretch(token, wearable, token.channel(0).size())) {
      pair.token = preprocessor.prepare(token, *stretch);
      pair.wearable = preprocessor.prepare(wearable, *stretch);
    }
  }
  return pairs;
}

struct Scored {
  Observations right;
  Observations strangers_in;
  Observations owners_out;
  /// Scores less the threshold.
  std::vector<double> owners;
  std::vector<double> strangers;
};

Scored score_windows(const MatchPlan& plan, const std::vector<SegmentPair>& segments) {
  std::vector<nn::BoostedTrees> trees;
  trees.reserve(plan.models.folds());
  for (std::size_t fold = 0; fold < plan.models.folds(); ++fold)
    trees.emplace_back(plan.models.model(fold), match::kPaperFeatureNames.size());
  Scored scored;
  const auto strangers_of = [&](std::size_t i) {
    return plan.strangers_of(plan.set.recordings[i]);
  };
  for (const WindowPair& window : pair_windows(segments, strangers_of, plan.seed)) {
    const MatchRecording& owner = plan.set.recordings[window.token_recording];
    const double score = trees[plan.fold_of(owner)].margin(window.features) -
                         plan.model_for(owner).scalar("threshold");
    const double wrong = (score > 0) == window.is_owner() ? 0 : 1;
    scored.right.push_back({owner.person, 1 - wrong});
    (window.is_owner() ? scored.owners_out : scored.strangers_in).push_back({owner.person, wrong});
    (window.is_owner() ? scored.owners : scored.strangers).push_back(score);
  }
  return scored;
}

}  // namespace

std::vector<SegmentPair> cut_segments(const MatchSet& set, double hop_s, double error_s,
                                      std::uint64_t seed, const Progress& progress) {
  std::vector<std::vector<SegmentPair>> parts(set.recordings.size());
  parallel_for(
      parts.size(),
      [&](std::size_t i) { parts[i] = cut_recording(set, i, hop_s, error_s, sim::Draws(seed, i)); },
      progress, "Cutting segments");
  std::vector<SegmentPair> segments;
  for (const auto& part : parts) segments.insert(segments.end(), part.begin(), part.end());
  return segments;
}

std::vector<SegmentPair> screened(std::vector<SegmentPair> segments) {
  std::erase_if(segments, [](const SegmentPair& pair) {
    return match::obstacle(pair.token, pair.wearable).has_value();
  });
  return segments;
}

std::vector<WindowPair> pair_windows(
    const std::vector<SegmentPair>& segments,
    const std::function<std::vector<std::size_t>(std::size_t)>& strangers_of, std::uint64_t seed) {
  std::map<std::size_t, std::vector<const SegmentPair*>> by_recording;
  for (const SegmentPair& pair : segments) by_recording[pair.recording].push_back(&pair);
  match::PaperFeatureExtractor extractor;
  sim::Draws random(seed, segments.size());
  std::vector<WindowPair> windows;
  for (const auto& [recording, own] : by_recording) {
    std::vector<const SegmentPair*> others;
    for (const std::size_t stranger : strangers_of(recording)) {
      if (by_recording.contains(stranger))
        std::ranges::copy(by_recording.at(stranger), std::back_inserter(others));
    }
    if (others.empty()) continue;
    for (const SegmentPair* pair : own) {
      for (std::size_t half = 0; half < pair->token.windows.size(); ++half) {
        for (const SegmentPair* worn : {pair, others[random.below(others.size())]}) {
          windows.push_back(
              {recording, worn->recording,
               extractor.extract(pair->token.windows[half], worn->wearable.windows[half])});
        }
      }
    }
  }
  return windows;
}

void measure_match_windows(const MatchPlan& plan, MethodReport& report) {
  const auto segments = cut_segments(plan.set, kSegmentS, kClockErrorS, plan.seed, plan.progress);
  Observations passing;
  for (const SegmentPair& pair : segments) {
    passing.push_back({plan.set.recordings[pair.recording].person,
                       match::obstacle(pair.token, pair.wearable) ? 0.0 : 1.0});
  }
  const Scored scored = score_windows(plan, screened(segments));
  const auto curve = error_curve(scored.owners, scored.strangers);
  double least_error = 1;
  for (const OperatingPoint& point : curve)
    least_error = std::min(least_error, point.false_accepts + point.false_rejects);
  const auto of_curve = [&](double value) { return curve.empty() ? Estimate{} : Estimate{value}; };
  report.groups.push_back(
      {"The paper's protocol: windows of 6 s that pass its screening",
       {{"balanced_accuracy", "Balanced accuracy", Unit::share, ratio(plan.people(), scored.right)},
        {"far", "Strangers' windows accepted", Unit::share,
         proportion(plan.people(), scored.strangers_in)},
        {"frr", "Owners' windows rejected", Unit::share,
         proportion(plan.people(), scored.owners_out)},
        {"best_balanced_accuracy", "Balanced accuracy at the best threshold", Unit::share,
         of_curve(1 - least_error / 2)},
        {"auc", "Area under the ROC curve", Unit::share, of_curve(area_under_roc(curve))},
        {"eer", "Equal error rate", Unit::share, of_curve(equal_error_rate(curve))},
        count_figure("windows", "Windows of owners, and as many of strangers",
                     scored.owners.size()),
        {"pass_rate", "Segments that pass the screening", Unit::share,
         proportion(plan.people(), passing)},
        {"unscreened_balanced_accuracy", "Balanced accuracy with no screening", Unit::share,
         ratio(plan.people(), score_windows(plan, segments).right)}}});
}

}  // namespace samepulse::eval
