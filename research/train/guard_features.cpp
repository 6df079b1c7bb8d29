#include "train/guard_features.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

#include "core/guard/encoder.hpp"
#include "core/guard/pulse_gate.hpp"
#include "core/guard/skin_record.hpp"
#include "eval/guard_script.hpp"

namespace samepulse::lab {
namespace {

using guard::Window;
using Windows = std::span<const Window>;

constexpr double kSessions = 50'000;
constexpr double kMostSessionsOfWindow = 1;
/// In windows. Each session is sampled at probes that grow by this factor, on average.
constexpr double kLongestPast = 1200;
constexpr std::size_t kLongestProbe = 300;
constexpr double kProbeGrowth = 1.7;
/// Sessions that began lately, and not with the recording.
constexpr double kYoungShare = 0.25;
/// Sessions with a break at the join, and its most windows.
constexpr double kBreakShare = 0.15;
constexpr double kLongestBreak = 40;
/// Pairs whose reference ends long before the join, as in the test for a slow drift.
constexpr double kDriftShare = 0.1;
/// Wearers who go on from anywhere later, so that a sudden change alone doesn't show a stranger.
constexpr double kJumpShare = 0.03;
/// Strangers who are the likest of several. Patients differ more than healthy people do.
constexpr double kLookalikeShare = 0.5;
constexpr std::size_t kLookalikeTries = 8;
/// Strangers who also gave up to a third of the first windows, and must not pass for that.
constexpr double kIntruderShare = 0.15;
constexpr std::size_t kIntrudedWindows = 24;

guard::Embedding direction_of(Windows windows) {
  guard::Embedding sum{};
  for (const Window& window : windows) {
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] += window.quality * window.quality * window.embedding[i];
  }
  const float length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 1e-9F));
  for (float& value : sum) value /= length;
  return sum;
}

struct Stranger {
  Windows windows;
  guard::Embedding direction;
};

/// What a guard keeps of a session.
struct Memory {
  guard::Timeline timeline;
  guard::SkinRecord skin;

  void add(const Window& window, std::int64_t index) {
    timeline.add(window, index);
    skin.add(window.conductance, index);
  }
};

/// The first conductance among some windows, or NaN.
float first_conductance(std::ranges::range auto&& windows) {
  for (const Window& window : windows) {
    if (!std::isnan(window.conductance.lowest))
      return std::midpoint(window.conductance.lowest, window.conductance.highest);
  }
  return NAN;
}

/// One way in which a session goes on after the join.
struct Future {
  Memory memory;
  Windows windows;
  std::int64_t index = 0;
  /// Its conductance is moved to start here, so that no step gives the join away.
  float starts_at = NAN;
  float own_start = first_conductance(windows);

  /// Returns whether there was another window with a pulse.
  bool step() {
    while (!windows.empty()) {
      Window window = windows.front();
      windows = windows.subspan(1);
      for (float* end : {&window.conductance.lowest, &window.conductance.highest})
        *end = static_cast<float>(eval::moved_conductance(*end, own_start, starts_at));
      memory.add(window, index++);
      if (window.quality > 0) return true;
    }
    return false;
  }
};

/// Plays sessions of one wearer.
class Rehearsal {
 public:
  Rehearsal(Windows own, std::vector<Stranger> strangers, sim::Draws draws)
      : own_(own), direction_(direction_of(own)), strangers_(std::move(strangers)), draws_(draws) {}

  ChangePairs run(double sessions) {
    // NOLINTNEXTLINE(bugprone-float-loop-counter)
    for (double owed = sessions + draws_.uniform(); owed >= 1; owed -= 1) play();
    return std::move(pairs_);
  }

 private:
  /// From 1 up to `most`, and as likely to be tens as hundreds.
  std::size_t any_length(double most) {
    return static_cast<std::size_t>(std::pow(most, draws_.uniform()));
  }

  Windows pick_stranger() {
    Windows best;
    float highest = -2;
    for (std::size_t left = draws_.chance(kLookalikeShare) ? kLookalikeTries : 1; left-- > 0;) {
      const auto& [windows, direction] = strangers_[draws_.below(strangers_.size())];
      const float cosine =
          std::inner_product(direction.begin(), direction.end(), direction_.begin(), 0.0F);
      if (cosine > highest) best = windows;
      highest = std::max(highest, cosine);
    }
    return best;
  }

  Memory remember(Windows past, Windows stranger) {
    const std::size_t enrolment = std::min(past.size(), kIntrudedWindows);
    const std::size_t planted = draws_.chance(kIntruderShare) ? draws_.below(enrolment / 3 + 1) : 0;
    const std::size_t first = draws_.below(enrolment - planted + 1);
    const std::size_t source = draws_.below(stranger.size());
    Memory memory;
    for (std::size_t i = 0; i < past.size(); ++i) {
      const bool intruded = i >= first && i < first + planted;
      const Window& window = intruded ? stranger[(source + i) % stranger.size()] : past[i];
      memory.add(window, static_cast<std::int64_t>(i));
    }
    return memory;
  }

  void play() {
    const std::size_t join = 1 + draws_.below(own_.size() - 1);
    const double most = std::min(static_cast<double>(join), kLongestPast);
    const std::size_t past =
        draws_.chance(kYoungShare) ? any_length(most) : static_cast<std::size_t>(most);
    const Windows stranger = pick_stranger();
    Memory memory = remember(own_.subspan(join - past, past), stranger);
    const std::size_t lost = draws_.chance(kBreakShare) ? 2 + any_length(kLongestBreak) : 0;
    if (memory.timeline.blocks() == 0 || join + lost >= own_.size()) return;
    if (lost > 0) memory.timeline.cut();

    Windows later = own_.subspan(join + lost);
    const bool jumps = draws_.chance(kJumpShare);
    if (jumps) later = later.subspan(draws_.below(later.size()));
    const auto index = static_cast<std::int64_t>(past + lost);
    const float conductance = first_conductance(own_.first(join) | std::views::reverse);
    std::array futures{
        Future{memory, stranger.subspan(draws_.below(stranger.size())), index, conductance},
        Future{memory, later, index, jumps ? conductance : NAN}};
    double due = draws_.uniform(1, kProbeGrowth + 1);
    for (std::size_t length = 1; length <= kLongestProbe; ++length) {
      if (!futures[0].step() || !futures[1].step()) return;
      if (static_cast<double>(length + 1) <= due) continue;
      due = 1 + due * draws_.uniform(1, 2 * kProbeGrowth - 1);
      guard::ChangePoint point = guard::ChangePoint::at(index);
      if (draws_.chance(kDriftShare))
        point.before = static_cast<std::int64_t>(1 + draws_.below(past));
      add_pair(futures, point);
    }
  }

  void add_pair(const std::array<Future, 2>& futures, guard::ChangePoint point) {
    std::array<guard::ChangeFeatures, 2> pair{};
    if (!futures[0].memory.timeline.compare(point, pair[0]) ||
        !futures[1].memory.timeline.compare(point, pair[1]))
      return;
    std::array<guard::SkinFeatures, 2> skin{};
    const bool has_skin = futures[0].memory.skin.compare(point, 0, skin[0]) &&
                          futures[1].memory.skin.compare(point, 0, skin[1]);
    for (std::size_t i = 0; i < pair.size(); ++i) {
      pairs_.shape.insert(pairs_.shape.end(), pair[i].begin(), pair[i].end());
      if (!has_skin) skin[i].fill(NAN);
      pairs_.skin.insert(pairs_.skin.end(), skin[i].begin(), skin[i].end());
    }
  }

  Windows own_;
  guard::Embedding direction_;
  std::vector<Stranger> strangers_;
  sim::Draws draws_;
  ChangePairs pairs_;
};

}  // namespace

std::vector<Encoded> encode(const WavePicker& picker, const nn::Model& model,
                            const TrainSettings& settings) {
  std::vector<Encoded> encoded(picker.waves().size());
  const auto encode_one = [&](std::size_t i) {
    const Wave& wave = *picker.waves()[i];
    encoded[i] = {wave.origin, picker.share(i), {}};
    guard::Encoder encoder(model);
    guard::PulseGate gate(model, encoder.summary().size());
    for (std::size_t at = 0; at < wave.raw.size(); ++at) {
      auto window = encoder.push(wave.raw[at]);
      if (!window) continue;
      if (!wave.conductances.empty()) window->conductance = wave.conductances[at];
      if (!gate.passes(encoder.summary(), window->quality)) window->quality = 0;
      encoded[i].windows.push_back(*window);
    }
  };
  eval::parallel_for(encoded.size(), encode_one, settings.progress, "Encoding");
  return encoded;
}

ChangePairs change_pairs(const std::vector<Encoded>& waves, const TrainSettings& settings) {
  std::vector<Stranger> everyone;
  everyone.reserve(waves.size());
  for (const Encoded& wave : waves) everyone.push_back({wave.windows, direction_of(wave.windows)});

  std::vector<ChangePairs> pairs(waves.size());
  const auto rehearse = [&](std::size_t i) {
    std::vector<Stranger> strangers;
    for (std::size_t other = 0; other < waves.size(); ++other) {
      if (waves[other].origin.manifest == waves[i].origin.manifest &&
          waves[other].origin.person != waves[i].origin.person)
        strangers.push_back(everyone[other]);
    }
    if (strangers.empty()) return;
    const double most = kMostSessionsOfWindow * static_cast<double>(waves[i].windows.size());
    pairs[i] = Rehearsal(waves[i].windows, std::move(strangers), {settings.seed, i + 1})
                   .run(std::min(kSessions * waves[i].share, most));
  };
  eval::parallel_for(waves.size(), rehearse, settings.progress, "Rehearsing sessions");
  ChangePairs all;
  for (const auto& [shape, skin] : pairs) {
    all.shape.insert(all.shape.end(), shape.begin(), shape.end());
    all.skin.insert(all.skin.end(), skin.begin(), skin.end());
  }
  return all;
}

std::vector<float> ChangePairs::skin_rows(std::span<const float> shape_ratios) const {
  std::vector<float> rows;
  for (std::size_t i = 0; i < shape_ratios.size(); ++i) {
    guard::SkinFeatures row{};
    std::ranges::copy(std::span(skin).subspan(i * row.size(), row.size()), row.begin());
    if (std::isnan(row.front())) continue;
    row[guard::kShapeRatio] = shape_ratios[i];
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

}  // namespace samepulse::lab
