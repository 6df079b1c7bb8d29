#pragma once

#include "cli/terminal/command_line.hpp"

namespace samepulse::lab {

void add_train(terminal::Command program);

}  // namespace samepulse::lab
