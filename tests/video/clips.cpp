#include "video/clips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "core/signal/butterworth.hpp"
#include "io/recording.hpp"
#include "support/process.hpp"

namespace samepulse::test {

std::string Clips::make(const std::string& name, const std::vector<std::string>& inputs,
                        const std::string& options) const {
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-v", "error"};
  for (const std::string& input : inputs) words.insert(words.end(), {"-i", input});
  std::istringstream split(options);
  for (std::string word; split >> word;) words.push_back(word);
  // With one thread, the encoders give the same bytes on every machine.
  words.insert(words.end(), {"-threads", "1", folder_ / name});
  const Outcome outcome = run(words);
  if (outcome.exit_code != 0) throw std::runtime_error("ffmpeg failed: " + outcome.err);
  return words.back();
}

std::string Clips::of_faces(const std::string& name, const std::string& filters,
                            const std::string& options, double seconds) const {
  const bool two = filters.find("[b]") != std::string::npos;
  std::vector<std::string> inputs{shared("data/face/08.mp4")};
  if (two) inputs.push_back(shared("data/face/04.mp4"));
  return make(name, inputs,
              fmt::format("-filter_complex [0]crop=320:288:230:110[a];{}{} -t {} {}",
                          two ? "[1]crop=320:288:190:120[b];" : "", filters, seconds, options));
}

std::string Clips::of_fingertip(const std::string& name, double depth,
                                const std::string& options) const {
  const std::string light = fmt::format("(1-{}*sin(2*PI*1.2*T))*(1-0.3*pow(X/W-0.5,2))", depth);
  return make(name, {},
              fmt::format("-filter_complex color=s=64x48:r=30:d=8,format=gbrp,geq=r='220*{0}':"
                          "g='40*{0}':b='20*{0}',noise=alls=3:allf=t,format=yuv420p {1}",
                          light, options));
}

Reading::Reading(const std::string& path, video::CameraMethod method, double start_s) {
  const auto source = video::open_video(path, {method, start_s});
  frames = io::read_all(*source).frames;
  format = source->info().format;
  trouble = source->trouble(0, HUGE_VAL).value_or("");
}

double Reading::agreement_with(const Reading& other) const {
  signal::BandPass filter({0.7, 3}, 2, 30);
  signal::BandPass other_filter = filter;
  double product = 0;
  double power = 0;
  double other_power = 0;
  for (const Frame& frame : frames) {
    const auto twin = std::ranges::find(other.frames, frame.time_s, &Frame::time_s);
    if (twin == other.frames.end()) continue;
    const double value = filter.step(frame.pulse[0]);
    const double other_value = other_filter.step(twin->pulse[0]);
    product += value * other_value;
    power += value * value;
    other_power += other_value * other_value;
  }
  return product / std::sqrt(power * other_power);
}

std::size_t Reading::frames_between(double from_s, double to_s) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      frames, [&](const Frame& frame) { return frame.time_s >= from_s && frame.time_s < to_s; }));
}

}  // namespace samepulse::test
