#pragma once

#include "cli/terminal/command_line.hpp"
#include "core/guard/beat_template.hpp"
#include "core/match/security.hpp"
#include "io/models/model_set.hpp"

namespace samepulse::cli {

struct MethodChoice {
  std::optional<models::Method> method;
  std::optional<std::string> model;

  [[nodiscard]] models::ModelSet load(models::Job job) const { return {job, method, model}; }
};

void add_method_flags(terminal::Command command, MethodChoice& choice);

std::vector<std::pair<std::string, match::Security>> security_words();
void add_security_flag(terminal::Command command, std::optional<match::Security>& security);

/// The level to use. Throws `io::InputError` if one was asked for and only the paper's method,
/// which has none, is chosen.
match::Security security_for(std::optional<match::Security> security, models::Method method);

/// The settings of the paper's guard.
void add_paper_flags(terminal::Command command, guard::PaperSettings& settings);

/// Throws `io::InputError` if the paper's settings were changed and no chosen method uses them.
void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen);

}  // namespace samepulse::cli
