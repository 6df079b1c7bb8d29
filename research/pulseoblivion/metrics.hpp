#pragma once

#include "pulseoblivion/study.hpp"
#include "reproduce/results.hpp"

/// The paper's figures (its section IV-F), by their usual definitions. Each is worked out for every
/// recording of every split, and then averaged.
namespace samepulse::pulseoblivion {

enum class Metric { eer, frr, far, accuracy, f1, precision, recall, intruder };
using Metrics = std::vector<Metric>;

reproduce::Column column_of(Metric metric);
std::vector<reproduce::Column> columns_of(const Metrics& metrics);
std::vector<double> values_of(Metric metric, const Outcomes& outcomes);

/// Means with their intervals, and their standard deviations if asked. Empty without outcomes.
reproduce::Cells cells_of(const Metrics& metrics, const Outcomes& outcomes, const Cohort& cohort,
                          bool with_deviation = false);

/// "BIDMC: 46 people, 3412 owners' trials over 2 splits"
std::string describe(const Study& study, const Outcomes& outcomes, std::size_t splits);

}  // namespace samepulse::pulseoblivion
