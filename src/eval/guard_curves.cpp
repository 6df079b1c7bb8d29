#include <cmath>

#include "core/guard/methods.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "eval/guard_measures.hpp"
#include "eval/guard_report.hpp"

namespace samepulse::eval {
namespace {

struct Setting {
  double threshold = 0;
  /// Empty for the one in use.
  MakeRecogniser make{};
};

/// A method from quick to patient.
std::vector<Setting> sweep(const models::ModelSet& models, const SessionSettings& settings) {
  std::vector<Setting> sweep;
  if (models.method() == models::Method::paper) {
    sweep.push_back({settings.paper.vote_threshold});
    for (const double threshold : {0.7, 0.5, 0.3, 0.1}) {
      if (threshold == settings.paper.vote_threshold) continue;
      guard::PaperSettings paper = settings.paper;
      paper.vote_threshold = threshold;
      sweep.push_back(
          {threshold, [paper](const nn::Model& model) { return make_recogniser(model, paper); }});
    }
    std::ranges::sort(sweep, std::greater{}, &Setting::threshold);
    return sweep;
  }
  const double in_use = guard::Thresholds::of(models.model(0), settings.security).lock;
  for (const double scale : {0.25, 0.5, 1.0, 2.0}) {
    sweep.push_back({in_use * scale});
    if (scale == 1) continue;
    sweep.back().make = [scale, security = settings.security](const nn::Model& model) {
      auto thresholds = guard::Thresholds::of(model, security);
      thresholds.lock *= scale;
      return std::make_unique<guard::StandardRecogniser>(model, thresholds);
    };
  }
  return sweep;
}

}  // namespace

void add_threshold_curves(GuardSuite& suite, MethodReport& report) {
  const auto blank = [](const std::string& title, const Axis& x) {
    return Chart{title + ", at each threshold",
                 x,
                 {"False locks an hour"},
                 {Series{}, {.name = "in use", .points = {}, .as_dots = true, .rings_last = true}}};
  };
  std::array charts{
      blank("False locks against swaps caught", {"Swaps caught within 60 s", {}, Scale::share}),
      blank("False locks against delay", {"Median delay after a swap, s"})};
  GuardRun run = suite.run_of({Scenario::swap});
  const std::size_t people = run.plan.people();
  for (const auto& [threshold, make] : sweep(run.plan.models, suite.settings())) {
    run.make = make;
    const auto trials_of = [&, at = threshold](Batch batch) {
      if (!run.make) return suite.trials(batch);
      return run.trials(batch.scenario, suite.count_of(batch),
                        fmt::format("{} at {:.3g}", batch.name(), at));
    };
    const Trials swaps = trials_of({Scenario::swap});
    const Estimate locks = ratio(people, observe(trials_of({Scenario::owner}), false_locks()));
    const std::array across{ratio(people, observe(swaps, locked_within(60))),
                            median_delay(people, swaps)};
    for (std::size_t i = 0; i < charts.size(); ++i) {
      // Half a point would still stretch an axis.
      const Point point{across[i].value.value_or(NAN),
                        across[i].value ? locks.value.value_or(NAN) : NAN};
      charts[i].series[0].points.push_back(point);
      charts[i].series[0].labels.push_back(fmt::format("{:.3g}", threshold));
      if (!make) charts[i].series[1].points.push_back(point);
    }
  }
  report.charts.insert(report.charts.end(), charts.begin(), charts.end());
}

}  // namespace samepulse::eval
