#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/source.hpp"

/// Tables that list the recordings of a data set. The readers throw `InputError`.
namespace samepulse::io {

/// A file that exists, and what the manifest says of it.
struct Entry {
  std::filesystem::path path;
  ReadOptions options;
};

struct GuardRow {
  std::string person;
  std::string session;
  Entry file;
  /// Both are empty unless the manifest has their columns.
  std::string device = {};
  std::string condition = {};
};

struct MatchRow {
  std::string person;
  std::string session;
  Entry token;
  Entry wearable;
  /// Added to the wearable's times.
  double offset_s = 0;
  /// Both are empty unless the manifest has their columns.
  std::string device = {};
  std::string condition = {};
};

/// Seconds from a clip's first sample.
struct TakeOff {
  /// When the sensor left the skin.
  double off_s = 0;
  std::optional<double> at_rest_s{};
  std::optional<double> back_on_s{};
};

/// Its session is its file's name.
struct TakeOffRow : GuardRow {
  TakeOff times;
};

std::vector<TakeOffRow> read_take_offs(const std::filesystem::path& path);
std::vector<GuardRow> read_guard_manifest(const std::filesystem::path& path);
std::vector<MatchRow> read_match_manifest(const std::filesystem::path& path);

}  // namespace samepulse::io
