#include "io/models/shipped.hpp"

#include <stdexcept>

#include "io/models/model_file.hpp"

/// Defined in the source that embed_models.cmake writes.
namespace samepulse::embedded {
extern const nn::Model kGuardDefault, kGuardPaper, kMatchDefault;
extern const char* const kMatchPaperJson;
}  // namespace samepulse::embedded

const samepulse::nn::Model& samepulse::models::shipped(std::string_view kind) {
  using namespace embedded;
  for (const nn::Model* model : {&kGuardDefault, &kGuardPaper, &kMatchDefault}) {
    if (model->kind == kind) return *model;
  }
  static const ModelFile trees = parse_model(kMatchPaperJson);
  static const nn::Model view = trees.view();
  if (view.kind != kind) throw std::invalid_argument("this build has no model of that kind");
  return view;
}
