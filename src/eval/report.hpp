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
};

inline Figure count_figure(std::string key, std::string label, std::size_t count) {
  return {std::move(key), std::move(label), Unit::count, {static_cast<double>(count)}};
}

/// Figures under a heading, or a person's under their name.
struct Group {
  std::string name;
  std::vector<Figure> figures;
};

struct MethodReport {
  std::string method;
  std::vector<Group> groups{};
  std::vector<Group> people{};
  /// Charts of the same title are drawn as one, across methods.
  std::vector<Chart> charts{};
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
