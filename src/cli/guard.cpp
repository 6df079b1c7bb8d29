#include "trust/guard.hpp"

#include <fmt/core.h>

#include "cli/camera_flags.hpp"
#include "cli/commands.hpp"
#include "cli/json_line.hpp"
#include "cli/live_input.hpp"
#include "cli/method_flags.hpp"
#include "cli/read_flags.hpp"
#include "eval/inputs.hpp"
#include "guard/methods.hpp"

namespace samepulse::cli {
namespace {

using trust::State;

struct GuardArguments {
  std::string file;
  io::ReadOptions read;
  video::VideoOptions video{.note = terminal::print_message};
  MethodChoice choice;
  guard::PaperSettings paper;
  bool keep_going = false;
  bool json = false;
};

/// Drives a guard, and prints its changes of state. The first frame stands for a login.
class Follower {
 public:
  Follower(const GuardArguments& arguments, std::unique_ptr<guard::Recogniser> recogniser)
      : arguments_(arguments), recogniser_(std::move(recogniser)) {}

  void begin(const io::SourceInfo& info) {
    channels_ = info.channels.size();
    guard_.emplace(info.sensor(), std::move(recogniser_),
                   [this](const trust::Event& event) { hear(event); });
  }

  /// These return whether to go on.
  bool push(const Frame& frame) {
    if (!first_s_) first_s_ = frame.time_s;
    if (!last_ || (guard_->state() == State::locked && is_alive(frame)))
      guard_->open(std::max(frame.time_s, event_s_));
    last_ = frame;
    guard_->push(frame);
    return goes_on();
  }

  bool advance(double now_s) {
    guard_->advance(now_s);
    return goes_on();
  }

  void stream_closed() {
    if (last_) guard_->contact_lost(last_->time_s + last_->delay_s);
  }

  [[nodiscard]] terminal::Exit finish(const std::optional<std::string>& trouble) const {
    if (enrolled_) return lock_ ? terminal::Exit::refused : terminal::Exit::ok;
    const std::string cause(
        lock_ ? describe(*lock_)
              : "it ended before there was enough clean pulse: too short, or no pulse");
    terminal::print_message(fmt::format("{}: never enrolled: {}",
                                        arguments_.file == "-" ? "standard input" : arguments_.file,
                                        trouble.value_or(cause)));
    return terminal::Exit::undecided;
  }

 private:
  [[nodiscard]] bool goes_on() const { return arguments_.keep_going || !lock_; }

  /// A flat line starts no new session.
  [[nodiscard]] bool is_alive(const Frame& frame) const {
    for (std::size_t i = 0; i < channels_; ++i) {
      if (std::abs(frame.values[i] - last_->values[i]) > 0) return true;
    }
    return false;
  }

  void hear(const trust::Event& event) {
    event_s_ = event.time_s;
    enrolled_ = enrolled_ || event.state == State::trusted;
    if (event.state == State::locked) lock_ = event.reason;
    const double time_s = rounded(event.time_s - *first_s_);
    const std::string state(name(event.state));
    const std::string reason(describe(event.reason));
    terminal::print_result(
        arguments_.json ? json_line({{"time_s", time_s}, {"state", state}, {"reason", reason}})
                        : fmt::format("{:8.1f} s  {:<9}  {}", time_s, state, reason));
  }

  const GuardArguments& arguments_;
  std::unique_ptr<guard::Recogniser> recogniser_;
  std::optional<trust::Guard> guard_;
  std::size_t channels_ = 0;
  std::optional<double> first_s_;
  std::optional<Frame> last_;
  double event_s_ = -HUGE_VAL;
  std::optional<trust::Reason> lock_;
  bool enrolled_ = false;
};

terminal::Exit follow_live(const GuardArguments& arguments, Follower& follower) {
  LiveEnd end{};
  try {
    end = follow_standard_input(arguments.read,
                                {[&](const io::SourceInfo& info) { follower.begin(info); },
                                 [&](const Frame& frame) { return follower.push(frame); },
                                 [&](double now_s) { return follower.advance(now_s); }});
  } catch (const std::exception&) {
    // Whoever reads the events must not be left with a trusted one.
    follower.stream_closed();
    throw;
  }
  if (end == LiveEnd::stream_closed) follower.stream_closed();
  return follower.finish(end == LiveEnd::no_data ? std::optional<std::string>("no samples came")
                                                 : std::nullopt);
}

terminal::Exit run_guard(const GuardArguments& arguments) {
  const auto models = arguments.choice.load(models::Job::guard);
  require_paper_for(arguments.paper, models.method() == models::Method::paper);
  Follower follower(arguments, guard::make_recogniser(models.only(), arguments.paper));
  if (arguments.file == "-") return follow_live(arguments, follower);

  const auto source = eval::open_input(arguments.file, arguments.read, arguments.video);
  follower.begin(source->info());
  for (auto frame = source->next(); frame && follower.push(*frame);) frame = source->next();
  return follower.finish(source->trouble(-HUGE_VAL, HUGE_VAL));
}

}  // namespace

void add_guard(terminal::Command program) {
  const auto arguments = std::make_shared<GuardArguments>();
  auto command =
      program.subcommand("guard", "Enrol a wearer, follow them, and lock when they change");
  command.required("FILE", arguments->file,
                   "A recording, or - for a live stream on standard input");
  command.flag("--keep-going", arguments->keep_going, "Enrol again after each lock");
  add_method_flags(command, arguments->choice);
  add_read_flags(command, arguments->read);
  add_camera_flag(command, "--camera", arguments->video.method);
  add_paper_flags(command, arguments->paper);
  command.flag("--json", arguments->json, "Print a JSON object for each change of state");
  command.runs([arguments] { return run_guard(*arguments); });
}

}  // namespace samepulse::cli
