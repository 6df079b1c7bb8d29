#include <gtest/gtest.h>

#include <deque>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "core/session/authenticator.hpp"
#include "io/models/shipped.hpp"
#include "sim/simulator.hpp"

namespace samepulse {
namespace {

using session::Authenticator;
using session::Reason;
using session::State;

/// Five rings on one simulated person, whose sessions last 200 s.
class Vouching : public testing::Test {
 protected:
  Vouching() {
    chain_.allow_vouching(true, 0);
    for (int i = 0; i < 5; ++i) {
      rings_.push_back(std::make_unique<Authenticator>(
          Authenticator::Setup{
              .make_recogniser =
                  [] { return guard::make_recogniser(models::shipped("guard-default")); },
              .matches = true,
              .deadlines = {.longest_session = 200},
              .chain = &chain_},
          Sensor{}));
      attempts_.emplace_back(*matcher_, Sensor{}, Sensor{});
    }
  }

  Authenticator& ring(std::size_t id) { return *rings_[id]; }

  /// With no voucher, as by a look at phone 9.
  bool begin(std::size_t id, std::optional<std::size_t> voucher = {}) {
    return ring(id).begin_match(
        attempts_[id], now_s_,
        {static_cast<std::int64_t>(voucher.value_or(9)), voucher ? &ring(*voucher) : nullptr});
  }

  bool unlock(std::size_t id, std::optional<std::size_t> voucher = {}) {
    if (!begin(id, voucher)) return false;
    pass(28);
    return ring(id).state() == State::trusted;
  }

  void pass(double seconds) {
    for (const double end_s = now_s_ + seconds; now_s_ < end_s; ++next_) {
      now_s_ = worn_.frames[next_].time_s;
      for (; token_.frames[shown_].time_s <= now_s_; ++shown_) {
        for (const auto& each : rings_) {
          if (each) each->push_token(token_.frames[shown_]);
        }
      }
      for (std::size_t id = 0; id < rings_.size(); ++id) {
        if (rings_[id] && id != silent_) ring(id).push(worn_.frames[next_]);
      }
    }
  }

  session::Chain chain_;
  std::unique_ptr<match::Matcher> matcher_ = match::make_matcher(models::shipped("match-default"));
  std::deque<match::Attempt> attempts_;
  std::vector<std::unique_ptr<Authenticator>> rings_;
  /// It is told nothing, not even the time.
  std::optional<std::size_t> silent_;
  double now_s_ = 0;

 private:
  io::Recording worn_ = sim::record(sim::Person(1), sim::ring(), 260);
  io::Recording token_ = sim::record(sim::Person(1), sim::finger(), 261);
  std::size_t next_ = 0;
  std::size_t shown_ = 0;
};

TEST_F(Vouching, IsBoundedHasNoLoopsAndFallsWithItsRoot) {
  ASSERT_TRUE(unlock(0));
  EXPECT_FALSE(begin(1, 4)) << "it is locked";
  ASSERT_TRUE(unlock(1, 0));
  EXPECT_FALSE(begin(0, 1));
  EXPECT_FALSE(begin(1, 1));
  ASSERT_TRUE(unlock(2, 1));
  EXPECT_FALSE(begin(3, 2));
  ASSERT_TRUE(unlock(4));
  EXPECT_FALSE(begin(0, 4)) << "2 would hang three below";

  ring(0).lock(now_s_, Reason::contact_lost);
  EXPECT_EQ(ring(1).standing().reason, Reason::voucher_locked);
  EXPECT_EQ(ring(2).standing().reason, Reason::voucher_locked);
  EXPECT_EQ(ring(4).state(), State::trusted);
}

TEST_F(Vouching, EndsWithTheSessionThatVouchedEvenIfThatIsRenewed) {
  ASSERT_TRUE(unlock(0));
  ASSERT_TRUE(unlock(1, 0));
  ASSERT_TRUE(unlock(0));
  pass(120);
  EXPECT_EQ(ring(0).state(), State::trusted);
  EXPECT_EQ(ring(1).standing().reason, Reason::too_old);
  EXPECT_EQ(ring(1).standing().time_s, 200);
}

TEST_F(Vouching, EndsWhenAnotherTokenMatchesTheVoucher) {
  ASSERT_TRUE(unlock(0));
  ASSERT_TRUE(unlock(1, 0));
  ASSERT_TRUE(ring(0).begin_match(attempts_[0], now_s_, {8}));
  pass(28);
  chain_.revoke(9, now_s_);
  EXPECT_EQ(ring(0).state(), State::trusted);
  EXPECT_EQ(ring(1).state(), State::locked);
}

TEST_F(Vouching, AsksAVoucherThatHasNotBeenToldTheTime) {
  ASSERT_TRUE(unlock(0));
  ASSERT_TRUE(begin(1, 0));
  silent_ = 0;
  pass(30);
  EXPECT_EQ(ring(1).result()->reason, match::Reason::voucher_lost);
  EXPECT_EQ(ring(1).state(), State::locked);
}

TEST_F(Vouching, TakesMoreThanAPassword) {
  ring(0).log_in(0);
  pass(28);
  ASSERT_EQ(ring(0).state(), State::trusted);
  EXPECT_FALSE(begin(1, 0));
}

TEST_F(Vouching, AVoucherThatGoesTakesItsSessionsAndMatchesWithIt) {
  ASSERT_TRUE(unlock(0));
  ASSERT_TRUE(unlock(1, 0));
  ASSERT_TRUE(begin(2, 0));
  rings_[0].reset();
  pass(30);
  EXPECT_EQ(ring(1).standing().reason, Reason::voucher_locked);
  EXPECT_EQ(ring(2).result()->reason, match::Reason::voucher_lost);
}

TEST_F(Vouching, TurningItOffAndRevokingAPhoneEndMatchesUnderWay) {
  ASSERT_TRUE(unlock(0));
  ASSERT_TRUE(begin(1, 0));
  ASSERT_TRUE(begin(2));
  pass(5);
  chain_.allow_vouching(false, now_s_);
  chain_.allow_vouching(true, now_s_);
  EXPECT_EQ(ring(1).result()->reason, match::Reason::voucher_lost);
  chain_.revoke(9, now_s_);
  pass(30);
  for (const std::size_t id : {0, 1, 2}) EXPECT_EQ(ring(id).state(), State::locked);
}

}  // namespace
}  // namespace samepulse
