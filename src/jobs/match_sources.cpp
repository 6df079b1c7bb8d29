#include "jobs/match_sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/guard/methods.hpp"
#include "core/session/authenticator.hpp"
#include "eval/inputs.hpp"

namespace samepulse::jobs {
namespace {

using match::Side;

/// One wearable's attempt, on the token's clock.
class Candidate {
 public:
  Candidate(const MatchMethod& method, io::Source& token, io::Source& wearable,
            const MatchTiming& timing, double token_start_s)
      : token_(token),
        wearable_(wearable),
        attempt_(method.matcher, token.info().sensor(), wearable.info().sensor()),
        authenticator_(
            {.make_recogniser = [&method] { return guard::make_recogniser(method.guard); },
             .matches = true},
            wearable.info().sensor()),
        shift_s_(eval::clock_shift_s(token.info(), wearable.info()) + timing.offset_s),
        start_s_(token_start_s + timing.start_s.value_or(0)) {
    const auto first = wearable.next();
    first_s_ = first ? first->time_s + shift_s_ : start_s_;
    if (!timing.start_s) start_s_ = std::max(start_s_, first_s_);
    authenticator_.begin_match(attempt_, start_s_);
    take(first);
  }

  [[nodiscard]] bool done() const { return authenticator_.result().has_value(); }

  /// Takes the token's next frame, or its end, and reads the wearable as far as that calls for.
  void follow(const std::optional<Frame>& token_frame) {
    if (token_frame) {
      token_end_s_ = token_frame->time_s;
      authenticator_.push_token(*token_frame);
    } else {
      authenticator_.end_side(Side::token);
    }
    while (authenticator_.waits_for_wearable()) take(wearable_.next());
  }

  [[nodiscard]] MatchOutcome outcome() const {
    const match::Result result = *authenticator_.result();
    const bool retry = result.decision() == match::Decision::retry;
    std::string reason(describe(result.reason));
    if (result.reason == match::Reason::out_of_step) reason += ", or align them with --offset";
    return {result, (retry ? cause() : std::nullopt).value_or(reason)};
  }

 private:
  void take(std::optional<Frame> frame) {
    if (!frame) {
      authenticator_.end_side(Side::wearable);
      return;
    }
    frame->time_s += shift_s_;
    last_s_ = frame->time_s;
    authenticator_.push(*frame);
  }

  [[nodiscard]] std::optional<std::string> cause() const {
    const double end_s = start_s_ + match::kAttemptS;
    constexpr auto kAdvice = "check --start, or align the clocks with --offset";
    if (auto trouble = token_.trouble(start_s_, end_s)) return trouble;
    if (auto trouble = wearable_.trouble(start_s_ - shift_s_, end_s - shift_s_)) return trouble;
    if (last_s_ && *last_s_ < start_s_) {
      return fmt::format("no overlap: the wearable ends {:.1f} s before the attempt starts; {}",
                         start_s_ - *last_s_, kAdvice);
    }
    if (first_s_ > end_s) {
      return fmt::format("no overlap: the wearable begins {:.1f} s after the attempt starts; {}",
                         first_s_ - start_s_, kAdvice);
    }
    if (token_end_s_ && *token_end_s_ < start_s_) {
      return fmt::format("no overlap: the token ends {:.1f} s before the attempt starts; {}",
                         start_s_ - *token_end_s_, kAdvice);
    }
    return std::nullopt;
  }

  io::Source& token_;
  io::Source& wearable_;
  match::Attempt attempt_;
  session::Authenticator authenticator_;
  double shift_s_;
  double start_s_;
  /// The wearable's first and latest frames, and the token's latest.
  double first_s_ = 0;
  std::optional<double> last_s_;
  std::optional<double> token_end_s_;
};

}  // namespace

std::vector<MatchOutcome> match_sources(const MatchMethod& method, io::Source& token,
                                        const std::vector<io::Source*>& wearables,
                                        const MatchTiming& timing) {
  std::optional<Frame> frame = token.next();
  const double token_start_s = frame && !timing.token_is_video ? frame->time_s : 0;
  std::deque<Candidate> candidates;
  for (io::Source* wearable : wearables)
    candidates.emplace_back(method, token, *wearable, timing, token_start_s);
  for (;; frame = token.next()) {
    for (Candidate& candidate : candidates) candidate.follow(frame);
    if (std::ranges::all_of(candidates, &Candidate::done)) break;
  }
  std::vector<MatchOutcome> outcomes;
  outcomes.reserve(candidates.size());
  for (const Candidate& candidate : candidates) outcomes.push_back(candidate.outcome());
  return outcomes;
}

}  // namespace samepulse::jobs
