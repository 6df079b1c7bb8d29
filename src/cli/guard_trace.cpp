#include "cli/guard_trace.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "cli/json_line.hpp"
#include "cli/terminal/output.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"

namespace samepulse::cli {
namespace {

namespace fs = std::filesystem;

/// A day of rows, since a recording gives them faster than a busy disk takes them.
constexpr std::size_t kMostWaitingBytes = 8'000'000;
constexpr std::chrono::seconds kPatienceAtEnd(10);
constexpr auto kHeading =
    "time_s,state,reason,light,motion,contact,quality,score,suspicion,second_score,second_time_s,"
    "second_state\n";

std::string cell(double value) {
  return std::isfinite(value) ? fmt::format("{}", rounded(value)) : "";
}

std::string row_of(const Moment& moment) {
  const session::Witnesses& said = moment.witnesses;
  return fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", cell(moment.time_s),
                     name(moment.state), code(moment.reason), name(said.light), name(said.motion),
                     name(said.contact), cell(said.shape.quality), cell(said.shape.score),
                     cell(said.suspicion), cell(said.second_score), cell(said.second_s),
                     moment.second_state ? name(*moment.second_state) : "");
}

}  // namespace

GuardTrace::GuardTrace(Paths paths, const std::vector<std::string>& inputs)
    : paths_(std::move(paths)), input_(fs::path(inputs.front()).filename()) {
  io::check_output(paths_.trace, inputs);
  io::check_output(paths_.plot, inputs);
  if (!paths_.trace) return;
  if (paths_.plot && fs::absolute(*paths_.trace).lexically_normal() ==
                         fs::absolute(*paths_.plot).lexically_normal())
    throw io::InputError("--trace and --plot name the same file");
  // A named pipe that nobody reads is refused, and not waited for.
  const int descriptor =
      ::open(paths_.trace->c_str(),
             O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw io::InputError(fmt::format("{}: can't be written: {}", *paths_.trace,
                                     errno == ENXIO ? "nobody reads it" : std::strerror(errno)));
  }
  rows_ = &platform::LineQueue::make(descriptor, kMostWaitingBytes);
  rows_->put(kHeading);
}

void GuardTrace::add(const Moment& moment) {
  if (rows_ != nullptr) rows_->put(row_of(moment));
  if (paths_.plot) plot_.add(moment);
}

bool GuardTrace::finish() {
  bool whole = true;
  try {
    if (paths_.plot) io::write_file(*paths_.plot, plot_.to_svg(input_));
  } catch (const std::exception& error) {
    terminal::print_message(fmt::format("samepulse: {}", error.what()));
    whole = false;
  }
  if (rows_ != nullptr && !rows_->settle(kPatienceAtEnd)) {
    terminal::print_message(fmt::format(
        "samepulse: {}: can't be written to its end: the disk is full, or nobody reads it",
        *paths_.trace));
    whole = false;
  }
  return whole;
}

}  // namespace samepulse::cli
