#include "service/daemon/daemon.hpp"

/// `samepulse serve` becomes this program, with the arguments that it was given.
int main(int argc, char** argv) {
  using namespace samepulse;
  const auto run = [](const service::ServeArguments& arguments) {
    const service::ServeSettings settings = arguments.settings();
    if (arguments.new_link) return service::print_login_link(settings, arguments.demo);
    return service::run_daemon(settings, service::checked_actions(settings, arguments.demo),
                               arguments.demo);
  };
  const auto declare = [&](terminal::Command program) { service::declare_serve(program, run); };
  return terminal::run_program("samepulse", "The service.", declare, argc, argv);
}
