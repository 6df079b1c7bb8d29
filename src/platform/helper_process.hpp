#pragma once

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace samepulse::platform {

/// For a forked process that must outlive its parent: it leaves the parent's terminal, signals and
/// files. The two descriptors become its standard input and output.
inline void stand_apart(const char* name, int input, int output) {
  ::setsid();
  ::prctl(PR_SET_NAME, name);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGCHLD})
    std::signal(number, SIG_IGN);
  ::dup2(input, STDIN_FILENO);
  ::dup2(output, STDOUT_FILENO);
  ::closefrom(STDERR_FILENO + 1);
}

}  // namespace samepulse::platform
