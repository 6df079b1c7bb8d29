#include "service/plain_samples.hpp"

#include <simdjson.h>

#include <cmath>

namespace samepulse::service {
namespace {

namespace dom = simdjson::dom;

constexpr std::size_t kKeys = 3;

bool read_times(dom::array list, std::vector<double>& times) {
  times.reserve(list.size());
  for (const dom::element time : list) {
    if (time.get(times.emplace_back()) != simdjson::SUCCESS) return false;
  }
  return true;
}

bool read_rows(dom::array list, std::size_t width, std::vector<double>& values) {
  values.reserve(list.size() * width);
  for (const dom::element item : list) {
    dom::array row;
    if (item.get(row) != simdjson::SUCCESS || row.size() != width) return false;
    for (const dom::element value : row) {
      double number = NAN;
      if (!value.is_null() && value.get(number) != simdjson::SUCCESS) return false;
      values.push_back(number);
    }
  }
  return true;
}

}  // namespace

std::optional<SampleLists> read_plain_samples(std::string_view text, std::size_t width) {
  // It keeps its buffers from one message to the next.
  thread_local dom::parser parser;
  dom::object message;
  std::string_view type;
  dom::array times;
  dom::array rows;
  SampleLists lists;
  // With no other key, none comes twice. The two libraries differ on which would count.
  const bool is_plain = !text.empty() &&
                        parser.parse(text.data(), text.size()).get(message) == simdjson::SUCCESS &&
                        message.size() == kKeys && message["type"].get(type) == simdjson::SUCCESS &&
                        type == "samples" && message["times"].get(times) == simdjson::SUCCESS &&
                        message["values"].get(rows) == simdjson::SUCCESS &&
                        read_times(times, lists.times) && read_rows(rows, width, lists.values);
  return is_plain ? std::optional(std::move(lists)) : std::nullopt;
}

}  // namespace samepulse::service
