#include "ppgtransid/video_pulses.hpp"

#include <fmt/core.h>

#include <cmath>

#include "eval/inputs.hpp"
#include "io/video/models.hpp"
#include "io/video/network_alone.hpp"

namespace samepulse::ppgtransid {
namespace {

using reproduce::Numbers;
using video::CameraMethod;

/// The best first, and then the degraded copies.
std::vector<TokenPulse> face_readings() {
  std::vector<TokenPulse> readings;
  for (const video::Model& model : video::known_models()) {
    if (model.is_installed())
      readings.push_back({fmt::format("face by {}", model.title), model.method});
  }
  readings.push_back({"face by PBV", CameraMethod::pbv});
  readings.push_back({"face by POS", CameraMethod::pos});
  const TokenPulse best = readings.front();
  for (const auto degradation : {Degradation::dimmed, Degradation::cropped, Degradation::shaken})
    readings.push_back(
        {fmt::format("{} {}", name(degradation), best.label), best.camera, degradation});
  return readings;
}

eval::Track read_start(io::Source& source, double longest_s) {
  eval::Track track(source.info());
  while (const auto frame = source.next()) {
    if (track.size() > 0 && frame->time_s > track.start_s() + longest_s) break;
    track.append(*frame);
  }
  return track;
}

/// Only the automatic method tells a face from a fingertip, which it has done by its first frame.
bool shows_face(const io::Entry& file) {
  const auto source = eval::open_input(file.path, file.options);
  source->next();
  return source->info().format.starts_with("face");
}

Numbers read_video(const io::Entry& file, const video::VideoOptions& options, double longest_s) {
  const auto source = options.method == CameraMethod::me_rppg
                          ? video::open_video_by_network_alone(file.path, options)
                          : eval::open_input(file.path, file.options, options);
  const eval::Track track = read_start(*source, longest_s);
  Numbers stored;
  std::vector<double>& frames = stored["frames"];
  for (std::size_t i = 0; i < track.size(); ++i) {
    const Frame frame = track.frame(i);
    frames.insert(frames.end(),
                  {frame.time_s, frame.pulse[0], frame.delay_s, frame.clock_stepped ? 1.0 : 0.0});
  }
  return stored;
}

eval::Track to_track(const Numbers& stored) {
  eval::Track track(io::SourceInfo{"video", camera::kCropRateHz, {"pulse"}, Polarity::up, {}});
  const std::vector<double>& frames = stored.at("frames");
  for (std::size_t i = 0; i < frames.size(); i += 4)
    track.append({frames[i], {frames[i + 1]}, frames[i + 2], frames[i + 3] != 0});
  return track;
}

/// A reading that lost the face must count as a failure there, and not as a shorter video.
void extend_to_longest(std::vector<TokenPulse>& readings) {
  double end_s = 0;
  for (const TokenPulse& reading : readings) end_s = std::max(end_s, reading.track.end_s());
  for (TokenPulse& reading : readings) {
    if (reading.track.end_s() < end_s) reading.track.append({end_s, {NAN}});
  }
}

}  // namespace

bool wants_every_reading(const reproduce::Run& run) {
  return run.wants("table_2") || run.wants("figure_7") || run.wants("figure_9") ||
         run.wants("study_2");
}

std::vector<std::vector<TokenPulse>> read_tokens(const reproduce::Run& run,
                                                 const reproduce::DataSet& data,
                                                 const std::vector<io::MatchRow>& rows,
                                                 double longest_s) {
  const std::vector<TokenPulse> readings = face_readings();
  std::vector<std::vector<TokenPulse>> tokens(rows.size());
  const auto read_row = [&](std::size_t row) {
    const io::Entry& file = rows[row].token;
    if (!video::is_video(file.path)) {
      tokens[row].emplace_back().track =
          read_start(*eval::open_input(file.path, file.options), longest_s);
      return;
    }
    for (const TokenPulse& reading : readings) {
      if (!tokens[row].empty() && !wants_every_reading(run)) {
        tokens[row].push_back(reading);
        continue;
      }
      video::VideoOptions options{*reading.camera};
      const Numbers stored =
          run.steps.keyed(data.digest).once(fmt::format("{} {}", reading.label, row), [&] {
            const bool face = !tokens[row].empty() || shows_face(file);
            if (reading.degradation) options.edit = degrader(*reading.degradation, run.seed + row);
            Numbers pulse = read_video(file, face ? options : video::VideoOptions{}, longest_s / 2);
            pulse["face"] = {face ? 1.0 : 0.0};
            return pulse;
          });
      const bool face = stored.at("face")[0] != 0;
      tokens[row].emplace_back(face ? reading : TokenPulse{"back camera"}).track = to_track(stored);
      if (!face) break;
    }
    if (wants_every_reading(run)) extend_to_longest(tokens[row]);
  };
  const std::string step = "Reading the tokens of " + data.name;
  if (run.progress) run.progress(step, 0, rows.size());
  eval::parallel_for(rows.size(), read_row, run.progress, step);
  return tokens;
}

std::vector<std::string> missing_weights() {
  std::vector<std::string> notes;
  for (const video::Model& model : video::known_models()) {
    if (model.is_installed()) continue;
    notes.push_back(
        fmt::format("The weights of {} are missing, so its rows are left out. `samepulse models "
                    "list` says how to add them. Source: {}",
                    model.title, model.source));
  }
  return notes;
}

}  // namespace samepulse::ppgtransid
