#include <fmt/core.h>

#include <ctime>

#include "cli/commands.hpp"
#include "cli/json_line.hpp"
#include "cli/settings/policy.hpp"
#include "platform/desktop/status_file.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli {
namespace {

using platform::desktop::Status;
using platform::desktop::StatusFile;

struct StatusArguments {
  std::optional<std::string> policy;
  bool json = false;
};

/// A guard that has gone leaves only its sensor, and what ended it.
Status status_now(bool running) {
  Status status = StatusFile::read().value_or(Status{});
  if (running) return status;
  const bool is_set_up = platform::may_exist(setup_file()) || platform::may_exist(guard_file()) ||
                         !status.unit.empty();
  return {{},
          {},
          status.device,
          "off",
          {},
          is_set_up ? "`samepulse start` starts it" : "`samepulse setup` sets it up",
          {},
          status.trouble,
          status.unit};
}

void print_for_people(const Status& status, const std::string& policy) {
  const auto row = [](const char* name, const std::string& text) {
    if (!text.empty()) terminal::print_result(fmt::format("{:<8} {}", name, text));
  };
  row("state", status.state.empty() ? "waiting" : status.state + ": " + status.reason);
  if (!status.since.empty()) {
    const std::time_t since = std::strtoll(status.since.c_str(), nullptr, 10);
    std::tm local{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%F %T", ::localtime_r(&since, &local));
    row("since", text.data());
  }
  row("trouble", status.trouble);
  row("sensor", status.device);
  row("session", status.session);
  row("screen", status.screen);
  row("policy", policy);
}

void print_json(const Status& status, const std::string& policy) {
  std::vector<std::pair<std::string, JsonValue>> fields;
  for (const auto& [key, text] : {std::pair{"state", &status.state},
                                  {"reason", &status.reason},
                                  {"code", &status.code},
                                  {"trouble", &status.trouble},
                                  {"device", &status.device},
                                  {"session", &status.session},
                                  {"screen", &status.screen},
                                  {"policy", &policy}}) {
    JsonValue& value = fields.emplace_back(key, nullptr).second;
    if (!text->empty()) value = *text;
  }
  JsonValue& since = fields.emplace_back("since", nullptr).second;
  if (!status.since.empty()) since = std::strtod(status.since.c_str(), nullptr);
  terminal::print_result(json_line(fields));
}

terminal::Exit run_status(const StatusArguments& arguments) {
  if (arguments.policy) {
    const Policy policy =
        arguments.policy->empty() ? Policy::installed() : Policy::read(*arguments.policy);
    const std::string lines = policy.as_toml();
    terminal::print_result(lines.substr(0, lines.size() - 1));
    return terminal::Exit::ok;
  }
  const bool running = StatusFile::keeper().has_value();
  Status status = status_now(running);
  std::string policy;
  try {
    policy = Policy::installed().file();
  } catch (const io::InputError& error) {
    status.trouble = error.what();
  }
  arguments.json ? print_json(status, policy) : print_for_people(status, policy);
  return running ? terminal::Exit::ok : terminal::Exit::undecided;
}

}  // namespace

void add_status(terminal::Command program) {
  const auto arguments = std::make_shared<StatusArguments>();
  auto command = program.subcommand("status", "Say the state of the desktop's guard, and why");
  command.text_or_flag("--policy", arguments->policy,
                       "Instead, check this policy file or the machine's, and print what it sets");
  command.flag("--json", arguments->json, "Print a JSON object");
  command.runs([arguments] { return run_status(*arguments); });
}

}  // namespace samepulse::cli
