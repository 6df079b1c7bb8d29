#include "cli/guard_driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/json_line.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::cli {
namespace {

void print(const session::Event& event, bool json) {
  const double since_s = rounded(event.time_s);
  const std::string state(name(event.state));
  const std::string reason(describe(event.reason));
  terminal::print_result(json ? json_line({{"time_s", since_s},
                                           {"state", state},
                                           {"reason", reason},
                                           {"code", std::string(code(event.reason))},
                                           {"opened_by", std::string(name(event.opened_by))}})
                              : fmt::format("{:8.1f} s  {:<9}  {}", since_s, state, reason));
}

jobs::GuardRun::Listeners listeners_of(const GuardDriver::Options& options, GuardActions& actions) {
  jobs::GuardRun::Listeners listeners{
      .act = [&actions](const session::Event& event) { actions.act_on(event); },
      .tell = [json = options.json](const session::Event& event) { print(event, json); },
      .note = terminal::print_message};
  if (options.trace != nullptr) listeners.trace = std::bind_front(&GuardTrace::add, options.trace);
  return listeners;
}

}  // namespace

GuardDriver::GuardDriver(const jobs::GuardSettings& settings, const Options& options,
                         GuardActions& actions)
    : actions_(actions),
      tied_(actions.settings().session.has_value()),
      run_(settings, listeners_of(options, actions), tied_),
      host_s_(platform::boot_time_s()) {}

void GuardDriver::follow_recording(io::Source& source) {
  run_.connect(source.info().sensor());
  const auto take = [this](const Frame& frame) { return tick() && push(frame); };
  auto run = source.next_run();
  while (!run.empty() && std::ranges::all_of(run, take)) run = source.next_run();
}

GuardDriver::LiveEnd GuardDriver::follow_live(platform::SourceReader::Open open,
                                              double first_frame_within_s) {
  constexpr std::chrono::milliseconds kTick(100);
  const auto reader = platform::SourceReader::start(std::move(open));
  // This clock runs on through a suspend, so that one is a silence.
  const double began_s = platform::boot_time_s();
  platform::StreamClock clock;
  while (true) {
    const auto delivery = reader->take(kTick);
    const double host_s = platform::boot_time_s() - began_s;
    if (!tick() || !pass_on(delivery, clock, host_s)) return LiveEnd::stopped;
    if (delivery.failure) std::rethrow_exception(delivery.failure);
    if (!clock.started()) {
      if (delivery.ended || host_s > first_frame_within_s) return LiveEnd::no_data;
    } else if (delivery.ended) {
      return clock.is_racing(host_s) ? LiveEnd::recording_ended : LiveEnd::stream_closed;
    } else if (!advance(clock.tick(host_s))) {
      return LiveEnd::stopped;
    }
  }
}

bool GuardDriver::pass_on(const platform::SourceReader::Delivery& delivery,
                          platform::StreamClock& clock, double host_s) {
  if (delivery.info) {
    run_.connect(delivery.info->sensor());
    actions_.advise({});
  }
  for (const Frame& frame : delivery.frames) clock.push(frame, host_s);
  for (const Frame& frame : clock.take(delivery.ended ? HUGE_VAL : host_s)) {
    if (!push(frame)) return false;
  }
  for (const session::LinkReport& report : delivery.links) run_.report_link(report);
  for (const std::string& note : delivery.notes) terminal::print_message("samepulse: " + note);
  if (clock.was_held_back()) lock(session::Reason::no_signal);
  return true;
}

void GuardDriver::disconnect(session::Reason reason) {
  run_.disconnect(reason);
  if (std::exchange(shift_s_, std::nullopt)) host_s_ = platform::boot_time_s();
}

bool GuardDriver::push(Frame frame) {
  if (!shift_s_) shift_s_ = tied_ ? run_.now_s() - (frame.time_s + frame.delay_s) : 0;
  frame.time_s += *shift_s_;
  run_.push(frame);
  return goes_on();
}

bool GuardDriver::advance(double now_s) {
  run_.advance(now_s + *shift_s_);
  return goes_on();
}

bool GuardDriver::tick() {
  if (tied_ && !shift_s_) {
    const double host_s = platform::boot_time_s();
    run_.advance(run_.now_s() + (host_s - std::exchange(host_s_, host_s)));
  }
  using enum GuardActions::News::Kind;
  for (const auto& [kind, reason] : actions_.take_news()) {
    if (kind == unlocked) {
      run_.unlock_desktop(actions_.settings().enrol_within_s);
    } else if (kind == locked) {
      run_.lock_desktop(reason);
    } else {
      lock(reason);
    }
    stopped_ = stopped_ || kind == stop;
  }
  return goes_on();
}

terminal::Exit GuardDriver::finish(const std::string& input,
                                   const std::optional<std::string>& trouble) const {
  using enum jobs::GuardRun::Verdict;
  const auto verdict = run_.finish(input, trouble);
  if (verdict == locked) return terminal::Exit::refused;
  return verdict == trusted ? terminal::Exit::ok : terminal::Exit::undecided;
}

}  // namespace samepulse::cli
