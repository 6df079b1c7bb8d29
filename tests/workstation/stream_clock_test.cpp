#include "platform/stream_clock.hpp"

#include <gtest/gtest.h>

#include <queue>

#include "io/models/shipped.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/guarded.hpp"

namespace samepulse::platform {
namespace {

using session::Reason;
using session::State;

constexpr double kRateHz = 25;
constexpr double kTickS = 0.1;

/// A pipe into a guard, on a host's clock that starts at 0.
struct Pipe {
  /// When a sample that was taken at a time of the host's arrives.
  using Link = std::function<double(double)>;

  /// The sensor's own times pass at `pace` times the host's.
  Pipe(double own_pace, Link arrival, const std::optional<sim::HandOver>& hand_over = {})
      : pace(own_pace), link(std::move(arrival)) {
    sim::SensorSpec sensor = sim::finger();
    sensor.rate_hz = kRateHz;
    source = sim::open_sensor(sim::Person(1), sensor, HUGE_VAL, hand_over);
    next = *source->next();
    guard.authenticator.log_in(0);
  }

  void run_until(double end_s) {
    for (; host_s < end_s; host_s += kTickS) {
      for (; link(next.time_s) <= host_s; next = *source->next()) {
        Frame frame = next;
        frame.time_s *= pace;
        clock.push(frame, host_s);
        own_times_s.push(frame.time_s);
      }
      for (const Frame& frame : clock.take(host_s)) {
        longest_step_s = std::max(longest_step_s, frame.time_s - last_s);
        last_s = frame.time_s;
        moved_s = frame.time_s - own_times_s.front();
        own_times_s.pop();
        guard.authenticator.push(frame);
      }
      if (clock.was_held_back()) guard.authenticator.lock(now_s, Reason::no_signal);
      if (clock.started()) guard.authenticator.advance(now_s = std::max(now_s, clock.tick(host_s)));
    }
  }

  double host_time_of_lock() {
    while (guard.authenticator.state() != State::locked && host_s < 600) run_until(host_s + kTickS);
    return host_s;
  }

  double pace;
  Link link;
  std::unique_ptr<io::Source> source;
  Frame next;
  StreamClock clock;
  std::queue<double> own_times_s;
  test::Guarded guard{models::shipped("guard-default"), {}};
  double host_s = 0;
  double now_s = 0;
  double last_s = 0;
  double longest_step_s = 0;
  double moved_s = 0;
};

double at_once(double taken_s) {
  return taken_s;
}

/// Each batch takes a tenth of its length to come through.
Pipe::Link batches(double every_s) {
  return [every_s](double taken_s) {
    return (std::floor(taken_s / every_s) + 1) * every_s + std::fmod(taken_s, every_s) / 10;
  };
}

TEST(StreamClock, NoPaceStretchesADeadline) {
  for (const double pace : {1.0, 0.9, 0.75, 0.7, 0.6, 0.3}) {
    Pipe unworn(pace, at_once, sim::HandOver{});
    EXPECT_LT(unworn.host_time_of_lock(), session::Deadlines{}.worn_within + 1.5) << pace;
  }
  for (const double pace : {1.0, 0.9, 0.75}) {
    Pipe hurried(pace, at_once);
    hurried.guard.authenticator.unlock_desktop(0, 15);
    EXPECT_NEAR(hurried.host_time_of_lock(), 15.6, 0.8) << pace;
    EXPECT_EQ(hurried.guard.events.back().reason, Reason::not_enrolled);
  }
}

TEST(StreamClock, ABacklogBuysNoTimeLater) {
  Pipe pipe(0.76, [](double taken_s) { return taken_s - 500; });
  pipe.run_until(1);
  const double before_s = pipe.now_s;
  pipe.run_until(181);
  EXPECT_NEAR(pipe.now_s - before_s, 179.5, 0.7);
}

TEST(StreamClock, ARateThatIsOffByATenthWorksForHours) {
  for (const double pace : {0.9, 1.1}) {
    for (const Pipe::Link& link : {Pipe::Link(at_once), batches(kLongestBatchS)}) {
      Pipe pipe(pace, link);
      pipe.run_until(2 * 3600 + 1.5);
      EXPECT_EQ(pipe.guard.authenticator.state(), State::trusted) << pace;
      EXPECT_LT(pipe.longest_step_s, 1.2 / kRateHz) << pace;
      EXPECT_GT(pipe.now_s, pipe.host_s - 12) << pace;
    }
  }
}

TEST(StreamClock, AStreamThatKeepsUpKeepsItsTimes) {
  sim::Draws draws(1, 0);
  const Pipe::Link jittery = [&](double taken_s) {
    return taken_s + 0.1 * std::abs(draws.normal());
  };
  const Pipe::Link stalled = [](double taken_s) {
    return taken_s > 100 && taken_s < 108 ? 108 : taken_s;
  };
  for (const auto& link : {jittery, stalled, batches(1), batches(3), batches(kLongestBatchS)}) {
    Pipe pipe(1, link);
    pipe.run_until(301.1);
    EXPECT_EQ(pipe.moved_s, 0);
    EXPECT_FALSE(pipe.clock.is_racing(pipe.host_s)) << "just after a batch";
  }
}

TEST(StreamClock, AStallThatCountedTimesHideIsAHole) {
  for (const double pace : {0.9, 1.0, 1.1}) {
    for (const double stall_s : {6.0, 3600.0}) {
      Pipe pipe(pace, [=](double taken_s) { return taken_s + (taken_s > 100 ? stall_s : 0); });
      pipe.run_until(105 + stall_s);
      EXPECT_NEAR(pipe.longest_step_s, stall_s, 1.5) << pace;
      EXPECT_NEAR(pipe.last_s, pipe.now_s, 1) << "a login needs frames that are on time";
    }
  }
}

TEST(StreamClock, TheHoleComesBeforeTheFramesThatFollowALoss) {
  for (const auto& [every_s, lost_s] : {std::pair(0.1, 3.0), {0.1, 4}, {5, 3.6}, {7, 3.7}}) {
    for (const double phase_s : {0.0, 0.5, 1.0, 1.5}) {
      const double loss_s = 70 + (every_s < 1 ? phase_s : 0);
      const Pipe::Link link = batches(every_s);
      Pipe pipe(1, [&, lost_s = lost_s](double taken_s) {
        return link(taken_s) + (taken_s >= loss_s ? lost_s : 0);
      });
      while (pipe.last_s < loss_s) pipe.run_until(pipe.host_s + kTickS);
      EXPECT_GT(pipe.longest_step_s, lost_s - 0.3) << every_s << " " << phase_s;
      EXPECT_LT(pipe.longest_step_s, lost_s + every_s + 0.3) << every_s << " " << phase_s;
      EXPECT_EQ(pipe.guard.authenticator.state(),
                lost_s + every_s < 9 ? State::doubt : State::locked)
          << every_s << " " << phase_s;
    }
  }
}

TEST(StreamClock, TheOwnersBacklogFromBeforeALossVouchesForNobodyAfterIt) {
  for (const double backlog_s : {2.0, 4.5, 6.5}) {
    Pipe pipe(1,
              [=](double taken_s) {
                return taken_s < 70 - backlog_s ? taken_s : std::max(taken_s, 70.0) + 4;
              },
              {{sim::Person(4), 70}});
    pipe.run_until(110);
    EXPECT_NEAR(pipe.longest_step_s, backlog_s + 4, 0.5);
    for (const session::Event& event : pipe.guard.events)
      EXPECT_FALSE(event.state == State::trusted && event.time_s > 60) << backlog_s;
  }
}

TEST(StreamClock, TheFlagOfOffOutlastsTheBacklogThatIsDropped) {
  StreamClock clock;
  for (int i = 0; i < 200; ++i) {
    const double taken_s = i / 10.0;
    clock.push({.time_s = taken_s, .contact = {.on_skin = i == 70 ? 0.0F : 1.0F}},
               taken_s < 5 ? taken_s : std::max(taken_s, 10.0) + 4);
  }
  const std::vector<Frame> frames = clock.take(HUGE_VAL);
  EXPECT_LT(frames.size(), 160U);
  EXPECT_EQ(std::ranges::count(frames, 0, [](const Frame& f) { return f.contact.on_skin; }), 1);
}

TEST(StreamClock, ALateBatchExcusesNoLossInTheNext) {
  for (const auto& [late_s, lost_s] : {std::pair(1.0, 3.9), {1.5, 4.2}, {1.7, 4.6}}) {
    const Pipe::Link link = batches(6);
    Pipe pipe(1, [&, late_s = late_s, lost_s = lost_s](double taken_s) {
      if (taken_s >= 72) return link(taken_s) + lost_s;
      return link(taken_s) + (taken_s >= 66 ? late_s : 0);
    });
    pipe.run_until(88);
    EXPECT_GT(pipe.longest_step_s, session::kLongestDropoutS) << late_s;
  }
}

TEST(StreamClock, AStreamThatIsHeldBackLocks) {
  Pipe pipe(1, [](double taken_s) { return std::max(taken_s, 2 * taken_s - 100); });
  pipe.run_until(100);
  ASSERT_EQ(pipe.guard.authenticator.state(), State::trusted);
  EXPECT_LT(pipe.host_time_of_lock(), 115);
}

TEST(StreamClock, ARecordingRaces) {
  Pipe pipe(1, [](double taken_s) { return taken_s / 3; });
  pipe.run_until(20);
  EXPECT_TRUE(pipe.clock.is_racing(pipe.host_s));
  EXPECT_EQ(pipe.moved_s, 0);
}

}  // namespace
}  // namespace samepulse::platform
