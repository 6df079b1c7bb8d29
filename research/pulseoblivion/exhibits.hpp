#pragma once

#include "pulseoblivion/metrics.hpp"

/// The paper's tables and figures. Each takes the data sets that it is to be made for.
namespace samepulse::pulseoblivion {

inline constexpr auto kCapnoBase = "CapnoBase";
inline constexpr auto kBidmc = "BIDMC";
inline constexpr auto kCogWear = "CogWear";
inline constexpr auto kMefar = "MEFAR";

using Studies = std::vector<Study*>;

/// What the paper prints belongs beside one data set only.
inline reproduce::Cells printed_for(const Study& study, const char* name, reproduce::Cells cells) {
  return study.name() == name ? std::move(cells) : reproduce::Cells{};
}

/// Whether the paper's figures that name no data set belong beside this one.
inline bool is_the_papers(const Study& study) {
  return study.name() == kCapnoBase || study.name() == kBidmc;
}

/// Section IV-B2, Table 2, Figures 8 and 9, and Table 3.
reproduce::Exhibit baseline_check(const Studies& studies);
reproduce::Exhibit single_session(const Studies& studies);
reproduce::Exhibit densities(const Studies& studies);
reproduce::Exhibit repeat_visits(const Studies& studies);
/// Table 2 again, for each value of a manifest's `device` and `condition`.
reproduce::Exhibit by_device_and_condition(const Studies& studies);

/// Tables 4 to 8.
reproduce::Exhibit detectors(const Studies& studies);
reproduce::Exhibit vote_thresholds(const Studies& studies);
reproduce::Exhibit window_sizes(const Studies& studies);
reproduce::Exhibit buffer_sizes(const Studies& studies);
reproduce::Exhibit recovery(const Studies& studies);

/// Table 9.
reproduce::Exhibit properties(const Studies& studies);

/// Section V-F's speed, Figure 5, and Figures 10 and 11.
reproduce::Exhibit encoder_speed(const Studies& studies);
reproduce::Exhibit embedding_map(const Studies& studies);
reproduce::Exhibit attention(const Studies& studies);

}  // namespace samepulse::pulseoblivion
