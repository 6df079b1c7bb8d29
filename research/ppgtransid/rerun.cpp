#include "ppgtransid/rerun.hpp"

#include "ppgtransid/exhibits.hpp"

namespace samepulse::ppgtransid {
namespace {

std::vector<std::string> choices() {
  std::vector<std::string> all;
  all.emplace_back(
      "Preprocessing and features are those of `samepulse match --method paper`, whose choices "
      "are in docs/match.md. Besides the paper's screening, a segment must hold a pulse.");
  all.emplace_back(
      "A stranger has the owner's data set, device and condition, so that no sensor gives them "
      "away. Up to three are held out of training with each person. The paper's strangers seem to "
      "be people whom its model was trained on.");
  all.emplace_back(
      "Test segments follow each other, with clocks off by up to 50 ms. Those of a video start "
      "every 2 s, as a minute would otherwise give a handful. In training, a window starts every "
      "4 s on average, and owners' pairs are moved by up to 0.25 s.");
  all.emplace_back(
      "The Random Forest and the SVM have scikit-learn's defaults, and XGBoost grows its trees on "
      "histograms.");
  all.emplace_back(
      "The networks see a window, its temporal difference, and its Welch spectrum from 0 to 4 Hz "
      "stretched to the same length, each standardised. They learn in batches of 32 pairs, and "
      "stop five epochs after their best on every fifth training person, of whom they learn "
      "nothing. The paper's limit of 30 epochs is lifted, since ours hold fewer pairs.");
  all.emplace_back(
      "RAPID is an approximation, built from the paper's description: 18 InceptionTime blocks with "
      "kernels of 9, 5 and 3, squeeze-and-excitation as their attention, and the length halved "
      "after every third.");
  all.emplace_back(
      "Where the shipped default model was trained on a data set, it is trained again by its own "
      "recipe, by folds of people.");
  return all;
}

std::vector<std::string> systems() {
  return {
      "The paper's method is XGBoost on 21 features of a pair of 6 s windows, a token's and a "
      "wearable's. Table 1 puts a Random Forest and an SVM on the same features, and three Siamese "
      "networks on the windows themselves.",
      "The default method is what `samepulse match` runs without --method. Here it gets a face by "
      "one camera method at a time, as the paper's method does. The command fuses "
      "several, and so lets in more owners.",
      "The paper's method judges only windows that pass its screening, and the default method "
      "tries on all of the signal. So their shares of owners are of different trials."};
}

std::vector<Part> parts_of(const reproduce::Run& run) {
  std::vector<Part> parts;
  for (const auto some :
       {compare_systems, compare_devices, vary_time, compare_people, study_features})
    std::ranges::copy(some(), std::back_inserter(parts));
  std::vector<std::string> keys(parts.size());
  std::ranges::transform(parts, keys.begin(), &Part::key);
  check_exhibits(run, keys);
  std::erase_if(parts, [&](const Part& part) { return !run.wants(part.key); });
  return parts;
}

/// Exhibits that some data can't fill, and what they need.
std::optional<std::string> why_empty(const Exhibit& exhibit) {
  if (!exhibit.rows.empty() || !exhibit.charts.empty()) return std::nullopt;
  const std::map<std::string, std::string> needs{
      {"figure_10", "two values in the manifests' device or condition column"},
      {"study_2", "face videos"},
      {"section_5_13", "people with two sessions of the same device and condition"}};
  return exhibit.title + ". It needs " +
         (needs.contains(exhibit.key) ? needs.at(exhibit.key) : "more usable pulse") + ".";
}

}  // namespace

reproduce::Results rerun(const reproduce::Run& run) {
  const std::vector<Part> parts = parts_of(run);
  reproduce::Results results{
      "PPGTransID",
      "\"PPGTransID\", arXiv 2602.08972: unlocking a wearable by the pulse that a phone sees.",
      reproduce::find_data_sets(run, models::Job::match, public_sets())};
  Bench bench(run, results.data);
  if (run.with_default) {
    reproduce::Run sized = run;
    sized.steps = run.steps.keyed(name(run.size));
    bench.standard = run_default_method(sized, bench.study, bench.sizes);
  }
  results.systems = systems();
  results.cuts = describe_cuts(run);
  results.choices = choices();
  results.not_rerun = {
      "The authors' own recordings, which aren't public. No public set pairs a face with a ring, "
      "glasses or an earphone, or has people who stand.",
      "Section 5.12's light and temperature, which these recordings don't note.",
      "Study 2's real lighting and positions; edited copies of the videos stand in.",
      "Study 3, the live study, and its questionnaire."};
  results.notes = bench.study.notes;
  std::ranges::copy(bench.standard.notes, std::back_inserter(results.notes));
  for (const Part& part : parts) {
    const Exhibit& exhibit = results.exhibits.emplace_back(part.make(bench));
    if (const auto reason = why_empty(exhibit)) results.not_rerun.push_back(*reason);
  }
  return results;
}

}  // namespace samepulse::ppgtransid
