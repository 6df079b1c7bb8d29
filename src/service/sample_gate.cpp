#include "service/sample_gate.hpp"

#include "service/notices.hpp"

namespace samepulse::service {

static_assert(net::SocketLimits::kInHandS >= DeviceClock::kLatestS);

std::optional<std::string> SampleGate::pass(std::span<const Frame> frames, double now_s,
                                            DeviceClock::Pace pace, const Sink& sink) {
  if (!samples_.take(now_s, static_cast<double>(frames.size())))
    throw Refusal(Refusal::malformed, "more than 2,000 samples a second");
  if (frames.empty()) return std::nullopt;
  clock_.follow(frames.back().time_s, now_s, pace);
  if (!clock_.is_known()) return std::nullopt;

  std::string_view refused;
  for (Frame frame : frames) {
    const double stamp_s = frame.time_s;
    frame.time_s = clock_.line().to_host(stamp_s);
    const double age_s = now_s - frame.time_s;
    if (const std::string_view why = objection(stamp_s, age_s); !why.empty()) {
      refused = why;
      continue;
    }
    last_stamp_s_ = stamp_s;
    sink(frame, std::max(0.0, age_s));
  }
  if (refused.empty() || !complaints_.take(now_s)) return std::nullopt;
  return notice::texts({{"type", "refused"}, {"why", refused}});
}

std::string_view SampleGate::objection(double stamp_s, double age_s) const {
  if (stamp_s <= last_stamp_s_.value_or(-HUGE_VAL)) return "repeated";
  if (age_s > DeviceClock::kLatestS) return "late";
  return age_s < -DeviceClock::kEarliestS ? "early" : "";
}

}  // namespace samepulse::service
