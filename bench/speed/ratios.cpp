#include <fmt/core.h>

#include <sstream>

#include "core/match/paper_matcher.hpp"
#include "eval/survey.hpp"
#include "io/models/shipped.hpp"
#include "io/output_file.hpp"
#include "speed/tables.hpp"
#include "speed/timing.hpp"

namespace samepulse::bench {
namespace {

using Pair = std::array<match::Window, 2>;

eval::Track track_of(const io::Recording& recording) {
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  return track;
}

/// Each window of 6 s with the next, cleaned as the paper's are.
std::vector<Pair> pairs_in(const eval::Track& track) {
  std::vector<double> wave;
  track.for_each_stretch({}, signal::kSegmentRateHz,
                         [&](double /*first_s*/, signal::Values values) {
                           wave.insert(wave.end(), values.begin(), values.end());
                         });
  match::Window scratch{};
  signal::BandPass(signal::kSegmentBand, 2, signal::kSegmentRateHz)
      .filter_both_ways(wave, scratch.size(), scratch);
  std::vector<Pair> pairs(wave.size() / match::kWindowSamples / 2);
  const double* next = wave.data();
  for (Pair& pair : pairs) {
    for (match::Window& window : pair) {
      next = std::ranges::copy_n(next, std::ssize(window), window.begin()).in;
      signal::standardise(window);
    }
  }
  return pairs;
}

Timed time_guard(const Setting& setting, const std::string& file, const std::string& method) {
  const Cost cost = cost_of({setting.samepulse, "guard", "--keep-going", "--method", method, file},
                            setting.folder);
  Timed timed{cost.seconds};
  std::istringstream words(cost.output);
  for (std::string word; words >> word;) timed.result += word == "locked" ? 1 : 0;
  return timed;
}

Timed time_beats(const eval::Track& track) {
  Timed timed;
  timed.seconds =
      seconds_of([&] { timed.result = static_cast<double>(eval::find_beats(track, {}).size()); });
  return timed;
}

Timed time_pairs(const std::vector<Pair>& pairs) {
  match::PaperMatcher matcher(models::shipped(match::kPaperKind));
  Timed timed;
  timed.seconds = seconds_of([&] {
    timed.result = 0;
    for (const auto& [token, wearable] : pairs) timed.result += matcher.score(token, wearable);
  });
  timed.result /= static_cast<double>(pairs.size());
  return timed;
}

}  // namespace

Timed read_job(std::istream& lines, std::string_view job) {
  std::string name;
  Timed timed;
  lines >> name >> timed.seconds >> timed.result;
  if (!lines || name != job) throw std::runtime_error("the peer failed");
  return timed;
}

void print_row(std::string_view work, Timed ours, Timed peer, std::string_view result) {
  fmt::print("{:<30}{:>9.1f}{:>9.1f}{:>7.1f}   {:.4g} and {:.4g} {}\n", work, ours.seconds * 1e3,
             peer.seconds * 1e3, peer.seconds / ours.seconds, ours.result, peer.result, result);
}

void print_ratios(const Setting& setting, std::vector<std::string> peer) {
  const std::string text = write_text(setting, 1);
  const eval::Track track = track_of(setting.recording);
  const std::vector<Pair> pairs = pairs_in(track);
  const std::string pairs_file = setting.folder / "pairs.f64";
  io::write_file(pairs_file,
                 {reinterpret_cast<const char*>(pairs.data()), std::span(pairs).size_bytes()});
  peer.insert(peer.end(), {text, pairs_file});
  std::istringstream jobs(cost_of(peer, setting.folder, 1).output);

  const Timed guard = read_job(jobs, "guard");
  fmt::print("{:<30}{:>9}{:>9}{:>7}   Results\n", "Work", "Ours, ms", "Peer, ms", "Ratio");
  print_row("guard --method paper", time_guard(setting, text, "paper"), guard, "locks");
  print_row("guard", time_guard(setting, setting.file, "default"), guard, "locks");
  print_row("Finding the beats", time_beats(track), read_job(jobs, "beats"), "beats");
  print_row(fmt::format("Features and trees, {} pairs", pairs.size()), time_pairs(pairs),
            read_job(jobs, "pairs"), "as the mean score");
}

}  // namespace samepulse::bench
