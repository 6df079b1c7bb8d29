#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace samepulse::python {

/// A call's keyword arguments as text, each under the name of its flag.
using Given = std::map<std::string, std::string>;

/// Fills in settings as they are declared, with the limits and refusals of `terminal::Command`. It
/// throws `io::InputError`.
class Keywords {
 public:
  template <typename Number>
  struct Limits {
    Number lowest;
    Number highest;
  };

  /// The settings that `declare(form, settings)` describes. Any other keyword is refused.
  template <typename Settings>
  static Settings fill(Given given, auto declare, Settings settings = {}) {
    Keywords form(std::move(given));
    declare(form, settings);
    form.refuse_the_rest();
    return settings;
  }

  void flag(const std::string& name, bool& target, const std::string& /*help*/ = {}) {
    choice<bool, bool>(name, target, {{"false", false}, {"true", true}});
  }
  void text(const std::string& name, std::optional<std::string>& target,
            const std::string& /*help*/ = {}) {
    if (auto value = take(name)) target = std::move(value);
  }
  void number(const std::string& name, auto& target, Limits<double> limits,
              const std::string& /*help*/ = {}) {
    if (const auto given = take(name)) target = number_in(*given, name, limits, false);
  }
  void count(const std::string& name, std::size_t& target, Limits<std::size_t> limits,
             const std::string& help = {});

  template <typename Target, typename Value>
  void choice(const std::string& name, Target& target,
              const std::vector<std::pair<std::string, Value>>& values,
              const std::string& /*help*/ = {}) {
    std::vector<std::string> words;
    words.reserve(values.size());
    for (const auto& value : values) words.push_back(value.first);
    if (const auto index = take_word(name, words)) target = values[*index].second;
  }

 private:
  explicit Keywords(Given given) : given_(std::move(given)) {}

  std::optional<std::string> take(const std::string& name);
  static double number_in(const std::string& given, const std::string& name, Limits<double> limits,
                          bool whole);
  std::optional<std::size_t> take_word(const std::string& name,
                                       const std::vector<std::string>& words);
  void refuse_the_rest() const;

  Given given_;
};

}  // namespace samepulse::python
