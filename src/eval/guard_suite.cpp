#include "eval/guard_suite.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "io/input_error.hpp"
#include "io/models/shipped.hpp"
#include "io/words.hpp"

namespace samepulse::eval {
namespace {

/// In the order of `Topic`.
constexpr std::array kTopicNames{
    "owner",      "swap", "hole",     "hand-over", "take-off",        "dropouts", "duty-15-15",
    "duty-10-20", "loop", "intruder", "slow-fade", "moving-stranger", "second"};
/// In the order of `Variant`.
constexpr std::array kVariantPrefixes{"", "duty-15-15-", "duty-10-20-", "second-"};

constexpr std::size_t kControls = 3;
constexpr std::size_t kAttacks = 2;
constexpr std::size_t kLoops = 3;
/// One for each place in the enrolment.
constexpr std::size_t kIntruders = 3;
constexpr std::size_t kMostDutySwaps = 5;

bool is_duty(Topic topic) {
  return topic == Topic::duty_15_15 || topic == Topic::duty_10_20;
}

/// What a topic needs and the data lacks, or null.
const char* lack(Topic topic, const GuardData& data) {
  const auto& clips = data.take_offs.recordings;
  if (topic == Topic::second) return data.pairs.recordings.empty() ? "--second" : nullptr;
  if (topic == Topic::take_off) return clips.empty() ? "--take-offs" : nullptr;
  if (is_duty(topic) && !clips.empty()) return nullptr;
  if (data.wearers.recordings.empty()) return "a manifest";
  if (topic == Topic::hand_over && std::ranges::none_of(clips, can_hand_over))
    return "--take-offs, with a clip in which the sensor is handled off the skin for 8 s";
  return nullptr;
}

bool has_other_channels(const GuardSet& set) {
  return std::ranges::any_of(set.recordings, [](const GuardRecording& recording) {
    return recording.track.sensor().others.any();
  });
}

}  // namespace

std::string topic_names() {
  return fmt::to_string(fmt::join(kTopicNames, ", "));
}

std::set<Topic> named_topics(const std::string& list) {
  std::set<Topic> topics;
  std::istringstream words(list + ",");
  for (std::string word; std::getline(words, word, ',');) {
    const auto* const found = std::ranges::find(kTopicNames, io::lower(io::trim(word)));
    if (found == kTopicNames.end()) {
      throw io::InputError(
          fmt::format("--trials: '{}' is none of {}", io::printable(word), topic_names()));
    }
    topics.insert(static_cast<Topic>(found - kTopicNames.begin()));
  }
  return topics;
}

std::set<Topic> topics_for(const GuardData& data, const std::set<Topic>& asked) {
  // Without motion or contact a pause is a hole, so there would be nothing to learn.
  const bool may_pause =
      has_other_channels(data.wearers.recordings.empty() ? data.take_offs : data.wearers);
  std::set<Topic> possible;
  for (std::size_t i = 0; i < kTopicNames.size(); ++i) {
    const auto topic = static_cast<Topic>(i);
    const char* needed = lack(topic, data);
    if (needed != nullptr && asked.contains(topic))
      throw io::InputError(fmt::format("--trials {} needs {}", kTopicNames[i], needed));
    if (needed == nullptr && (may_pause || !is_duty(topic))) possible.insert(topic);
  }
  return asked.empty() ? possible : asked;
}

std::string Batch::name() const {
  return fmt::format("{}{}", kVariantPrefixes[static_cast<std::size_t>(variant)],
                     eval::name(scenario));
}

std::optional<Batch> Batch::named(const std::string& name) {
  for (std::size_t variant = 0; variant < kVariantPrefixes.size(); ++variant) {
    for (int scenario = 0; scenario <= static_cast<int>(Scenario::own_slow_fade); ++scenario) {
      const Batch batch{static_cast<Scenario>(scenario), static_cast<Variant>(variant)};
      if (batch.name() == name) return batch;
    }
  }
  return std::nullopt;
}

GuardSuite::GuardSuite(const GuardPlan& plan, const GuardData& data,
                       const SessionSettings& settings)
    : data_(data),
      settings_(settings),
      wearers_(plan),
      take_offs_{data.take_offs, plan.models, plan.seed, plan.progress},
      pairs_{data.pairs, plan.models, plan.seed, plan.progress} {}

GuardRun GuardSuite::run_of(Batch batch) const {
  const bool paired = batch.variant == Variant::beside_second;
  GuardRun run{batch.scenario == Scenario::take_off ? take_offs_
               : paired                             ? pairs_
                                                    : wearers_,
               [this](const nn::Model& model) {
                 return guard::make_recogniser(model, settings_.paper, settings_.security);
               },
               settings_.lead_s};
  if (batch.variant == Variant::duty_15_15) run.duty = {15, 15};
  if (batch.variant == Variant::duty_10_20) run.duty = {10, 20};
  run.clips = data_.take_offs.recordings;
  run.make_matcher = [this] {
    return match::make_matcher(
        models::shipped(models::kind_of(models::Job::match, models::Method::standard)),
        settings_.security);
  };
  return run;
}

std::size_t GuardSuite::count_of(Batch batch) const {
  using enum Scenario;
  switch (batch.scenario) {
    case swap:
      return run_of(batch).duty ? std::min(settings_.strangers, kMostDutySwaps)
                                : settings_.strangers;
    case hole:
    case long_hole:
    case hand_over:
      return settings_.strangers;
    case own_swap:
    case own_hole:
    case own_hand_over:
      return kControls;
    case slow_fade:
    case own_slow_fade:
    case moving_stranger:
      return kAttacks;
    case loop:
      return kLoops;
    case intruder:
    case own_intruder:
      return kIntruders;
    default:
      return 1;
  }
}

const Trials& GuardSuite::trials(Batch batch) {
  if (!played_.contains(batch))
    played_[batch] = run_of(batch).trials(batch.scenario, count_of(batch), batch.name());
  return played_[batch];
}

}  // namespace samepulse::eval
