// Waves are spliced before they are encoded. Neighbouring windows share most of their signal, so
// splicing windows would leave a sharp edge that no real change of wearer gives.
#include "train/guard_enrolments.hpp"

#include <optional>

#include "core/guard/detector.hpp"
#include "core/guard/encoder.hpp"
#include "core/guard/pulse_gate.hpp"
#include "core/guard/timeline.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;

constexpr std::size_t kSessionSamples = 150 * static_cast<std::size_t>(Encoder::kRateHz);
constexpr std::size_t kSessionsOfMinute = 2;
constexpr std::size_t kMostSessions = 10'000;
constexpr std::size_t kStrangerTries = 30;
constexpr double kMostIntruded = 0.45;
/// Wearers who are spliced to themselves from elsewhere, so that a join alone shows no stranger.
constexpr double kSplicedShare = 0.15;
/// Both people may share a disguise, which makes them more alike.
constexpr double kDisguisedShare = 0.25;
/// A session is reviewed at every so many windows.
constexpr std::int64_t kReviewEvery = 7;

/// With a mean of 0 and a deviation of 1, as the guard's trials splice them.
std::vector<double> excerpt(const Wave& wave, const std::optional<Disguise>& disguise,
                            sim::Draws& draws) {
  const std::size_t count = std::min(kSessionSamples, wave.raw.size() - 1);
  const std::size_t start = 1 + draws.below(wave.raw.size() - count);
  const auto raw = std::span(wave.raw).subspan(start, count);
  std::vector<double> values(raw.begin(), raw.end());
  if (disguise) {
    const auto disguised = disguise->apply(wave.filtered, static_cast<double>(start), count);
    values.assign(disguised.begin(), disguised.end());
  }
  const signal::Moments moments = signal::moments(values);
  for (double& value : values) value = (value - moments.mean) / (moments.deviation + 1e-12);
  return values;
}

struct Session {
  /// The samples that the enrolment took.
  std::optional<std::size_t> enrolment;
  std::vector<guard::EnrolmentFeatures> reviews;
};

Session play(const std::vector<double>& values, const nn::Model& model) {
  Encoder encoder(model);
  guard::PulseGate gate(model, encoder.summary().size());
  guard::Timeline timeline;
  Session session;
  std::int64_t index = 0;
  std::size_t good = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    auto window = encoder.push(values[at]);
    if (!window) continue;
    const bool is_passed_over = !session.enrolment && std::cmp_less(index, guard::kChoosyWindows) &&
                                window->quality < guard::kGoodQuality;
    if (!gate.passes(encoder.summary(), window->quality) || is_passed_over) window->quality = 0;
    timeline.add(*window, index++);
    if (window->quality > 0 && ++good == guard::kEnrolledWindows) session.enrolment = at;
    guard::EnrolmentFeatures features{};
    if (index % kReviewEvery == 0 && timeline.review_enrolment(features))
      session.reviews.push_back(features);
  }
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

const Wave* stranger_to(const Wave& wave, const WavePicker& picker, sim::Draws& draws) {
  for (std::size_t left = kStrangerTries; left-- > 0;) {
    const Wave& other = picker.pick(draws);
    if (other.origin.manifest == wave.origin.manifest && other.origin.person != wave.origin.person)
      return &other;
  }
  return nullptr;
}

std::vector<float> rehearse(const WavePicker& picker, const nn::Model& model, sim::Draws draws) {
  const Wave& wave = picker.pick(draws);
  const Wave* stranger = stranger_to(wave, picker, draws);
  if (stranger == nullptr) return {};
  std::optional<Disguise> disguise;
  if (draws.chance(kDisguisedShare)) disguise = Disguise::far(draws);
  const std::vector<double> own = excerpt(wave, disguise, draws);
  Session alone = play(own, model);
  if (!alone.enrolment || alone.reviews.empty()) return {};
  const auto spliced_to = [&, enrolment = *alone.enrolment](const Wave& other) {
    return play(intrude(own, excerpt(other, disguise, draws), enrolment, draws), model);
  };
  const Session intruded = spliced_to(*stranger);
  if (draws.chance(kSplicedShare)) alone = spliced_to(wave);
  std::vector<float> rows;
  for (std::size_t i = 0; i < std::min(intruded.reviews.size(), alone.reviews.size()); ++i) {
    for (const auto& row : {intruded.reviews[i], alone.reviews[i]})
      rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

}  // namespace

std::vector<float> enrolment_pairs(const WavePicker& picker, const nn::Model& model,
                                   const TrainSettings& settings) {
  std::vector<std::vector<float>> sessions(
      std::min(kMostSessions, kSessionsOfMinute * picker.minutes()));
  eval::parallel_for(
      sessions.size(),
      [&](std::size_t i) { sessions[i] = rehearse(picker, model, {settings.seed, i + 1}); },
      settings.progress, "Rehearsing enrolments");
  std::vector<float> all;
  for (const auto& rows : sessions) all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

}  // namespace samepulse::lab
