#pragma once

#include <string>

#include "eval/survey.hpp"

namespace samepulse::eval {

/// An SVG of the whole recording, its heart rate, and a close-up of its beats. The close-up starts
/// `close_up_s` after the first sample, or else where the longest usable span does.
std::string plot_survey(const Track& track, const Survey& survey, const std::string& title,
                        std::optional<double> close_up_s);

}  // namespace samepulse::eval
