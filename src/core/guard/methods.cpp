#include "core/guard/methods.hpp"

#include <stdexcept>

#include "core/guard/paper_recogniser.hpp"
#include "core/guard/standard_recogniser.hpp"

namespace samepulse::guard {

std::unique_ptr<Recogniser> make_recogniser(const nn::Model& model, PaperSettings paper,
                                            match::Security security) {
  if (model.kind == kPaperKind) return std::make_unique<PaperRecogniser>(model, paper);
  if (model.kind == kStandardKind)
    return std::make_unique<StandardRecogniser>(model, Thresholds::of(model, security));
  throw std::invalid_argument("this is no model for the guard");
}

}  // namespace samepulse::guard
