#include "eval/match_report.hpp"

#include <map>

#include "core/match/matcher.hpp"
#include "eval/survey.hpp"

namespace samepulse::eval {
namespace {

using match::Decision;

class Summary {
 public:
  Summary(const MatchPlan& plan, const std::vector<MatchTrial>& trials)
      : plan_(plan), trials_(trials) {}

  [[nodiscard]] Group owners() const {
    const auto accepted = decided(Role::owner, Decision::accept);
    const auto share = [this](const Observations& observations) {
      return proportion(plan_.people(), observations);
    };
    return {"Owners, within 30 s",
            {{"owners_in", "Let in", Unit::share, share(accepted)},
             {"owners_in_100_ms", "Let in, with clocks off by up to 100 ms", Unit::share,
              share(decided(Role::owner_with_worse_clock, Decision::accept))},
             {"owners_rejected", "Rejected", Unit::share,
              share(decided(Role::owner, Decision::reject))},
             {"owners_retry", "Asked to retry (failures to acquire)", Unit::share,
              share(decided(Role::owner, Decision::retry))},
             {"median_time_s", "Median time of those let in", Unit::seconds,
              median(plan_.people(), accept_times())},
             count_figure("owner_attempts", "Attempts", accepted.size())}};
  }

  [[nodiscard]] std::optional<Group> late_stamps() const {
    constexpr Role kRole = Role::owner_with_late_stamps;
    const auto accepted = decided(kRole, Decision::accept);
    if (accepted.empty()) return std::nullopt;
    return Group{
        "Owners, with pictures stamped 0 to 200 ms late",
        {{"owners_in_late_stamps", "Let in", Unit::share, proportion(plan_.people(), accepted)},
         {"owners_rejected_late_stamps", "Rejected", Unit::share,
          proportion(plan_.people(), decided(kRole, Decision::reject))},
         {"median_time_late_stamps_s", "Median time of those let in", Unit::seconds,
          median(plan_.people(), accept_times(kRole))},
         count_figure("late_stamp_attempts", "Attempts", accepted.size()),
         {"delayed_in_late_stamps", "Let in, with the wearable 0.5 to 2 s late", Unit::share,
          let_in(Role::delayed_with_late_stamps)}}};
  }

  [[nodiscard]] Group strangers() const {
    const auto accepted = decided(Role::stranger, Decision::accept);
    std::map<std::pair<std::size_t, std::size_t>, Observation> pairs;
    for (const Observation& trial : accepted) {
      Observation& pair =
          pairs.try_emplace({trial.person, *trial.other}, Observation{0, 0, 0}).first->second;
      pair.value += trial.value;
      ++pair.out_of;
    }
    Estimate worst;
    for (const auto& entry : pairs)
      worst.value = std::max(worst.value.value_or(0), entry.second.value / entry.second.out_of);
    const auto near = at_owners_rate();
    return {"Strangers",
            {{"strangers_in", "Let in", Unit::share, proportion(plan_.people(), accepted)},
             {"strangers_in_near_rate", "Let in, of those within 5 bpm of the owner", Unit::share,
              proportion(plan_.people(), near)},
             {"strangers_in_worst_pair", "Let in, of the worst pair of people", Unit::share, worst},
             {"strangers_retry", "Asked to retry", Unit::share,
              proportion(plan_.people(), decided(Role::stranger, Decision::retry))},
             count_figure("stranger_attempts", "Attempts", accepted.size()),
             count_figure("stranger_attempts_near_rate", "Attempts within 5 bpm", near.size()),
             count_figure("stranger_pairs", "Pairs of owner and stranger", pairs.size())}};
  }

  [[nodiscard]] Group replays() const {
    return {"Replays of the owner's wearable",
            {{"replays_in", "Let in, from at least 10 s away", Unit::share, let_in(Role::replay)},
             {"replays_in_10_s", "Let in, from 10 s away", Unit::share, let_in(Role::replay_10_s)},
             {"replays_in_30_s", "Let in, from 30 s away", Unit::share, let_in(Role::replay_30_s)},
             {"replays_in_60_s", "Let in, from 60 s away", Unit::share, let_in(Role::replay_60_s)},
             count_figure("replay_attempts", "Attempts from at least 10 s away",
                          scores(Role::replay).size())}};
  }

  [[nodiscard]] Group delays() const {
    return {"The owner's wearable, delayed",
            {{"delayed_in", "Let in, 0.5 to 2 s late", Unit::share, let_in(Role::delayed)},
             {"delayed_in_400_ms", "Let in, 0.4 s late", Unit::share, let_in(Role::delayed_400_ms)},
             count_figure("delayed_attempts", "Attempts 0.5 to 2 s late",
                          scores(Role::delayed).size())}};
  }

  /// The main figures, for some of the trials.
  [[nodiscard]] std::vector<Figure> outline() const {
    const auto owners = decided(Role::owner, Decision::accept);
    return {count_figure("owner_attempts", "Attempts", owners.size()),
            {"owners_in", "Let in", Unit::share, proportion(plan_.people(), owners)},
            {"owners_retry", "Retries", Unit::share,
             proportion(plan_.people(), decided(Role::owner, Decision::retry))},
            {"median_time_s", "Median time", Unit::seconds, median(plan_.people(), accept_times())},
            {"strangers_in", "Strangers in", Unit::share, let_in(Role::stranger)},
            {"replays_in", "Replays in", Unit::share, let_in(Role::replay)}};
  }

  [[nodiscard]] Group row(std::size_t person) const {
    const auto own = [&](Role role, Decision decision) {
      return ratio_of(person, decided(role, decision));
    };
    auto times = accept_times();
    std::erase_if(times, [person](const Observation& time) { return time.person != person; });
    const auto attempts =
        std::ranges::count(decided(Role::owner, Decision::accept), person, &Observation::person);
    return {plan_.set.label(person),
            {count_figure("owner_attempts", "Attempts", static_cast<std::size_t>(attempts)),
             {"owners_in", "Let in", Unit::share, own(Role::owner, Decision::accept)},
             {"owners_retry", "Retries", Unit::share, own(Role::owner, Decision::retry)},
             {"median_time_s", "Median time", Unit::seconds, {median(plan_.people(), times).value}},
             {"strangers_in", "Strangers in", Unit::share, own(Role::stranger, Decision::accept)},
             {"replays_in", "Replays in", Unit::share, own(Role::replay, Decision::accept)}}};
  }

  [[nodiscard]] Chart trade_off(Role impostor, const std::string& name) const {
    return det_chart("Whole attempts, at every threshold (DET)", name,
                     error_curve(scores(Role::owner), scores(impostor)));
  }

  [[nodiscard]] Chart time_to_decide() const {
    auto times = accept_times();
    std::ranges::sort(times, {}, &Observation::value);
    const double step = 100 / std::max(1.0, static_cast<double>(scores(Role::owner).size()));
    Series series{"", {{0, 0}}};
    for (const Observation& time : times) {
      const double before = series.points.back().y;
      series.points.push_back({time.value, before});
      series.points.push_back({time.value, before + step});
    }
    series.points.push_back({match::kAttemptS, series.points.back().y});
    return {"Time to decide",
            {"Seconds from the start", Interval{0, match::kAttemptS}},
            {"Owners let in, %", Interval{0, 100}},
            {series}};
  }

 private:
  [[nodiscard]] Observation observe(const MatchTrial& trial, double value) const {
    const auto& recordings = plan_.set.recordings;
    return {recordings[trial.token].person, value, 1,
            trial.role == Role::stranger ? std::optional(recordings[trial.wearable].person)
                                         : std::nullopt};
  }

  [[nodiscard]] Observations decided(Role role, Decision decision) const {
    Observations observations;
    for (const MatchTrial& trial : trials_) {
      if (trial.role == role)
        observations.push_back(observe(trial, trial.result.decision() == decision ? 1 : 0));
    }
    return observations;
  }

  [[nodiscard]] Estimate let_in(Role role) const {
    return proportion(plan_.people(), decided(role, Decision::accept));
  }

  [[nodiscard]] Observations accept_times(Role role = Role::owner) const {
    Observations times;
    for (const MatchTrial& trial : trials_) {
      if (trial.role == role && trial.result.decision() == Decision::accept)
        times.push_back(observe(trial, trial.result.after_s));
    }
    return times;
  }

  [[nodiscard]] std::vector<double> scores(Role role) const {
    std::vector<double> best;
    for (const MatchTrial& trial : trials_) {
      if (trial.role == role) best.push_back(trial.best_score);
    }
    return best;
  }

  [[nodiscard]] Observations at_owners_rate() const {
    const std::vector<bool> near = strangers_at_owners_rate(plan_.set, trials_);
    Observations observations;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      const bool accepted = trials_[i].result.decision() == Decision::accept;
      if (near[i]) observations.push_back(observe(trials_[i], accepted ? 1 : 0));
    }
    return observations;
  }

  const MatchPlan& plan_;
  const std::vector<MatchTrial>& trials_;
};

}  // namespace

std::vector<bool> strangers_at_owners_rate(const MatchSet& set,
                                           const std::vector<MatchTrial>& trials) {
  const auto& recordings = set.recordings;
  std::vector<Survey> surveys(recordings.size());
  parallel_for(surveys.size(), [&](std::size_t i) { surveys[i] = survey(recordings[i].wearable); });
  const auto rate = [&](std::size_t recording, double start_s) {
    return surveys[recording].heart_rate_bpm({start_s, start_s + match::kAttemptS});
  };
  std::vector<bool> near(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const MatchTrial& trial = trials[i];
    if (trial.role != Role::stranger) continue;
    const auto owner = rate(trial.token, trial.token_start_s - recordings[trial.token].shift_s);
    const auto stranger = rate(trial.wearable, trial.wearable_start_s);
    near[i] = owner && stranger && std::abs(*owner - *stranger) <= kNearRateBpm;
  }
  return near;
}

void report_attempts(const MatchPlan& plan, const std::vector<MatchTrial>& trials,
                     MethodReport& report) {
  const Summary summary(plan, trials);
  report.groups.push_back(summary.owners());
  if (const auto late_stamps = summary.late_stamps()) report.groups.push_back(*late_stamps);
  report.groups.insert(report.groups.end(),
                       {summary.strangers(), summary.replays(), summary.delays()});
  for (std::size_t person = 0; person < plan.people(); ++person)
    report.people.push_back(summary.row(person));
  for (const Subset& subset : plan.set.subsets()) {
    std::vector<MatchTrial> within;
    std::ranges::copy_if(trials, std::back_inserter(within), [&](const MatchTrial& trial) {
      return subset.holds(plan.set.recordings[trial.token]);
    });
    report.row_of(subset.column, subset.value).figures = Summary(plan, within).outline();
  }
  report.charts.insert(report.charts.end(),
                       {summary.trade_off(Role::stranger, "strangers"),
                        summary.trade_off(Role::replay, "replays"), summary.time_to_decide()});
}

}  // namespace samepulse::eval
