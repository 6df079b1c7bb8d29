#pragma once

#include "guard/beat_template.hpp"
#include "models/model_set.hpp"
#include "terminal/command_line.hpp"

namespace samepulse::cli {

struct MethodChoice {
  std::optional<models::Method> method;
  std::optional<std::string> model;

  [[nodiscard]] models::ModelSet load(models::Job job) const { return {job, method, model}; }
};

void add_method_flags(terminal::Command command, MethodChoice& choice);

/// The settings of the paper's guard.
void add_paper_flags(terminal::Command command, guard::PaperSettings& settings);

/// Throws `io::InputError` if the paper's settings were changed and no chosen method uses them.
void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen);

}  // namespace samepulse::cli
