#pragma once

#include <string>
#include <vector>

#include "io/models/model_set.hpp"
#include "reproduce/run.hpp"

namespace samepulse::reproduce {

/// A public data set that a rerun looks for under `--data`.
struct PublicSet {
  std::string name;
  /// Its manifest within that folder, such as "bidmc/guard.csv".
  std::string manifest;
  /// Where to get it.
  std::string source;
};

struct DataSet {
  /// A `PublicSet`'s name, or else one made from the manifest's path. A simulated set's says so.
  std::string name;
  std::string manifest;
  /// Given with `--manifest`, so no printed figure belongs to it.
  bool own = false;
  bool simulated = false;
  std::size_t people = 0;
  /// For each row of the manifest; empty strings without those columns.
  std::vector<std::string> devices{};
  std::vector<std::string> conditions{};
  /// Of the manifest and everything that it lists. Key its steps with this.
  std::string digest{};

  [[nodiscard]] std::size_t recordings() const { return devices.size(); }
};

struct DataSets {
  /// The public sets in the order asked for, and then the user's.
  std::vector<DataSet> found;
  std::vector<PublicSet> missing;

  /// Null if it is missing.
  [[nodiscard]] const DataSet* named(const std::string& name) const;
};

/// Reads every manifest and recording, so that damage shows before the long work. Throws
/// `io::InputError` for that, and when there is no data at all.
DataSets find_data_sets(const Run& run, models::Job job, const std::vector<PublicSet>& wanted);

/// As `DataSet::digest`, for a set that is only trained on.
std::string digest_of_set(const std::string& manifest, models::Job job,
                          const eval::Progress& progress);

/// "BIDMC is missing (no bidmc/guard.csv), so ... Get it from ..."
std::string describe_missing(const PublicSet& set);

}  // namespace samepulse::reproduce
