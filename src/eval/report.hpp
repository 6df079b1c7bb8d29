#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "eval/page.hpp"

namespace samepulse::eval {

/// A share is from 0 to 1 in JSON, and a percentage for people.
enum class Unit { count, share, seconds, number };

struct Figure {
  /// Its name in JSON, unique within a method.
  std::string key;
  std::string label;
  Unit unit = Unit::number;
  Estimate estimate;
  /// A part of the figure before it, which tables leave out where it is nothing.
  bool is_part = false;
  /// In place of a number.
  std::string word{};
};

inline Figure word_figure(std::string key, std::string label, std::string_view word) {
  return {std::move(key), std::move(label), Unit::number, {}, false, std::string(word)};
}

/// A share of trials, or else a count of errors in some hours.
inline Estimate rate_in(Unit unit, std::size_t people, const Observations& observations) {
  return (unit == Unit::share ? proportion : error_rate)(people, observations);
}

inline Figure count_figure(std::string key, std::string label, std::size_t count) {
  return {std::move(key), std::move(label), Unit::count, {static_cast<double>(count)}};
}

/// Figures under a heading, or a person's under their name.
struct Group {
  std::string name;
  std::vector<Figure> figures;
};

/// A table with a row for each of some things, such as clips or devices.
struct Listing {
  /// Of its array in JSON.
  std::string key;
  std::string title;
  /// The key of a row's name.
  std::string column;
  std::vector<Group> rows{};
};

struct MethodReport {
  std::string method;
  std::vector<Group> groups{};
  std::vector<Group> people{};
  /// Charts of the same title are drawn as one, across methods.
  std::vector<Chart> charts{};
  std::vector<Listing> listings{};

  /// In the listing by a manifest's column. Both are added if they are missing.
  Group& row_of(const std::string& column, const std::string& name);
};

struct Report {
  std::string job;
  std::vector<std::string> manifests;
  /// How much data there was.
  std::vector<Figure> data;
  std::vector<MethodReport> methods{};
  /// What a reader must know to judge the figures.
  std::vector<std::string> notes{};
};

std::string format_figure(const Figure& figure);
/// Sets its key, and `KEY_interval` if it has one.
void add_figure(nlohmann::ordered_json& object, const Figure& figure);

std::string to_text(const Report& report);
std::string to_json(const Report& report);
std::string to_html(const Report& report);

}  // namespace samepulse::eval
