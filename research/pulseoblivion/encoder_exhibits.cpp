#include <fmt/core.h>

#include <cmath>

#include "core/signal/statistics.hpp"
#include "pulseoblivion/exhibits.hpp"
#include "pulseoblivion/grad_cam.hpp"
#include "reproduce/tsne.hpp"

namespace samepulse::pulseoblivion {
namespace {

using reproduce::Cells;
using reproduce::Exhibit;
using reproduce::Matrix;
using reproduce::Numbers;
using signal::kBeatSamples;

/// As many as a chart has colours.
constexpr std::size_t kMappedPeople = 16;
constexpr double kNearPeakS = 0.1;
/// Each end of a beat.
constexpr std::size_t kEndSamples = 10;

/// One stored step, with its progress.
Numbers step_of(const Study& study, const std::string& name, const std::function<Numbers()>& work) {
  return study.steps
      .each(
          name + ", " + study.name(), 1, [&](std::size_t) { return work(); }, study.run.progress)
      .front();
}

Numbers time_encoders(Study& study) {
  const Matrix beats = study.sample(study.split(0).test, study.sizes.timed_beats).first;
  Numbers step;
  for (const System system : {System::autoencoder, System::baseline}) {
    const Encode encode = study.encoder(system, 0);
    step["seconds"].push_back(reproduce::thread_seconds([&] {
      for (std::size_t i = 0; i < study.sizes.timed_beats; ++i) encode(beats[i % beats.size()]);
    }));
  }
  return step;
}

/// The share of points whose nearest other point is the same person's.
double share_beside_their_own(const Matrix& points, const std::vector<double>& people) {
  double hits = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::pair<double, std::size_t> nearest{HUGE_VAL, i};
    for (std::size_t j = 0; j < points.size(); ++j) {
      if (j != i)
        nearest = std::min(nearest, {reproduce::squared_distance(points[i], points[j]), j});
    }
    hits += people[nearest.second] == people[i] ? 1 : 0;
  }
  return hits / static_cast<double>(points.size());
}

Numbers map_embeddings(Study& study) {
  std::map<std::size_t, std::vector<std::size_t>> by_person;
  for (const std::size_t i : study.split(0).test) by_person[study.cohort.person(i)].push_back(i);
  const Encode encode = study.encoder(System::autoencoder, 0);
  Numbers step;
  Matrix embeddings;
  double number = 0;
  for (const auto& [person, recordings] : by_person) {
    if (number == kMappedPeople) break;
    const Matrix beats = study.sample(recordings, study.sizes.mapped_beats).first;
    for (std::size_t i = 0; i < beats.size(); ++i) {
      const auto embedding = encode(beats[i]);
      embeddings.width = embedding.size();
      embeddings.add(embedding);
    }
    step["person"].resize(embeddings.size(), number++);
  }
  for (const eval::Point& place : reproduce::tsne(embeddings, {.seed = study.run.seed})) {
    step["x"].push_back(place.x);
    step["y"].push_back(place.y);
  }
  step["beside_own"] = {share_beside_their_own(embeddings, step["person"])};
  return step;
}

/// The first two splits test everyone between them.
Numbers explain(const Study& study) {
  std::vector<std::vector<double>> samples(kBeatSamples);
  Numbers step{{"heat", std::vector<double>(kBeatSamples)}};
  for (std::size_t split = 0; split < 2; ++split) {
    const Matrix beats =
        study.sample(study.split(split).test, study.sizes.explained_beats / 2).first;
    for (std::size_t row = 0; row < beats.size(); ++row) {
      const auto heat = grad_cam(study.autoencoder(split), beats[row]);
      std::ranges::transform(step["heat"], heat, step["heat"].begin(), std::plus());
      for (std::size_t i = 0; i < kBeatSamples; ++i) samples[i].push_back(beats[row][i]);
    }
  }
  for (const auto& values : samples) {
    step["mean"].push_back(signal::mean(values));
    step["deviation"].push_back(signal::moments(values).deviation);
  }
  step["beats"] = {static_cast<double>(samples.front().size())};
  return step;
}

}  // namespace

Exhibit encoder_speed(const Studies& studies) {
  using eval::Unit;
  Exhibit exhibit{
      "speed",
      "Section V-F: the speed of the two encoders",
      "Processor time on one core to encode the beats one at a time, the autoencoder by the "
      "streaming core. The baseline is wavelets with kernel PCA. The default method encodes "
      "stretches of signal and not beats.",
      "The paper times TensorFlow and scikit-learn on a Xeon Gold 6128. The baseline's time is in "
      "proportion to the beats that its kernel was fitted to, which the paper doesn't give.",
      "",
      {{"autoencoder_s", "Autoencoder, seconds", Unit::number},
       {"baseline_s", "Baseline, seconds", Unit::number},
       {"times_faster", "Times faster", Unit::number},
       {"time_saved", "Time saved"}}};
  for (Study* study : studies) {
    const auto seconds = step_of(*study, "Speed", [&] { return time_encoders(*study); })["seconds"];
    const bool comparable =
        is_the_papers(*study) && study->sizes.timed_beats == kPaperSizes.timed_beats;
    exhibit.rows.push_back(
        {fmt::format("{} beats", study->sizes.timed_beats),
         study->name(),
         comparable ? Cells{0.5, 3.6, 7.0, 0.85} : Cells{},
         {seconds[0], seconds[1], seconds[1] / seconds[0], 1 - seconds[0] / seconds[1]}});
  }
  return exhibit;
}

Exhibit embedding_map(const Studies& studies) {
  Exhibit exhibit{"figure_5",
                  "Figure 5: t-SNE of the autoencoder's embeddings",
                  "Random clean beats of people whom the encoder never saw, a colour for each. "
                  "The paper shows clusters by person on CapnoBase, and gives no number. Ours is "
                  "measured on the embeddings, before t-SNE.",
                  "",
                  "",
                  {{"nearest_is_own", "Beats whose nearest neighbour is the same person's"}}};
  exhibit.chart_height = 460;
  for (Study* study : studies) {
    Numbers step = step_of(*study, "Figure 5", [&] { return map_embeddings(*study); });
    reproduce::Chart chart{study->name(), {"First component"}, {"Second component"}};
    chart.series.resize(static_cast<std::size_t>(step["person"].back()) + 1, {"", {}, true});
    for (std::size_t i = 0; i < step["person"].size(); ++i) {
      chart.series[static_cast<std::size_t>(step["person"][i])].points.push_back(
          {step["x"][i], step["y"][i]});
    }
    exhibit.rows.push_back(
        {study->name(),
         fmt::format("{} beats of {} people", step["person"].size(), chart.series.size()),
         {},
         {step["beside_own"].front()}});
    exhibit.charts.push_back(chart);
  }
  return exhibit;
}

Exhibit attention(const Studies& studies) {
  Exhibit exhibit{
      "figures_10_11",
      "Figures 10 and 11: Grad-CAM over the mean beat",
      "The mean and standard deviation of random clean beats, each under an encoder that never saw "
      "its person. Orange marks the quarter of the samples with the most heat, and the table says "
      "where that quarter lies. The paper finds it round the systolic peak, and at both ends.",
      "The paper doesn't say how it lays a dense layer's Grad-CAM out in time. Ours is an "
      "approximation: the rectified gradient times "
      "the input, where heat grows with a sample's distance from zero.",
      "",
      {{"near_peak", "Within 0.1 s of the peak"}, {"at_ends", "In the first or last 0.1 s"}}};
  for (Study* study : studies) {
    Numbers step = step_of(*study, "Figures 10 and 11", [&] { return explain(*study); });
    std::vector<double> ranked = step["heat"];
    std::ranges::sort(ranked, std::greater());
    constexpr std::size_t kTop = kBeatSamples / 4;
    reproduce::Chart chart{study->name(), {"Seconds from the peak"}, {"Pulse, in its RMS"}};
    reproduce::Series beat{"mean beat, ± one deviation", {}};
    reproduce::Series heat{"heat, as a share of its highest", {}, false, reproduce::Stroke::dashed};
    double near_peak = 0;
    double at_ends = 0;
    for (std::size_t i = 0; i < kBeatSamples; ++i) {
      const double time_s =
          (static_cast<double>(i) - signal::kSamplesBeforePeak) / signal::kBeatRateHz;
      const double mean = step["mean"][i];
      beat.points.push_back({time_s, mean});
      beat.spread.push_back({mean - step["deviation"][i], mean + step["deviation"][i]});
      heat.points.push_back({time_s, step["heat"][i] / ranked.front()});
      const double top = step["heat"][i] >= ranked[kTop - 1] ? 1 : 0;
      chart.heat.push_back({time_s, top});
      if (std::abs(time_s) < kNearPeakS) near_peak += top / kTop;
      if (i < kEndSamples || i >= kBeatSamples - kEndSamples) at_ends += top / kTop;
    }
    chart.series = {beat, heat};
    exhibit.charts.push_back(chart);
    exhibit.rows.push_back(
        {study->name(), fmt::format("{} beats", step["beats"].front()), {}, {near_peak, at_ends}});
  }
  return exhibit;
}

}  // namespace samepulse::pulseoblivion
