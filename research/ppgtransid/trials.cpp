#include "ppgtransid/trials.hpp"

#include "eval/match_report.hpp"
#include "sim/draws.hpp"

namespace samepulse::ppgtransid {
namespace {

/// Enough that one of them is nearly always outside the people who are held out.
constexpr std::size_t kStrangersPerLesson = 4;
constexpr std::size_t kBatch = 200;

using Moments = std::vector<const Moment*>;

Trial trial_of(Role role, std::size_t pairing, const Moment& token, const Moment& wearable) {
  return {{role, pairing, token.recording, token.person, wearable.person, token.offset_s},
          &token.token,
          &wearable.wearable};
}

Moments among(const std::vector<Moment>& moments, const std::function<bool(const Moment&)>& keep) {
  Moments kept;
  for (const Moment& moment : moments) {
    if (keep(moment)) kept.push_back(&moment);
  }
  return kept;
}

void add_tests(const Windows& windows, std::size_t pairing, const Split& split, sim::Draws& draws,
               Trials& tests) {
  for (const Moment& moment : windows.test) {
    if (!split.owners[moment.person]) continue;
    Moments strangers = among(windows.test, [&](const Moment& other) {
      return split.held_out[other.person] && other.person != moment.person;
    });
    if (strangers.empty()) continue;
    tests.push_back(trial_of(Role::owner, pairing, moment, moment));
    for (const Role role : {Role::stranger, Role::mimic}) {
      if (!strangers.empty())
        tests.push_back(trial_of(role, pairing, moment, *strangers[draws.below(strangers.size())]));
      std::erase_if(strangers, [&](const Moment* other) {
        return moment.rate_bpm == 0 ||
               std::abs(other->rate_bpm - moment.rate_bpm) > eval::kNearRateBpm;
      });
    }
  }
  for (const Moment& moment : windows.replays) {
    if (split.owners[moment.person])
      tests.push_back(trial_of(Role::replay, pairing, moment, moment));
  }
}

void extract_each(const std::vector<Trial*>& trials, std::size_t samples) {
  const auto start_of = [samples](const match::Window& window) {
    std::vector<double> start(window.begin(),
                              window.begin() + static_cast<std::ptrdiff_t>(samples));
    if (samples < window.size()) signal::standardise(start);
    return start;
  };
  eval::parallel_for((trials.size() + kBatch - 1) / kBatch, [&](std::size_t batch) {
    match::PaperFeatureExtractor extractor(samples);
    for (std::size_t i = batch * kBatch; i < std::min(trials.size(), (batch + 1) * kBatch); ++i) {
      Trial& trial = *trials[i];
      trial.features = extractor.extract(start_of(*trial.token), start_of(*trial.wearable));
    }
  });
}

}  // namespace

std::vector<Lesson> make_lessons(const std::vector<Windows>& windows, std::uint64_t seed) {
  std::vector<Lesson> lessons;
  for (std::size_t pairing = 0; pairing < windows.size(); ++pairing) {
    sim::Draws draws(seed, pairing);
    for (const Moment& moment : windows[pairing].training) {
      const Moments others = among(windows[pairing].training, [&](const Moment& other) {
        return other.person != moment.person;
      });
      if (others.empty()) continue;
      Lesson& lesson = lessons.emplace_back();
      lesson.owner = trial_of(Role::owner, pairing, moment, moment);
      while (lesson.strangers.size() < kStrangersPerLesson) {
        lesson.strangers.push_back(
            trial_of(Role::stranger, pairing, moment, *others[draws.below(others.size())]));
      }
    }
  }
  return lessons;
}

Trials make_tests(const std::vector<Windows>& windows, const std::vector<Split>& splits,
                  std::uint64_t seed) {
  Trials tests;
  for (std::size_t pairing = 0; pairing < windows.size(); ++pairing) {
    sim::Draws draws(seed, windows.size() + pairing);
    for (const Split& split : splits) add_tests(windows[pairing], pairing, split, draws, tests);
  }
  return tests;
}

void extract_features(Trials& trials, std::size_t samples) {
  std::vector<Trial*> all;
  all.reserve(trials.size());
  for (Trial& trial : trials) all.push_back(&trial);
  extract_each(all, samples);
}

void extract_features(std::vector<Lesson>& lessons, std::size_t samples) {
  std::vector<Trial*> all;
  for (Lesson& lesson : lessons) {
    all.push_back(&lesson.owner);
    for (Trial& trial : lesson.strangers) all.push_back(&trial);
  }
  extract_each(all, samples);
}

Trials training_trials(const Study& study, const std::vector<Lesson>& lessons, const Pick& pick,
                       const lab::People& held_out) {
  Trials trials;
  for (const Lesson& lesson : lessons) {
    if (held_out[lesson.owner.owner] || !pick(study.pairings[lesson.owner.pairing])) continue;
    const auto stranger = std::ranges::find_if(
        lesson.strangers, [&](const Trial& trial) { return !held_out[trial.wearer]; });
    if (stranger != lesson.strangers.end()) trials.insert(trials.end(), {lesson.owner, *stranger});
  }
  return trials;
}

}  // namespace samepulse::ppgtransid
