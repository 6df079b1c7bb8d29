#pragma once

#include "cli/settings/guard_options.hpp"

namespace samepulse::cli {

/// The administrator's file: defaults for every guard that locks or reads a sensor, and floors.
class Policy {
 public:
  /// Where the machine's is, if it has one.
  static std::filesystem::path installed_file();
  /// The machine's, which is empty if there is none. Both throw `io::InputError`.
  static Policy installed();
  static Policy read(const std::filesystem::path& file);

  /// Empty if there is none.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const GuardOptions& defaults() const { return defaults_; }
  [[nodiscard]] bool has_floors() const { return floors_.has_value(); }
  [[nodiscard]] bool allows_stop() const { return !floors_ || floors_->may_stop; }
  /// The most that a sensor may declare.
  [[nodiscard]] double longest_pause_s() const {
    return floors_ ? floors_->longest_pause_s : kLongestPauseS;
  }
  [[nodiscard]] bool lists_sensors() const { return floors_ && floors_->sensors; }
  [[nodiscard]] bool allows_sensor(const std::string& sensor) const;

  /// The defaults, under those of these files that exist, each over the one before.
  [[nodiscard]] GuardOptions defaults_under(const std::vector<std::filesystem::path>& files) const;
  /// Raises what is below a floor, rather than leave the desktop with no guard, and says so. Throws
  /// `io::InputError` for a sensor that isn't allowed.
  void enforce(GuardOptions& options, const jobs::Note& note) const;
  /// In the file's own form, with every floor spelt out.
  [[nodiscard]] std::string as_toml() const;

 private:
  /// With any floor, every setting that could get round it is held at its default too.
  struct Floors {
    match::Security security = match::Security::standard;
    double enrol_within_s = 0;
    double longest_pause_s = 0;
    bool may_stop = true;
    std::optional<Setting::Texts> sensors{};
    Setting::Texts unheld{};
  };

  void read_floors(const Setting::Table& table);

  std::filesystem::path file_;
  GuardOptions defaults_;
  std::optional<Floors> floors_;
};

}  // namespace samepulse::cli
