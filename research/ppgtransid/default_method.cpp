#include "ppgtransid/default_method.hpp"

#include <fmt/core.h>

#include "eval/match_report.hpp"
#include "io/output_file.hpp"
#include "ppgtransid/video_pulses.hpp"
#include "reproduce/data_sets.hpp"
#include "train/device.hpp"
#include "train/folds.hpp"

namespace samepulse::ppgtransid {
namespace {

namespace fs = std::filesystem;
using models::ModelSet;
using reproduce::Numbers;

/// The single recordings that the shipped model's recipe makes more pairs from.
std::vector<std::string> find_pulses(const reproduce::Run& run, std::vector<std::string>& notes) {
  std::vector<std::string> found;
  for (const auto& [manifest, source] : {std::pair("cinc2015/guard.csv", "challenge-2015"),
                                         {"wrist-train/guard.csv", "wearable-device-dataset"}}) {
    const fs::path path = fs::path(run.data.value_or("")) / manifest;
    if (run.data && fs::exists(path)) {
      found.push_back(path.string());
    } else {
      notes.push_back(fmt::format(
          "There is no {} under --data, so the default method is trained again without it, and is "
          "weaker than the shipped one. Source: physionet.org, {}",
          manifest, source));
    }
  }
  return found;
}

/// Adds a pairing's recordings as one more manifest.
void append(const eval::MatchSet& from, eval::MatchSet& to) {
  for (eval::MatchRecording recording : from.recordings) {
    recording.person = index_in(to.people, from.people[recording.person]);
    recording.manifest = to.manifests.size();
    to.recordings.push_back(std::move(recording));
  }
  to.manifests.push_back(from.manifests.front());
}

/// Nothing if there are too few people for two folds.
std::optional<ModelSet> train_by_folds(const reproduce::Run& run, const eval::MatchSet& set,
                                       const std::vector<std::string>& pulses, const Sizes& sizes) {
  lab::Appearances appearances;
  for (const eval::Origin& origin : set.recordings)
    appearances[set.name_of(origin)].insert(origin.manifest);
  const std::size_t count = std::min(sizes.folds, appearances.size() / 2);
  if (count < 2) return std::nullopt;

  const fs::path folder = run.steps.folder_for("default models");
  std::vector<lab::Fold> folds;
  lab::Trainer trainer;
  for (const auto& held_out : lab::deal_folds(appearances, count, run.seed)) {
    folds.push_back({fmt::format("fold-{}.safetensors", folds.size() + 1), held_out});
    const Numbers stored = run.steps.once(folds.back().file, [&] {
      if (!trainer) {
        lab::use_one_thread();
        trainer =
            lab::match_default_trainer(set, eval::load_guard_set(pulses, {}, {}, run.progress),
                                       {run.seed, {}, run.progress, sizes.training_attempts});
      }
      lab::People allowed;
      for (const eval::Person& person : set.people)
        allowed.push_back(std::ranges::count(held_out, person.name) == 0);
      const std::string content = trainer(allowed).content;
      return Numbers{{"bytes", {content.begin(), content.end()}}};
    });
    const std::vector<double>& bytes = stored.at("bytes");
    io::write_file(folder / folds.back().file, std::string(bytes.begin(), bytes.end()));
  }
  lab::write_fold_index(folder, folds);
  return ModelSet(models::Job::match, models::Method::standard, folder.string());
}

std::optional<Case> case_of(eval::Role role) {
  switch (role) {
    case eval::Role::owner:
      return Case{Role::owner};
    case eval::Role::stranger:
      return Case{Role::stranger};
    case eval::Role::replay_10_s:
      return Case{.role = Role::replay, .offset_s = 10};
    case eval::Role::replay_30_s:
      return Case{.role = Role::replay, .offset_s = 30};
    case eval::Role::replay_60_s:
      return Case{.role = Role::replay, .offset_s = 60};
    default:
      return std::nullopt;
  }
}

Numbers attempt(const eval::MatchPlan& plan, std::size_t strangers) {
  const auto trials = eval::run_attempts(plan, {match::Security::standard, strangers, {}});
  const std::vector<bool> near = eval::strangers_at_owners_rate(plan.set, trials);
  Numbers columns{{"role", {}}};
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const eval::MatchTrial& trial = trials[i];
    columns["role"].push_back(static_cast<int>(trial.role));
    columns["token"].push_back(static_cast<double>(trial.token));
    columns["wearable"].push_back(static_cast<double>(trial.wearable));
    columns["score"].push_back(trial.best_score);
    columns["accepted"].push_back(trial.result.decision() == match::Decision::accept ? 1 : 0);
    columns["after_s"].push_back(trial.result.after_s);
    columns["near"].push_back(near[i] ? 1 : 0);
  }
  return columns;
}

void add_verdicts(const Numbers& columns, const eval::MatchSet& set, std::size_t pairing,
                  Verdicts& verdicts) {
  for (std::size_t i = 0; i < columns.at("role").size(); ++i) {
    const auto whole = [&](const char* name) {
      return static_cast<std::size_t>(columns.at(name)[i]);
    };
    const auto kind = case_of(static_cast<eval::Role>(whole("role")));
    if (!kind) continue;
    Verdict verdict{{kind->role, pairing, whole("token"), set.recordings[whole("token")].person,
                     set.recordings[whole("wearable")].person, kind->offset_s},
                    columns.at("score")[i],
                    whole("accepted") == 1,
                    columns.at("after_s")[i]};
    verdicts.push_back(verdict);
    verdict.role = Role::mimic;
    if (whole("near") == 1) verdicts.push_back(verdict);
  }
}

}  // namespace

DefaultResults run_default_method(const reproduce::Run& run, const Study& study,
                                  const Sizes& sizes) {
  const ModelSet shipped(models::Job::match, models::Method::standard, std::nullopt);
  DefaultResults results;
  eval::MatchSet seen;
  // Keyed only by what the training reads, so that more data sets leave it standing.
  reproduce::Run keyed = run;
  for (const Pairing& pairing : study.pairings) {
    results.retrained.push_back(eval::MatchPlan{pairing.set, shipped}.trained_on() > 0);
    if (!results.retrained.back() || !pairing.main) continue;
    append(pairing.set, seen);
    keyed.steps = keyed.steps.keyed(pairing.digest + pairing.label());
  }

  std::vector<std::string> pulses;
  if (!seen.recordings.empty() && run.size >= reproduce::Size::full)
    pulses = find_pulses(run, results.notes);
  for (const std::string& manifest : pulses)
    keyed.steps =
        keyed.steps.keyed(reproduce::digest_of_set(manifest, models::Job::guard, run.progress));
  const auto folds = train_by_folds(keyed, seen, pulses, sizes);
  if (!folds && !seen.recordings.empty()) {
    results.notes.emplace_back(
        "The default method is left out where the shipped model was trained on the recordings: "
        "they hold too few people to train it again by folds.");
  }

  for (std::size_t i = 0; i < study.pairings.size(); ++i) {
    if (results.retrained[i] && !folds) continue;
    const Pairing& pairing = study.pairings[i];
    if (!pairing.main && !wants_every_reading(run)) continue;
    const auto progress = [&](const std::string&, std::size_t done, std::size_t total) {
      if (run.progress) run.progress("Default method: " + pairing.label(), done, total);
    };
    const auto steps = (results.retrained[i] ? keyed : run).steps.keyed(pairing.digest);
    const Numbers columns = steps.once("attempts " + pairing.label(), [&] {
      return attempt({pairing.set, results.retrained[i] ? *folds : shipped, run.seed, progress},
                     sizes.strangers);
    });
    add_verdicts(columns, pairing.set, i, results.verdicts);
  }
  return results;
}

}  // namespace samepulse::ppgtransid
