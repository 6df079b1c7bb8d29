// Input: a policy file.
#include "cli/settings/policy.hpp"
#include "harness.hpp"
#include "io/input_error.hpp"

namespace samepulse::fuzz {

void try_input(std::string_view input) {
  const auto path = scratch_file("policy.toml", input);
  std::optional<cli::Policy> policy;
  try {
    policy = cli::Policy::read(path);
  } catch (const io::InputError& refusal) {
    return expect(std::string_view(refusal.what()).starts_with(path.string()));
  }
  if (!policy->has_floors()) return;
  // No floor lets the time to enrol grow past the built-in one.
  cli::GuardOptions options;
  options.actions.session = "";
  options.actions.enrol_within_s = 1e6;
  policy->enforce(options, [](const std::string& /*note*/) {});
  expect(options.actions.enrol_within_s <= platform::Settings{}.enrol_within_s);
}

}  // namespace samepulse::fuzz
