#include "core/signal/pulse_stream.hpp"

#include <utility>

#include "core/signal/texture.hpp"

namespace samepulse::signal {
namespace {

/// Checks of whole windows needn't overlap.
constexpr auto kLooksToCheck = static_cast<std::size_t>(PulseProbe::kWindowS / PulseProbe::kEveryS);
constexpr double kMemory = 0.7;
/// The template is of the chosen channel, so it takes much to leave that.
constexpr double kFarClearer = 2;
/// Of its pulse's size. Motion makes a worn channel louder, and one off the skin is often faint.
constexpr double kLeastRestlessShare = 0.5;

/// Whether it has 4 s or more, most of them as smooth as a body's.
bool is_smooth(Samples values, double rate_hz) {
  const std::size_t stride = samples_in(1.0 / Texture::kSteps, rate_hz);
  int seconds = 0;
  int smooth = 0;
  for (; values.size() >= (Texture::kSteps + 1) * stride; ++seconds) {
    smooth += texture_of(values, stride).smoothness > Texture::kLeastOnBody ? 1 : 0;
    values = values.first(values.size() - Texture::kSteps * stride);
  }
  return seconds >= 4 && 2 * smooth > seconds;
}

}  // namespace

PulseStream::PulseStream(Sensor sensor, PulseCheck& check, Sink sink)
    : sensor_(sensor),
      check_(check),
      rate_hz_(check.input_rate_hz()),
      sink_(std::move(sink)),
      probe_(sensor, rate_hz_),
      vote_(sensor) {}

void PulseStream::reset() {
  probe_.reset();
  vote_ = ChannelVote(sensor_);
  choice_.reset();
  usual_ = {};
  guessed_channel_ = looks_ = 0;
  is_hurried_ = false;
  origin_s_.reset();
  last_emitted_.reset();
}

void PulseStream::vote_on(const Frame& frame, const Sink& guessed) {
  if (!origin_s_) origin_s_ = frame.time_s;
  const auto hear = [&](std::size_t channel, std::int64_t cell, double value) {
    if (channel == guess().channel) guessed({time_of(cell), guess().inverted ? -value : value});
  };
  if (probe_.push(frame, hear)) vote();
}

bool PulseStream::push(const Frame& frame) {
  if (!choice_) {
    vote_on(frame, [](const PulseSample& /*sample*/) {});
    return false;
  }
  if (!origin_s_) origin_s_ = frame.time_s;
  if (sensor_.channels > 1) {
    return probe_.push(frame, [this](std::size_t channel, std::int64_t cell, double value) {
      if (channel == choice_->channel) emit(cell, value);
    });
  }
  if (frame.clock_stepped) cut();
  probe_.channels().front().resampler.push(
      frame.time_s - *origin_s_, frame.pulse.front(),
      [this](std::int64_t cell, double value) { emit(cell, value); });
  return false;
}

std::optional<PulseStream::Rival> PulseStream::find_clearer(bool chosen_lacks_pulse) {
  if (looks_++ % kLooksToCheck != 0) return std::nullopt;
  std::optional<Rival> clearest;
  double most = 0;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    const PulseEvidence evidence = chosen_lacks_pulse && i == choice_->channel
                                       ? PulseEvidence{}
                                       : check_.judge(probe_.window(i));
    PulseEvidence& usual = usual_[i];
    usual.strength = std::lerp(evidence.strength, usual.strength, kMemory);
    if (!evidence.unmistakable()) continue;
    usual.uprightness = std::lerp(evidence.uprightness, usual.uprightness, kMemory);
    usual.size = usual.size > 0 ? std::lerp(evidence.size, usual.size, kMemory) : evidence.size;
    if (usual.unmistakable() && usual.strength > most) {
      most = usual.strength;
      clearest = rival(i, evidence);
    }
  }
  return most > kFarClearer * usual_[choice_->channel].strength ? clearest : std::nullopt;
}

std::optional<PulseStream::Rival> PulseStream::find_survivor(double seconds) {
  std::optional<Rival> clearest;
  double most = 0;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (i == choice_->channel) continue;
    const PulseEvidence evidence = check_.judge(latest(i, seconds));
    const bool sure = evidence.unmistakable() || (evidence.plausible() && usual_[i].plausible());
    if (sure && evidence.strength > most) {
      most = evidence.strength;
      clearest = rival(i, evidence);
    }
  }
  return clearest;
}

std::optional<PulseStream::Rival> PulseStream::find_restless(double seconds) {
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (i == choice_->channel || usual_[i].size == 0) continue;
    const Samples window = latest(i, seconds);
    if (check_.judge(window).size > kLeastRestlessShare * usual_[i].size &&
        is_smooth(window, rate_hz_))
      return rival(i, usual_[i]);
  }
  return std::nullopt;
}

Samples PulseStream::latest(std::size_t channel, double seconds) {
  const Samples window = probe_.window(channel);
  return window.last(std::min(window.size(), samples_in(seconds, rate_hz_)));
}

PulseStream::Rival PulseStream::rival(std::size_t channel, const PulseEvidence& evidence) const {
  const PulseEvidence& surer = usual_[channel].uprightness != 0 ? usual_[channel] : evidence;
  return {{channel, surer.is_inverted(sensor_.polarity)}, evidence.size};
}

[[gnu::noinline]] void PulseStream::vote() {
  std::optional<ChannelChoice> clearest;
  double most = 0;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    const Samples window = probe_.window(i);
    if (!probe_.is_whole(window)) continue;
    const PulseEvidence evidence = check_.judge(window);
    vote_.add(i, evidence);
    if (evidence.strength <= most) continue;
    most = evidence.strength;
    clearest = {i, evidence.is_inverted(sensor_.polarity)};
  }
  if (!vote_.settled() && !(is_hurried_ && clearest)) return;

  choice_ = vote_.settled() ? vote_.leader() : clearest;
  const PulseProbe::Channel& chosen = probe_.channels()[choice_->channel];
  const Samples window = probe_.window(choice_->channel);
  std::int64_t cell = chosen.last_cell.value_or(0) - std::ssize(window);
  for (const float value : window) emit(++cell, chosen.recent.level() + value);
}

inline void PulseStream::emit(std::int64_t cell, double value) {
  const bool starts_stretch = last_emitted_ != cell - 1;
  last_emitted_ = cell;
  sink_({time_of(cell), choice_->inverted ? -value : value, starts_stretch});
}

inline double PulseStream::time_of(std::int64_t cell) const {
  return *origin_s_ + (static_cast<double>(cell) + 0.5) / rate_hz_;
}

}  // namespace samepulse::signal
