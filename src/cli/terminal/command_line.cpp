#include "cli/terminal/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/terminal/manual.hpp"

namespace samepulse::terminal {
namespace {

/// Unlike `CLI::Range`, this refuses NaN.
template <typename Number>
CLI::Validator within(Limits<Number> limits) {
  return {[limits](const std::string& text) -> std::string {
            double value = 0;
            if (CLI::detail::lexical_cast(text, value) &&
                value >= static_cast<double>(limits.lowest) &&
                value <= static_cast<double>(limits.highest)) {
              return {};
            }
            return fmt::format("'{}' is not a number from {} to {}", text, limits.lowest,
                               limits.highest);
          },
          ""};
}

Argument argument_of(const CLI::Option& option) {
  Argument argument{.names = CLI::detail::split(option.get_name(false, true), ','),
                    .value = option.get_items_expected_max() > 0 ? option.get_type_name() : "",
                    .choices = {},
                    .default_value = option.get_default_str(),
                    .help = option.get_description(),
                    .repeats = option.get_items_expected_max() > 1};
  if (option.get_positional()) argument.names = {option.get_name(true)};
  // CLI11 tells a choice's words only in its type's name, as "TEXT:{up,down}".
  if (const auto at = argument.value.find(":{"); at != std::string::npos) {
    argument.value.pop_back();
    argument.choices = CLI::detail::split(argument.value.substr(at + 2), ',');
  }
  return argument;
}

std::vector<CommandHelp> help_of(const CLI::App& app, const std::string& name) {
  std::vector<CommandHelp> commands{{name, app.get_description(), {}, {}}};
  for (const CLI::Option* option : app.get_options()) {
    if (option != app.get_help_ptr()) commands.front().arguments.push_back(argument_of(*option));
  }
  for (const CLI::App* below : app.get_subcommands({})) {
    commands.front().subcommands.push_back(below->get_name());
    const auto more = help_of(*below, name + " " + below->get_name());
    commands.insert(commands.end(), more.begin(), more.end());
  }
  return commands;
}

void add_manual_flags(CLI::App& app) {
  const auto finish = [](const std::string& text) {
    print_result(text);
    throw CLI::Success();
  };
  app.add_flag_callback(
      "--man-page",
      [&app, finish] { finish(man_page(help_of(app, app.get_name()), SAMEPULSE_VERSION)); },
      "Print the man page");
  app.add_flag_callback(
      "--bash-completion",
      [&app, finish] { finish(bash_completion(help_of(app, app.get_name()))); },
      "Print the script that completes commands in Bash");
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& help) {
  app_->require_subcommand(1);
  return Command(*app_->add_subcommand(name, help)->require_subcommand(0));
}

void Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
}

void Command::required(const std::string& name, std::string& target, const std::string& help) {
  app_->add_option(name, target, help)->required();
}

void Command::required(const std::string& name, std::vector<std::string>& target,
                       const std::string& help) {
  optional(name, target, help);
  app_->get_option(name)->required();
}

void Command::optional(const std::string& name, std::vector<std::string>& target,
                       const std::string& help) {
  // A callback, since CLI11 would split a file name such as "[1,2]" into a list.
  app_->add_option(
          name,
          [&target](const CLI::results_t& words) {
            target = words;
            return true;
          },
          help)
      ->expected(1, -1)
      ->allow_extra_args()
      ->type_name("TEXT");
}

void Command::text(const std::string& name, std::optional<std::string>& target,
                   const std::string& help) {
  app_->add_option_function<std::string>(
      name, [&target](const std::string& value) { target = value; }, help);
}

void Command::text_or_flag(const std::string& name, std::optional<std::string>& target,
                           const std::string& help) {
  const auto take = [&target](const CLI::results_t& given) {
    target = given.empty() ? "" : given.back();
    return true;
  };
  app_->add_option(name, take, help)->expected(0, 1)->type_name("[TEXT]");
}

void Command::words(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
  const auto take = [&target](const CLI::results_t& given) {
    target = given;
    return true;
  };
  app_->add_option(name, take, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("TEXT");
}

void Command::texts(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
  app_->add_option(name, target, help)->allow_extra_args(false);
}

void Command::number(const std::string& name, double& target, Limits<double> limits,
                     const std::string& help) {
  app_->add_option(name, target, help)->check(within(limits))->capture_default_str();
}

void Command::number(const std::string& name, std::optional<double>& target, Limits<double> limits,
                     const std::string& help) {
  app_->add_option_function<double>(
          name, [&target](double value) { target = value; }, help)
      ->check(within(limits));
}

void Command::count(const std::string& name, std::size_t& target, Limits<std::size_t> limits,
                    const std::string& help) {
  app_->add_option(name, target, help)->check(within(limits))->capture_default_str();
}

void Command::word(const std::string& name, const std::vector<std::string>& words,
                   const std::function<void(std::size_t)>& chosen, const std::string& help) {
  const auto pick = [words, chosen](const std::string& value) {
    chosen(static_cast<std::size_t>(std::ranges::find(words, value) - words.begin()));
  };
  app_->add_option_function<std::string>(name, pick, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case));
}

bool Command::was_given(const std::string& name) const {
  return app_->count(name) > 0;
}

void Command::runs(std::function<Exit()> action) {
  // CLI11 carries an exit code out of a callback in this exception.
  app_->callback(
      [action = std::move(action)] { throw CLI::RuntimeError(static_cast<int>(action())); });
}

int run_program(const std::string& name, const std::string& help,
                const std::function<void(Command)>& declare, int argc, char** argv) {
  int code = static_cast<int>(Exit::bad_input);
  try {
    CLI::App app(help, name);
    app.set_version_flag("--version", name + " " + SAMEPULSE_VERSION);
    add_manual_flags(app);
    declare(Command(app));
    try {
      app.parse(argc, argv);
    } catch (const CLI::RuntimeError& finished) {
      code = finished.get_exit_code();
    } catch (const CLI::ParseError& error) {
      if (app.exit(error) == 0) code = static_cast<int>(Exit::ok);
    }
  } catch (const std::exception& error) {
    print_message(fmt::format("{}: {}", name, error.what()));
  }
  finish_output();
  return code;
}

}  // namespace samepulse::terminal
