#include "cli/terminal/manual.hpp"

#include <fmt/format.h>

namespace samepulse::terminal {
namespace {

constexpr auto kManEnd = R"(.SH EXIT STATUS
.TP
.B 0
Done. For a decision: accepted, or never locked.
.TP
.B 1
Rejected, or locked.
.TP
.B 2
Bad usage, or input that can't be read.
.TP
.B 3
Could not judge: retry, never enrolled, or ended in doubt.
.SH SEE ALSO
The manual, in /usr/share/doc/samepulse/.)";

constexpr auto kCompletion = R"(_{0}() {{
  local cur=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}}
  local command={0} word offers=
  local -A subcommands=(
{1}  ) options=(
{2}  ) values=(
{3}  )
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ " ${{subcommands[$command]}} " == *" $word "* && $word ]] && command+=" $word"
  done
  local option="$command $previous"
  if [[ ${{values[$option]+set}} ]]; then
    offers=${{values[$option]}}
  elif [[ $cur == -* ]]; then
    offers=${{options[$command]}}
  else
    offers=${{subcommands[$command]}}
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur")
}}
# With nothing to offer, it completes the names of files.
complete -o default -F _{0} {0})";

/// So that it stays text, even at the start of a line.
std::string roff(const std::string& text) {
  std::string result = "\\&";
  for (const char letter : text) {
    if (letter == '\\') {
      result += "\\e";
    } else if (letter == '-') {
      result += "\\-";
    } else {
      result += letter == '\n' ? ' ' : letter;
    }
  }
  return result;
}

std::string describe(const CommandHelp& command) {
  std::string usage = command.name;
  std::string entries;
  for (const Argument& argument : command.arguments) {
    std::string value = argument.value;
    if (!argument.choices.empty()) value = fmt::to_string(fmt::join(argument.choices, "|"));
    if (argument.is_positional()) {
      usage += " " + argument.names.front() + (argument.repeats ? "..." : "");
      value.clear();
    }
    std::string help = argument.help;
    if (!argument.default_value.empty()) help += ". Default: " + argument.default_value;
    entries +=
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                    roff(fmt::to_string(fmt::join(argument.names, ", "))), roff(value), roff(help));
  }
  return fmt::format(".SS {}\n{}\n{}", roff(usage), roff(command.help), entries);
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version) {
  const CommandHelp& program = commands.front();
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"{0} {1}\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n"
      "{3} [\\fIOPTIONS\\fR]\n.SH COMMANDS\n",
      program.name, version, program.help,
      roff(fmt::to_string(fmt::join(program.subcommands, " | "))));
  for (const CommandHelp& command : commands) page += describe(command);
  return page + kManEnd;
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  const auto entry = [](const std::string& key, const std::vector<std::string>& words) {
    return fmt::format("    ['{}']='{}'\n", key, fmt::join(words, " "));
  };
  std::string subcommands;
  std::string options;
  std::string values;
  for (const CommandHelp& command : commands) {
    std::vector<std::string> names{"--help"};
    for (const Argument& argument : command.arguments) {
      if (argument.is_positional()) continue;
      for (const std::string& name : argument.names) {
        names.push_back(name);
        if (!argument.value.empty()) values += entry(command.name + " " + name, argument.choices);
      }
    }
    subcommands += entry(command.name, command.subcommands);
    options += entry(command.name, names);
  }
  return fmt::format(kCompletion, commands.front().name, subcommands, options, values);
}

}  // namespace samepulse::terminal
