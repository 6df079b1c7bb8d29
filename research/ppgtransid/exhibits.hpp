#pragma once

#include "ppgtransid/tables.hpp"

/// Each runs its experiments, and gives their tables and figures.
namespace samepulse::ppgtransid {

/// Table 1, Figure 6, and the ROC curves of Figures 14 and 15.
std::vector<Exhibit> compare_systems(const Bench& bench);
/// Table 2, Figures 7, 9 and 10, and Study 2.
std::vector<Exhibit> compare_devices(const Bench& bench);
/// Figure 8's replays, Figure 11's windows, and section 5.13's later day.
std::vector<Exhibit> vary_time(const Bench& bench);
/// Section 3.2's similarity and 3.3's mimicry.
std::vector<Exhibit> compare_people(const Bench& bench);
/// Section 4.4's ranking and ablation, and Figure 4's t-SNE.
std::vector<Exhibit> study_features(const Bench& bench);

}  // namespace samepulse::ppgtransid
