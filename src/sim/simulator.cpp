#include "sim/simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numbers>

#include "core/camera/pos.hpp"
#include "sim/pulse_wave.hpp"
#include "sim/wear.hpp"

namespace samepulse::sim {
namespace {

class SensorSource final : public io::Source {
 public:
  SensorSource(const Person& wearer, const SensorSpec& spec, double duration_s,
               const std::optional<HandOver>& hand_over)
      : spec_(spec),
        duration_s_(duration_s),
        hand_over_(hand_over),
        first_wearer_(wearer, spec.damping),
        random_(Random(wearer.seed).branch(wearer.session).branch(spec.name).branch(spec.seed)),
        wear_(wearer, hand_over, random_.branch("wear")) {
    if (hand_over && hand_over->to) second_wearer_.emplace(*hand_over->to, spec.damping);
    info_.format = "simulated " + spec.name;
    info_.rate_hz = spec.rate_hz;
    if (spec.optics == Optics::photodiode) {
      info_.channels = {"ppg"};
      info_.others = spec.others;
      info_.longest_pause_s = std::min(spec.pauses.length_s, kLongestPauseS);
      info_.polarity = spec.polarity == Polarity::down ? Polarity::down : Polarity::up;
    } else {
      info_.channels = {"R", "G", "B"};
      info_.polarity = Polarity::down;
    }
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    while (now_s() < duration_s_ && in_hole()) ++count_;
    if (now_s() >= duration_s_) return std::nullopt;
    Frame frame{.time_s = now_s()};
    if (spec_.optics == Optics::photodiode) {
      frame.pulse[0] = is_paused() ? NAN : photodiode();
      add_others(frame);
    } else {
      std::ranges::copy(skin_colour(), frame.pulse.begin());
    }
    ++count_;
    return frame;
  }

 private:
  [[nodiscard]] double now_s() const { return static_cast<double>(count_) / spec_.rate_hz; }

  [[nodiscard]] bool in_hole() const {
    return hand_over_ && now_s() >= hand_over_->at_s &&
           now_s() < hand_over_->at_s + hand_over_->hole_s;
  }

  [[nodiscard]] bool is_paused() const {
    const auto [first_s, length_s, between_s] = spec_.pauses;
    return now_s() >= first_s && std::fmod(now_s() - first_s, length_s + between_s) < length_s;
  }

  [[nodiscard]] bool is_handled() const { return hand_over_ && hand_over_->handled_s > 0; }

  void add_others(Frame& frame) const {
    if (!spec_.others.any()) return;
    if (spec_.others.motion) frame.motion = wear_.motion(now_s(), exertion());
    const Contact contact = wear_.contact(now_s());
    if (spec_.others.conductance) frame.contact.conductance = contact.conductance;
    if (spec_.others.temperature) frame.contact.temperature = contact.temperature;
    if (spec_.others.on_skin) frame.contact.on_skin = contact.on_skin;
  }

  double blood() {
    constexpr double kFadeS = 0.5;
    // The pulse's travel time changes a little with blood pressure.
    const double time_s = now_s() - spec_.lag_s + 0.003 * travel_.smooth(now_s() / 3);
    double handed = 0;
    if (hand_over_ && now_s() >= hand_over_->at_s) {
      handed = hand_over_->hole_s > 0 ? 1 : std::min(1.0, (now_s() - hand_over_->at_s) / kFadeS);
    }
    const double first = handed < 1 ? first_wearer_.at(time_s) : 0;
    const double second = handed > 0 && second_wearer_ ? second_wearer_->at(time_s) : 0;
    return std::lerp(first, second, handed);
  }

  /// From 0 to 1: the wearer moves during some of each few seconds.
  [[nodiscard]] double exertion() const {
    constexpr double kSlotS = 4;
    const double slot = std::floor(now_s() / kSlotS);
    if (moves_.uniform(static_cast<std::int64_t>(slot)) >= spec_.motion) return 0;
    return std::min(1.0, 3 * std::sin(std::numbers::pi * (now_s() / kSlotS - slot)));
  }

  /// Drift, and jolts in the pulse's own band.
  [[nodiscard]] double disturbance() const {
    double level = spec_.drift * drift_.smooth(now_s() / 4);
    if (const double swell = exertion(); swell != 0) {
      level += swell * (1.5 * jolts_.smooth(now_s() * 5) + 1.5 * sway_.smooth(now_s() * 1.5));
    }
    return level;
  }

  [[nodiscard]] double noise(std::int64_t channel) const {
    return spec_.noise * random_.normal(3 * count_ + channel);
  }

  double photodiode() {
    constexpr double kLevelCounts = 50'000;
    constexpr double kPulseCounts = 800;
    // With no skin to reflect the sensor's own light, only the room's is left.
    constexpr double kRoomCounts = 15'000;
    double value = blood() + disturbance();
    double level = kLevelCounts;
    if (is_handled()) {
      const double skin = wear_.skin(now_s());
      value = skin * value + wear_.stray_light(now_s());
      level = std::lerp(kRoomCounts, kLevelCounts, skin);
    }
    value += noise(0);
    const double gain = now_s() >= spec_.gain_step.at_s ? spec_.gain_step.factor : 1;
    return gain * (spec_.polarity == Polarity::down ? level - kPulseCounts * value : value);
  }

  /// Blood darkens green the most. Light and motion scale all three alike, which POS cancels.
  std::array<double, 3> skin_colour() {
    const double volume = blood();
    const double light = disturbance() + 0.08 * flicker_.smooth(now_s() * 4);
    std::array<double, 3> colour{};
    for (std::size_t c = 0; c < colour.size(); ++c) {
      const double change = light - kBloodColour[c] * volume + noise(static_cast<std::int64_t>(c));
      colour[c] = kSkinTone[c] * (1 + kPulseDepth * change);
    }
    return colour;
  }

  SensorSpec spec_;
  double duration_s_;
  std::optional<HandOver> hand_over_;
  PulseWave first_wearer_;
  std::optional<PulseWave> second_wearer_;
  io::SourceInfo info_;
  std::int64_t count_ = 0;

  Random random_;
  Random travel_ = random_.branch("travel");
  Random drift_ = random_.branch("drift");
  Random moves_ = random_.branch("moves");
  Random jolts_ = random_.branch("jolts");
  Random sway_ = random_.branch("sway");
  Random flicker_ = random_.branch("flicker");
  Wear wear_;
};

/// Runs skin colours through the product's own POS.
class PosSource final : public io::Source {
 public:
  explicit PosSource(std::unique_ptr<io::Source> colours)
      : colours_(std::move(colours)), info_(colours_->info()), pos_(info_.rate_hz) {
    info_.channels = {"pulse"};
    info_.polarity = Polarity::up;
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    while (ready_.empty()) {
      const std::optional<Frame> frame = colours_->next();
      if (!frame && waiting_s_.empty()) return std::nullopt;
      if (!frame || (!waiting_s_.empty() && frame->time_s - waiting_s_.back() > kMaxBridgedGapS)) {
        for (const double pulse : pos_.finish()) give(pulse);
        waiting_s_.clear();
      }
      if (!frame) continue;
      waiting_s_.push_back(frame->time_s);
      const auto& rgb = frame->pulse;
      if (const auto pulse = pos_.step({rgb[0], rgb[1], rgb[2]})) give(*pulse);
    }
    const Frame frame = ready_.front();
    ready_.pop_front();
    return frame;
  }

 private:
  void give(double pulse) {
    const double time_s = waiting_s_.front();
    ready_.push_back({.time_s = time_s, .pulse = {pulse}, .delay_s = waiting_s_.back() - time_s});
    waiting_s_.pop_front();
  }

  std::unique_ptr<io::Source> colours_;
  io::SourceInfo info_;
  camera::Pos pos_;
  /// The times of the colours whose pulse POS hasn't given yet.
  std::deque<double> waiting_s_;
  std::deque<Frame> ready_;
};

}  // namespace

std::unique_ptr<io::Source> open_sensor(const Person& wearer, const SensorSpec& sensor,
                                        double duration_s,
                                        const std::optional<HandOver>& hand_over) {
  auto source = std::make_unique<SensorSource>(wearer, sensor, duration_s, hand_over);
  if (sensor.optics == Optics::camera_pulse) return std::make_unique<PosSource>(std::move(source));
  return source;
}

io::Recording record(const Person& wearer, const SensorSpec& sensor, double duration_s,
                     const std::optional<HandOver>& hand_over) {
  return io::read_all(*open_sensor(wearer, sensor, duration_s, hand_over));
}

}  // namespace samepulse::sim
