#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>
#include <numbers>

#include "core/session/session.hpp"
#include "library/samples.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using sim::Person;
using test::events_of;
using test::Samples;

/// Seeded, so that a failure repeats. Set RC_PARAMS to try other seeds, or more cases.
[[maybe_unused]] const int kSeeded = ::setenv("RC_PARAMS", "seed=1 max_success=40 noshrink=1", 0);

int pick(int count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}

double between(double lowest, double highest) {
  return lowest + (highest - lowest) * pick(1'000'000) / 1e6;
}

sim::SensorSpec any_wearable() {
  auto sensor = std::array{sim::ring(), sim::band(), sim::glasses(), sim::earphone()}[pick(4)];
  sensor.seed = pick(1000);
  sensor.motion = pick(2) * between(0, 0.4);
  return sensor;
}

/// A login or a match, and 90 s of wearing, in which the wearer may change.
struct Story {
  bool by_match = pick(3) > 0;
  double start_s = 0;
  Samples token;
  Samples ring;

  Story() {
    const Person owner(pick(1000));
    std::optional<sim::HandOver> hand_over;
    if (pick(3) > 0)
      hand_over = {Person(1000 + pick(1000)), between(2, 60), pick(2) * between(0, 5)};
    if (hand_over && pick(4) == 0) hand_over->to.reset();
    token = Samples(sim::record(owner, pick(2) == 0 ? sim::finger() : sim::camera_pulse(), 32));
    ring = Samples(sim::record(pick(4) > 0 ? owner : Person(2000), any_wearable(), 90, hand_over));
  }

  void open(Wearer& wearer) const {
    by_match ? wearer.begin_match(start_s) : wearer.log_in(start_s);
  }

  [[nodiscard]] std::vector<Event> at_once() const {
    Wearer wearer;
    open(wearer);
    token.show(wearer, 0, token.values.size());
    ring.wear(wearer, 0, ring.values.size());
    wearer.advance(start_s + 100);
    return events_of(wearer);
  }
};

void require_alike(const std::vector<Event>& first, const std::vector<Event>& second,
                   double shift_s, double tolerance) {
  for (const Event& event : first)
    RC_LOG() << event.time_s << ' ' << event.text << ' ' << event.score << '\n';
  RC_LOG() << "against, moved by " << shift_s << " s:\n";
  for (const Event& event : second)
    RC_LOG() << event.time_s - shift_s << ' ' << event.text << ' ' << event.score << '\n';
  RC_ASSERT(first.size() == second.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    RC_ASSERT(first[i].state == second[i].state);
    RC_ASSERT(first[i].decision == second[i].decision);
    RC_ASSERT(first[i].reason == second[i].reason);
    RC_ASSERT(std::abs(first[i].time_s + shift_s - second[i].time_s) <= tolerance);
    RC_ASSERT(std::abs(first[i].score - second[i].score) <= tolerance);
  }
}

RC_GTEST_PROP(Property, AnyChunkingGivesTheSameEvents, ()) {
  const Story story;
  const int largest = 1 << pick(11);
  sim::Draws draws(pick(1000), 0);
  const auto chunk = [&] { return 1 + static_cast<std::size_t>(draws.uniform() * largest); };
  Wearer wearer;
  story.open(wearer);
  std::vector<Event> events;
  for (std::size_t worn = 0, shown = 0; worn < story.ring.values.size();) {
    const std::size_t end = std::min(worn + chunk(), story.ring.values.size());
    const double now_s = story.ring.times_s[end - 1];
    // A token that came late would rightly make the result late.
    const std::size_t token_end =
        std::clamp(story.token.at(now_s) + chunk(), shown, story.token.values.size());
    story.token.show(wearer, std::exchange(shown, token_end), token_end);
    story.ring.wear(wearer, std::exchange(worn, end), end);
    if (draws.uniform() < 0.5) wearer.advance(now_s);
    while (const auto event = wearer.poll()) events.push_back(*event);
  }
  wearer.advance(100);
  while (const auto event = wearer.poll()) events.push_back(*event);
  require_alike(story.at_once(), events, 0, 0);
}

RC_GTEST_PROP(Property, GainAndOffsetChangeNoDecision, ()) {
  Story story;
  const auto before = story.at_once();
  for (Samples* side : {&story.token, &story.ring}) {
    const auto [low, high] = std::ranges::minmax(side->values);
    const double gain = std::pow(10, between(-6, 6));
    const double offset = gain * (high - low) * between(-1, 1) * std::pow(10, between(0, 4));
    for (double& value : side->values) value = gain * value + offset;
  }
  require_alike(before, story.at_once(), 0, 0.05);
}

RC_GTEST_PROP(Property, TheTimeOriginChangesNoDecision, ()) {
  Story story;
  const auto before = story.at_once();
  // Up to the Unix time of the year 2096.
  story.start_s = between(-4, 4) * std::pow(10, pick(10));
  for (Samples* side : {&story.token, &story.ring}) {
    for (double& time_s : side->times_s) time_s += story.start_s;
  }
  require_alike(before, story.at_once(), story.start_s, 0.05);
}

Samples any_pulseless(double duration_s) {
  sim::Draws draws(pick(1'000'000), 0);
  const double hz = between(0.05, 4);
  const double hiss = pick(2) * std::pow(10, between(-4, 0));
  double level = 0;
  const std::array<std::function<double(double)>, 6> shapes{
      [](double) { return 5.0; },
      [](double time_s) { return time_s; },
      [=](double time_s) { return std::sin(2 * std::numbers::pi * hz * time_s); },
      [&](double) { return draws.uniform() < hz / 64 ? 1.0 : 0.0; },
      [&](double) { return level += draws.uniform() < hz / 64 ? draws.normal() : 0.0; },
      [&](double) { return draws.uniform() < 0.5 ? NAN : std::tan(1.57 * draws.uniform()); }};
  const auto kind = static_cast<std::size_t>(pick(9));
  RC_LOG() << "kind " << kind << ", " << hz << " Hz, hiss " << hiss << '\n';
  if (kind >= shapes.size()) return Samples(test::noise(pick(1'000'000), duration_s));
  return Samples(test::sampled(
      64, duration_s, [&](double time_s) { return shapes[kind](time_s) + hiss * draws.normal(); }));
}

RC_GTEST_PROP(Property, InputWithNoPulseIsNeverAccepted, ()) {
  const Samples nothing = any_pulseless(32);
  const Samples other = any_pulseless(32);
  const Samples pulse(sim::record(Person(pick(1000)), any_wearable(), 32));
  for (const auto& [token, ring] : {std::pair(&nothing, &pulse), std::pair(&pulse, &nothing),
                                    std::pair(&nothing, &other), std::pair(&nothing, &nothing)}) {
    Wearer wearer;
    wearer.begin_match(0);
    token->show_between(wearer, 0, 32);
    ring->wear_between(wearer, 0, 32);
    wearer.advance(32);
    const Event result = wearer.poll().value();
    RC_LOG() << result.time_s << ' ' << result.text << ' ' << result.score << '\n';
    RC_ASSERT(result.decision != SAMEPULSE_ACCEPT);
    RC_ASSERT(wearer.state() == SAMEPULSE_LOCKED);
  }
}

/// Makes any calls in any order, and follows what they have earned.
class Meddler {
 public:
  void step() {
    const double until_s = now_s_ + (pick(3) == 0 ? between(0, 1) : between(5, 25));
    switch (pick(16)) {
      case 0:
        wearer_.advance(now_s_);
        hear();
        open_ = wearer_.log_in(now_s_) == SAMEPULSE_OK;
        matching_ = false;
        break;
      case 1:
        pick(2) == 0 ? wearer_.contact_lost(now_s_) : wearer_.log_out(now_s_ - 5);
        RC_ASSERT(wearer_.state() == SAMEPULSE_LOCKED);
        owner_worn_ = false;
        break;
      case 2:
      case 3:
      case 4:
        if (wearer_.begin_match(now_s_) != SAMEPULSE_OK) break;
        hear();
        matching_ = true;
        owner_worn_ = false;
        break;
      case 5:
        wearer_.abandon_match();
        matching_ = false;
        break;
      case 6:
        wearer_.end_token();
        break;
      case 7:
        wearer_.advance(pick(4) == 0 ? NAN : now_s_ = until_s);
        break;
      case 8:
        rings()[0].wear_between(wearer_, 0, std::max(now_s_ - 0.1, 0.0));
        break;
      default:
        play(until_s);
    }
    hear();
  }

  int accepts = 0;

 private:
  /// The owner's, a stranger's and nobody's.
  static const std::array<Samples, 3>& rings() {
    static const std::array kRings{Samples(sim::record(Person(1), sim::band(), kLongestS)),
                                   Samples(sim::record(Person(2), sim::band(), kLongestS)),
                                   Samples(test::noise(2, kLongestS))};
    return kRings;
  }

  void play(double until_s) {
    static const Samples kToken(sim::record(Person(1), sim::glasses(), kLongestS));
    const int who = std::max(pick(6) - 3, 0);
    owner_worn_ = owner_worn_ || who == 0;
    if (pick(8) > 0) kToken.show_between(wearer_, now_s_, until_s + pick(2) * 10);
    rings()[who].wear_between(wearer_, std::exchange(now_s_, until_s), until_s);
  }

  void hear() {
    for (const Event& event : events_of(wearer_)) {
      RC_LOG() << event.time_s << ' ' << event.text << '\n';
      if (event.decision == SAMEPULSE_NO_DECISION) {
        RC_ASSERT(open_);
        open_ = event.state != SAMEPULSE_LOCKED;
        continue;
      }
      RC_ASSERT(matching_);
      matching_ = false;
      if (event.decision != SAMEPULSE_ACCEPT) continue;
      RC_ASSERT(owner_worn_);
      open_ = true;
      ++accepts;
    }
    RC_ASSERT(open_ == (wearer_.state() != SAMEPULSE_LOCKED));
  }

  static constexpr double kLongestS = 600;

  Wearer wearer_;
  double now_s_ = 0;
  /// A login or an accept has come since the last lock.
  bool open_ = false;
  bool matching_ = false;
  /// Since this match began, and since the last loss of contact.
  bool owner_worn_ = false;
};

RC_GTEST_PROP(Property, NoCallsUnlockWithoutAMatchOrALogin, ()) {
  Meddler meddler;
  for (int step = 0; step < 24; ++step) meddler.step();
  RC_CLASSIFY(meddler.accepts > 0, "with an accept");
}

RC_GTEST_PROP(Property, NoFindingsLeadOutOfLocked, ()) {
  bool opened = false;
  bool broken = false;
  session::Session session({}, [&](const session::Event& event) {
    if (event.state == session::State::locked) opened = false;
    broken = broken || (event.state != session::State::locked && !opened);
  });
  sim::Draws draws(pick(1'000'000), 0);
  double now_s = 0;
  const std::array<std::function<void()>, 13> calls{
      [&] { opened = true, session.open(now_s); },
      [&] { session.advance(now_s += 40 * draws.uniform()); },
      [&] { session.heard(now_s), session.signal_seen(now_s); },
      [&] { session.signal_lost(now_s - 1); },
      [&] { session.broke(guard::Break::dropout, now_s); },
      [&] { session.left_skin(now_s); },
      [&] { session.back_on_skin(now_s); },
      [&] { session.on_skin(now_s); },
      [&] { session.enrolled(now_s); },
      [&] { session.recognised(now_s, 4); },
      [&] { session.matched(now_s); },
      [&] { session.suspect(now_s); },
      [&] { session.lock(now_s, session::Reason::stranger); }};
  for (int step = 0; step < 2000; ++step) {
    now_s += draws.normal() / 2 + 0.2;
    calls[static_cast<std::size_t>(draws.uniform() * calls.size())]();
  }
  RC_ASSERT(!broken);
}

}  // namespace
}  // namespace samepulse
