#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace samepulse;
  const auto declare = [](terminal::Command program) {
    // One command a line, in the order of the help.
    cli::add_pulse(program);
    cli::add_simulate(program);
  };
  return terminal::run_program("samepulse", "Is this still the same body? Asks the pulse wave.",
                               declare, argc, argv);
}
