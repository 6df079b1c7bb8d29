#include "train/guard_enrolments.hpp"

#include "core/guard/encoder.hpp"
#include "train/guard_rehearsal.hpp"

namespace samepulse::lab {
namespace {

constexpr std::size_t kSessionSamples = 150 * static_cast<std::size_t>(guard::Encoder::kRateHz);
constexpr std::size_t kMostSessions = 10'000;
constexpr double kMostIntruded = 0.45;
/// Wearers who are spliced to themselves from elsewhere, so that a join alone shows no stranger.
constexpr double kSplicedShare = 0.15;
/// Both people may share a disguise, which makes them more alike.
constexpr double kDisguisedShare = 0.25;
/// A session is reviewed at every so many windows.
constexpr std::int64_t kReviewEvery = 7;

struct Session {
  /// The samples that the enrolment took.
  std::optional<std::size_t> enrolment;
  Sides::Rows reviews;
};

Session review(signal::Values values, const nn::Model& model) {
  Session session;
  session.enrolment = play(values, model, [&](const guard::Timeline& timeline, std::int64_t count) {
    guard::EnrolmentFeatures features{};
    if (count % kReviewEvery == 0 && timeline.review_enrolment(features))
      session.reviews.emplace_back(features.begin(), features.end());
  });
  return session;
}

/// `other`, with the wearer in place of it for most of the enrolment.
std::vector<double> intrude(const std::vector<double>& own, std::vector<double> other,
                            std::size_t enrolment, sim::Draws& draws) {
  const auto length = static_cast<double>(enrolment);
  const double share = length * draws.uniform(0, kMostIntruded);
  // The first and the last part are as likely as any between.
  const double enters = (length - share) * std::clamp(draws.uniform(-0.5, 1.5), 0.0, 1.0);
  for (std::size_t i = 0; i < std::min(enrolment, other.size()); ++i) {
    const auto at = static_cast<double>(i);
    if (at < enters || at >= enters + share) other[i] = own[i];
  }
  return other;
}

Sides rehearse(const WavePicker& picker, const nn::Model& model, sim::Draws& draws) {
  const Wave& wave = picker.pick(draws);
  const Wave* stranger = stranger_to(wave, picker, draws);
  if (stranger == nullptr) return {};
  std::optional<Disguise> disguise;
  if (draws.chance(kDisguisedShare)) disguise = Disguise::far(draws);
  const std::vector<double> own = excerpt(wave, disguise, kSessionSamples, draws);
  Session alone = review(own, model);
  if (!alone.enrolment || alone.reviews.empty()) return {};
  const auto spliced_to = [&, enrolment = *alone.enrolment](const Wave& other) {
    return review(intrude(own, excerpt(other, disguise, kSessionSamples, draws), enrolment, draws),
                  model);
  };
  Session intruded = spliced_to(*stranger);
  if (draws.chance(kSplicedShare)) alone = spliced_to(wave);
  const std::size_t count = std::min(intruded.reviews.size(), alone.reviews.size());
  intruded.reviews.resize(count);
  alone.reviews.resize(count);
  return {std::move(intruded.reviews), std::move(alone.reviews)};
}

}  // namespace

std::vector<float> enrolment_pairs(const WavePicker& picker, const nn::Model& model,
                                   const TrainSettings& settings) {
  return rehearse_pairs(
      picker, kMostSessions, settings, "Rehearsing enrolments",
      [&](sim::Draws& draws, Sides& sides) { sides = rehearse(picker, model, draws); });
}

}  // namespace samepulse::lab
