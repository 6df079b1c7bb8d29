#include "reproduce/data_sets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "io/input_error.hpp"
#include "io/manifest.hpp"
#include "io/open_recording.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::reproduce {
namespace {

namespace fs = std::filesystem;

/// Fills in what the manifest says, and returns the files that it lists.
std::vector<io::Entry> read_rows(DataSet& set, models::Job job) {
  std::vector<io::Entry> files;
  std::set<std::string> people;
  const auto note = [&](const auto& row) {
    people.insert(row.person);
    set.devices.push_back(row.device);
    set.conditions.push_back(row.condition);
  };
  if (job == models::Job::guard) {
    for (const io::GuardRow& row : io::read_guard_manifest(set.manifest)) {
      note(row);
      files.push_back(row.file);
    }
  } else {
    for (const io::MatchRow& row : io::read_match_manifest(set.manifest)) {
      note(row);
      files.insert(files.end(), {row.token, row.wearable});
    }
  }
  set.people = people.size();
  return files;
}

/// A WFDB record is several files, so the samples count and not the listed file's bytes alone.
std::string digest_of_samples(io::Source& source) {
  std::vector<double> samples;
  while (const auto frame = source.next()) {
    samples.push_back(frame->time_s);
    samples.insert(samples.end(), frame->pulse.begin(),
                   frame->pulse.begin() + std::ssize(source.info().channels));
  }
  return digest_of(
      {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(double)});
}

void examine(DataSet& set, models::Job job, const eval::Progress& progress) {
  const std::vector<io::Entry> files = read_rows(set, job);
  std::vector<std::string> digests(files.size());
  std::atomic<bool> simulated = false;
  const auto read = [&](std::size_t i) {
    digests[i] = digest_of_file(files[i].path);
    if (video::is_video(files[i].path)) return;
    const auto source = io::open_recording(files[i].path, files[i].options);
    digests[i] += digest_of_samples(*source);
    if (source->info().format.starts_with("simulated")) simulated = true;
  };
  eval::parallel_for(files.size(), read, progress, "Checking " + set.name);
  set.digest = digest_of_file(set.manifest);
  for (const std::string& digest : digests) set.digest = digest_of(set.digest + digest);
  set.simulated = simulated;
}

}  // namespace

const DataSet* DataSets::named(const std::string& name) const {
  const auto set = std::ranges::find(found, name, &DataSet::name);
  return set == found.end() ? nullptr : &*set;
}

std::string digest_of_set(const std::string& manifest, models::Job job,
                          const eval::Progress& progress) {
  DataSet set{manifest, manifest};
  examine(set, job, progress);
  return set.digest;
}

std::string describe_missing(const PublicSet& set) {
  return fmt::format("{} is missing (no {} under --data), so its tables are left out. Source: {}",
                     set.name, set.manifest, set.source);
}

DataSets find_data_sets(const Run& run, models::Job job, const std::vector<PublicSet>& wanted) {
  DataSets sets;
  std::error_code ignored;
  for (const PublicSet& set : run.data ? wanted : std::vector<PublicSet>{}) {
    const fs::path manifest = fs::path(*run.data) / set.manifest;
    if (fs::exists(manifest, ignored)) {
      sets.found.push_back({set.name, manifest.string()});
    } else {
      sets.missing.push_back(set);
    }
  }
  for (const std::string& manifest : run.manifests) {
    if (std::ranges::any_of(sets.found, [&](const DataSet& set) {
          return fs::equivalent(set.manifest, manifest, ignored);
        })) {
      throw io::InputError(manifest + ": this manifest is in the run twice");
    }
    const fs::path path = fs::absolute(manifest).lexically_normal();
    const std::string name = (path.parent_path().filename() / path.filename()).string();
    sets.found.push_back({sets.named(name) == nullptr ? name : path.string(), manifest, true});
  }
  if (sets.found.empty()) {
    std::string message = "there is no data set to run on; --manifest takes your own";
    for (const PublicSet& set : sets.missing) message += "\n" + describe_missing(set);
    throw io::InputError(message);
  }
  for (DataSet& set : sets.found) {
    examine(set, job, run.progress);
    if (set.simulated) set.name += " (simulated)";
  }
  return sets;
}

}  // namespace samepulse::reproduce
