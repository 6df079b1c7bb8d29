#pragma once

#include "eval/guard_measures.hpp"
#include "eval/guard_suite.hpp"

namespace samepulse::eval {

/// Writes one group of the guard's figures into a report. Keys and the heading tell the variant.
class Sheet {
 public:
  Sheet(const GuardSet& set, Variant variant, const std::string& heading, MethodReport& report);

  [[nodiscard]] std::size_t people() const { return set_.people.size(); }
  [[nodiscard]] std::string key(const std::string& name) const { return prefix_ + name; }
  [[nodiscard]] const std::string& heading() const { return report_.groups[group_].name; }

  void add(const std::string& name, const std::string& label, Unit unit, const Estimate& estimate);
  void add_count(const std::string& name, const std::string& label, std::size_t count);
  void add_rate(const std::string& name, const std::string& label, Unit unit, const Trials& trials,
                const Measure& measure);
  /// The same, and in the plain variant also for each person, device and condition.
  void add_broken_down(const std::string& name, const std::string& label, Unit unit,
                       const Trials& trials, const Measure& measure);
  /// A part of the figure above for each cause of a lock.
  void add_by_cause(const std::string& name, Unit unit, const Trials& trials,
                    const std::function<Measure(const Cause&)>& measure);

 private:
  const GuardSet& set_;
  std::string prefix_;
  MethodReport& report_;
  std::size_t group_;
};

}  // namespace samepulse::eval
