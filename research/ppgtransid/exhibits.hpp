#pragma once

#include "ppgtransid/tables.hpp"

namespace samepulse::ppgtransid {

/// Runs the experiments of one table or figure.
struct Part {
  std::string key;
  Exhibit (*make)(const Bench&);
};

/// Table 1, Figure 6, and the ROC curves of Figures 14 and 15.
std::vector<Part> compare_systems();
/// Table 2, Figures 7, 9 and 10, and Study 2.
std::vector<Part> compare_devices();
/// Figure 8's replays, Figure 11's windows, and section 5.13's later day.
std::vector<Part> vary_time();
/// Section 3.2's similarity and 3.3's mimicry.
std::vector<Part> compare_people();
/// Section 4.4's ranking and ablation, and Figure 4's t-SNE.
std::vector<Part> study_features();

}  // namespace samepulse::ppgtransid
