#include <nlohmann/json.hpp>

#include "eval/report.hpp"

namespace samepulse::eval {
namespace {

using Json = nlohmann::ordered_json;

void add_figures(Json& object, const std::vector<Figure>& figures) {
  for (const Figure& figure : figures) add_figure(object, figure);
}

}  // namespace

void add_figure(Json& object, const Figure& figure) {
  const auto& [value, interval] = figure.estimate;
  object[figure.key] = value ? Json(*value) : Json();
  if (value && figure.unit == Unit::count) object[figure.key] = static_cast<std::size_t>(*value);
  if (interval) object[figure.key + "_interval"] = {interval->low, interval->high};
}

std::string to_json(const Report& report) {
  Json root{{"job", report.job}, {"manifests", report.manifests}};
  add_figures(root, report.data);
  for (const MethodReport& method : report.methods) {
    Json& figures = root["methods"][method.method];
    for (const Group& group : method.groups) add_figures(figures, group.figures);
    for (const Group& person : method.people) {
      Json row{{"person", person.name}};
      add_figures(row, person.figures);
      figures["people"].push_back(row);
    }
  }
  root["notes"] = report.notes;
  return root.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace samepulse::eval
