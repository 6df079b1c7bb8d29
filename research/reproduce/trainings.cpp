#include "reproduce/trainings.hpp"

#include <fmt/core.h>

namespace samepulse::reproduce {

Numbers note_training(const lab::Fit& fit, lab::Stopping stopping, const std::string& device) {
  return {{"best epoch", {static_cast<double>(fit.epochs)}},
          {"cut short", {fit.epochs + stopping.patience > stopping.most_epochs ? 1.0 : 0.0}},
          {"on a GPU", {device == "cpu" ? 0.0 : 1.0}}};
}

std::string describe_trainings(const std::string& name, const std::vector<Numbers>& steps) {
  const auto all = [&](const char* key) {
    std::vector<double> values;
    for (const Numbers& step : steps) {
      if (step.contains(key)) values.push_back(step.at(key).front());
    }
    std::ranges::sort(values);
    return values;
  };
  const std::vector<double> best = all("best epoch");
  if (best.empty()) return name + ": nothing to train on.";
  const auto cut_short = std::ranges::count(all("cut short"), 1);
  const auto on_gpu = std::ranges::count(all("on a GPU"), 1);
  return fmt::format("{}: {} trainings{}, at their best after {} to {} epochs (median {}). {}",
                     name, best.size(), on_gpu == 0 ? "" : fmt::format(" ({} on a GPU)", on_gpu),
                     best.front(), best.back(), best[best.size() / 2],
                     cut_short == 0
                         ? "Each went on until validation stopped improving."
                         : fmt::format("This size's limit of epochs cut {} short.", cut_short));
}

}  // namespace samepulse::reproduce
