#pragma once

#include <string>

namespace samepulse::terminal {

/// Writes a line of results to standard output at once, so that a pipe sees it live. Throws if it
/// can't be written.
void print_result(const std::string& line);

/// Writes a line for people to standard error.
void print_message(const std::string& line);

/// For a program that must lock or end whatever its readers do. From here on, lines wait in a
/// queue of 256 kB while nobody reads. Beyond that, a result throws, and messages are dropped and
/// counted. Call it before other threads start. It starts none until a line is printed.
void never_wait_for_readers();

/// Gives queued lines a moment to leave, at the program's end.
void finish_output();

}  // namespace samepulse::terminal
