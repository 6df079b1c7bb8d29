#include "ppgtransid/accuracy.hpp"

#include <cmath>

namespace samepulse::ppgtransid {
namespace {

bool counts_as(const Verdict& verdict, Role role) {
  return verdict.role == role && !std::isnan(verdict.score);
}

/// One person's verdicts of one role.
struct Tally {
  std::vector<double> scores;
  double accepted = 0;

  [[nodiscard]] double size() const { return static_cast<double>(scores.size()); }
};

std::vector<Tally> tallies(std::size_t people, const Verdicts& verdicts, Role role) {
  std::vector<Tally> all(people);
  for (const Verdict& verdict : verdicts) {
    if (!counts_as(verdict, role)) continue;
    all[verdict.owner].scores.push_back(verdict.score);
    all[verdict.owner].accepted += verdict.accepted ? 1 : 0;
  }
  return all;
}

}  // namespace

std::vector<std::vector<eval::OperatingPoint>> error_curves(std::size_t people,
                                                            const Verdicts& verdicts) {
  const auto owners = tallies(people, verdicts, Role::owner);
  const auto strangers = tallies(people, verdicts, Role::stranger);
  std::vector<std::vector<eval::OperatingPoint>> curves(people);
  for (std::size_t person = 0; person < people; ++person)
    curves[person] = eval::error_curve(owners[person].scores, strangers[person].scores);
  return curves;
}

Accuracy accuracy(std::size_t people, const Verdicts& verdicts) {
  const auto owners = tallies(people, verdicts, Role::owner);
  const auto strangers = tallies(people, verdicts, Role::stranger);
  const auto curves = error_curves(people, verdicts);
  const auto average = [&](const std::function<double(std::size_t person)>& figure) {
    // Only those who were tested are resampled.
    eval::Observations tested;
    for (std::size_t person = 0; person < people; ++person) {
      if (curves[person].empty()) continue;
      const double weight = owners[person].size();
      tested.push_back({tested.size(), weight * figure(person), weight});
    }
    return eval::ratio(tested.size(), tested);
  };
  const auto at_best = [&](std::size_t person) {
    double least_error = 1;
    for (const eval::OperatingPoint& point : curves[person])
      least_error = std::min(least_error, point.false_accepts + point.false_rejects);
    return 1 - least_error / 2;
  };
  const auto at_fixed = [&](std::size_t person) {
    return (1 + owners[person].accepted / owners[person].size() -
            strangers[person].accepted / strangers[person].size()) /
           2;
  };
  return {average([&](std::size_t person) { return eval::equal_error_rate(curves[person]); }),
          average([&](std::size_t person) { return eval::area_under_roc(curves[person]); }),
          average(at_best), average(at_fixed)};
}

std::size_t count(const Verdicts& verdicts, Role role) {
  return static_cast<std::size_t>(std::ranges::count_if(
      verdicts, [role](const Verdict& verdict) { return counts_as(verdict, role); }));
}

eval::Estimate accepted(std::size_t people, const Verdicts& verdicts, Role role) {
  // Summed for each owner and wearer, which keeps the resampling quick.
  std::vector<eval::Observation> sums(people * people, {0, 0, 0});
  for (const Verdict& verdict : verdicts) {
    if (!counts_as(verdict, role)) continue;
    eval::Observation& sum = sums[verdict.owner * people + verdict.wearer];
    sum.person = verdict.owner;
    if (verdict.wearer != verdict.owner) sum.other = verdict.wearer;
    sum.value += verdict.accepted ? 1 : 0;
    ++sum.out_of;
  }
  std::erase_if(sums, [](const eval::Observation& sum) { return sum.out_of == 0; });
  return eval::proportion(people, sums);
}

Verdicts where(Verdicts verdicts, const std::function<bool(const Verdict&)>& keep) {
  std::erase_if(verdicts, [&](const Verdict& verdict) { return !keep(verdict); });
  return verdicts;
}

}  // namespace samepulse::ppgtransid
