#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/json_line.hpp"
#include "eval/inputs.hpp"
#include "eval/survey.hpp"
#include "io/out_of_memory.hpp"
#include "io/output_file.hpp"
#include "io/roles.hpp"

namespace samepulse::cli {
namespace {

struct InspectArguments {
  std::string file;
  io::ReadOptions read;
  video::VideoOptions video{.note = terminal::print_message};
  std::optional<std::string> plot;
  std::optional<double> plot_from_s;
  bool json = false;
};

struct Inspection {
  io::SourceInfo info;
  eval::Survey survey;
  std::optional<double> heart_rate_bpm = survey.heart_rate_bpm(survey.whole);
  std::string channel = info.channels.at(survey.choice.channel);
};

std::string as_json(const Inspection& seen) {
  const double start_s = seen.survey.whole.from_s;
  std::vector<double> beats_s;
  beats_s.reserve(seen.survey.beats.size());
  for (const auto& beat : seen.survey.beats) beats_s.push_back(rounded(beat.time_s - start_s));
  std::vector<std::pair<double, double>> holes_s;
  holes_s.reserve(seen.survey.holes.size());
  for (const auto& hole : seen.survey.holes)
    holes_s.emplace_back(rounded(hole.from_s - start_s), rounded(hole.to_s - start_s));
  return json_line(
      {{"rate_hz", rounded(seen.info.rate_hz)},
       {"duration_s", rounded(seen.survey.duration_s)},
       {"channel", seen.channel},
       {"inverted", seen.survey.choice.inverted},
       {"heart_rate_bpm",
        seen.heart_rate_bpm ? JsonValue(rounded(*seen.heart_rate_bpm)) : JsonValue(nullptr)},
       {"usable_fraction", rounded(seen.survey.usable_fraction())},
       {"format", seen.info.format},
       {"channels", seen.info.channels},
       {"other_channels", io::names_of(seen.info.others)},
       {"holes_s", holes_s},
       {"beats_s", beats_s}});
}

std::string as_text(const Inspection& seen) {
  const io::SourceInfo& info = seen.info;
  const bool known = info.polarity != Polarity::automatic || !seen.survey.usable.empty();
  return fmt::format(
      "format      {}\nrate        {:.5g} Hz\nduration    {:.1f} s\nchannel     {}{}\npeaks point "
      "{}\n"
      "heart rate  {}\nbeats       {}\nusable      {:.0f}%\nholes       {}{}",
      info.format, info.rate_hz, seen.survey.duration_s, seen.channel,
      info.channels.size() > 1 ? fmt::format(" (the best of {})", fmt::join(info.channels, ", "))
                               : "",
      !known                        ? "-"
      : seen.survey.choice.inverted ? "down"
                                    : "up",
      seen.heart_rate_bpm ? fmt::format("{:.1f} bpm", *seen.heart_rate_bpm)
                          : seen.survey.too_short().value_or("no clear pulse"),
      seen.survey.beats.size(), 100 * seen.survey.usable_fraction(), seen.survey.holes.size(),
      info.others.any()
          ? fmt::format("\nalso        {}", fmt::join(io::names_of(info.others), ", "))
          : "");
}

/// Each pass after the first opens the file anew, so that no sample is kept.
eval::Playback rereading(const InspectArguments& arguments, std::unique_ptr<io::Source>& source) {
  return {source->info(), [&](const eval::Playback::Listener& listener) {
            if (!source) source = eval::open_input(arguments.file, arguments.read);
            for (auto run = source->next_run(); !run.empty(); run = source->next_run())
              std::ranges::for_each(run, std::cref(listener));
            source.reset();
          }};
}

terminal::Exit inspect(const InspectArguments& arguments) {
  io::check_output(arguments.plot, {arguments.file});
  auto source = eval::open_input(arguments.file, arguments.read, arguments.video);
  // A pipe can be read only once, and a video is slow to read.
  std::error_code ignored;
  const bool once =
      video::is_video(arguments.file) || std::filesystem::is_other(arguments.file, ignored);
  const eval::Track track = once ? eval::Track(*source) : eval::Track();
  const eval::Playback recording = once ? eval::playback_of(track) : rereading(arguments, source);
  const Inspection seen{recording.info, eval::survey(recording)};
  if (seen.survey.duration_s == 0) {
    const auto trouble = once ? source->trouble(0, HUGE_VAL) : std::nullopt;
    terminal::print_message(
        fmt::format("{}: {}", arguments.file, trouble.value_or("too short: no samples")));
    return terminal::Exit::undecided;
  }
  if (arguments.plot) {
    const auto title =
        std::filesystem::path(arguments.file).filename().string() + ", " + seen.channel;
    io::write_file(*arguments.plot,
                   eval::plot_survey(recording, seen.survey, title, arguments.plot_from_s));
  }
  if (const auto cause = seen.survey.too_short(); cause && arguments.json)
    terminal::print_message(fmt::format("{}: {}", arguments.file, *cause));
  terminal::print_result(arguments.json ? as_json(seen) : as_text(seen));
  return terminal::Exit::ok;
}

}  // namespace

void add_inspect(terminal::Command program) {
  const auto arguments = std::make_shared<InspectArguments>();
  auto command =
      program.subcommand("inspect", "Show what was read from a file, its beats and its quality");
  command.required("FILE", arguments->file, "A recording or a video");
  add_read_flags(command, arguments->read);
  add_camera_flag(command, "--camera", arguments->video.method);
  command.text("--plot", arguments->plot, "Write a plot to this SVG file");
  command.number("--plot-from", arguments->plot_from_s, {0, 1e9},
                 "Where the plot's close-up starts, in seconds");
  command.flag("--json", arguments->json, "Print one JSON object");
  command.runs([arguments] {
    return io::naming_memory(arguments->file, [&] { return inspect(*arguments); });
  });
}

}  // namespace samepulse::cli
