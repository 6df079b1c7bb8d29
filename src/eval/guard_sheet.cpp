#include "eval/guard_sheet.hpp"

namespace samepulse::eval {

Sheet::Sheet(const GuardSet& set, Variant variant, const std::string& heading, MethodReport& report)
    : set_(set), report_(report), group_(report.groups.size()) {
  const auto index = static_cast<std::size_t>(variant);
  prefix_ = std::array{"", "duty_15_15_", "duty_10_20_", "second_"}[index];
  report.groups.push_back(
      {heading + std::array{"", ": light 15 s on, 15 s off", ": light 10 s on, 20 s off",
                            ": beside a second pulse"}[index],
       {}});
}

void Sheet::add(const std::string& name, const std::string& label, Unit unit,
                const Estimate& estimate) {
  report_.groups[group_].figures.push_back({key(name), label, unit, estimate});
}

void Sheet::add_count(const std::string& name, const std::string& label, std::size_t count) {
  report_.groups[group_].figures.push_back(count_figure(key(name), label, count));
}

void Sheet::add_rate(const std::string& name, const std::string& label, Unit unit,
                     const Trials& trials, const Measure& measure) {
  add(name, label, unit, rate_in(unit, people(), observe(trials, measure)));
}

void Sheet::add_broken_down(const std::string& name, const std::string& label, Unit unit,
                            const Trials& trials, const Measure& measure) {
  add_rate(name, label, unit, trials, measure);
  if (!prefix_.empty()) return;
  const Observations observations = observe(trials, measure);
  for (std::size_t person = 0; person < people(); ++person) {
    if (report_.people.size() == person) report_.people.push_back({set_.label(person), {}});
    report_.people[person].figures.push_back({name, label, unit, ratio_of(person, observations)});
  }
  for (const Subset& subset : set_.subsets()) {
    const auto within = observe(trials, [&](const Trial& trial) {
      return subset.holds(set_.recordings[trial.recording]) ? measure(trial) : std::nullopt;
    });
    report_.row_of(subset.column, subset.value)
        .figures.push_back({name, label, unit, rate_in(unit, people(), within)});
  }
}

void Sheet::add_by_cause(const std::string& name, Unit unit, const Trials& trials,
                         const std::function<Measure(const Cause&)>& measure) {
  for (const Cause& cause : causes()) {
    add(fmt::format("{}_{}", name, cause.key), fmt::format("  {}", cause.label), unit,
        {ratio(people(), observe(trials, measure(cause))).value});
    report_.groups[group_].figures.back().is_part = true;
  }
}

}  // namespace samepulse::eval
