#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "io/output_file.hpp"

namespace samepulse::cli {
namespace {

/// Less than this holds too few beats to be called a pulse.
constexpr double kShortestPulseS = 2;

struct PulseArguments {
  std::string video;
  std::optional<std::string> output;
  video::CameraMethod method = video::CameraMethod::automatic;
};

terminal::Exit write_pulse(const PulseArguments& arguments) {
  io::check_output(arguments.output, {arguments.video});
  const auto source = video::open_video(
      arguments.video, {.method = arguments.method, .note = terminal::print_message});

  std::string table = "time,pulse";
  std::string holes;
  const auto note_hole = [&](double from_s, double to_s) {
    if (const auto trouble = source->trouble(from_s, to_s)) {
      holes += fmt::format("\n  from {:.1f} s: {}", from_s, *trouble);
    }
  };
  double last_s = 0;
  double pulse_s = 0;
  while (const auto frame = source->next()) {
    if (frame->time_s > last_s + kMaxBridgedGapS) note_hole(last_s, frame->time_s);
    last_s = frame->time_s;
    pulse_s += 1 / source->info().rate_hz;
    table += fmt::format("\n{:.4f},{:.6g}", frame->time_s, frame->pulse[0]);
  }

  if (pulse_s < kShortestPulseS) {
    terminal::print_message(
        fmt::format("{}: no pulse could be read: {}", arguments.video,
                    source->trouble(0, HUGE_VAL).value_or("too short: record for 10 s or more")));
    return terminal::Exit::undecided;
  }
  note_hole(last_s, HUGE_VAL);
  if (!holes.empty()) terminal::print_message(arguments.video + ": parts have no pulse" + holes);
  if (arguments.output) {
    io::write_file(*arguments.output, table + "\n");
  } else {
    terminal::print_result(table);
  }
  return terminal::Exit::ok;
}

}  // namespace

void add_pulse(terminal::Command program) {
  const auto arguments = std::make_shared<PulseArguments>();
  terminal::Command command =
      program.subcommand("pulse", "Read the pulse from a video of a face or a fingertip");
  command.required("VIDEO", arguments->video, "An MP4, MOV, WebM, Matroska, AVI or Y4M file");
  command.text("-o,--output", arguments->output,
               "The CSV file to write, with the columns time and pulse. Default: standard output");
  add_camera_flag(command, "--method", arguments->method);
  command.runs([arguments] { return write_pulse(*arguments); });
}

}  // namespace samepulse::cli
