#include "match/methods.hpp"

#include <stdexcept>

#include "match/paper_judge.hpp"

namespace samepulse::match {

std::unique_ptr<Judge> make_judge(const nn::Model& model) {
  if (model.kind == kPaperKind) return std::make_unique<PaperJudge>(model);
  throw std::invalid_argument("this is no model for the match");
}

}  // namespace samepulse::match
