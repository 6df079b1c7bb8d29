#include "api/python/keywords.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "io/input_error.hpp"
#include "io/words.hpp"

namespace samepulse::python {
namespace {

/// Of "--seed,--person".
std::string first_of(const std::string& names) {
  return names.substr(0, names.find(','));
}

}  // namespace

void Keywords::count(const std::string& name, std::size_t& target, Limits<std::size_t> limits,
                     const std::string& /*help*/) {
  const Limits<double> range{static_cast<double>(limits.lowest),
                             static_cast<double>(limits.highest)};
  if (const auto given = take(name))
    target = static_cast<std::size_t>(number_in(*given, name, range, true));
}

std::optional<std::string> Keywords::take(const std::string& name) {
  auto found = given_.extract(first_of(name));
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

double Keywords::number_in(const std::string& given, const std::string& name, Limits<double> limits,
                           bool whole) {
  double value = NAN;
  const char* const end = given.data() + given.size();
  if (std::from_chars(given.data(), end, value).ptr == end && value >= limits.lowest &&
      value <= limits.highest && (!whole || value == std::floor(value)))
    return value;
  throw io::InputError(fmt::format("{}: '{}' is not a {}number from {} to {}", first_of(name),
                                   io::printable(given), whole ? "whole " : "", limits.lowest,
                                   limits.highest));
}

std::optional<std::size_t> Keywords::take_word(const std::string& name,
                                               const std::vector<std::string>& words) {
  const auto given = take(name);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(words, io::lower(*given));
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  throw io::InputError(
      fmt::format("{}: {} not in {{{}}}", name, io::printable(*given), fmt::join(words, ",")));
}

void Keywords::refuse_the_rest() const {
  if (!given_.empty())
    throw io::InputError(given_.begin()->first + " is not a setting of this job");
}

}  // namespace samepulse::python
