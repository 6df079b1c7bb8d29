#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "cli/commands.hpp"
#include "cli/stream/arguments.hpp"
#include "io/module.hpp"
#include "platform/actions.hpp"
#include "service/daemon/settings.hpp"

// `serve` and `stream` are programs of their own, so that no other command waits for TLS and
// SQLite to load. Their arguments are declared here too, for the help and the man page.
namespace samepulse::cli {
namespace {

/// Replaces this process with the program of that name beside it, or throws.
[[noreturn]] void become(const std::string& name, char** argv) {
  const std::string path = io::find_part("bin/" + name);
  // A library that is missing shows only after `exec`, too late to lock. So a child tries first.
  const pid_t trial = ::fork();
  if (trial == 0) {
    if (std::freopen("/dev/null", "w", stdout) != nullptr)
      ::execl(path.c_str(), path.c_str(), "--version", nullptr);
    ::_exit(EXIT_FAILURE);
  }
  int status = 0;
  if (trial > 0) ::waitpid(trial, &status, 0);
  if (trial > 0 && status == 0) ::execv(path.c_str(), argv);
  throw std::runtime_error(fmt::format("{} can't be run", path));
}

}  // namespace

void add_serve(terminal::Command program, char** argv) {
  service::declare_serve(program, [argv](const auto& arguments) -> terminal::Exit {
    try {
      become("samepulse-serve", argv);
    } catch (const std::exception& error) {
      if (arguments.new_link) throw;
      // A start that fails locks, even this early.
      platform::Actions(service::checked_actions(arguments.settings_to_serve(), arguments.demo),
                        {.trouble = terminal::print_message})
          .explain_end(error.what());
      throw;
    }
  });
}

void add_stream(terminal::Command program, char** argv) {
  declare_stream(program,
                 [argv](const auto&) -> terminal::Exit { become("samepulse-stream", argv); });
}

}  // namespace samepulse::cli
