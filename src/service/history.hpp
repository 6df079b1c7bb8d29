#pragma once

#include "service/store.hpp"
#include "service/surroundings.hpp"

namespace samepulse::service {

/// What has happened to the devices, for the dashboard and the log.
class History {
 public:
  /// Closes the sessions that a crash left open in it.
  History(Store& store, const Surroundings& surroundings);

  const HistoryEntry& add(const std::string& device, std::string_view event,
                          std::string_view reason, std::optional<double> score = {});
  /// Entries are written some at a time, which spares the disk under load. Throws `StorageError`,
  /// and then keeps them.
  void save();
  /// Newest first, of those with an id below `before`.
  std::vector<HistoryEntry> latest(std::size_t most, Id before = INT64_MAX);
  /// All that is kept, oldest first, for a spreadsheet.
  std::string as_csv();

 private:
  Store& store_;
  const Surroundings& surroundings_;
  std::vector<HistoryEntry> unsaved_;
};

}  // namespace samepulse::service
