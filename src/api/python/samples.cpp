#include "api/python/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "eval/inputs.hpp"
#include "io/request.hpp"
#include "io/roles.hpp"

namespace samepulse::python {
namespace {

constexpr std::size_t kFramesInABreath = 64;

class Replay final : public io::Source {
 public:
  Replay(SamplesIn<Borrowed> samples, const io::Request& request)
      : samples_(std::move(samples)), info_(samples_.info) {
    const io::ReadOptions& options = request.options;
    if (options.rate_hz || options.channel || options.time_unit) {
      request.refuse(
          "has been read already: give its rate, channel and unit of time to read() or "
          "Recording()");
    }
    info_.polarity = request.polarity(info_.polarity);
    info_.longest_pause_s = options.longest_pause_s;
    if (options.pulse_only) info_.others = {};
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    if (next_ == samples_.times_s.size()) return std::nullopt;
    Frame frame;
    take(frame);
    return frame;
  }

  std::span<const Frame> next_run() override {
    const auto run = std::span(run_).first(std::min(run_.size(), samples_.times_s.size() - next_));
    for (Frame& frame : run) take(frame);
    return run;
  }

  [[nodiscard]] std::optional<std::string> trouble(double from_s, double to_s) const override {
    std::optional<std::string> worst;
    double longest_s = kMaxBridgedGapS;
    for (const Trouble& known : samples_.troubles) {
      const double shared_s = std::min(to_s, known.to_s) - std::max(from_s, known.from_s);
      if (shared_s > longest_s) worst = known.advice;
      longest_s = std::max(longest_s, shared_s);
    }
    return worst;
  }

 private:
  void take(Frame& frame) {
    frame.time_s = samples_.times_s[next_];
    const std::size_t channels = info_.channels.size();
    for (std::size_t c = 0; c < channels; ++c)
      frame.pulse[c] = samples_.pulse[next_ * channels + c];
    io::for_each_other(info_.others, frame,
                       [this](float& value) { value = samples_.others[next_other_++]; });
    if (!samples_.delays_s.empty()) frame.delay_s = samples_.delays_s[next_];
    if (!samples_.clock_steps.empty()) frame.clock_stepped = samples_.clock_steps[next_] != 0;
    ++next_;
  }

  SamplesIn<Borrowed> samples_;
  io::SourceInfo info_;
  std::array<Frame, 64> run_{};
  std::size_t next_ = 0;
  std::size_t next_other_ = 0;
};

/// Begins the array at its first value that isn't 0.
template <typename Value>
void append_unless_all_zero(std::vector<Value>& values, std::size_t index, Value value) {
  if (values.empty() && value == 0) return;
  values.resize(index);
  values.push_back(value);
}

void append(SamplesIn<Owned>& samples, const Frame& frame) {
  const std::size_t index = samples.times_s.size();
  samples.times_s.push_back(frame.time_s);
  for (std::size_t c = 0; c < samples.info.channels.size(); ++c)
    samples.pulse.push_back(frame.pulse[c]);
  io::for_each_other(samples.info.others, frame,
                     [&](float value) { samples.others.push_back(value); });
  append_unless_all_zero(samples.delays_s, index, frame.delay_s);
  append_unless_all_zero<std::uint8_t>(samples.clock_steps, index, frame.clock_stepped ? 1 : 0);
}

std::vector<Trouble> troubles_of(const io::Source& video, std::span<const double> times_s) {
  std::vector<Trouble> troubles;
  double last_s = 0;
  const auto ask_until = [&](double to_s) {
    if (auto advice = video.trouble(last_s, to_s))
      troubles.push_back({last_s, to_s, std::move(*advice)});
  };
  for (const double time_s : times_s) {
    if (time_s > last_s + kMaxBridgedGapS) ask_until(time_s);
    last_s = time_s;
  }
  ask_until(HUGE_VAL);
  return troubles;
}

}  // namespace

SamplesIn<Owned> gather(const std::string& name, io::Source& source, bool is_video,
                        const std::function<void()>& breathe, std::size_t expected) {
  auto run = source.next_run();
  // A video knows whether it shows a face or a fingertip, and so its channels, only by now.
  SamplesIn<Owned> samples{source.info(), is_video};
  const Sensor sensor = samples.info.sensor();
  samples.times_s.reserve(expected);
  samples.pulse.reserve(expected * sensor.channels);
  samples.others.reserve(expected * (row_size(sensor) - sensor.channels));
  for (; !run.empty(); run = source.next_run()) {
    for (const Frame& frame : run) {
      append(samples, frame);
      if (samples.times_s.size() % kFramesInABreath == 0) breathe();
    }
  }
  if (samples.times_s.empty()) {
    io::Request{name, {}}.refuse(
        is_video ? "no pulse could be read: " +
                       source.trouble(0, HUGE_VAL).value_or("too short: record for 10 s or more")
                 : "has no samples");
  }
  if (is_video) samples.troubles = troubles_of(source, samples.times_s);
  return samples;
}

eval::Input replay(const std::string& name, const SamplesIn<Borrowed>& samples) {
  const Sensor sensor = samples.info.sensor();
  const std::size_t size = samples.times_s.size();
  const auto is_optional_column = [size](auto values) {
    return values.empty() || values.size() == size;
  };
  const auto fails_to_rise = [](double before_s, double time_s) { return !(before_s < time_s); };
  if (sensor.channels == 0 || sensor.channels > kMaxChannels ||
      samples.pulse.size() != size * sensor.channels ||
      samples.others.size() != size * (row_size(sensor) - sensor.channels) ||
      !is_optional_column(samples.delays_s) || !is_optional_column(samples.clock_steps) ||
      std::ranges::adjacent_find(samples.times_s, fails_to_rise) != samples.times_s.end()) {
    io::Request{name, {}}.refuse("its arrays were changed after it was made: make a new Recording");
  }
  return {name, samples.is_video,
          [name, samples](const io::ReadOptions& options, const video::VideoOptions&) {
            return std::make_unique<Replay>(samples, io::Request{name, options});
          }};
}

}  // namespace samepulse::python
