#include "speed/timing.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <fstream>
#include <stdexcept>

namespace samepulse::bench {
namespace {

double run_once(std::vector<std::string>& command, const std::filesystem::path& output) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0644);
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage usage{};
  // A guard that locks (1) or ends in doubt (3) has done its work too.
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 ||
      (WEXITSTATUS(status) > 1 && WEXITSTATUS(status) != 3)) {
    throw std::runtime_error("a timed program failed");
  }
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

}  // namespace

Cost cost_of(std::vector<std::string> command, const std::filesystem::path& folder, int runs) {
  // A child's peak starts at its parent's size, so a small parent measures it.
  command.insert(command.begin(), {"time", "--quiet", "--format=%M", "-o", folder / "peak"});
  Cost cost{HUGE_VAL, HUGE_VAL, ""};
  for (int run = 0; run < runs; ++run) {
    cost.seconds = std::min(cost.seconds, run_once(command, folder / "output"));
    double peak_kb = 0;
    std::ifstream(folder / "peak") >> peak_kb;
    cost.peak_kb = std::min(cost.peak_kb, peak_kb);
  }
  std::getline(std::ifstream(folder / "output"), cost.output, '\0');
  return cost;
}

double seconds_of(const std::function<void()>& work) {
  double least = HUGE_VAL;
  for (int run = 0; run < kRuns; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

}  // namespace samepulse::bench
