#include "pulseoblivion/rerun.hpp"

#include <fmt/core.h>

#include <list>

#include "pulseoblivion/exhibits.hpp"

namespace samepulse::pulseoblivion {
namespace {

using reproduce::Results;

std::vector<reproduce::PublicSet> public_sets() {
  return {{kCapnoBase, "capnobase/guard.csv",
           "Karlen et al., IEEE TBME 2013, https://doi.org/10.5683/SP2/NLB8IT"},
          {kBidmc, "bidmc/guard.csv",
           "Pimentel et al., IEEE TBME 2017, https://physionet.org/content/bidmc/"},
          {kCogWear, "cogwear/guard.csv",
           "Grzeszczyk et al., 2023, https://physionet.org/content/consumer-grade-wearables/"},
          {kMefar, "mefar/guard.csv", "Derdiyok et al., Mendeley Data"}};
}

/// An exhibit, and the public data sets that it is made for. The user's own go into all.
struct Part {
  std::string key;
  reproduce::Exhibit (*make)(const Studies&);
  std::vector<std::string> sets;

  [[nodiscard]] bool uses(const reproduce::DataSet& data) const {
    return data.own || std::ranges::any_of(sets, [&](const std::string& name) {
             return data.name.starts_with(name);
           });
  }
};

std::vector<Part> parts_of(const reproduce::Run& run) {
  const std::vector<std::string> both{kCapnoBase, kBidmc};
  std::vector<Part> parts{{"table_2", single_session, both},
                          {"figures_8_9", densities, both},
                          {"table_2_groups", by_device_and_condition, both},
                          {"section_4b2", baseline_check, {kCapnoBase}},
                          {"table_3", repeat_visits, {kCogWear, kMefar}},
                          {"table_4", detectors, {kBidmc}},
                          {"table_5", vote_thresholds, {kBidmc}},
                          {"table_6", window_sizes, {kBidmc}},
                          {"table_7", buffer_sizes, both},
                          {"table_8", recovery, {kBidmc}},
                          {"table_9", properties, both},
                          {"speed", encoder_speed, both},
                          {"figure_5", embedding_map, both},
                          {"figures_10_11", attention, both}};
  std::vector<std::string> keys(parts.size());
  std::ranges::transform(parts, keys.begin(), &Part::key);
  check_exhibits(run, keys);
  std::erase_if(parts, [&](const Part& part) { return !run.wants(part.key); });
  return parts;
}

std::vector<std::string> systems() {
  return {
      "The autoencoder is the paper's own encoder: dense layers that press a beat into 9 numbers.",
      "The baseline is the encoder that the paper compares it with, after Karimian et al.: "
      "wavelets with kernel PCA. It takes a beat's discrete wavelet transform, keeps the 150 "
      "coefficients that tell most of who it is, and reduces them to 10 kernel components.",
      "With either encoder, the paper's method enrols a template of beats, judges each later beat "
      "by its local outlier factor, and lets a window of beats vote. The default method is what "
      "`samepulse guard` runs without --method."};
}

std::vector<std::string> choices() {
  std::vector<std::string> lines;
  lines.emplace_back(
      "Beats come from the streaming core: a band-pass that runs forward only, Elgendi's peaks, "
      "and 0.2 s before each peak to 0.4 s after at 100 Hz. They are divided by the RMS of the "
      "enrolled beats. Training and enrolment take only beats from stretches with a clear pulse; "
      "the test takes all.");
  lines.emplace_back(
      "Half of the people train the encoder, and one in eight of those decides its early stopping. "
      "Splits come in pairs that exchange the halves. At the full and paper sizes, training goes "
      "on past the paper's limit of 500 epochs while validation still improves.");
  lines.emplace_back(
      "The baseline interpolates the same beats to 250 Hz, and takes coif1 to four levels: 169 "
      "coefficients. Mutual information is with the training person, and the kernel's gamma is "
      "1/150.");
  lines.emplace_back(
      "A window passes with at least the threshold's share of inliers. Strangers' windows are "
      "never learned. The template grows without bound, except in Table 9's sessions, where it "
      "keeps 300 beats. EER is each recording's own, over the share of inliers.");
  lines.emplace_back(
      "FAR is strangers let in, and FRR owners kept out. The paper's section IV-F describes them "
      "the other way round.");
  lines.emplace_back(
      "The default method judges a window by the embeddings that end within it, so it also sees up "
      "to 6 s of the same person before the window. The window passes when their mean "
      "log-likelihood ratio is above 0.");
  return lines;
}

void note_cuts(Results& results, const Sizes& sizes, const std::list<Study>& studies) {
  const auto cut = [&](std::size_t Sizes::* size, const char* what) {
    if (sizes.*size < kPaperSizes.*size) {
      results.cuts.push_back(
          fmt::format("{}: {} in place of {}.", what, sizes.*size, kPaperSizes.*size));
    }
  };
  cut(&Sizes::splits, "Splits for section IV-B2, Tables 2 and 3, and Figures 8 and 9");
  cut(&Sizes::sweep_splits, "Splits for Tables 4 to 9");
  if (sizes.epochs < kPaperSizes.epochs)
    results.cuts.push_back(fmt::format("The autoencoder has at most {} epochs.", sizes.epochs));
  cut(&Sizes::baseline_beats,
      "The most beats that the baseline is fitted to (the paper gives no number)");
  cut(&Sizes::timed_beats, "Beats in the speed comparison");
  cut(&Sizes::explained_beats, "Beats for Grad-CAM");
  for (const Study& study : studies) {
    const auto shortened = std::ranges::count_if(study.cohort.beats, [&](const auto& beats) {
      return beats.size() == sizes.beats_of_recording;
    });
    if (shortened > 0) {
      results.cuts.push_back(
          fmt::format("{}: {} recordings are cut to their first {} beats, except in Table 9's "
                      "sessions.",
                      study.name(), shortened, sizes.beats_of_recording));
    }
  }
  if (!results.cuts.empty())
    results.cuts.emplace_back("--size paper, without --splits, makes none of these cuts.");
}

void note_gaps(Results& results, const Study& study) {
  const auto silent = std::ranges::count_if(study.cohort.beats, &std::vector<Beat>::empty);
  if (silent > 0) {
    results.not_rerun.push_back(fmt::format(
        "{}: {} of {} recordings have under 15 clean beats, and are left out of every table.",
        study.name(), silent, study.cohort.beats.size()));
  }
  if (study.run.with_default && !study.cohort.with_standard) {
    results.not_rerun.push_back(
        fmt::format("The default method on {}: its shipped model was trained on these recordings.",
                    study.name()));
  }
}

}  // namespace

Results rerun(const reproduce::Run& run) {
  const std::vector<Part> parts = parts_of(run);
  Results results{"PulseOblivion",
                  "Aly and Di Pietro, \"PulseOblivion: An Effective Session-Based Continuous "
                  "Authentication Scheme Using PPG Signals\", IEEE Access.",
                  find_data_sets(run, models::Job::guard, public_sets())};
  const models::ModelSet standard(models::Job::guard, models::Method::standard, std::nullopt);
  std::list<Study> studies;
  for (const reproduce::DataSet& data : results.data.found) {
    if (std::ranges::any_of(parts, [&](const Part& part) { return part.uses(data); }))
      studies.emplace_back(run, data, standard);
  }
  for (Study& study : studies) study.train();
  for (const Part& part : parts) {
    Studies chosen;
    for (Study& study : studies) {
      if (part.uses(study.cohort.data)) chosen.push_back(&study);
    }
    results.exhibits.push_back(part.make(chosen));
  }

  results.systems = systems();
  results.choices = choices();
  results.not_rerun = {
      "Table 3 on BioSec2, which is given out on request only. Any data set whose people have "
      "several sessions stands in for it.",
      "The other systems of Tables 3 and 9, whose figures the paper quotes from their authors."};
  for (const Study& study : studies) note_gaps(results, study);
  for (const reproduce::Exhibit& exhibit : results.exhibits) {
    if (exhibit.rows.empty() && exhibit.charts.empty() && exhibit.key != "table_2_groups") {
      results.not_rerun.push_back(exhibit.title +
                                  ". Its data set is missing, or has no recordings that suit it.");
    }
  }
  note_cuts(results, sizes_of(run), studies);
  return results;
}

}  // namespace samepulse::pulseoblivion
