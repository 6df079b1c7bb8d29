#include "eval/match_attempts.hpp"

#include <map>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "core/session/authenticator.hpp"
#include "io/models/shipped.hpp"
#include "sim/draws.hpp"

namespace samepulse::eval {
namespace {

using match::kAttemptS;
using match::Side;

constexpr double kShortestReplayS = 10;
constexpr double kEveryS = 6;
constexpr double kLatestStampS = 0.2;
/// Each start is tried once in each of so many parts of that range.
constexpr int kLateStampTries = 4;
constexpr int kRelaysPerStamp = 4;
/// The service throws away a phone's pulse that is older than this, as after a long wait for
/// liveness.
constexpr double kOldestPulseS = kLongestBatchS + 2;
constexpr std::size_t kBatch = 50;

/// Notes the best score of the checkpoints that it passes on.
class Witness final : public match::Matcher {
 public:
  explicit Witness(match::Matcher& matcher) : matcher_(matcher) {}

  [[nodiscard]] double rate_hz() const override { return matcher_.rate_hz(); }
  [[nodiscard]] std::span<const double> checkpoints_s() const override {
    return matcher_.checkpoints_s();
  }
  match::Checkpoint test(const signal::Trace& token, const signal::Trace& wearable,
                         std::size_t cells) override {
    match::Checkpoint checkpoint = matcher_.test(token, wearable, cells);
    best_score = std::max(best_score, checkpoint.score.value_or(-HUGE_VAL));
    if (goes_past_accepts && !checkpoint.final) checkpoint.reason = match::Reason::inconclusive;
    return checkpoint;
  }

  double best_score = -HUGE_VAL;
  bool goes_past_accepts = false;

 private:
  match::Matcher& matcher_;
};

/// A track's frames, on a clock on which the attempt starts at 0.
class Feed {
 public:
  Feed(const Track& track, double start_s)
      : track_(track), start_s_(start_s), next_(track.index_at(start_s - kMaxBridgedGapS)) {}

  std::optional<Frame> next() {
    if (next_ == track_.size()) return std::nullopt;
    Frame frame = track_.frame(next_++);
    frame.time_s -= start_s_;
    return frame;
  }

 private:
  const Track& track_;
  double start_s_;
  std::size_t next_;
};

/// Each trial's token. That of a video is what a camera gives that is opened at the trial's start.
class Tokens {
 public:
  Tokens(const MatchPlan& plan, const std::vector<MatchTrial>& trials) : set_(plan.set) {
    std::vector<Start> starts;
    for (const MatchTrial& trial : trials) {
      const Start start{trial.token, trial.token_start_s};
      if (set_.recordings[trial.token].read_afresh && looks_.try_emplace(start).second)
        starts.push_back(start);
    }
    if (starts.empty()) return;
    parallel_for(
        starts.size(), [&](std::size_t i) { looks_.at(starts[i]) = look_from(starts[i]); },
        plan.progress, plan.step("Looks"));
  }

  [[nodiscard]] const Track& of(const MatchTrial& trial) const {
    const auto look = looks_.find({trial.token, trial.token_start_s});
    return look != looks_.end() ? look->second : set_.recordings[trial.token].token;
  }

 private:
  /// A recording, and a time in it.
  using Start = std::pair<std::size_t, double>;

  [[nodiscard]] Track look_from(Start start) const {
    const auto [recording, from_s] = start;
    // What the extractors still owe at the end comes too late for the attempt, as it would live.
    const Track read = set_.recordings[recording].read_afresh(from_s, from_s + kAttemptS + 0.2);
    Track look(read.info());
    for (auto i = read.index_at(from_s); i < read.index_at(from_s + kAttemptS + 1); ++i) {
      if (read.frame(i).delay_s <= kOldestPulseS) look.append(read.frame(i));
    }
    return look;
  }

  const MatchSet& set_;
  std::map<Start, Track> looks_;
};

/// Plays the match and, after an accept, the wearable until it is trusted or locked.
void play(match::Matcher& matcher, const nn::Model& guard_model, const Track& token,
          const Track& wearable, MatchTrial& trial) {
  match::Attempt attempt(matcher, token.sensor(), wearable.sensor());
  session::Authenticator authenticator(
      {.make_recogniser = [&] { return guard::make_recogniser(guard_model); }, .matches = true},
      wearable.sensor());
  Feed token_feed(token, trial.token_start_s);
  Feed wearable_feed(wearable, trial.wearable_start_s);
  authenticator.begin_match(attempt, 0);
  while (authenticator.is_matching()) {
    if (attempt.waits_for(Side::token)) {
      const auto frame = token_feed.next();
      frame ? authenticator.push_token(*frame) : authenticator.end_side(Side::token);
    } else {
      const auto frame = wearable_feed.next();
      frame ? authenticator.push(*frame) : authenticator.end_side(Side::wearable);
    }
  }
  trial.result = *authenticator.result();
  while (authenticator.state() == session::State::enrolling) {
    const auto frame = wearable_feed.next();
    if (!frame) break;
    authenticator.push(*frame);
  }
  trial.standing = authenticator.standing();
}

/// Lists the trials of one manifest.
class Lister {
 public:
  Lister(const MatchPlan& plan, std::size_t manifest, std::optional<double> every_s,
         std::vector<MatchTrial>& trials)
      : plan_(plan), draws_(plan.seed, manifest), trials_(trials) {
    for (std::size_t i = 0; i < plan.set.recordings.size(); ++i) {
      const MatchRecording& recording = plan.set.recordings[i];
      if (recording.manifest != manifest) continue;
      for (const double start_s : recording.starts_s(every_s.value_or(kEveryS), kAttemptS)) {
        owners_.push_back({Role::owner, i, i, start_s, start_s - recording.shift_s});
      }
    }
  }

  void list_owners() {
    for (const MatchTrial& owner : owners_) {
      add(owner, Role::owner, owner.wearable, owner.wearable_start_s);
      add(owner, Role::owner_with_worse_clock, owner.wearable, owner.wearable_start_s);
      for (const auto& [role, distance_s] :
           {std::pair(Role::replay_10_s, 10), {Role::replay_30_s, 30}, {Role::replay_60_s, 60}}) {
        for (const double start_s :
             {owner.wearable_start_s - distance_s, owner.wearable_start_s + distance_s}) {
          const Interval room = room_in(owner.wearable);
          if (start_s >= room.low && start_s <= room.high)
            add(owner, role, owner.wearable, start_s);
        }
      }
    }
  }

  void list_strangers(std::size_t count) {
    in_rounds(count, [this](const MatchTrial& owner) {
      auto strangers = plan_.strangers_of(plan_.set.recordings[owner.token]);
      std::erase_if(strangers, [this](std::size_t i) { return room_in(i).high < room_in(i).low; });
      if (strangers.empty()) return;
      const std::size_t stranger = strangers[draws_.below(strangers.size())];
      add(owner, Role::stranger, stranger,
          draws_.uniform(room_in(stranger).low, room_in(stranger).high));
    });
  }

  void list_replays(std::size_t count) {
    in_rounds(count, [this](const MatchTrial& owner) {
      const Interval room = room_in(owner.wearable);
      const double before_s = std::max(0.0, owner.wearable_start_s - kShortestReplayS - room.low);
      const double after_s = std::max(0.0, room.high - owner.wearable_start_s - kShortestReplayS);
      if (before_s + after_s == 0) return;
      const double place_s = draws_.uniform(0, before_s + after_s);
      add(owner, Role::replay, owner.wearable,
          place_s < before_s ? room.low + place_s : room.high - (place_s - before_s));
    });
  }

  void list_delayed(std::size_t count) {
    const auto delay = [this](const MatchTrial& owner, Role role, double delay_s) {
      const double start_s = owner.wearable_start_s - delay_s;
      if (start_s >= room_in(owner.wearable).low) add(owner, role, owner.wearable, start_s);
    };
    for (const MatchTrial& owner : owners_) delay(owner, Role::delayed_400_ms, 0.4);
    in_rounds(count, [&](const MatchTrial& owner) {
      delay(owner, Role::delayed, draws_.uniform(0.5, 2));
    });
  }

  void list_late_stamps() {
    for (const MatchTrial& owner : owners_) {
      if (!plan_.set.recordings[owner.token].token_is_video) continue;
      for (int part = 0; part < kLateStampTries; ++part) {
        // Against pictures that are stamped late, the wearable is early.
        const double late_s = kLatestStampS * draws_.uniform(part, part + 1) / kLateStampTries;
        add(owner, Role::owner_with_late_stamps, owner.wearable, owner.wearable_start_s + late_s);
        for (int relay = 0; relay < kRelaysPerStamp; ++relay) {
          const double start_s = owner.wearable_start_s + late_s - draws_.uniform(0.5, 2);
          if (start_s >= room_in(owner.wearable).low)
            add(owner, Role::delayed_with_late_stamps, owner.wearable, start_s);
        }
      }
    }
  }

 private:
  /// Where a whole attempt can start in a recording's wearable.
  [[nodiscard]] Interval room_in(std::size_t recording) const {
    const Track& track = plan_.set.recordings[recording].wearable;
    return {track.start_s(), track.end_s() - kAttemptS};
  }

  void add(const MatchTrial& owner, Role role, std::size_t wearable, double start_s) {
    const double error_s = role == Role::owner_with_worse_clock ? 2 * kClockErrorS : kClockErrorS;
    trials_.push_back({role, owner.token, wearable, owner.token_start_s,
                       start_s + draws_.uniform(-error_s, error_s)});
  }

  /// Gives every start of an owner the same number of turns, until there are `count` new trials.
  template <typename Turn>
  void in_rounds(std::size_t count, Turn turn) {
    const std::size_t first = trials_.size();
    while (trials_.size() - first < count) {
      for (const MatchTrial& owner : owners_) turn(owner);
      if (trials_.size() == first) return;
    }
  }

  const MatchPlan& plan_;
  sim::Draws draws_;
  std::vector<MatchTrial>& trials_;
  std::vector<MatchTrial> owners_;
};

}  // namespace

const nn::Model& guard_model_of(const MatchPlan& plan, const AttemptSettings& settings) {
  if (settings.guard_model != nullptr) return *settings.guard_model;
  return models::shipped(kind_of(models::Job::guard, plan.models.method()));
}

std::vector<MatchTrial> run_attempts(const MatchPlan& plan, const AttemptSettings& settings) {
  std::vector<MatchTrial> trials;
  for (std::size_t manifest = 0; manifest < plan.set.manifests.size(); ++manifest) {
    Lister lister(plan, manifest, settings.every_s, trials);
    lister.list_owners();
    lister.list_strangers(settings.strangers);
    lister.list_replays(settings.strangers / 3);
    lister.list_delayed(settings.strangers / 10);
    lister.list_late_stamps();
  }
  const Tokens tokens(plan, trials);
  const nn::Model& guard_model = guard_model_of(plan, settings);
  const auto run_batch = [&](std::size_t batch) {
    std::vector<std::unique_ptr<match::Matcher>> matchers(plan.models.folds());
    for (std::size_t i = batch * kBatch; i < std::min(trials.size(), (batch + 1) * kBatch); ++i) {
      MatchTrial& trial = trials[i];
      const std::size_t fold = plan.fold_of(plan.set.recordings[trial.token]);
      if (!matchers[fold])
        matchers[fold] = match::make_matcher(plan.models.model(fold), settings.security);
      Witness witness(*matchers[fold]);
      const Track& wearable = plan.set.recordings[trial.wearable].wearable;
      play(witness, guard_model, tokens.of(trial), wearable, trial);
      witness.goes_past_accepts = trial.result.decision() == match::Decision::accept;
      if (MatchTrial again = trial; witness.goes_past_accepts)
        play(witness, guard_model, tokens.of(trial), wearable, again);
      trial.best_score = witness.best_score;
    }
  };
  parallel_for((trials.size() + kBatch - 1) / kBatch, run_batch, plan.progress,
               plan.step("Attempts"));
  return trials;
}

}  // namespace samepulse::eval
