#include <gtest/gtest.h>

#include "core/match/methods.hpp"
#include "library/stories.hpp"
#include "support/watched_heap.hpp"

namespace samepulse {
namespace {

using test::finger_of;
using test::ring_of;
using test::Samples;

/// It calls `look` at each moment at which the heap is to be read, its freed parts included.
using Story = std::function<void(const Samples& token, const Samples& ring,
                                 const std::function<void()>& look)>;

bool differ(std::uint64_t first, std::uint64_t second) {
#ifdef __SANITIZE_ADDRESS__
  // ASan's own calls leave addresses on the stack, which get into the padding of fresh values.
  if ((first | second) >> 47U == 0) return false;
#endif
  return first != second;
}

/// For each such moment, the number of words that differ between two people's stories. Whatever is
/// left of a pulse differs.
std::vector<std::size_t> words_that_tell(const Story& story) {
  std::array<std::vector<std::vector<std::uint64_t>>, 2> pictures;
  for (const int person : {0, 1}) {
    const Samples token = finger_of(1 + 2 * person);
    const Samples ring = ring_of(1 + 2 * person, 120);
    pictures[person].reserve(8);
    const test::WatchedHeap heap;
    story(token, ring, [&] { pictures[person].push_back(heap.words()); });
  }
  std::vector<std::size_t> counts(pictures[0].size());
  for (std::size_t moment = 0; moment < counts.size(); ++moment) {
    for (std::size_t i = 0; i < pictures[0][moment].size(); ++i) {
      counts[moment] += differ(pictures[0][moment][i], pictures[1][moment].at(i)) ? 1 : 0;
    }
  }
  return counts;
}

void expect_wiped_after_first_look(const Story& story, std::size_t engines = 1) {
  // The times and the score of the last decisions stay.
  constexpr std::size_t kWordsOfDecisions = 9;
  const auto counts = words_that_tell(story);
  EXPECT_GT(counts.front(), 200U);
  for (std::size_t i = 1; i < counts.size(); ++i)
    EXPECT_LE(counts[i], engines * kWordsOfDecisions) << i;
}

TEST(Wiping, LeavesNothingOfAPulseAfterALockNorInFreedMemory) {
  // In the match, while enrolling, and with a template.
  for (const double until_s : {5.0, 15.0, 120.0}) {
    for (const bool locks : {true, false}) {
      SCOPED_TRACE(testing::Message() << until_s << " " << locks);
      expect_wiped_after_first_look([=](const Samples& token, const Samples& ring, auto& look) {
        {
          Wearer wearer;
          wearer.begin_match(0);
          token.show_between(wearer, 0, 31);
          ring.wear_between(wearer, 0, until_s);
          look();
          if (locks) wearer.contact_lost(until_s);
          while (wearer.poll()) {
          }
          if (locks) look();
        }
        look();
      });
    }
  }
}

TEST(Wiping, CoversALinkOnceBothHaveLocked) {
  expect_wiped_after_first_look(
      [](const Samples&, const Samples& ring, auto& look) {
        Guard first;
        Guard second;
        const Link link(first, second);
        for (Guard* guard : {&first, &second}) guard->log_in(0);
        for (int now_s = 0; now_s < 100; ++now_s) {
          for (Guard* guard : {&first, &second}) ring.wear_between(*guard, now_s, now_s + 1);
        }
        look();
        for (Guard* guard : {&first, &second}) {
          guard->log_out(100);
          while (guard->poll()) {
          }
        }
        look();
      },
      2);
}

TEST(Wiping, CoversThePapersMethodsToo) {
  // It is parsed at its first use, which must not be on the watched heap.
  const nn::Model& trees = models::shipped("match-paper");
  expect_wiped_after_first_look([&](const Samples& token, const Samples& ring, auto& look) {
    const auto matcher = match::make_matcher(trees);
    const auto attempt = std::make_unique<match::Attempt>(*matcher, Sensor{}, Sensor{});
    const auto core =
        std::make_unique<session::Authenticator>(test::setup_of("guard-paper"), Sensor{});
    test::play(*core, *attempt, token, ring);
    look();
    core->lock(120, session::Reason::contact_lost);
    look();
  });
}

#ifndef __SANITIZE_ADDRESS__
using Stack = std::array<std::uint32_t, 8192>;

/// Takes what lies below the caller, and leaves zeros there.
[[gnu::noinline]] void take_stack(Stack& picture) {
  auto* below = static_cast<volatile std::uint32_t*>(alloca(sizeof picture));
  for (std::size_t i = 0; i < picture.size(); ++i) {
    // NOLINTNEXTLINE(clang-analyzer-core.*): what earlier calls left there is the point.
    picture[i] = below[i];
    below[i] = 0;
  }
}

TEST(Wiping, LeavesNoEmbeddingOnTheStack) {
  // A block of the template is open for two windows in three.
  for (const double until_s : {60.0, 62.0, 64.0}) {
    std::vector<Stack> pictures(2);
    for (const int person : {0, 1}) {
      const Samples ring = ring_of(1 + 2 * person, until_s);
      const test::WatchedHeap heap;
      Guard guard;
      take_stack(pictures[person]);
      guard.log_in(0);
      ring.wear_between(guard, 0, until_s);
      ASSERT_EQ(guard.state(), SAMEPULSE_TRUSTED);
      guard.log_out(until_s);
      take_stack(pictures[person]);
    }
    std::size_t differing = 0;
    for (std::size_t i = 0; i < Stack{}.size(); ++i) differing += pictures[0][i] != pictures[1][i];
    // The calls' own frames hold a few addresses.
    EXPECT_LE(differing, 8U) << until_s;
  }
}
#endif

}  // namespace
}  // namespace samepulse
