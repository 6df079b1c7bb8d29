#include "core/match/paper_matcher.hpp"

#include <algorithm>

namespace samepulse::match {
namespace {

constexpr std::array kCheckpointsS{12.0, 15.0, 18.0, 21.0, 24.0, 27.0, kAttemptS};
/// Two devices never start at the same instant, so a segment may fall a little short.
constexpr double kShortestSegmentS = 11.5;
/// Two sensors are hardly ever this alike, so the likeness may be that of noise with itself.
constexpr double kTwinCorrelation = 0.995;
/// The trees accept any such pair, so nothing but this stands against noise in a narrow band.
constexpr double kTwinAsymmetry = 0.6;

}  // namespace

std::optional<Reason> obstacle(const PaperSegment& token, const PaperSegment& wearable) {
  using enum PaperSegment::Status;
  if (token.status == no_pulse) return Reason::no_token_pulse;
  if (wearable.status == no_pulse) return Reason::no_wearable_pulse;
  if (token.status == corrupted) return Reason::token_corrupted;
  if (wearable.status == corrupted) return Reason::wearable_corrupted;
  if (!token.evidence.unmistakable() && !wearable.evidence.unmistakable())
    return Reason::both_faint;
  const bool surely_a_heart =
      token.evidence.heartlike() && token.evidence.asymmetry >= kTwinAsymmetry;
  if (!surely_a_heart &&
      std::abs(signal::pearson(token.windows[0], wearable.windows[0])) > kTwinCorrelation) {
    return Reason::both_faint;
  }
  return std::nullopt;
}

std::optional<Stretch> paper_stretch(const signal::Trace& token, const signal::Trace& wearable,
                                     std::size_t cells) {
  const std::size_t length =
      std::min(cells, signal::samples_in(signal::kSegmentS, signal::kSegmentRateHz));
  const Stretch stretch = longest_overlap(token, wearable, {cells - length, length});
  if (stretch.count < signal::samples_in(kShortestSegmentS, signal::kSegmentRateHz))
    return std::nullopt;
  return stretch;
}

PaperMatcher::PaperMatcher(const nn::Model& model)
    : trees_(model, kPaperFeatureNames.size()), threshold_(model.scalar("threshold")) {}

std::span<const double> PaperMatcher::checkpoints_s() const {
  return kCheckpointsS;
}

double PaperMatcher::score(const Window& token, const Window& wearable) {
  return trees_.margin(extractor_.extract(token, wearable));
}

Checkpoint PaperMatcher::test(const signal::Trace& token, const signal::Trace& wearable,
                              std::size_t cells) {
  if (cells < signal::samples_in(kShortestSegmentS, rate_hz())) return {Reason::too_short};
  const auto stretch = paper_stretch(token, wearable, cells);
  if (!stretch) return {Reason::holes};
  const PaperSegment first = preprocessor_.prepare(token, *stretch);
  const PaperSegment second = preprocessor_.prepare(wearable, *stretch);
  if (const auto reason = obstacle(first, second)) return {*reason};

  const double mean =
      (score(first.windows[0], second.windows[0]) + score(first.windows[1], second.windows[1])) / 2;
  return {mean > threshold_ ? Reason::same_pulse : Reason::different_pulse,
          mean,
          true,
          mean - threshold_,
          true,
          *stretch};
}

void PaperMatcher::wipe() {
  preprocessor_.wipe();
  extractor_.wipe();
}

}  // namespace samepulse::match
