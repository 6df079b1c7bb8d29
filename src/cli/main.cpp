#include "cli/commands.hpp"
#include "platform/desktop/locker_keeper.hpp"

int main(int argc, char** argv) {
  using namespace samepulse;
  if (const auto code = platform::desktop::act_as_keeper(argc, argv)) return *code;
  const auto declare = [argv](terminal::Command program) {
    // One command a line, in the order of the help.
    cli::add_demo(program);
    cli::add_inspect(program);
    cli::add_pulse(program);
    cli::add_match(program);
    cli::add_guard(program);
    cli::add_setup(program);
    cli::add_status(program);
    cli::add_guard_control(program);
    cli::add_serve(program, argv);
    cli::add_stream(program, argv);
    cli::add_sensors(program);
    cli::add_doctor(program);
    cli::add_eval(program);
    cli::add_simulate(program);
    cli::add_models(program);
  };
  return terminal::run_program("samepulse", "Is this still the same body? Asks the pulse wave.",
                               declare, argc, argv);
}
