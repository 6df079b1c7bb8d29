#include "reproduce_command.hpp"
#include "train/train.hpp"

int main(int argc, char** argv) {
  using namespace samepulse;
  const auto declare = [](terminal::Command program) {
    lab::add_train(program);
    lab::add_reproduce(program);
  };
  return terminal::run_program("samepulse-lab",
                               "Trains samepulse's models, and reruns the papers' experiments.",
                               declare, argc, argv);
}
