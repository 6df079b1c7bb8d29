#pragma once

#include "cli/terminal/command_line.hpp"

/// Each function declares one command of `samepulse`, and lives in a file of that command's name.
namespace samepulse::cli {

void add_demo(terminal::Command program);
void add_inspect(terminal::Command program);
void add_pulse(terminal::Command program);
void add_match(terminal::Command program);
void add_guard(terminal::Command program);
void add_setup(terminal::Command program);
void add_status(terminal::Command program);
/// `start`, `stop` and `lock`.
void add_guard_control(terminal::Command program);
void add_serve(terminal::Command program, char** argv);
void add_stream(terminal::Command program, char** argv);
void add_sensors(terminal::Command program);
void add_doctor(terminal::Command program);
void add_eval(terminal::Command program);
void add_simulate(terminal::Command program);
void add_models(terminal::Command program);

}  // namespace samepulse::cli
