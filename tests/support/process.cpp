#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "support/files.hpp"

namespace samepulse::test {

std::string program(const std::string& name) {
  return std::string(SAMEPULSE_BIN) + "/" + name;
}

std::vector<std::string> apart_from_the_desktop(const std::string& folder) {
  return {"env",
          "--unset=DISPLAY",
          "--unset=WAYLAND_DISPLAY",
          "--unset=SWAYSOCK",
          "--unset=XDG_CURRENT_DESKTOP",
          "--unset=XDG_SESSION_ID",
          "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + folder + "/no-bus",
          "DBUS_SESSION_BUS_ADDRESS=unix:path=" + folder + "/no-bus",
          "XDG_RUNTIME_DIR=" + folder,
          "SAMEPULSE_JOURNAL=" + folder + "/no-journal",
          "SAMEPULSE_MODELS=" + folder + "/models"};
}

Outcome run(const std::vector<std::string>& arguments, const std::string& input,
            const std::vector<std::string>& environment) {
  const TempDir folder;
  std::vector<std::string> words = apart_from_the_desktop(folder.path());
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  const auto in = folder.write("in", input);
  const auto out = folder.write("out", "");
  const auto err = folder.write("err", "");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child) {
    throw std::runtime_error("can't run " + arguments.front());
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err)};
}

Outcome samepulse(std::vector<std::string> arguments, const std::string& input,
                  const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), program("samepulse"));
  return run(arguments, input, environment);
}

}  // namespace samepulse::test
