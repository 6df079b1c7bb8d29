#include <nlohmann/json.hpp>

#include "reproduce/results.hpp"

namespace samepulse::reproduce {
namespace {

using Json = nlohmann::ordered_json;

Json cells_json(const Cells& cells, const std::vector<Column>& columns) {
  Json object;
  for (std::size_t i = 0; i < std::min(cells.size(), columns.size()); ++i) {
    const std::string& key = columns[i].key;
    // A count may be a mean over repetitions, so none is made whole.
    eval::add_figure(object, {key, "", eval::Unit::number, cells[i].estimate});
    if (!cells[i].text.empty()) object[key] = cells[i].text;
    if (cells[i].deviation) object[key + "_deviation"] = *cells[i].deviation;
  }
  return object;
}

Json chart_json(const Chart& chart) {
  Json object{{"title", chart.title}, {"x", chart.x.label}, {"y", chart.y.label}};
  if (!chart.x.categories.empty()) object["x_categories"] = chart.x.categories;
  if (!chart.y.categories.empty()) object["y_categories"] = chart.y.categories;
  const auto pairs = [](const std::vector<eval::Point>& points) {
    Json list = Json::array();
    for (const eval::Point& point : points) list.push_back({point.x, point.y});
    return list;
  };
  for (const Series& series : chart.series)
    object["series"].push_back({{"name", series.name}, {"points", pairs(series.points)}});
  for (const Series& series : chart.bars)
    object["bars"].push_back({{"name", series.name}, {"points", pairs(series.points)}});
  if (!chart.heat.empty()) object["heat"] = pairs(chart.heat);
  return object;
}

Json exhibit_json(const Exhibit& exhibit) {
  Json object{{"title", exhibit.title},
              {"method", exhibit.method},
              {"difference", exhibit.difference},
              {"trainings", exhibit.trainings},
              {"rows", Json::array()},
              {"charts", Json::array()}};
  for (const Row& row : exhibit.rows) {
    object["rows"].push_back({{"label", row.label},
                              {"data", row.data},
                              {"printed", cells_json(row.printed, exhibit.columns)},
                              {"paper_method", cells_json(row.paper, exhibit.columns)},
                              {"default_method", cells_json(row.standard, exhibit.columns)}});
  }
  for (const Chart& chart : exhibit.charts) object["charts"].push_back(chart_json(chart));
  return object;
}

}  // namespace

std::string to_json(const Results& results, const Provenance& provenance) {
  Json root{{"paper", results.paper},        {"citation", results.citation},
            {"command", provenance.command}, {"size", name(provenance.size)},
            {"seed", provenance.seed},       {"warnings", warnings(results, provenance.size)},
            {"data", Json::array()},         {"missing", Json::array()},
            {"systems", results.systems},    {"cuts", results.cuts},
            {"choices", results.choices},    {"not_rerun", results.not_rerun},
            {"exhibits", Json::object()}};
  for (const DataSet& set : results.data.found) {
    root["data"].push_back({{"name", set.name},
                            {"manifest", set.manifest},
                            {"people", set.people},
                            {"recordings", set.recordings()},
                            {"simulated", set.simulated}});
  }
  for (const PublicSet& set : results.data.missing) {
    root["missing"].push_back(
        {{"name", set.name}, {"manifest", set.manifest}, {"source", set.source}});
  }
  for (const Exhibit& exhibit : results.exhibits)
    root["exhibits"][exhibit.key] = exhibit_json(exhibit);
  return root.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace samepulse::reproduce
