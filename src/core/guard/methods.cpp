#include "core/guard/methods.hpp"

#include "core/guard/paper_recogniser.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "core/refuse.hpp"

namespace samepulse::guard {

std::unique_ptr<Recogniser> make_recogniser(const nn::Model& model,
                                            [[maybe_unused]] PaperSettings paper,
                                            match::Security security) {
#ifndef SAMEPULSE_FIRMWARE
  if (model.kind == kPaperKind) return std::make_unique<PaperRecogniser>(model, paper);
#endif
  if (model.kind == kStandardKind)
    return std::make_unique<StandardRecogniser>(model, Thresholds::of(model, security));
  refuse("this is no model for the guard");
}

}  // namespace samepulse::guard
