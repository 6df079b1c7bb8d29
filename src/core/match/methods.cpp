#include "core/match/methods.hpp"

#include "core/match/paper_matcher.hpp"
#include "core/match/timing_matcher.hpp"
#include "core/refuse.hpp"

namespace samepulse::match {

std::unique_ptr<Matcher> make_matcher(const nn::Model& model, Security security) {
  if (model.kind == kTimingKind) return std::make_unique<TimingMatcher>(model, security);
#ifndef SAMEPULSE_FIRMWARE
  if (model.kind == kPaperKind) return std::make_unique<PaperMatcher>(model);
#endif
  refuse("this is no model for the match");
}

}  // namespace samepulse::match
