#include "lab/train.hpp"

int main(int argc, char** argv) {
  using namespace samepulse;
  return terminal::run_program("samepulse-lab", "Trains samepulse's models.", lab::add_train, argc,
                               argv);
}
