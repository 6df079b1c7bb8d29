#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "eval/parallel.hpp"

namespace samepulse::reproduce {

/// What a step found, by name. It comes back from the store bit for bit, NaN included.
using Numbers = std::map<std::string, std::vector<double>>;

/// Finished steps on disk, so that an interrupted run resumes. A step is found again only under
/// the same key and name, and a damaged one is done again. Thread-safe.
class Steps {
 public:
  /// Creates the folder. Throws `io::InputError`, as do the functions that store.
  Steps(std::filesystem::path folder, std::string key);

  /// The same store, for steps that also depend on `more`: a data set's digest, or a setting.
  [[nodiscard]] Steps keyed(const std::string& more) const;

  [[nodiscard]] Numbers once(const std::string& name, const std::function<Numbers()>& work) const;

  /// The steps `work(0)` to `work(count - 1)`, on all cores. `name` labels their progress too.
  [[nodiscard]] std::vector<Numbers> each(const std::string& name, std::size_t count,
                                          const std::function<Numbers(std::size_t)>& work,
                                          const eval::Progress& progress) const;

  /// A folder under this key, for what other code reads only from files.
  [[nodiscard]] std::filesystem::path folder_for(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  std::string key_;
};

/// 16 hexadecimal digits, which are the same for the same bytes within one build.
std::string digest_of(std::string_view bytes);
/// Throws `io::InputError`.
std::string digest_of_file(const std::filesystem::path& path);

/// The processor time that `work` takes on this thread, which a busy machine doesn't inflate.
double thread_seconds(const std::function<void()>& work);

}  // namespace samepulse::reproduce
