#pragma once

#include <map>
#include <set>

#include "core/guard/beat_template.hpp"
#include "core/match/security.hpp"
#include "eval/guard_protocols.hpp"

/// Every batch of trials that `eval guard` can run, by name.
namespace samepulse::eval {

/// What `--trials` picks among. Each brings its controls.
enum class Topic {
  owner,
  swap,
  hole,
  hand_over,
  take_off,
  dropouts,
  duty_15_15,
  duty_10_20,
  loop,
  intruder,
  slow_fade,
  moving_stranger,
  second,
};

/// Any of them may be empty.
struct GuardData {
  GuardSet wearers;
  GuardSet take_offs{};
  /// Recordings in pairs, each the other's partner.
  GuardSet pairs{};
};

struct SessionSettings {
  guard::PaperSettings paper;
  match::Security security = match::Security::standard;
  std::optional<double> lead_s;
  /// Swaps and hand-overs of each recording.
  std::size_t strangers = 10;
  /// The curves of false locks against swaps caught, which double the work.
  bool curve = false;
  std::set<Topic> topics{};
};

/// The words for `--trials`, with commas.
std::string topic_names();
/// Those that a list such as "owner,swap" names. Throws `io::InputError`.
std::set<Topic> named_topics(const std::string& list);
/// Those asked for, or if none were, all that the data allows. Throws `io::InputError` for one that
/// lacks its data.
std::set<Topic> topics_for(const GuardData& data, const std::set<Topic>& asked);

/// The circumstances in which a scenario is played.
enum class Variant { plain, duty_15_15, duty_10_20, beside_second };

struct Batch {
  Scenario scenario = Scenario::owner;
  Variant variant = Variant::plain;

  auto operator<=>(const Batch&) const = default;
  /// Such as "duty-15-15-swap".
  [[nodiscard]] std::string name() const;
  static std::optional<Batch> named(const std::string& name);
};

/// One method on all the data.
class GuardSuite {
 public:
  /// `plan` is that of the wearers. All three must outlive it.
  GuardSuite(const GuardPlan& plan, const GuardData& data, const SessionSettings& settings);

  [[nodiscard]] const GuardData& data() const { return data_; }
  [[nodiscard]] const SessionSettings& settings() const { return settings_; }
  [[nodiscard]] GuardRun run_of(Batch batch) const;
  /// For each recording.
  [[nodiscard]] std::size_t count_of(Batch batch) const;

  /// They are played when first asked for.
  const Trials& trials(Batch batch);
  [[nodiscard]] const std::map<Batch, Trials>& played() const { return played_; }

 private:
  const GuardData& data_;
  const SessionSettings& settings_;
  GuardPlan wearers_;
  GuardPlan take_offs_;
  GuardPlan pairs_;
  std::map<Batch, Trials> played_;
};

}  // namespace samepulse::eval
